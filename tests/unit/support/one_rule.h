/* Runs a pass of one rule, which a test supplies, over a sample. */
#ifndef GCNOPT_TESTS_SUPPORT_ONE_RULE_H
#define GCNOPT_TESTS_SUPPORT_ONE_RULE_H

#include "rewrite/rewrite.h"
#include "support/sample.h"

typedef struct Outcome {
    Sample sample;
    const char *reason; /* of the last refusal, or NULL */
    uint64_t rewrites;
    bool settled;
} Outcome;

/* `outcome->sample` has been parsed. The pass gives only its settings. */
void run_one_rule(Outcome *outcome, Pass pass, Op op, bool (*at_inst)(Rewrite *, const Inst *));

#endif
