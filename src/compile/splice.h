/* One module's assembly, with each function taken from one of two compiles. */
#ifndef GCNOPT_COMPILE_SPLICE_H
#define GCNOPT_COMPILE_SPLICE_H

#include "compile/listing.h"

/* In a module that has calls, all such functions must come from the same compile. */
static inline bool takes_part_in_calls(const FinalFunction *function)
{
    return function->makes_calls || !function->is_kernel;
}

/* Takes llc's own code for each function that has an objection. Empty if something else in the
 * module differs between the two, and cannot be told apart by function. */
Text splice(Arena *arena, const Listing *own, const Listing *ours, const char *const *objections);

#endif
