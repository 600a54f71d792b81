/* Care that llc takes over special floats, where it cannot matter. */
#include "passes/combine/combine.h"

#include "passes/combine/masks.h"
#include "rewrite/nans.h"

/* ---- NaNs ---- */

/* max x, x  ==>  x   where there is no signaling NaN to quiet, and no denormal to flush */
static bool already_canonical(Rewrite *rw, const Inst *inst)
{
    return same_value(inst->src[0], inst->src[1]) && is_plain_ssa(inst) &&
           require_canonical(rw, inst->src[0]) && replace_with_value(rw, inst, inst->src[0]);
}

/* A select on whether `x` is a NaN, which then takes the way `if_nan`. */
typedef struct NanTest {
    Select select;
    Operand x;
    bool if_nan;
} NanTest;

static bool match_nan_test(Rewrite *rw, const Inst *inst, NanTest *test)
{
    const Inst *def = def_of(inst->src[2]);
    Compare compare;
    if (!def || (op_of(def) != V_CMP_U_F32 && op_of(def) != V_CMP_O_F32) ||
        !as_select(inst, &test->select) || !match_compare(rw, test->select.mask, &compare))
        return false;
    test->x = compare.left;
    test->if_nan = op_of(def) == V_CMP_U_F32;
    return equal_sources(rw, compare.left, compare.right);
}

/* isnan(x) ? a : b  ==>  b */
static bool never_nan(Rewrite *rw, const Inst *inst)
{
    NanTest test;
    if (!match_nan_test(rw, inst, &test))
        return false;
    if (possible_nans(rw, test.x))
        return refuse(rw, NULL, "%s may be a NaN", name_of(rw, test.x));
    return replace_with_value(rw, inst, test.select.way[!test.if_nan]);
}

/* isnan(x) ? x | quiet : b  ==>  isnan(x) ? x : b   as in llc's rounding to bf16 */
static bool already_quiet(Rewrite *rw, const Inst *inst)
{
    enum { QUIET_BIT = 1 << 22 };
    NanTest test;
    Operand x;
    uint32_t k;
    if (!match_nan_test(rw, inst, &test) ||
        !match_step_by(rw, test.select.way[test.if_nan], STEP_OR, &x, &k) || k != QUIET_BIT ||
        !equal_sources(rw, x, test.x))
        return false;
    if (possible_nans(rw, x) & FLOAT_SIGNALING_NAN)
        return refuse(rw, NULL, "%s may be a signaling NaN", name_of(rw, x));
    rewrite_edit(rw, inst)->src[test.if_nan] = x;
    return require_gain(rw);
}

/* ---- Rounding to bf16 ---- */

/* Whether its low half is zero. So is that of each whole number up to 256. */
static bool is_bfloat(Rewrite *rw, Operand x)
{
    enum { MOST_EXACT = 256 };
    const Inst *def = def_of(x);
    if ((known_of(rw, x).zeros & UINT16_MAX) == UINT16_MAX)
        return true;
    if (!def || !has_trait(def, TRAIT_VALU) || has_modifiers(def->dst[0]) || def->omod ||
        !match_writer(rw, x))
        return false;
    if (op_of(def) != V_CVT_F32_I32 && op_of(def) != V_CVT_F32_U32)
        return op_is_among(op_of(def), OPS(V_CVT_F32_UBYTE0, V_CVT_F32_UBYTE1, V_CVT_F32_UBYTE2,
                                           V_CVT_F32_UBYTE3));
    Operand integer = def->src[0];
    if (integer.sel != SEL_DWORD && selection_width(integer.sel) == 8)
        return op_of(def) == V_CVT_F32_I32 || !(integer.modifiers & MODIFIER_SEXT);
    Known known = known_of(rw, integer);
    return known.signed_max <= MOST_EXACT &&
           known.signed_min >= (op_of(def) == V_CVT_F32_I32 ? -MOST_EXACT : 0);
}

/* The high half of x + 0x7fff + (0 or 1)  ==>  that of x, if its low half is zero */
static bool already_rounded(Rewrite *rw, const Inst *inst)
{
    if (!holds_constant(inst->src[2], INT16_MAX) || !is_plain_ssa(inst))
        return false;
    bool second = known_of(rw, inst->src[0]).max <= 1;
    Operand x = inst->src[second];
    if (known_of(rw, inst->src[!second]).max > 1)
        return false;
    if (!is_bfloat(rw, x))
        return refuse(rw, NULL, "the low half of %s may not be zero", name_of(rw, x));
    DemandedBits demand;
    demanded_bits_of(inst->dst[0].reg, &demand);
    if (demand.bits & UINT16_MAX)
        return refuse(rw, NULL, "the low half of %s is read", name_of(rw, inst->dst[0]));
    return replace_with_value(rw, inst, x) && release_undemanded(rw, &demand);
}

/* ---- Denormal powers ---- */

/* V_EXP_F32 flushes its result, so llc raises an exponent below -126 by 64, and scales back. */
#define MINUS_126 0xc2fc0000U
#define SIXTY_FOUR 0x42800000U
/* 2^-30. Adding less than 2^-60 to it changes nothing. */
#define LEAST_ABSORBING 0x30800000U

static bool match_zero_or(Rewrite *rw, Operand source, uint32_t if_set, Operand *mask)
{
    uint32_t way[2];
    return match_constant_select(rw, source, way, mask) && !way[0] && way[1] == if_set;
}

/* The x of ldexp(exp(x + (c ? 64 : 0)), c ? -64 : 0), where c is x < -126. Else NO_OPERAND. */
static Operand match_scaled_power(Rewrite *rw, const Inst *ldexp)
{
    const Inst *power = match_producer(rw, ldexp->src[0], V_EXP_F32);
    const Inst *sum = power ? match_producer(rw, power->src[0], V_ADD_F32) : NULL;
    Operand mask, other_mask, sides[2];
    Compare compare;
    if (!sum || !is_plain_ssa(ldexp) || !match_zero_or(rw, ldexp->src[1], (uint32_t)-64, &mask) ||
        !match_compare(rw, mask, &compare) || compare.how.type != TYPE_F32 ||
        compare.how.relations != RELATION_LESS || !compare.is_constant ||
        compare.constant != MINUS_126 || !order_sources(rw, sum, compare.left, sides) ||
        !match_zero_or(rw, sides[0], SIXTY_FOUR, &other_mask) || !same_value(mask, other_mask))
        return NO_OPERAND;
    return sides[1];
}

static bool is_absorbing(Operand source)
{
    uint32_t bits;
    return match_constant(value_of(source), &bits) && (bits & ~SIGN_BIT) >= LEAST_ABSORBING;
}

static bool adds_absorbing_pair(const Use *use)
{
    if (op_of(use->user) != V_PK_ADD_F32 || source_index(use) > 1)
        return false;
    Operand other = use->user->src[!source_index(use)];
    if (is_immediate(other))
        return !(other.modifiers & (MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI)) && is_absorbing(other);
    return is_absorbing(operand_part(other, other.modifiers & MODIFIER_OP_SEL ? SUB1 : SUB0)) &&
           is_absorbing(operand_part(other, other.modifiers & MODIFIER_OP_SEL_HI ? SUB1 : SUB0));
}

/* Whether the user gives the same for every positive value below 2^-60. */
static bool ignores_tiny_values(const Use *use)
{
    const Inst *user = use->user;
    if (op_of(user) == REG_SEQUENCE && def_of(user->dst[0]))
        return user->dst[0].reg->use_count == 1 && !user->dst[0].reg->uses->operand->sub.halves &&
               adds_absorbing_pair(user->dst[0].reg->uses);
    if (form_selects(user->form) || source_index(use) >= user->src_count)
        return false;
    return op_of(user) == V_CVT_F16_F32 ||
           (op_is_among(op_of(user), OPS(V_ADD_F32, V_SUB_F32, V_SUBREV_F32)) &&
            is_absorbing(user->src[!source_index(use)]));
}

/* 1 + exp2(x), with care for a denormal power  ==>  1 + exp x   as in a sigmoid */
static bool unscale_power(Rewrite *rw, const Inst *inst)
{
    Operand x = match_scaled_power(rw, inst);
    if (x.kind == OPERAND_NONE || inst->dst[0].reg->use_count > MAX_USES_SEARCHED)
        return false;
    FOR_EACH_USE (use, inst->dst[0].reg) {
        if (!ignores_tiny_values(use))
            return refuse(rw, use->user, "%s may tell a denormal from zero",
                          mention(rw, use->user));
        if (op_of(use->user) == REG_SEQUENCE)
            rewrite_revalue(rw, use->user->dst[0].reg);
    }
    Inst *power = DRAFT(rw, V_EXP_F32, x);
    power->flags = inst->flags & INST_NOFPEXCEPT;
    rewrite_revalue(rw, inst->dst[0].reg);
    return require_fixed_mode(rw) && replace_if_cheaper(rw, inst, power);
}

static const Rule rules[] = {
    {"already-canonical", "remove a max(x, x) of what cannot be a signaling NaN",
     .at_inst = already_canonical, .ops = OPS(V_MAX_F32)},
    {"never-nan", "remove the test for a NaN of what cannot be one", .at_inst = never_nan,
     .ops = OPS(V_CNDMASK_B32)},
    {"already-quiet", "do not set the quiet bit of a NaN that arithmetic made",
     .at_inst = already_quiet, .ops = OPS(V_CNDMASK_B32)},
    {"already-rounded", "do not round to bf16 what is exact in it", .at_inst = already_rounded,
     .ops = OPS(V_ADD3_U32)},
    {"unscale-power", "drop the scaling that keeps a denormal power, if its users would lose it",
     .at_inst = unscale_power, .ops = OPS(V_LDEXP_F32)},
};

const RuleSet special_float_rules = RULE_SET(rules);
