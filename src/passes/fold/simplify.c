/* Instructions that give back one of their sources. */
#include "passes/fold/fold.h"

/* select x, x, c  ==>  x */
static bool select_of_equals(Rewrite *rw, const Inst *select)
{
    uint32_t first = 0, second = 0;
    bool is_constant = match_constant(value_of(select->src[0]), &first) &&
                       match_constant(value_of(select->src[1]), &second) && first == second;
    if (!is_constant && !same_value(select->src[0], select->src[1]))
        return false;
    if (!inst_is_plain(select))
        return refuse(rw, select, "the select has a modifier or a selection");
    if (!same_value(select->src[0], select->src[1]))
        match_origin(rw, select->src[0]);
    return rewrite_replace(rw, select, draft_move(rw, select->dst[0], select->src[0]));
}

/* (16-bit op) & 0xffff  ==>  (16-bit op), where the GPU zeroes the high half */
static bool mask_of_zeroed_half(Rewrite *rw, const Inst *inst)
{
    if (!holds_constant(inst->src[0], UINT16_MAX) || !inst_is_plain(inst))
        return false;
    Operand masked = inst->src[1];
    const Inst *def = match_writer(rw, masked);
    if (!def || !has_trait(def, TRAIT_VALU) || masked.sub.halves || form_selects(def->form))
        return false;
    if (type_bits(rw->target, type_of_result(def)) != 16 || !is_vgpr(masked))
        return false;
    if (form_high_half(rw->target, def->form) != HIGH_HALF_ZEROED)
        return refuse(rw, def, "%s does not zero the high half on this GPU", mention(rw, def));
    return rewrite_to_value(rw, inst, masked);
}

static const Rule rules[] = {
    {"select-of-equals", "a select between equal values becomes a move",
     .at_inst = select_of_equals, .ops = OPS(V_CNDMASK_B32)},
    {"mask-of-zeroed-half", "a mask of the high half of a 16-bit result goes",
     .at_inst = mask_of_zeroed_half, .ops = OPS(V_AND_B32)},
};

const RuleSet fold_simplify_rules = RULE_SET(rules);
