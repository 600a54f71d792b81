/* Whether a detour through MIR kept what a function means. Each function here holds code that took
 * the detour against llc's own, and returns what differs, or NULL. */
#ifndef GCNOPT_COMPILE_EVIDENCE_H
#define GCNOPT_COMPILE_EVIDENCE_H

#include "compile/listing.h"

/* The functions that there are, their order, and the metadata. */
const char *module_difference(Arena *arena, const Listing *own, const Listing *other);

/* What no peephole may change: the kernel descriptor, and the cache controls of fences. */
const char *promise_difference(Arena *arena, const FinalFunction *own, const FinalFunction *other);

/* For a function that no rewrite touched. It should come back as llc's own code, but a resumed llc
 * knows less of aliasing and numbers blocks otherwise, so order and registers may differ. */
const char *control_difference(Arena *arena, const FinalFunction *own,
                               const FinalFunction *control);

#endif
