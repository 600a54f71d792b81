/* What a GcnOpt holds, and what the files of src/api share. */
#ifndef GCNOPT_API_SESSION_H
#define GCNOPT_API_SESSION_H

#include "api/phase.h"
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

/* An input that is being read. */
typedef struct Source {
    Text unread; /* of an input that is in memory */
    Diagnostics diagnostics;
    MirReader *reader;
} Source;

/* The current function, and all that lasts just as long. */
typedef struct Current {
    Document document;
    Function *function; /* NULL if there is none */
    bool selected;      /* by -only-function, or by its absence */
    bool optimised;
    uint64_t earlier_rewrites; /* in the functions before it */
    History history;
    Snapshot *snapshot;
    Explainer explainer;
} Current;

struct GcnOpt {
    GcnOptOptions options;
    MirOptions mir_options;
    VECTOR(const Pass *) pipeline;
    const Rule *const *explained; /* ends in NULL; NULL for all */

    jmp_buf exhausted;
    Arena arena, input_arena, function_arena, scratch;
    Diagnostics complaints; /* those that are about no input */
    Writer log, output;
    Source source;
    Mender *mender; /* NULL unless the output is MIR for llc to resume from */
    RuleBook book;
    Driver driver;
    Current current;

    bool stopped; /* by a failure that no later function could escape */
    bool ended;
    bool has_had_errors;  /* in an earlier input */
    bool has_named_input; /* in a diff */
    bool warned_of[PHASE_COUNT];
    unsigned selected_count;
    Suggestion only_function; /* in case no function has that name */
    uint64_t rewrites_seen;
    Stats stats;
    Verdicts verdicts, proofs;
    Prover prover;
    time_t proofs_shown; /* when progress last was */
};

/* ---- session.c ---- */

typedef bool Step(GcnOpt *opt, void *argument);

/* Every public function that may allocate does so through this. False if the step is, if the
 * session is NULL or has stopped, or if memory runs out. */
bool session_try(GcnOpt *opt, Step *step, void *argument);

/* Ends the run. Always false. */
bool session_stop(GcnOpt *opt);

void session_open_source(GcnOpt *opt, Source *source, GcnOptInput input);

/* As thoroughly as the options ask. */
bool session_verify(GcnOpt *opt, Source *source, const Function *function, Occasion occasion);

/* Parses and verifies a document into the function arena. NULL after diagnosing errors. */
Function *session_parse(GcnOpt *opt, Source *source, const Document *document);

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
Observer observer_for(GcnOpt *opt);

/* ---- prove.c ---- */

/* False after diagnosing a solver that does not work. */
bool proofs_start(GcnOpt *opt);

/* Tells the caller. `subject` has the function, the rule, the rewrite and the line. */
void proofs_tell(GcnOpt *opt, const Comparison *proof, GcnOptProof subject);

/* The same. `attempt` is NULL for a whole function. */
void proofs_report(GcnOpt *opt, const Comparison *proof, const Function *function,
                   const Attempt *attempt);

Verdict prove_current_rewrite(GcnOpt *opt, const Attempt *attempt, const Change *changes,
                              size_t count);

/* ---- check.c ---- */

/* Compares the current function with what it was. False if they differ. */
bool check_current(GcnOpt *opt);

#endif
