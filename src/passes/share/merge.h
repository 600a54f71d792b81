/* Merges two instructions that compute the same, where there are registers to keep the result in.
 */
#ifndef GCNOPT_PASSES_SHARE_MERGE_H
#define GCNOPT_PASSES_SHARE_MERGE_H

#include "rewrite/rewrite.h"

/* What a register holds whenever it is read: an immediate, or the symbol whose address it is.
 * NO_OPERAND if it is not such a constant. */
Operand constant_held_by(const Reg *reg);

bool is_constant_register(Operand operand);

/* Whether its results depend on its sources alone, in each lane that is active. */
bool is_shareable(Rewrite *rw, const Inst *inst);

/* Whether the user would take the register over, as a PHI, a copy, a tuple or an accumulator does.
 * If anything else needs the value later, that costs a move. */
bool takes_over_register(const Use *use);

/* Merges `twin` into `kept`, which comes before it in reverse postorder, and commits. Returns the
 * instruction that now stands for both, or NULL after a refusal. */
const Inst *merge_twins(Rewrite *rw, const Inst *kept, const Inst *twin);

/* Moves an instruction to just before its innermost loop, and commits. Returns it in its new
 * place, or NULL after a refusal. */
const Inst *hoist_from_loop(Rewrite *rw, const Inst *inst);

extern const RuleSet address_rules, invariant_rules, pair_rules;

#endif
