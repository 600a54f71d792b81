/* 64-bit values as a base and a scaled index, however they were worked out. */
#ifndef GCNOPT_PASSES_COMBINE_INDEXED_H
#define GCNOPT_PASSES_COMBINE_INDEXED_H

#include "passes/combine/combine.h"

typedef struct Halves {
    Operand low, high;
} Halves;

static inline Halves halves_of(Operand whole)
{
    return (Halves){operand_part(value_of(whole), SUB0), operand_part(value_of(whole), SUB1)};
}

/* A 64-bit value as the product of two 32-bit ones. */
typedef struct Product {
    Operand x, y;
    bool is_signed;
} Product;

/* What a 64-bit shift makes of an extended value, or a multiply-add of no addend. */
bool as_product(Rewrite *rw, const Inst *inst, Product *product);

/* base + product */
typedef struct Indexed {
    Product product;
    Halves base;
    const Inst *low, *high; /* make its halves; they may be one instruction */
    Operand scaled;         /* the high half of the product, as `high` reads it */
} Indexed;

/* `inst` is a 64-bit multiply-add or shift-add, or the second of an add and an add-with-carry.
 * The caller must see to the carry-out. */
bool as_indexed(Rewrite *rw, const Inst *inst, Indexed *indexed);

/* The same for a value, whose carry-out nothing reads. */
bool match_indexed(Rewrite *rw, Halves halves, Indexed *indexed);

/* Each gives a register that `place` can read, and stages what it takes to make that. */
Operand in_vgpr(Rewrite *rw, const Inst *place, Operand value);
Operand pair_at(Rewrite *rw, const Inst *place, Halves halves);

#endif
