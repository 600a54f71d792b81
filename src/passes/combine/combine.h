/* What the files of combine share. Each has one set of rules. Every rule ends by asking the cost
 * model, which knows whether the instructions that it looked through have other users. */
#ifndef GCNOPT_PASSES_COMBINE_COMBINE_H
#define GCNOPT_PASSES_COMBINE_COMBINE_H

#include "base/bits.h"
#include "passes/combine/drafts.h"
#include "passes/combine/facts.h"
#include "passes/combine/producers.h"
#include "rewrite/conditions.h"
#include "rewrite/cost.h"
#include "rewrite/pairs.h"

extern const RuleSet constant_rules, bit_rules, field_rules, select_rules, compare_rules,
    class_rules, carry_rules, wide_rules, access_rules, uniform_rules, float_rules,
    conversion_rules, tree_rules;

extern const RuleSet half_rules, mixed_rules, repeat_rules, special_float_rules, truth_table_rules;

extern const EmbeddedRules combine_rule_files;

#define SIGN_BIT 0x80000000U
#define EXPONENT_BITS 0x7f800000U

/* Keeps linear the rules that look among a register's users. */
enum { MAX_USES_SEARCHED = 32 };

#endif
