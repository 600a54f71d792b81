/* combine: algebra on a few instructions at a time. */
#include "passes/passes.h"

#include "passes/combine/combine.h"

const Pass combine_pass = {
    .name = "combine",
    .summary = "simplify and fuse bit fields, selects, compares, lane masks and arithmetic",
    .sets = SETS(&constant_rules, &bit_rules, &half_rules, &field_rules, &mixed_rules,
                 &repeat_rules, &special_float_rules, &select_rules, &compare_rules, &uniform_rules,
                 &class_rules, &carry_rules, &access_rules, &wide_rules, &float_rules,
                 &conversion_rules, &tree_rules, &truth_table_rules, &repair_rules),
    .rule_files = &combine_rule_files,
    .walk = WALK_DOMINATORS,
    .settles = true,
    .erases_dead = true,
};
