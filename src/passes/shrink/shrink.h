/* What the files of si-shrink-instructions share. */
#ifndef GCNOPT_PASSES_SHRINK_SHRINK_H
#define GCNOPT_PASSES_SHRINK_SHRINK_H

#include "rewrite/conditions.h"
#include "rewrite/match.h"

extern const RuleSet shrink_constant_rules, shrink_swap_rules, shrink_scalar_rules,
    shrink_vector_rules;

/* Whether this source is a number that takes a literal: four bytes after the instruction. */
bool has_literal_at(const Rewrite *rw, const Inst *inst, unsigned index);

/* That the function has no virtual registers. */
bool require_allocated(Rewrite *rw);

/* That ~k is an inline constant. Most literals are nowhere near, and get no reason. */
bool require_inline_inverse(Rewrite *rw, uint32_t k);

/* That nothing modifies a source or the result, which only the long encodings can do. */
bool require_no_modifiers(Rewrite *rw, const Inst *inst);

/* Asks the allocator to give a virtual operand the register `preferred`. False if there is nothing
 * new to ask. */
bool prefer_register(Rewrite *rw, Operand operand, Operand preferred);

#endif
