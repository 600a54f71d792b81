/* How many waves fit on a SIMD, by the VGPRs that each takes. */
#ifndef GCNOPT_ISA_OCCUPANCY_H
#define GCNOPT_ISA_OCCUPANCY_H

#include "isa/target.h"

/* The most VGPRs that a wave can have with no lower occupancy than `vgprs` gives it. Something else
 * may already hold it to `most_waves`; 0 if nothing does. */
unsigned vgprs_at_same_occupancy(const Target *target, unsigned vgprs, unsigned most_waves);

#endif
