/* Running one instruction on chosen values. */
#ifndef GCNOPT_PASSES_COMBINE_EVALUATE_H
#define GCNOPT_PASSES_COMBINE_EVALUATE_H

#include "rewrite/rewrite.h"

/* dst[0] of `inst`, were its sources' registers to hold these values. False unless every bit of it
 * is certain: so not for approximations, NaNs, or a float operation under a mode that may vary. */
bool evaluate_exactly(Rewrite *rw, const Inst *inst, const uint64_t sources[MAX_SOURCES],
                      uint64_t *result);

/* What a source's register holds, if that is a constant, whatever its modifiers. */
bool match_raw_constant(const Inst *inst, unsigned index, uint64_t *value);

/* Cautious for packed floats: always true. */
bool is_nan(Type type, uint64_t bits);

#endif
