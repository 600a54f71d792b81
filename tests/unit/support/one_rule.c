#include "support/one_rule.h"

static void note_reason(void *context, const Attempt *attempt, const Inst *culprit,
                        const char *reason)
{
    (void)attempt, (void)culprit;
    Outcome *outcome = context;
    outcome->reason = text_copy(&outcome->sample.arena, text_of(reason)).start;
}

void run_one_rule(Outcome *outcome, Pass pass, Op op, bool (*at_inst)(Rewrite *, const Inst *))
{
    const Rule rules[] = {{"rule", "", .at_inst = at_inst, .ops = OPS(op)}};
    const RuleSet set = RULE_SET(rules);
    pass.name = "pass";
    pass.sets = SETS(&set);
    Driver driver = {.arena = &outcome->sample.arena,
                     .diagnostics = &outcome->sample.diagnostics,
                     .observer = {.refusal = note_reason, .context = outcome},
                     .rewrite_limit = UINT64_MAX};
    outcome->settled = driver_run(&driver, &pass, outcome->sample.function);
    outcome->rewrites = driver.rewrites;
    driver_free(&driver);
}
