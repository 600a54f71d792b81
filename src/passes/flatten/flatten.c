/* flatten: takes away the branches around a few instructions. */
#include "passes/passes.h"

#include "passes/flatten/branch.h"

const Pass flatten_pass = {
    .name = "flatten",
    .summary = "replace branches around a few instructions with selects",
    .sets = SETS(&flatten_flag_rules, &flatten_select_rules, &flatten_merge_rules),
    .erases_dead = true,
};
