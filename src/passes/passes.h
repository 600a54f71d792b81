/* Every pass, and the default pipeline. */
#ifndef GCNOPT_PASSES_PASSES_H
#define GCNOPT_PASSES_PASSES_H

#include "rewrite/rule.h"

/* Each list ends in NULL. */
extern const Pass *const all_passes[];
extern const Pass *const default_pipeline[];

/* NULL if there is none of that name. */
const Pass *pass_find(Text name);

#endif
