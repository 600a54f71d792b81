/* A value as a bit permutation: the OR of a constant and a few groups of bits, each from a rotated
 * register.
 *
 * Whatever has a bit provenance has this form, and so does any tree of such instructions. The rules
 * in fields.c therefore match no trees: they take the anchor apart, and look for a shorter way to
 * put the same bits together. */
#ifndef GCNOPT_PASSES_COMBINE_PERMUTATION_H
#define GCNOPT_PASSES_COMBINE_PERMUTATION_H

#include "passes/combine/combine.h"

enum { MAX_GROUPS = 4 };

/* Bytes of V_PERM_B32's selector that name no source. */
enum { PERM_ZERO = 12, PERM_ONES = 13 };

/* rotate_right(source, rotation) & mask */
typedef struct BitGroup {
    Operand source; /* a 32-bit register */
    unsigned rotation;
    uint32_t mask;
    uint32_t spare; /* bits that could join the mask and change nothing that is demanded */
} BitGroup;

typedef struct BitPermutation {
    uint32_t ones;
    unsigned count;
    BitGroup groups[MAX_GROUPS];
    unsigned freed; /* the instructions looked through, besides the anchor and copies */
} BitPermutation;

/* Whether a permutation may look through its def: one that moves bits, for this use alone. */
bool permutation_may_enter(Operand source);

/* The demanded bits of the anchor's result. False if they have no such form. */
bool permutation_of_anchor(Rewrite *rw, uint32_t demanded, unsigned most_groups,
                           BitPermutation *permutation);

/* Whether letting these bits of the rotated source through would give the group. */
static inline bool group_fits(const BitGroup *group, uint32_t bits)
{
    return !(group->mask & ~bits) && !(bits & ~(group->mask | group->spare));
}

static inline uint32_t rotate_right(uint32_t value, unsigned amount)
{
    return value >> (amount & 31) | value << (-amount & 31);
}

#endif
