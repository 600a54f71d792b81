/* The ways in which combine's rules make new values. */
#ifndef GCNOPT_PASSES_COMBINE_DRAFTS_H
#define GCNOPT_PASSES_COMBINE_DRAFTS_H

#include "analysis/formula.h"
#include "rewrite/rewrite.h"

/* VALU drafts. Every GPU has each single step; a fused pair must be one that this GPU has. */
Inst *draft_step(Rewrite *rw, Step step, Operand a, Operand b);
Inst *draft_fused(Rewrite *rw, Step first, Step second, Operand a, Operand b, Operand c);
Inst *draft_select(Rewrite *rw, Operand if_clear, Operand if_set, Operand mask);

/* Inserts a draft before the anchor, and gives its result. */
Operand insert_at_anchor(Rewrite *rw, Inst *draft);

/* Makes `value` the result of `inst`, if that costs no more. */
bool replace_with_value(Rewrite *rw, const Inst *inst, Operand value);

#endif
