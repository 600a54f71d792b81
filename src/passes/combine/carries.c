/* Carries out of 32-bit sums. */
#include "passes/combine/combine.h"

/* Instruction selection writes x + t as addc x, h, c when t is addc 0, h, c. This takes that apart
 * again, with t made anew before the sum. */
static bool split_carry_in(Rewrite *rw, const Inst *sum, Operand t, Operand addends[2])
{
    const Inst *partial = match_def(rw, t, V_ADDC_U32);
    if (!partial || partial == sum || !is_plain_ssa(partial) || !has_one_result(partial) ||
        !order_sources(rw, partial, immediate(0), addends) ||
        !order_sources(rw, sum, addends[0], addends))
        return false;
    if (!same_value(partial->src[2], sum->src[2]))
        return refuse(rw, partial, "the two sums take different carries in, %s and %s",
                      name_of(rw, sum->src[2]), name_of(rw, partial->src[2]));
    if (!require_same_block(rw, partial, rw->anchor))
        return false;
    if (order_precedes(rewrite_order(rw), partial, sum)) {
        addends[1] = t;
        return true;
    }
    Inst *earlier = DRAFT(rw, V_ADDC_U32, immediate(0), addends[1], value_of(sum->src[2]));
    addends[1] = rewrite_insert_before(rw, sum, earlier);
    return rewrite_to_value(rw, partial, addends[1]);
}

/* x + y < y  ==>  the carry out of x + y */
static bool overflow_as_carry(Rewrite *rw, const Inst *inst)
{
    bool is_mirrored = op_of(inst) == V_CMP_GT_U32;
    const Inst *sum = def_of(inst->src[is_mirrored]);
    Op op = sum ? op_of(sum) : UNMODELLED;
    if ((op != V_ADD_U32 && op != V_ADD_CO_U32 && op != V_ADDC_U32) || !is_plain_ssa(inst) ||
        !is_plain_ssa(sum) || !has_one_result(sum))
        return false;
    Operand y = value_of(inst->src[!is_mirrored]), addends[2];
    if (!(op == V_ADDC_U32 ? split_carry_in(rw, sum, y, addends)
                           : order_sources(rw, sum, y, addends)) ||
        !require_same_block(rw, sum, inst))
        return false;

    Inst *add = DRAFT(rw, V_ADD_CO_U32, addends[0], addends[1]);
    add->dst[1] = rewrite_new_register(rw, class_for_mask(rw->target));
    Operand carry = value_of(add->dst[1]);
    rewrite_replace(rw, sum, add);
    return replace_with_value(rw, inst, carry);
}

static const Rule rules[] = {
    {"overflow-as-carry", "take a sum's overflow from its carry-out, not from a compare",
     .at_inst = overflow_as_carry, .ops = OPS(V_CMP_LT_U32, V_CMP_GT_U32)},
};

const RuleSet carry_rules = RULE_SET(rules);
