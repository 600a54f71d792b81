/* gcn-opt as a library: read AMD GPU Machine IR, optimise it, look at it and print it.
 *
 *     GcnOptStatus status = gcnopt_run(&options, &input, 1, output);
 *
 * Or, one function at a time:
 *
 *     GcnOpt *opt = gcnopt_open(&options, input, output);
 *     while (gcnopt_next_function(opt)) {
 *         gcnopt_run_passes(opt);
 *         gcnopt_print(opt);
 *     }
 *     GcnOptStatus status = gcnopt_close(opt);
 *
 * The library has no global state, and never exits or prints. Each GcnOpt is independent of every
 * other, so threads may use one each. */
#ifndef GCNOPT_GCNOPT_H
#define GCNOPT_GCNOPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- Text in and out ---- */

/* Either `text` and `length`, or `read`, which fills up to `size` bytes and returns how many: 0 at
 * the end, less than 0 on an error, whose cause it may put in errno. With `read`, `length` is 0 or
 * an estimate, which only helps to choose how many threads to start. */
typedef struct GcnOptInput {
    const char *name; /* for messages */
    const char *text;
    size_t length;
    ptrdiff_t (*read)(void *context, char *bytes, size_t size);
    void *context;
    size_t slack; /* readable bytes after `text`; 64 of any value save a copy of its end */
} GcnOptInput;

/* `write` returns false on an error. Without it, the text is dropped. */
typedef struct GcnOptOutput {
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
    bool colour; /* whether diffs and messages may use a terminal's colours */
} GcnOptOutput;

typedef enum GcnOptSeverity { GCNOPT_ERROR, GCNOPT_WARNING, GCNOPT_NOTE } GcnOptSeverity;

/* Valid only during the callback. */
typedef struct GcnOptDiagnostic {
    GcnOptSeverity severity;
    const char *message;
    const char *file;      /* NULL if the fault is not in an input */
    unsigned line, column; /* from 1; 0 if the message has no place */
    const char *source_line;
    size_t source_line_length;
} GcnOptDiagnostic;

/* ---- Proofs ---- */

typedef enum GcnOptOutcome { GCNOPT_PROVED, GCNOPT_REFUTED, GCNOPT_NOT_PROVED } GcnOptOutcome;

/* Of one rewrite, or in gcnopt_equiv of one function. Valid only during the callback. */
typedef struct GcnOptProof {
    GcnOptOutcome outcome;
    const char *function;
    const char *rule; /* NULL for a whole function */
    uint64_t rewrite; /* its number, as `rewrite_limit` counts */
    unsigned line;
    const char *reason;                  /* what differs, or why it is not proved; else empty */
    const char *inputs, *before, *after; /* of a refutation; else empty */
} GcnOptProof;

/* ---- Options ---- */

typedef enum GcnOptFormat { GCNOPT_MIR, GCNOPT_DIFF, GCNOPT_DOT } GcnOptFormat;

typedef enum GcnOptExplain {
    GCNOPT_EXPLAIN_NOTHING,
    GCNOPT_EXPLAIN_AS_TEXT,
    GCNOPT_EXPLAIN_AS_JSON
} GcnOptExplain;

enum { GCNOPT_LARGEST_RULE_FILE = 16 << 20 }; /* in bytes */

/* The text of a rule file. */
typedef struct GcnOptRuleFile {
    const char *name; /* for messages */
    const char *text;
    size_t length;
} GcnOptRuleFile;

/* Zero is the default of every field. Most are named after a flag, and lists are separated by
 * commas. The strings must last until gcnopt_close. */
typedef struct GcnOptOptions {
    const char *mcpu, *mattr, *mtriple;
    const char *passes; /* NULL for the default pipeline */
    bool as_llc;

    GcnOptFormat format;
    bool simplify_mir;
    bool keep_spelling; /* print as if `as_llc` were off: llc cannot read its own wave32 output */

    bool verify_machineinstrs;
    bool check;
    uint64_t check_seed; /* these two serve gcnopt_equiv too */
    unsigned check_runs;

    const char *only_function;
    const char *disable_rules;
    bool limit_rewrites;
    uint64_t rewrite_limit;

    /* These write to `log`, as does the summary of a check. */
    GcnOptExplain explain;
    const char *explain_rules; /* NULL for all */
    bool stats;
    bool print_after_all;
    GcnOptOutput log;

    /* Without this, diagnostics are written to `log` as a compiler would write them. */
    void (*diagnose)(void *context, const GcnOptDiagnostic *diagnostic);
    void *diagnose_context;

    /* Mend what llc would lose when it resumes from the output, as the default pipeline always
     * does. */
    bool resumable;

    /* The solver is a child process, which dies with the thread that last had to start it. */
    bool prove;
    const char *solver;         /* NULL for z3 */
    unsigned prove_timeout;     /* for each query, in milliseconds */
    GcnOptOutput prove_queries; /* each query that the solver is asked, as SMT-LIB */
    void (*on_proof)(void *context, const GcnOptProof *proof);
    void *on_proof_context;
    bool shows_progress; /* on `log`, which is a terminal */

    const GcnOptRuleFile *rule_files; /* their rules are added to the pass `combine` */
    size_t rule_file_count;

    GcnOptOutput json_stats; /* if it can write, `stats` go here, as one line of JSON */
    bool several_inputs;     /* a diff names its file */

    unsigned llvm_version; /* whose MIR it is, from 19 up; 0 to tell it from the input */
    unsigned threads; /* the most that gcnopt_run may use; 0 for one on each core that would gain */

    /* Do not refuse a kernel whose padded user SGPRs an llc before 22 would miscount. The caller
     * must then correct the kernel descriptor. */
    bool corrects_user_sgpr_count;
} GcnOptOptions;

/* ---- Optimising ---- */

typedef enum GcnOptStatus {
    GCNOPT_OK,
    GCNOPT_FAILED,    /* bad options or input, a failed read or write, or no memory */
    GCNOPT_DIFFERENT, /* a check found a difference, or a proof was refuted */
} GcnOptStatus;

/* Runs the passes on each function of each input, and prints it, on several threads. The output,
 * the log and the diagnostics are those of one thread, to the byte. Callbacks may be called on any
 * of the threads: `read` on one at a time, and meanwhile the others on one at a time, in order. */
GcnOptStatus gcnopt_run(const GcnOptOptions *options, const GcnOptInput *inputs, size_t count,
                        GcnOptOutput output);

/* Input on its way to one output, on the calling thread. It holds one function at a time: the
 * current one. */
typedef struct GcnOpt GcnOpt;

/* NULL, after a diagnostic, if the options are bad or memory is short. The next five functions
 * accept NULL and fail, so one test of gcnopt_close's result is enough. */
GcnOpt *gcnopt_open(const GcnOptOptions *options, GcnOptInput input, GcnOptOutput output);

/* Parses the next function and makes it current; false at the end. An IR module on the way goes
 * to the output, and a function with errors is diagnosed and passed over. */
bool gcnopt_next_function(GcnOpt *opt);

/* Runs the options' passes, and their checks, on the current function. False on a failure or a
 * difference. */
bool gcnopt_run_passes(GcnOpt *opt);

/* Writes the current function in the options' format. Once anything has failed it writes nothing,
 * and returns false. */
bool gcnopt_print(GcnOpt *opt);

/* Ends the current input and starts another, so that one report covers both. Each input's MIR is a
 * file in itself, and the output gets one after the other. */
bool gcnopt_next_input(GcnOpt *opt, GcnOptInput input);

/* Writes any summaries to the log and frees everything. The status is that of the whole run. */
GcnOptStatus gcnopt_close(GcnOpt *opt);

/* Executes each function of `first` beside its namesake in `second`, and runs no pass. */
GcnOptStatus gcnopt_equiv(const GcnOptOptions *options, GcnOptInput first, GcnOptInput second);

/* Proves each rule of the options' rule files, for all its values and constants: on `mcpu`, or
 * without that on every GPU. In a GcnOptProof, `function` is then empty and `line` is the rule's.
 */
GcnOptStatus gcnopt_prove_rules(const GcnOptOptions *options);

/* ---- Reducing ---- */

/* What must stay true of the MIR: that `rule` fires under the options; or, if that is NULL, that
 * `holds` says so. It is first asked about the whole input. */
typedef struct GcnOptGoal {
    const char *rule;
    bool (*holds)(void *context, const char *mir, size_t length);
    void *context;
    /* In place of `holds`, for a test that can judge several candidates at once. It is given up to
     * `threads` of them, and returns the index of the first that passes, or `count`. */
    size_t (*first_to_hold)(void *context, const GcnOptInput *candidates, size_t count);
} GcnOptGoal;

/* Writes the smallest MIR that it can find for which the goal holds. It makes no report. */
GcnOptStatus gcnopt_reduce(const GcnOptOptions *options, GcnOptInput input, GcnOptOutput output,
                           GcnOptGoal goal);

/* ---- Walking the current function ----
 *
 * What these return lasts until the next gcnopt_run_passes or gcnopt_next_function. Each sequence
 * ends in NULL. */

typedef struct GcnOptInst GcnOptInst;
typedef struct GcnOptReg GcnOptReg; /* a virtual register */
typedef struct GcnOptUse GcnOptUse; /* one operand that reads a register */

const char *gcnopt_function_name(GcnOpt *opt);

/* In layout order, through every block. */
const GcnOptInst *gcnopt_first_inst(const GcnOpt *opt);
const GcnOptInst *gcnopt_next_inst(const GcnOpt *opt, const GcnOptInst *inst);

const char *gcnopt_inst_opcode(GcnOpt *opt, const GcnOptInst *inst); /* "V_ADD_U32_e32" */
const char *gcnopt_inst_text(GcnOpt *opt, const GcnOptInst *inst);   /* its line of MIR */
unsigned gcnopt_inst_block(const GcnOptInst *inst);                  /* 3 in bb.3 */
unsigned gcnopt_inst_line(const GcnOptInst *inst); /* in the input: its own, or its origin's */

/* The registers that it writes, and those that it reads, counting from 0. */
const GcnOptReg *gcnopt_inst_def(const GcnOptInst *inst, unsigned index);
const GcnOptReg *gcnopt_inst_use(const GcnOptInst *inst, unsigned index);

const char *gcnopt_reg_name(GcnOpt *opt, const GcnOptReg *reg); /* "%5" */

/* NULL unless exactly one instruction defines it, whole. An implicit-def that is added to a copy or
 * an ALU instruction does not count. */
const GcnOptInst *gcnopt_reg_def(const GcnOptReg *reg);

/* Debug instructions do not count as uses. */
const GcnOptUse *gcnopt_first_use(const GcnOptReg *reg);
const GcnOptUse *gcnopt_next_use(const GcnOptUse *use);
const GcnOptInst *gcnopt_use_inst(const GcnOptUse *use);

/* ---- What this build knows ---- */

typedef struct GcnOptEntry {
    const char *name; /* NULL past the end of the list */
    const char *summary;
    const char
        *restriction; /* of a rule that -as-llc switches on or off, or of a query; else NULL */
} GcnOptEntry;

GcnOptEntry gcnopt_pass_at(unsigned index);
GcnOptEntry gcnopt_rule_at(unsigned pass_index, unsigned index);

/* The rules of the options' rule files. What it gives lasts until gcnopt_close. */
GcnOptEntry gcnopt_loaded_rule_at(const GcnOpt *opt, unsigned index);

/* Each name in turn, then NULL. */
const char *gcnopt_default_pass_at(unsigned index);
const char *gcnopt_gpu_at(unsigned index);

/* Which of the names that `name_at` gives was probably meant by `typed`. NULL if none is close. */
const char *gcnopt_suggest(const char *typed, const char *(*name_at)(unsigned index));

const char *gcnopt_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
