/* Every pass, and the default pipeline. */
#ifndef GCNOPT_PASSES_PASSES_H
#define GCNOPT_PASSES_PASSES_H

#include "rewrite/rule.h"

/* Those that llc has too. */
extern const Pass sdwa_pass, fold_pass, dpp_pass, shrink_pass, dead_pass;

extern const Pass flatten_pass, tuples_pass, weighed_sdwa_pass, share_values_pass, combine_pass,
    arguments_pass, reorder_pass, shorten_pass, share_constants_pass;

extern const Pass pack_pass, pack_floats_pass;

/* For each pass that may take the last read of a 16-bit half away. */
extern const RuleSet repair_rules;

/* Each list ends in NULL. */
extern const Pass *const all_passes[];
extern const Pass *const default_pipeline[];
extern const Pass *const llc_pipeline[]; /* the default under -as-llc */

/* NULL if there is none of that name. */
const Pass *pass_find(Text name);

/* Each rule of a pass in turn, then NULL. */
const Rule *pass_rule_at(const Pass *pass, size_t index);

#endif
