/* 32-bit floats. Each rule gives the same bits under the function's mode, whatever its flags. */
#include "passes/combine/combine.h"

enum { MAX_MODIFIED_USES = 8 };

/* The modifiers that do what a bitwise step does with this constant; 0 if none do. */
static unsigned sign_modifiers(const Rewrite *rw, Step step, uint32_t k)
{
    if (k != SIGN_BIT && k != INT32_MAX)
        return 0;
    uint32_t of_zeros = step_fold(rw->function, step, 0, k);
    uint32_t of_ones = step_fold(rw->function, step, UINT32_MAX, k);
    if ((of_zeros & INT32_MAX) != 0 || (of_ones & INT32_MAX) != INT32_MAX)
        return 0;
    return (of_zeros & SIGN_BIT ? MODIFIER_NEG : 0U) |
           ((of_zeros ^ of_ones) & SIGN_BIT ? 0U : MODIFIER_ABS);
}

static bool takes_sign_modifiers(const Use *use)
{
    const Inst *user = use->user;
    unsigned index = source_index(use);
    if (!has_trait(user, TRAIT_VALU) || user->form.encoding != ENCODING_E64 ||
        index >= user->src_count || use->operand->sub.halves ||
        (use->operand->modifiers & ~(MODIFIER_NEG | MODIFIER_ABS)) ||
        (has_trait(user, TRAIT_TIED) && index == 2))
        return false;
    return type_of_source(user, index) == TYPE_F32 || (op_of(user) == V_CNDMASK_B32 && index < 2);
}

/* x ^ sign,  x & ~sign,  x | sign  ==>  -x,  |x|,  -|x|  in every user */
static bool sign_to_modifier(Rewrite *rw, const Inst *inst)
{
    Formula formula;
    Operand x;
    uint32_t k;
    if (!match_with_constant(inst, op_of(inst), &x, &k) || !match_formula(inst, &formula) ||
        !has_one_result(inst))
        return false;
    unsigned modifiers = sign_modifiers(rw, formula.first, k);
    const Reg *result = inst->dst[0].reg;
    if (!modifiers || !is_virtual(x) || !result->use_count || result->use_count > MAX_MODIFIED_USES)
        return false;

    FOR_EACH_USE (use, result) {
        if (!takes_sign_modifiers(use))
            return refuse(rw, use->user, "%s takes no modifier there", mention(rw, use->user));
        Operand *source = &rewrite_edit(rw, use->user)->src[source_index(use)];
        *source = with_value(*source, x);
        if (!(source->modifiers & MODIFIER_ABS)) /* an outer abs hides the sign altogether */
            source->modifiers ^= (uint8_t)modifiers;
    }
    return require_gain(rw);
}

/* The exponent of a power of two that is positive and normal. */
static bool match_power_of_two(Operand source, int32_t *exponent)
{
    uint32_t bits;
    if (!match_constant(source, &bits) || (bits & ~EXPONENT_BITS) || !bits || bits == EXPONENT_BITS)
        return false;
    *exponent = (int32_t)(bits >> 23) - 127;
    return true;
}

/* m * 2^exponent, which may be written m + m. */
static bool match_scaled(Rewrite *rw, Operand source, Operand *m, int32_t *exponent)
{
    const Inst *def = producer_of(rw, source);
    if (!def || (op_of(def) != V_ADD_F32 && op_of(def) != V_MUL_F32))
        return false;
    bool second = is_vgpr(origin_of(def->src[1]));
    *m = value_of(def->src[second]);
    *exponent = 1;
    return op_of(def) == V_ADD_F32 ? equal_sources(rw, def->src[0], def->src[1])
                                   : match_power_of_two(def->src[!second], exponent);
}

/* ldexp(mantissa(x) * 2^j, exponent(x) + k)  ==>  ldexp x, j + k
 * This is a division by a power of two. Scaling the mantissa a little is exact, so either form
 * rounds once. */
static bool rejoin_float(Rewrite *rw, const Inst *inst)
{
    enum { MAX_SCALE = 64 };
    Operand m, e;
    int32_t j;
    uint32_t k;
    if (!match_step_by(rw, inst->src[1], STEP_ADD, &e, &k) || !is_plain_ssa(inst) ||
        !match_scaled(rw, inst->src[0], &m, &j))
        return false;
    const Inst *mantissa = match_producer(rw, m, V_FREXP_MANT_F32);
    const Inst *exponent = match_producer(rw, e, V_FREXP_EXP_I32_F32);
    if (!mantissa || !exponent || !equal_sources(rw, mantissa->src[0], exponent->src[0]) ||
        j < -MAX_SCALE || j > MAX_SCALE || !fits_signed((int32_t)k, 16))
        return false;
    if (!rw->function->mode.f32_input_denormals || !rw->function->mode.f32_output_denormals ||
        rw->target->generation == GFX6)
        return refuse(rw, NULL, "it needs denormals, and a GPU after gfx6");
    return require_fixed_mode(rw) &&
           replace_if_cheaper(
               rw, inst,
               DRAFT(rw, V_LDEXP_F32, value_of(mantissa->src[0]), immediate(j + (int32_t)k)));
}

static const Rule rules[] = {
    {"sign-to-modifier", "turn logic on a float's sign into the neg and abs of its users",
     .at_inst = sign_to_modifier,
     .ops = OPS(V_AND_B32, V_OR_B32, V_XOR_B32, S_AND_B32, S_OR_B32, S_XOR_B32)},
    {"rejoin-float", "scale a float whole, not as a mantissa and an exponent",
     .at_inst = rejoin_float, .ops = OPS(V_LDEXP_F32)},
};

const RuleSet float_rules = RULE_SET(rules);
