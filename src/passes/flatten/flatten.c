/* flatten: takes away the branches around a few instructions. */
#include "passes/passes.h"

#include "passes/flatten/branch.h"

static const Rule rules[] = {
    {"branch-on-flag", "branch on the compare that decided a flag, not on the flag",
     .at_function = branch_on_flags, .scope = RULE_NOT_IN_LLC},
    {"branch-to-select", "run a short conditional arm always, and select its results",
     .at_function = branches_to_selects, .scope = RULE_NOT_IN_LLC},
};

static const RuleSet flatten_rules = RULE_SET(rules);

const Pass flatten_pass = {
    .name = "flatten",
    .summary = "replace branches around a few instructions with selects",
    .sets = SETS(&flatten_rules),
    .erases_dead = true,
};
