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

/* ---- Chains ---- */

/* addends + (carry ? 1 : 0) */
typedef struct CarrySum {
    Operand addends[2], carry;
} CarrySum;

static bool match_carry_sum(Rewrite *rw, Operand value, CarrySum *sum)
{
    uint32_t way[2];
    const Inst *add = match_producer(rw, value, V_ADDC_U32);
    if (add) {
        *sum = (CarrySum){{value_of(add->src[0]), value_of(add->src[1])}, value_of(add->src[2])};
        return is_plain_ssa(add);
    }
    *sum = (CarrySum){{immediate(0), immediate(0)}};
    return match_constant_select(rw, value, way, &sum->carry) && way[0] == 0 && way[1] == 1;
}

/* Three addends, of which one is only a carry made into a number. */
static bool match_two_and_carry(Rewrite *rw, const Operand addends[3], CarrySum *sum)
{
    for (unsigned i = 0; i < 3; i++) {
        if (match_carry_sum(rw, addends[i], sum) && holds_constant(sum->addends[0], 0) &&
            holds_constant(sum->addends[1], 0)) {
            sum->addends[0] = value_of(addends[(i + 1) % 3]);
            sum->addends[1] = value_of(addends[(i + 2) % 3]);
            return true;
        }
    }
    return false;
}

static const Inst *match_carrying_add(Rewrite *rw, Operand carry)
{
    const Inst *add = def_of(carry);
    return add && op_of(add) == V_ADD_CO_U32 && add->block == rw->anchor->block &&
                   is_plain_ssa(add) && same_value(add->dst[1], carry) && look_through(rw, add)
               ? add
               : NULL;
}

/* s, c = p + q;  t, d = s + (k ? 1 : 0);  u + v + c + d  ==>  t, e = p + q + k;  u + v + e
 * This is a sum of several words, as C has to write it. At most one of c and d is set. */
static bool join_carries(Rewrite *rw, const Inst *inst)
{
    Operand sides[2], last[2];
    CarrySum high, low;
    const Inst *second = is_plain_ssa(inst) ? match_carrying_add(rw, inst->src[2]) : NULL;
    if (!second || !order_sources(rw, inst, immediate(0), sides) ||
        !match_carry_sum(rw, sides[0], &high))
        return false;
    const Inst *first = match_carrying_add(rw, high.carry);
    if (!first || !order_sources(rw, second, value_of(first->dst[0]), last) ||
        !match_two_and_carry(rw, (Operand[]){last[0], first->src[0], first->src[1]}, &low) ||
        !require_one_result(rw, inst) || !require_sole_user(rw, second->dst[1].reg, inst))
        return false;
    Inst *sum = draft_with_mask(rw, V_ADDC_U32, low.addends[0], low.addends[1], low.carry);
    sum->dst[1] = rewrite_new_register(rw, class_for_mask(rw->target));
    rewrite_replace(rw, second, sum);
    return replace_if_cheaper(
        rw, inst, DRAFT(rw, V_ADDC_U32, high.addends[0], high.addends[1], value_of(sum->dst[1])));
}

static const Rule rules[] = {
    {"join-carries", "add two words and a carry at once, in place of adding up two carries",
     .at_inst = join_carries, .ops = OPS(V_ADDC_U32)},
    {"overflow-as-carry", "take a sum's overflow from its carry-out, not from a compare",
     .at_inst = overflow_as_carry, .ops = OPS(V_CMP_LT_U32, V_CMP_GT_U32)},
};

const RuleSet carry_rules = RULE_SET(rules);
