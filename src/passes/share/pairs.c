/* From gfx90a on, one move fills two VGPRs. Masked loads and accumulators start as constants, which
 * instruction selection moves in one word at a time. */
#include "passes/share/merge.h"

#include "analysis/copies.h"

/* The word of a tuple that a move's register will share, since a PHI merges just the two. Else
 * NO_OPERAND. */
static Operand word_shared_by(const Inst *move)
{
    const Inst *phi = def_of(move->dst[0]) ? reg_sole_user(move->dst[0].reg) : NULL;
    if (!phi || op_of(phi) != PHI || pair_count(phi) != 2)
        return NO_OPERAND;
    Operand other = pair_value(phi, same_value(pair_value(phi, 0), move->dst[0]));
    for (unsigned i = 0; i < LONGEST_CHAIN && is_vector_register(other); i++) {
        if (other.sub.halves == 2)
            return other;
        other = copied_from(other);
    }
    return NO_OPERAND;
}

/* a = mov 0; b = mov 0  ==>  a:b = mov 0 */
static bool pair_zeros(Rewrite *rw, const Inst *inst)
{
    const Inst *next = inst->next;
    while (next && has_trait(next, TRAIT_DEBUG))
        next = next->next;
    if (!target_has(rw->target, FEATURE_GFX90A) ||
        !same_value(vector_move_constant(inst), immediate(0)) ||
        !same_value(vector_move_constant(next), immediate(0)))
        return false;
    Operand a = word_shared_by(inst), b = word_shared_by(next);
    if (!is_virtual(a) || !is_virtual(b))
        return false;
    if (a.reg != b.reg || (a.sub.offset ^ b.sub.offset) != 2)
        return refuse(rw, next, "the two are not to be an aligned pair");
    Operand both = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 4));
    both = rewrite_insert_before(rw, inst, draft_move(rw, both, immediate(0)));
    rewrite_replace(
        rw, inst, draft_move(rw, inst->dst[0], operand_part(both, (Subreg){a.sub.offset % 4, 2})));
    return rewrite_replace(
        rw, next, draft_move(rw, next->dst[0], operand_part(both, (Subreg){b.sub.offset % 4, 2})));
}

static const Rule rules[] = {
    {"pair-zeros", "clear two neighbouring VGPRs with one move", .at_inst = pair_zeros,
     .ops = OPS(V_MOV_B32)},
};

const RuleSet pair_rules = RULE_SET(rules);
