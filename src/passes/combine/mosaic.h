/* A value as a mosaic: the OR of a constant and a few fields, each some bits of a rotated register.
 *
 * Shifts, masks, extracts, inserts, permutes and the packing of halves all have this form, and so
 * does any tree of them. The rules in fields.c therefore match no trees: they take the anchor
 * apart, and look for a shorter way to put the same bits together. */
#ifndef GCNOPT_PASSES_COMBINE_MOSAIC_H
#define GCNOPT_PASSES_COMBINE_MOSAIC_H

#include "passes/combine/combine.h"

enum { MAX_TILES = 4 };

/* Bytes of V_PERM_B32's selector that name no source. */
enum { PERM_ZERO = 12, PERM_ONES = 13 };

/* rotate_right(source, rotation) & mask */
typedef struct Tile {
    Operand source; /* a 32-bit register */
    unsigned rotation;
    uint32_t mask;
    uint32_t spare; /* bits that could join the mask and change nothing that is demanded */
} Tile;

typedef struct Mosaic {
    uint32_t ones;
    unsigned count;
    Tile tiles[MAX_TILES];
    unsigned freed; /* the instructions looked through, besides the anchor and copies */
} Mosaic;

/* Whether a mosaic may look through its def: one that moves bits, for this use alone. */
bool mosaic_may_enter(Operand source);

/* The demanded bits of the anchor's result. False if they have no such form. */
bool mosaic_of_anchor(Rewrite *rw, uint32_t demanded, unsigned most_tiles, Mosaic *mosaic);

/* Whether letting these bits of the rotated source through would give the tile. */
static inline bool tile_fits(const Tile *tile, uint32_t bits)
{
    return !(tile->mask & ~bits) && !(bits & ~(tile->mask | tile->spare));
}

static inline uint32_t rotate_right(uint32_t value, unsigned amount)
{
    return value >> (amount & 31) | value << (-amount & 31);
}

#endif
