/* Known and demanded bits, as combine's rules use them. */
#ifndef GCNOPT_PASSES_COMBINE_FACTS_H
#define GCNOPT_PASSES_COMBINE_FACTS_H

#include "analysis/demanded_bits.h"
#include "analysis/formula.h"
#include "analysis/known_bits.h"
#include "rewrite/rewrite.h"

Known known_of(Rewrite *rw, Operand source);

/* For a rule that has staged a change to the bits of the anchor's result that nobody demands. Its
 * users lose flags such as nsw, which may have rested on those bits. Always true. */
bool release_undemanded(Rewrite *rw, const DemandedBits *demand);

#endif
