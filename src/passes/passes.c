#include "passes/passes.h"

const Pass *const all_passes[] = {&sdwa_pass,    &shrink_pass,          &dead_pass,
                                  &fold_pass,    &flatten_pass,         &combine_pass,
                                  &tuples_pass,  &share_values_pass,    &order_pass,
                                  &shorten_pass, &share_constants_pass, NULL};

/* Sharing comes before combining, which must see how many users a value really has. Constants are
 * shared last, once folding and shrinking have shown which of them still need a register. */
const Pass *const default_pipeline[] = {&flatten_pass,
                                        &tuples_pass,
                                        &share_values_pass,
                                        &combine_pass,
                                        &sdwa_pass,
                                        &fold_pass,
                                        &dead_pass,
                                        &order_pass,
                                        &shorten_pass,
                                        &shrink_pass,
                                        &share_constants_pass,
                                        NULL};

const Pass *pass_find(Text name)
{
    for (const Pass *const *pass = all_passes; *pass; pass++)
        if (text_is(name, (*pass)->name))
            return *pass;
    return NULL;
}
