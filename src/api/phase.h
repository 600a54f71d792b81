/* How far through llc's pipeline a function has come, so far as its MIR shows. */
#ifndef GCNOPT_API_PHASE_H
#define GCNOPT_API_PHASE_H

#include "ir/ir.h"

typedef enum Phase {
    PHASE_SSA,
    PHASE_ALLOCATING, /* llc's later passes look for the shapes that its earlier ones left */
    PHASE_ALLOCATED,
    PHASE_FINAL, /* waits, and the distances that avoid hazards, count on every instruction */
    PHASE_COUNT
} Phase;

Phase phase_of(const Function *function);

#endif
