/* Operations that known and demanded bits show to be needless, or wider than they need be. */
#include "passes/combine/combine.h"

/* Whether `step(x, k)` agrees with x on these bits. */
static bool leaves_unchanged(Step step, Known x, uint32_t k, uint32_t bits)
{
    switch (step) {
    case STEP_AND:
        return !(bits & ~x.zeros & ~k);
    case STEP_OR:
        return !(bits & ~x.ones & k);
    case STEP_MIN_U:
        return x.max <= k;
    case STEP_MAX_U:
        return x.min >= k;
    case STEP_MIN_I:
        return x.signed_max <= (int32_t)k;
    default:
        return x.signed_min >= (int32_t)k;
    }
}

/* Nearly every mask is needed, so a reason is given only for one that just fails to be needless. */
static bool refuse_needed_mask(Rewrite *rw, const Inst *inst, Operand x, Known known,
                               uint32_t cleared)
{
    if (known.zeros && count_ones(cleared) == 1)
        return refuse(rw, def_of(x), "bit %u of %s may be set, and is read",
                      bit_length(cleared) - 1, name_of(rw, x));
    const Inst *sum = reg_sole_user(inst->dst[0].reg);
    if (!sum || op_of(sum) != V_ADD_CO_U32 || has_one_result(sum) || !def_of(sum->dst[0]))
        return false;
    DemandedBits demand;
    demanded_bits_of(sum->dst[0].reg, &demand);
    return demand.bits && !(cleared & low_mask(bit_length(demand.bits))) &&
           require_one_result(rw, sum);
}

/* x & k,  x | k,  min(x, k),  max(x, k)  ==>  x
 * when they change no bit that is demanded. */
static bool drop_needless_operation(Rewrite *rw, const Inst *inst)
{
    Operand x;
    uint32_t k;
    if (!match_with_constant(inst, op_of(inst), &x, &k) || !is_virtual(x) || !is_plain_ssa(inst))
        return false;
    DemandedBits demand;
    demanded_bits_of(inst->dst[0].reg, &demand);
    uint32_t bits = demand.bits & (uint32_t)low_mask(16 * operand_halves(inst->dst[0]));
    uint32_t computed = type_of_result(inst) == TYPE_B16 ? UINT16_MAX : UINT32_MAX;
    Known known = known_of(rw, x);
    Step step = sole_step(inst);
    if (!leaves_unchanged(step, known_field(known, 0, count_ones(computed)), k & computed,
                          bits & computed))
        return step == STEP_AND &&
               refuse_needed_mask(rw, inst, x, known,
                                  bits & computed & ~(uint32_t)known.zeros & ~k);
    if (!require_one_result(rw, inst))
        return false;
    if (bits & ~computed & ~(known.zeros & known_of(rw, value_of(inst->dst[0])).zeros))
        return refuse(rw, NULL, "the high half of %s is read, and may differ from that of %s",
                      name_of(rw, inst->dst[0]), name_of(rw, x));
    return replace_with_value(rw, inst, x) && release_undemanded(rw, &demand);
}

/* x * y  ==>  mul_u24 x, y
 * which runs at full rate. The low 24 bits of a product depend on no higher bit of a factor. */
static bool multiply_24_bits(Rewrite *rw, const Inst *inst)
{
    enum { LARGEST = 0xffffff };
    if (!is_plain_ssa(inst))
        return false;
    Operand x = value_of(inst->src[0]), y = value_of(inst->src[1]);
    bool is_low = op_of(inst) == V_MUL_LO_U32;
    Op narrow = is_low ? V_MUL_U32_U24 : V_MUL_HI_U32_U24;
    if (known_of(rw, x).max <= LARGEST && known_of(rw, y).max <= LARGEST)
        return replace_if_cheaper(rw, inst, DRAFT(rw, narrow, x, y));

    DemandedBits demand;
    demanded_bits_of(inst->dst[0].reg, &demand);
    if (!is_low || demand.bits > LARGEST)
        return refuse(rw, NULL, "%s may need more than 24 bits",
                      name_of(rw, known_of(rw, x).max > LARGEST ? x : y));
    return replace_if_cheaper(rw, inst, DRAFT(rw, narrow, x, y)) && release_undemanded(rw, &demand);
}

static const Rule rules[] = {
    {"drop-needless-operation", "remove a mask or a bound that changes no bit that matters",
     .at_inst = drop_needless_operation,
     .ops = OPS(V_AND_B32, V_OR_B32, V_MIN_U32, V_MAX_U32, V_MIN_I32, V_MAX_I32, V_AND_B16,
                V_OR_B16, V_MIN_U16, S_AND_B32)},
    {"multiply-24-bits", "use the full-rate multiply for factors of up to 24 bits",
     .at_inst = multiply_24_bits, .ops = OPS(V_MUL_LO_U32, V_MUL_HI_U32)},
};

const RuleSet bit_rules = RULE_SET(rules);
