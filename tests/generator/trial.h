/* One trial: a generated function goes through some passes, and is judged after each. */
#ifndef GCNOPT_TESTS_TRIAL_H
#define GCNOPT_TESTS_TRIAL_H

#include "generator.h"
#include "rewrite/driver.h"

typedef enum Outcome {
    OUTCOME_UNCHANGED,
    OUTCOME_SAME,
    OUTCOME_NOT_JUDGED,
    /* The rest are failures. */
    OUTCOME_DIFFERENT,
    OUTCOME_INVALID_OUTPUT,
    OUTCOME_UNSETTLED,
    OUTCOME_CRASH,
    OUTCOME_INVALID_INPUT, /* the generator's own fault */
    OUTCOME_COUNT
} Outcome;

typedef struct Trial {
    Program program;
    VECTOR(const Pass *) passes;
    bool as_llc;

    /* Set by trial_run. */
    VECTOR(const Rule *) rewrites;
    Outcome outcome;
    Text reason;
    Parsed result;
    Arena *arena;
} Trial;

/* It depends on nothing but the generator and the number. */
Trial trial_make(const Generator *generator, uint64_t number, Arena *arena);

/* `drivers` are one for gcn-opt's own ways and one for -as-llc. */
void trial_run(Trial *trial, Driver drivers[2]);

/* Adds a group for each rule, so that one with a single case among many is tried as often as any.
 */
void group_models_by_rule(Models *models, Arena *arena, Driver drivers[2]);

/* The rule of the first rewrite after which a failed trial fails; NULL if it fails with none. */
const Rule *trial_blame(const Trial *trial, Driver drivers[2]);

/* Makes a failed trial as small as can be, while it fails in the same way. */
void trial_reduce(Trial *trial, Driver drivers[2]);

/* The function, under the command line that repeats the trial. */
Text trial_reproducer(const Trial *trial);

#endif
