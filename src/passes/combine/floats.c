/* Floats. Each rule gives the same bits under the function's mode, whatever its flags. */
#include "passes/combine/evaluate.h"
#include "passes/combine/lanes.h"
#include "passes/combine/topics.h"

enum { MAX_MODIFIED_USES = 8, MAX_CANONICAL_DEPTH = 4 };

/* ---- Source modifiers ---- */

static unsigned sign_modifiers(Step step, uint32_t k)
{
    if (step == STEP_AND)
        return k == INT32_MAX ? MODIFIER_ABS : 0;
    if (k != SIGN_BIT)
        return 0;
    return step == STEP_XOR ? MODIFIER_NEG : MODIFIER_NEG | MODIFIER_ABS;
}

static bool takes_sign_modifiers(const Use *use)
{
    const Inst *user = use->user;
    unsigned index = source_index(use);
    if (!has_trait(user, TRAIT_VALU) || user->form.encoding != ENCODING_E64 ||
        index >= user->src_count || use->operand->sub.halves ||
        (use->operand->modifiers & ~(MODIFIER_NEG | MODIFIER_ABS)) || has_trait(user, TRAIT_TIED))
        return false;
    return signature_of(user)->src[index] == TYPE_F32 ||
           (op_of(user) == V_CNDMASK_B32 && index < 2);
}

/* x ^ sign,  x & ~sign,  x | sign  ==>  -x,  |x|,  -|x|  in every user */
static bool sign_to_modifier(Rewrite *rw, const Inst *inst)
{
    Formula formula;
    Operand x;
    uint32_t k;
    if (!match_with_constant(inst, op_of(inst), &x, &k) || !match_formula(inst, &formula))
        return false;
    unsigned modifiers = sign_modifiers(formula.first, k);
    const Reg *result = inst->dst[0].reg;
    if (!modifiers || !is_virtual(x) || !result->use_count || result->use_count > MAX_MODIFIED_USES)
        return false;

    FOR_EACH_USE (use, result) {
        if (!takes_sign_modifiers(use))
            return refuse(rw, use->user, "%s takes no modifier there", mention(rw, use->user));
        if (!require_readable_at(rw, inst, x, use->user))
            return false;
        Operand *source = &rewrite_edit(rw, use->user)->src[source_index(use)];
        *source = with_value(*source, x);
        if (!(source->modifiers & MODIFIER_ABS)) /* an outer abs hides the sign altogether */
            source->modifiers ^= (uint8_t)modifiers;
    }
    return require_gain(rw);
}

/* ---- Canonical values ---- */

/* Whether it is no signalling NaN, and no denormal that the mode would flush.
 * NOLINTNEXTLINE(misc-no-recursion): MAX_CANONICAL_DEPTH bounds it */
static bool is_canonical(const FpMode *mode, Operand source, unsigned depth)
{
    bool keeps_denormals = mode->f32_input_denormals && mode->f32_output_denormals;
    Operand origin = origin_of(source);
    const Inst *def = def_of(origin);
    if (is_immediate(origin)) {
        uint32_t magnitude = (uint32_t)origin.value & INT32_MAX;
        return !magnitude || (magnitude >= 0x00800000 && magnitude <= 0x7f800000);
    }
    if (!def || origin.sub.halves || source.sel != SEL_DWORD || depth == MAX_CANONICAL_DEPTH ||
        !is_plain(def->dst[0]) || (!keeps_denormals && mode->f32_output_denormals))
        return false;

    switch (op_of(def)) {
    case V_ADD_F32:
    case V_SUB_F32:
    case V_SUBREV_F32:
    case V_MUL_F32:
    case V_FMA_F32:
    case V_FMAC_F32:
    case V_FMAAK_F32:
    case V_FMAMK_F32:
    case V_MAD_F32:
    case V_MAC_F32:
    case V_LDEXP_F32:
    case V_CVT_F32_I32:
    case V_CVT_F32_U32:
        return true;
    case V_MIN_F32:
    case V_MAX_F32:
        return mode->ieee && keeps_denormals;
    case V_CNDMASK_B32:
        return is_canonical(mode, def->src[0], depth + 1) &&
               is_canonical(mode, def->src[1], depth + 1);
    case PHI:
        return pair_count(def) == 2 && is_canonical(mode, pair_value(def, 0), depth + 1) &&
               is_canonical(mode, pair_value(def, 1), depth + 1);
    default:
        return op_of(def) == IMPLICIT_DEF;
    }
}

/* max x, x  and  1.0 * x  ==>  x, when x comes from arithmetic
 * Both only quiet a signalling NaN and flush a denormal, as arithmetic has already. */
static bool drop_canonicalize(Rewrite *rw, const Inst *inst)
{
    enum { ONE = 0x3f800000 };
    Operand x = inst->src[1];
    uint32_t k;
    bool canonicalizes = op_of(inst) == V_MAX_F32
                             ? same_source(inst->src[0], x)
                             : match_with_constant(inst, V_MUL_F32, &x, &k) && k == ONE;
    if (!canonicalizes || !is_ordinary(inst) || !require_fixed_mode(rw))
        return false;
    if (!is_canonical(&rw->function->mode, x, 0))
        return refuse(rw, def_of(x), "%s may be a signalling NaN or a denormal", name_of(rw, x));
    return replace_with_value(rw, inst, x);
}

/* ---- Saturating conversions ---- */

static bool is_conversion_to_integer(const Inst *inst)
{
    Op op = op_of(inst);
    return op == V_CVT_I32_F32 || op == V_CVT_U32_F32 || op == V_CVT_I32_F64 || op == V_CVT_U32_F64;
}

static bool converts_to(Rewrite *rw, const Inst *conversion, uint64_t x, uint64_t wanted)
{
    uint64_t result;
    return evaluate(rw, conversion, (uint64_t[MAX_SOURCES]){x}, &result) && result == wanted;
}

/* Whether converting x gives `result` wherever `mask` has this bit. Conversion keeps the order, so
 * the ends of an interval speak for all of it. */
static bool saturates(Rewrite *rw, const Inst *conversion, Operand x, Operand mask, bool bit,
                      uint64_t result)
{
    Compare compare;
    if (!match_compare(rw, mask, &compare) ||
        compare.how.type != signature_of(conversion)->src[0] || !equal_sources(compare.left, x))
        return false;
    unsigned relations = (bit ? compare : compare_inverse(compare)).how.relations;
    bool is_double = compare.how.type == TYPE_F64;
    uint64_t infinity = is_double ? UINT64_C(0x7ff) << 52 : 0x7f800000;
    uint64_t sign = is_double ? UINT64_C(1) << 63 : SIGN_BIT;

    if ((relations & RELATION_UNORDERED) && !converts_to(rw, conversion, sign - 1, result))
        return false;
    if (!compare.is_constant)
        return relations == RELATION_UNORDERED && equal_sources(compare.left, compare.right);
    return (compare.constant & (sign - 1)) <= infinity &&
           converts_to(rw, conversion, compare.constant, result) &&
           (!(relations & RELATION_LESS) || converts_to(rw, conversion, sign | infinity, result)) &&
           (!(relations & RELATION_GREATER) || converts_to(rw, conversion, infinity, result));
}

/* x >= 2^31 ? INT_MAX : int(x)  ==>  int(x)
 * The hardware saturates, and converts a NaN to 0. */
static bool drop_bound_after_conversion(Rewrite *rw, const Inst *inst)
{
    Select select;
    if (!as_select(inst, &select))
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        const Inst *conversion = def_of(select.way[!arm]);
        uint32_t bound;
        if (!conversion || !is_conversion_to_integer(conversion) || !is_ordinary(conversion) ||
            !match_constant(select.way[arm], &bound))
            continue;
        if (!saturates(rw, conversion, conversion->src[0], select.mask, arm, bound))
            return refuse(rw, conversion, "the conversion does not give %#x wherever it is chosen",
                          bound);
        return replace_with_value(rw, inst, select.way[!arm]);
    }
    return false;
}

/* A select between a constant and a register, of 32 bits or of both halves of 64. */
static bool match_bounded(Rewrite *rw, Operand source, unsigned arm, Select *bounded)
{
    Select low, high;
    uint32_t k[2];
    if (operand_halves(source) == 2)
        return match_select(rw, source, bounded) && match_constant(bounded->way[arm], &k[0]) &&
               (bounded->way[arm] = immediate(k[0]), true);
    if (!match_select(rw, operand_part(source, SUB0), &low) ||
        !match_select(rw, operand_part(source, SUB1), &high) || !same_value(low.mask, high.mask) ||
        !match_constant(low.way[arm], &k[0]) || !match_constant(high.way[arm], &k[1]))
        return false;
    bounded->mask = low.mask;
    bounded->way[arm] = immediate((int64_t)((uint64_t)k[1] << 32 | k[0]));
    bounded->way[!arm] = whole_of(low.way[!arm], high.way[!arm]);
    return is_vgpr(bounded->way[!arm]);
}

/* int(x <= -2^31 ? -2^31 : x)  ==>  int(x) */
static bool drop_bound_before_conversion(Rewrite *rw, const Inst *inst)
{
    if (!is_ordinary(inst) || !is_virtual(inst->src[0]))
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        Select select;
        uint64_t result;
        if (!match_bounded(rw, inst->src[0], arm, &select) ||
            !evaluate(rw, inst, (uint64_t[MAX_SOURCES]){(uint64_t)select.way[arm].value}, &result))
            continue;
        if (!saturates(rw, inst, select.way[!arm], select.mask, arm, result))
            return refuse(rw, NULL, "the bound changes the result");
        rewrite_edit(rw, inst)->src[0] = select.way[!arm];
        return require_no_loss(rw);
    }
    return false;
}

static const Rule rules[] = {
    {"sign-to-modifier", "Turn logic on a float's sign into the neg and abs of its users",
     .at_inst = sign_to_modifier, .ops = OPS(V_AND_B32, V_OR_B32, V_XOR_B32)},
    {"drop-canonicalize", "Remove the quieting of a float that arithmetic made",
     .at_inst = drop_canonicalize, .ops = OPS(V_MAX_F32, V_MUL_F32)},
    {"drop-bound-before-conversion", "Remove a bound on a float that its conversion applies anyway",
     .at_inst = drop_bound_before_conversion,
     .ops = OPS(V_CVT_I32_F32, V_CVT_U32_F32, V_CVT_I32_F64, V_CVT_U32_F64)},
    {"drop-bound-after-conversion", "Remove a select of the value that a conversion saturates to",
     .at_inst = drop_bound_after_conversion, .ops = OPS(V_CNDMASK_B32)},
};

const RuleSet float_rules = RULE_SET(rules);
