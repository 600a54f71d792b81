/* The rules of combine: one set for each file. Every rule ends by asking the cost model, which
 * knows whether the instructions that it looked through have other users. */
#ifndef GCNOPT_PASSES_COMBINE_TOPICS_H
#define GCNOPT_PASSES_COMBINE_TOPICS_H

#include "rewrite/rule.h"

extern const RuleSet constant_rules, bit_rules, field_rules, select_rules, compare_rules,
    class_rules, carry_rules, wide_rules, float_rules, conversion_rules, tree_rules;

#endif
