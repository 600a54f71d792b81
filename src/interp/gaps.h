/* What the interpreter does not model, and so must not call a difference. */
#ifndef GCNOPT_INTERP_GAPS_H
#define GCNOPT_INTERP_GAPS_H

#include "ir/ir.h"

/* Why the two cannot be run at all, or NULL. */
const char *find_obstacle(const Function *before, const Function *after);

/* Why its SGPRs may not hold one value for the whole wave, or NULL. */
const char *find_vector_in_scalar(const Function *function);

/* Why their runs may differ though they mean the same. Empty if there is no such reason. */
Text find_gap_in_model(Arena *arena, const Function *before, const Function *after);

#endif
