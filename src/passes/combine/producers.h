/* Matchers for the instructions that produce a rule's sources. */
#ifndef GCNOPT_PASSES_COMBINE_PRODUCERS_H
#define GCNOPT_PASSES_COMBINE_PRODUCERS_H

#include "analysis/formula.h"
#include "rewrite/match.h"

/* Whether it is plain, and its first result and the registers that it reads each have one def. */
bool is_plain_ssa(const Inst *inst);

/* The same as a condition, for when the rest of a pattern has matched. */
bool require_plain_ssa(Rewrite *rw, const Inst *inst);

/* The plain instruction whose first result a plain source reads whole, perhaps through copies,
 * if its sources can be read at the anchor. */
const Inst *producer_of(Rewrite *rw, Operand source);

/* The same, if it is this operation. */
const Inst *match_producer(Rewrite *rw, Operand source, Op op);

/* The origin of a source; or the SGPR behind that, which was copied to a VGPR for want of room on
 * the constant bus. */
Operand before_copy(Rewrite *rw, Operand source);

/* A plain 32-bit instruction as a formula. */
bool match_formula(const Inst *inst, Formula *formula);

/* The producer of `source`, if it is this one 32-bit step on `a` and a constant. */
const Inst *match_step_by(Rewrite *rw, Operand source, Step step, Operand *a, uint32_t *k);

/* The first two sources, in the order that ends in `second`. False if neither equals that. */
bool order_sources(Rewrite *rw, const Inst *inst, Operand second, Operand sides[2]);

/* `mask ? way[1] : way[0]`, in each lane. */
typedef struct Select {
    Operand way[2], mask;
} Select;

bool as_select(const Inst *inst, Select *select);
bool match_select(Rewrite *rw, Operand source, Select *select);
bool match_constant_select(Rewrite *rw, Operand source, uint32_t way[2], Operand *mask);

#endif
