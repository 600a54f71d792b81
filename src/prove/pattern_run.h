/* Both sides of a pattern on one GPU in one float mode: run on unknowns, and then replayed in the
 * evaluator on the solver's values. */
#ifndef GCNOPT_PROVE_PATTERN_RUN_H
#define GCNOPT_PROVE_PATTERN_RUN_H

#include "prove/goal.h"
#include "rules/pattern.h"

/* Set the first five fields. */
typedef struct PatternRun {
    const Pattern *pattern;
    Graph *graph;
    TermCache *terms;
    Target target;
    FpMode mode;

    Ref holds; /* the conditions do */
    Ref fails; /* they do, and the replacement does not refine the root */
    Comparison refutation;
} PatternRun;

/* The GPU must have all the operations. */
void pattern_run(PatternRun *run);

/* A Replay, whose context is the run. */
bool pattern_replay(void *context, Solver *solver, const Query *query);

/* ---- What the two share ---- */

/* A lane mask is a number as wide as the wave. */
unsigned variable_width(const PatternRun *run, uint8_t variable);

/* Source n of the statement is the term's input source_orders[*order][n]. */
const Term *statement_term(const PatternRun *run, const Statement *statement, unsigned *order);

/* The unknown for a variable that no statement defines, for a fact about a value, and for EXEC. */
Ref unknown_variable(const PatternRun *run, uint8_t variable);
Ref unknown_fact(const PatternRun *run, Fact fact, unsigned width);
Ref unknown_exec(const PatternRun *run);

#endif
