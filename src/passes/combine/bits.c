/* Operations that known and demanded bits show to be needless, or wider than they need be. */
#include "passes/combine/topics.h"
#include "passes/combine/values.h"

/* Whether `step(x, y)` agrees with x on these bits. */
static bool leaves_unchanged(Step step, Known x, Known y, uint32_t bits)
{
    switch (step) {
    case STEP_AND:
        return !(bits & ~x.zeros & ~y.ones);
    case STEP_OR:
        return !(bits & ~x.ones & ~y.zeros);
    case STEP_MIN_U:
        return x.max <= y.ones;
    case STEP_MAX_U:
        return x.ones >= y.max;
    case STEP_MIN_I:
        return y.max <= INT32_MAX && x.max <= y.ones;
    case STEP_MAX_I:
        return x.max <= INT32_MAX && (x.ones >= y.max || (y.ones & SIGN_BIT));
    default:
        return false;
    }
}

/* The facts about a source as a 16-bit or 32-bit step reads it. */
static Known known_within(Rewrite *rw, Operand source, unsigned width)
{
    return known_step(STEP_AND, known_of(rw, source), known_constant((uint32_t)low_mask(width)));
}

/* x & m,  x | 0,  min(x, k) and the like  ==>  x
 * when they change no bit that is demanded. */
static bool drop_needless_operation(Rewrite *rw, const Inst *inst)
{
    Formula formula;
    if (!formula_of(inst, &formula) || !is_ordinary(inst) || !has_one_result(inst))
        return false;
    Demand demand;
    demanded_bits_of(inst->dst[0].reg, &demand);
    uint32_t bits = demand.bits & (uint32_t)low_mask(16 * operand_halves(inst->dst[0]));

    const Operand *sides[] = {formula.a, formula.b};
    for (unsigned i = 0; i < 2; i++) {
        Operand x = *sides[i];
        if (!is_virtual(x) || !leaves_unchanged(formula.first, known_within(rw, x, formula.width),
                                                known_within(rw, *sides[!i], formula.width),
                                                bits & (uint32_t)low_mask(formula.width)))
            continue;
        uint32_t above = bits & ~(uint32_t)low_mask(formula.width);
        if (above & ~(known_of(rw, x).zeros & known_of(rw, value_of(inst->dst[0])).zeros))
            return refuse(rw, NULL, "the high half of %s is read, and may differ from that of %s",
                          name_of(rw, inst->dst[0]), name_of(rw, x));
        return replace_with_value(rw, inst, x) && release_undemanded(rw, &demand);
    }
    return false;
}

/* x * y  ==>  mul_u24 x, y
 * which runs at full rate. The low 24 bits of a product depend on no higher bit of a factor. */
static bool multiply_24_bits(Rewrite *rw, const Inst *inst)
{
    enum { LARGEST = 0xffffff };
    if (!is_ordinary(inst))
        return false;
    Operand x = value_of(inst->src[0]), y = value_of(inst->src[1]);
    bool is_low = op_of(inst) == V_MUL_LO_U32;
    Op narrow = is_low ? V_MUL_U32_U24 : V_MUL_HI_U32_U24;
    if (known_of(rw, x).max <= LARGEST && known_of(rw, y).max <= LARGEST)
        return replace_if_cheaper(rw, inst, DRAFT(rw, narrow, x, y));

    Demand demand;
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
