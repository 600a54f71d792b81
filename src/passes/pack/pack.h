/* What the files of pack-halves share. */
#ifndef GCNOPT_PASSES_PACK_PACK_H
#define GCNOPT_PASSES_PACK_PACK_H

#include "rewrite/conditions.h"
#include "rewrite/cost.h"
#include "rewrite/match.h"
#include "rewrite/subwords.h"

extern const RuleSet pack_conversion_rules, pack_tree_rules;

/* What the low and the high half of one register are to hold. */
typedef struct Pair {
    Subword half[2];
} Pair;

/* ---- Bringing two halves together (gather.c) ---- */

/* More instructions than any way of making a pair saves. */
enum { IMPOSSIBLE = 1000 };

/* How many instructions it takes to make the pair a packed source. */
int cost_to_gather(const Rewrite *rw, Pair pair);

/* Stages them. The source may pick its halves by op_sel. */
Operand gather(Rewrite *rw, Pair pair);

/* The same two, for an operation that has no op_sel: the result is a plain 32-bit source. */
int cost_to_gather_in_order(const Rewrite *rw, Pair pair);
Operand gather_in_order(Rewrite *rw, Pair pair);

/* What computes the high half, made to write it beside the low one by SDWA. NULL if it cannot. */
Inst *draft_in_place(Rewrite *rw, Pair pair);

/* Inserts a draft before the anchor, and gives its result. */
Operand emit(Rewrite *rw, Inst *draft);

/* A plain 32-bit value as a packed source. */
static inline Operand as_packed(Operand word)
{
    word.modifiers = MODIFIER_OP_SEL_HI;
    return word;
}

static inline Operand constant_pair(uint32_t low, uint32_t high)
{
    return immediate32(high << 16 | (low & UINT16_MAX));
}

/* The instruction that computes a half, for it alone and in the anchor's block; or NULL. */
const Inst *sole_producer(const Rewrite *rw, Subword half);

/* ---- Small integers as floats (conversions.c) ---- */

/* Two conversions to f16, each of `minuend - subtrahend`. Those are narrow fields, or constants. */
typedef struct SmallIntegers {
    Pair minuend, subtrahend;
    int cost; /* the instructions that converting both at once adds, less those that it frees */
} SmallIntegers;

bool match_small_integers(Rewrite *rw, const Inst *const conversions[2], SmallIntegers *integers);
Inst *draft_small_integers(Rewrite *rw, const SmallIntegers *integers);

#endif
