/* Carries in and out of 32-bit sums. */
#include "passes/combine/combine.h"

/* x + k + c, or x + k - c. */
static Inst *draft_with_carry(Rewrite *rw, Operand x, uint32_t k, Operand carry, bool subtracts)
{
    return draft_with_mask(rw, subtracts ? V_SUBB_U32 : V_ADDC_U32, x,
                           immediate32(subtracts ? -k : k), carry);
}

/* x + (c ? k + 1 : k)  ==>  addc x, k, c
 * and likewise for k - 1, and for a difference. */
static bool add_flag_as_carry(Rewrite *rw, const Inst *inst)
{
    Step step = sole_step(inst);
    const Operand *sides[] = {&inst->src[1], &inst->src[0]};
    for (unsigned i = 0; i < (step_commutes(step) ? 2U : 1U); i++) {
        uint32_t way[2];
        Operand mask;
        if (!match_constant_select(rw, *sides[i], way, &mask))
            continue;
        uint32_t sign = step == STEP_SUB ? UINT32_MAX : 1, change = (way[1] - way[0]) * sign;
        if (change != 1 && change != UINT32_MAX)
            return refuse(rw, def_of(*sides[i]), "the two constants do not differ by one");
        if (!require_plain_ssa(rw, inst) || !require_one_result(rw, inst))
            return false;
        return replace_if_cheaper(
            rw, inst, draft_with_carry(rw, value_of(*sides[!i]), way[0] * sign, mask, change != 1));
    }
    return false;
}

/* c ? x + 1 : x  ==>  addc x, 0, c
 * and likewise for x - 1. */
static bool increment_as_carry(Rewrite *rw, const Inst *inst)
{
    Select select;
    Operand x;
    uint32_t k;
    if (!match_step_by(rw, inst->src[1], STEP_ADD, &x, &k) || !as_select(inst, &select) ||
        (k != 1 && k != UINT32_MAX) || !equal_sources(rw, x, select.way[0]))
        return false;
    return replace_if_cheaper(rw, inst, draft_with_carry(rw, x, 0, select.mask, k != 1));
}

/* SCC ? x + 1 : x  ==>  s_addc x, 0 */
static bool increment_by_scc(Rewrite *rw, const Inst *inst)
{
    Operand x;
    uint32_t k;
    if (!inst_is_plain(inst) || !match_step_by(rw, inst->src[0], STEP_ADD, &x, &k) || k != 1 ||
        !equal_sources(rw, x, inst->src[1]))
        return false;
    return replace_if_cheaper(rw, inst, DRAFT(rw, S_ADDC_U32, x, immediate(0), inst->src[2]));
}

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
    {"add-flag-as-carry", "add a select between neighbouring numbers as a carry",
     .at_inst = add_flag_as_carry, .ops = OPS(V_ADD_U32, V_ADD_CO_U32, V_SUB_U32, V_SUB_CO_U32)},
    {"increment-as-carry", "add a mask as a carry, in place of selecting x or x + 1",
     .at_inst = increment_as_carry, .ops = OPS(V_CNDMASK_B32)},
    {"increment-by-scc", "add SCC as a carry, in place of selecting x or x + 1",
     .at_inst = increment_by_scc, .ops = OPS(S_CSELECT_B32)},
    {"overflow-as-carry", "take a sum's overflow from its carry-out, not from a compare",
     .at_inst = overflow_as_carry, .ops = OPS(V_CMP_LT_U32, V_CMP_GT_U32)},
};

const RuleSet carry_rules = RULE_SET(rules);
