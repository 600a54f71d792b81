/* What a GcnOpt holds, and what the files of src/api share. */
#ifndef GCNOPT_API_SESSION_H
#define GCNOPT_API_SESSION_H

#include "api/phase.h"
#include "api/turns.h"
#include "check/verify.h"
#include "prove/prover.h"
#include "report/diff.h"
#include "report/explain.h"
#include "report/stats.h"
#include "report/verdicts.h"
#include "resume/mend.h"
#include "rewrite/driver.h"
#include "rules/book.h"

#include <gcnopt/gcnopt.h>

struct Input {
    /* For the worker that is reading. */
    Arena arena;
    Text unread; /* of an input that is in memory */
    MirReader *reader;
    Diagnostics of_reader;
    size_t bytes_read;
    bool is_past_module;

    /* For the worker that has the turn, once the module has been read. */
    Arena mending_arena;
    Mender *mender; /* NULL unless the output is MIR for llc to resume from */
    Diagnostics diagnostics;
    bool is_named;            /* in a diff */
    atomic_bool is_abandoned; /* for having too many errors */
};

/* What a function adds to the totals of the run. */
typedef struct Tally {
    uint64_t rewrites;
    Stats stats;
    Verdicts checks;
} Tally;

/* A worker's current function, and all that lasts just as long. */
typedef struct Current {
    Document document;
    Function *function; /* NULL if there is none */
    const char *name;   /* for proofs; it outlasts the function */
    unsigned serial;    /* from 1, over all inputs */
    bool selected;      /* by -only-function, or by its absence */
    bool optimised, is_refuted;
    Tally tally;
    History history;
    Snapshot *snapshot;
    Explainer explainer;
} Current;

/* All that one thread needs to parse, optimise and print functions. */
struct Worker {
    GcnOpt *opt;
    jmp_buf exhausted;
    Arena arena, function_arena, scratch;
    MirWindow window;
    MirCodec *codec;
    RuleBook book;
    Driver driver;
    Prover prover;

    Input *input;
    Batch *batch;
    bool has_turn;
    Diagnostics diagnostics; /* it counts only the errors that the input has yet to */
    Writer log, output;      /* these three pass their text on in turn */
    Current current;
};

struct GcnOpt {
    /* These do not change once it is open. */
    GcnOptOptions options;
    MirOptions mir_options;
    VECTOR(const Pass *) pipeline;
    const Rule *const *disabled, *const *explained; /* each ends in NULL, or is NULL */
    RuleBook book;                                  /* the user's rules */
    Answers *answers;
    bool has_output; /* else it is dropped */

    Turns turns;
    Spares spares;
    atomic_bool is_out_of_memory;
    unsigned functions_read; /* for the worker that is reading */

    /* For the worker that has the turn. */
    Arena arena;
    Diagnostics complaints; /* those that are about no input */
    Writer log, output;
    bool has_errors; /* in some input */
    bool warned_of[PHASE_COUNT];
    bool has_selected;
    Suggestion only_function; /* in case no function has that name */
    Tally total;
    Verdicts proofs;

    /* The calling thread's. */
    Worker worker;
    Input input; /* unless gcnopt_run has others */
    bool ended;
};

/* ---- session.c ---- */

Writer writer_for(GcnOptOutput output, Arena *arena);

/* Gives the caller a diagnostic, in the turn. */
void session_deliver(void *receiver, const Diagnostic *diagnostic);

bool session_has_failed(const GcnOpt *opt);

/* With no input, and so with no batch. NULL if the options are bad or memory is short. */
GcnOpt *session_open(const GcnOptOptions *options, GcnOptOutput output);

/* ---- worker.c ---- */

typedef bool Step(Worker *worker, void *argument);

/* All that may allocate does so through this. False if the step is, if the run has stopped, or if
 * memory runs out. */
bool worker_try(Worker *worker, Step *step, void *argument);

/* The same for the calling thread's worker. The session may be NULL. */
bool session_try(GcnOpt *opt, Step *step, void *argument);

/* The first readies a worker for worker_try. The second is its first step. */
void worker_init(Worker *worker, GcnOpt *opt);
void worker_start(Worker *worker);
void worker_free(Worker *worker);

void worker_use_input(Worker *worker, Input *input);

/* Ends the run, in the worker's turn. Always false. */
bool worker_stop(Worker *worker);

/* Hands its new errors to the input. False if there were any. */
bool worker_count_errors(Worker *worker);

/* As thoroughly as the options ask. */
bool worker_verify(Worker *worker, const Function *function, Occasion occasion);

/* Parses and verifies a document into the function arena. NULL after diagnosing errors. */
Function *worker_parse(Worker *worker, const Document *document);

void worker_drop_function(Worker *worker);

/* Drops the current function, and makes this one current unless it has errors. */
void worker_take_function(Worker *worker, const Document *document, unsigned serial);

/* ---- input.c ---- */

/* Makes it the worker's input, and begins its first batch. It must be zeroed, or have been freed.
 */
void input_begin(Worker *worker, Input *input, GcnOptInput given);

/* Passes any IR module on, and gives the next function or DOCUMENT_END. */
Document input_next_function(Worker *worker);

/* In the turn, once errors have been added to its diagnostics. */
void input_note_errors(GcnOpt *opt, Input *input);

/* In the turn. Writes what was held back, and frees the input. */
void input_end(GcnOpt *opt, Input *input, const void *unused, size_t size);
void input_free(Input *input);

/* ---- output.c ---- */

/* Sinks that pass their text on in the worker's turn. */
MirSink log_sink(Worker *worker);
MirSink output_sink(Worker *worker);

/* An Explainer's add_number. */
void log_rewrite_number(void *worker, uint64_t number);

bool print_module_piece(Worker *worker, Text piece);
Step print_current;

/* ---- options.c ---- */

/* Looks up each name in the options. False after diagnosing any that is unknown. */
bool options_resolve(GcnOpt *opt);

/* `meant` may be empty, and then `advice` is given. Always false. */
bool complain_unknown(GcnOpt *opt, const char *what, Suggestion meant, const char *advice);

/* ---- catalogue.c ---- */

/* As suggestion_offer, but failing a near spelling, a name that holds what was typed will do. */
void offer_name(Suggestion *meant, const char *name);

/* ---- optimise.c ---- */

/* Whether the options' `explain_rules` name it, or are absent. */
bool is_explained(const GcnOpt *opt, const Rule *rule);

/* Hangs the reports that the options ask for on the driver. */
Observer observer_for(Worker *worker);

Step optimise_current;

/* ---- prove.c ---- */

void proofs_start(Worker *worker);

/* False after diagnosing a solver that does not work. */
bool proofs_test_solver(Worker *worker);

/* Tells the caller, in the turn. `subject` has the function, the rule, the rewrite and the line. */
void proofs_tell(Worker *worker, const Comparison *proof, GcnOptProof subject);

Verdict prove_current_rewrite(Worker *worker, const Attempt *attempt, const Change *changes,
                              size_t count);

/* ---- check.c ---- */

/* Compares the current function with what it was. False if they differ. */
bool check_current(Worker *worker);

#endif
