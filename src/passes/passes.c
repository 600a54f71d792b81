#include "passes/passes.h"

const Pass *const all_passes[] = {NULL};

const Pass *const default_pipeline[] = {NULL};

const Pass *pass_find(Text name)
{
    for (const Pass *const *pass = all_passes; *pass; pass++)
        if (text_is(name, (*pass)->name))
            return *pass;
    return NULL;
}
