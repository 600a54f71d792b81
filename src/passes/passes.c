#include "passes/passes.h"

#include "passes/sdwa/sdwa.h"

/* The rules of si-peephole-sdwa, under the cost model. */
static const Pass weighed_sdwa_pass = {
    .name = "sdwa-if-cheaper",
    .summary = "si-peephole-sdwa, but only where the moves that it needs cost less than it saves",
    .sets = SETS(&sdwa_result_rules, &sdwa_source_rules),
    .walk = WALK_LAYOUT,
    .settles = true,
    .weighs = true,
    .erases_dead = true,
};

const Pass *const all_passes[] = {
    &sdwa_pass,    &fold_pass,    &shrink_pass,       &dead_pass,
    &flatten_pass, &tuples_pass,  &weighed_sdwa_pass, &share_values_pass,
    &combine_pass, &reorder_pass, &shorten_pass,      &share_constants_pass,
    NULL,
};

/* SDWA comes before combining, which would spend a constant on what a selection does for nothing.
 * So does sharing, since combining must see how many users a value really has. Constants are shared
 * last, once folding and shrinking have shown which of them still need a register. */
const Pass *const default_pipeline[] = {
    &flatten_pass,      &tuples_pass,          &weighed_sdwa_pass,
    &share_values_pass, &combine_pass,         &fold_pass,
    &dead_pass,         &reorder_pass,         &shorten_pass,
    &shrink_pass,       &share_constants_pass, NULL,
};

const Pass *pass_find(Text name)
{
    for (const Pass *const *pass = all_passes; *pass; pass++)
        if (text_is(name, (*pass)->name))
            return *pass;
    return NULL;
}
