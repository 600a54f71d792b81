/* What combine's rules ask about values, and the ways in which they make new ones. */
#ifndef GCNOPT_PASSES_COMBINE_VALUES_H
#define GCNOPT_PASSES_COMBINE_VALUES_H

#include "analysis/demanded_bits.h"
#include "analysis/known_bits.h"
#include "base/bits.h"
#include "rewrite/conditions.h"
#include "rewrite/cost.h"
#include "rewrite/match.h"
#include "rewrite/pairs.h"

#define SIGN_BIT 0x80000000U
#define EXPONENT_BITS 0x7f800000U

/* Keeps linear the rules that look among a register's users. */
enum { MAX_USES_SEARCHED = 32 };

Known known_of(Rewrite *rw, Operand source);

/* Whether it is plain, reads no physical register, and has a virtual first result. */
bool is_ordinary(const Inst *inst);

/* is_ordinary and has_one_result as conditions, for when the rest of a pattern has matched. */
bool require_ordinary(Rewrite *rw, const Inst *inst);
bool require_one_result(Rewrite *rw, const Inst *inst);

/* The ordinary instruction whose first result a plain source reads whole, perhaps through copies,
 * if its sources can be read at the anchor. */
const Inst *producer_of(Rewrite *rw, Operand source);

/* The same, if it is this operation. */
const Inst *match_producer(Rewrite *rw, Operand source, Op op);

/* An ordinary 32-bit instruction as a formula. */
bool match_formula(const Inst *inst, Formula *formula);

/* The producer of `source`, if it is this one 32-bit step on `a` and a constant. */
const Inst *match_step_by(Rewrite *rw, Operand source, Step step, Operand *a, uint32_t *k);

/* Whether two sources supply the same bits. */
bool equal_sources(Rewrite *rw, Operand a, Operand b);

/* The first two sources, in the order that ends in `second`. False if neither equals that. */
bool order_sources(Rewrite *rw, const Inst *inst, Operand second, Operand sides[2]);

/* `mask ? way[1] : way[0]`, in each lane. */
typedef struct Select {
    Operand way[2], mask;
} Select;

bool as_select(const Inst *inst, Select *select);
bool match_select(Rewrite *rw, Operand source, Select *select);
bool match_constant_select(Rewrite *rw, Operand source, uint32_t way[2], Operand *mask);

/* VALU drafts. Every GPU has each single step; a fused pair must be one that this GPU has. */
Inst *draft_step(Rewrite *rw, Step step, Operand a, Operand b);
Inst *draft_fused(Rewrite *rw, Step first, Step second, Operand a, Operand b, Operand c);
Inst *draft_select(Rewrite *rw, Operand if_clear, Operand if_set, Operand mask);

/* Inserts a draft before the anchor, and gives its result. */
Operand insert_at_anchor(Rewrite *rw, Inst *draft);

/* Makes `value` the result of `inst`, if that costs no more. */
bool replace_with_value(Rewrite *rw, const Inst *inst, Operand value);

/* For a rule that has staged a change to the bits of the anchor's result that nobody demands. Its
 * users lose flags such as nsw, which may have rested on those bits. Always true. */
bool release_undemanded(Rewrite *rw, const Demand *demand);

#endif
