/* Which bits of a 32-bit or 16-bit value can make a difference to anything.
 *
 * Each answer comes from a short walk over the uses as they now stand, so none can go stale. */
#ifndef GCNOPT_ANALYSIS_DEMANDED_BITS_H
#define GCNOPT_ANALYSIS_DEMANDED_BITS_H

#include "ir/ir.h"

enum { MAX_DEMAND_USERS = 12 };

typedef struct DemandedBits {
    uint32_t bits;
    /* The users, direct or not, that may see the other bits. No other instruction can. */
    unsigned user_count;
    const Inst *users[MAX_DEMAND_USERS];
} DemandedBits;

void demanded_bits_of(const Reg *reg, DemandedBits *demand);

#endif
