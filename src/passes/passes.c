#include "passes/passes.h"

const Pass *const all_passes[] = {
    &sdwa_pass,
    &fold_pass,
    &dpp_pass,
    &shrink_pass,
    &dead_pass,
    &flatten_pass,
    &tuples_pass,
    &pack_pass,
    &weighed_sdwa_pass,
    &share_values_pass,
    &combine_pass,
    &arguments_pass,
    &pack_floats_pass,
    &reorder_pass,
    &shorten_pass,
    &share_constants_pass,
    NULL,
};

// clang-format off
/* SDWA comes before combining, which would spend a constant on what a selection does for nothing.
 * So does sharing, since combining must see how many users a value really has. Constants are shared
 * last, once folding and shrinking have shown which of them still need a register. */
const Pass *const default_pipeline[] = {
    &flatten_pass,
    &tuples_pass,
    &pack_pass,
    &weighed_sdwa_pass,
    &share_values_pass,
    &combine_pass,
    &fold_pass,
    &dpp_pass,
    &dead_pass,
    &pack_floats_pass,
    &arguments_pass,
    &reorder_pass,
    &shorten_pass,
    &shrink_pass,
    &share_constants_pass,
    NULL,
};
// clang-format on

const Pass *const llc_pipeline[] = {&sdwa_pass, &fold_pass, &dead_pass, &shrink_pass, NULL};

const Pass *pass_find(Text name)
{
    for (const Pass *const *pass = all_passes; *pass; pass++)
        if (text_is(name, (*pass)->name))
            return *pass;
    return NULL;
}

const Rule *pass_rule_at(const Pass *pass, size_t index)
{
    for (const RuleSet *const *set = pass->sets; *set; set++) {
        if (index < (*set)->count)
            return &(*set)->rules[index];
        index -= (*set)->count;
    }
    const EmbeddedRules *files = pass->rule_files;
    return files && index < files->rules.count ? &files->rules.rules[index] : NULL;
}
