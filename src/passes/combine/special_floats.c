/* Care that llc takes over special floats, where it cannot matter. */
#include "passes/combine/combine.h"

#include "ir/meaning.h"
#include "isa/term/softfloat.h"
#include "passes/combine/masks.h"

/* ---- Signaling NaNs ---- */

enum { MAX_DEPTH = 4 };

/* Whether the last thing that it does is arithmetic, which makes only quiet NaNs. */
static bool ends_in_arithmetic(const Function *function, const Inst *inst)
{
    const Term *term = inst_term(function, inst);
    const Node *result = &term->nodes[term->results[0]];
    return type_of_result(inst) == TYPE_F32 && result->primitive >= PRIM_FADD &&
           result->primitive <= PRIM_FROM_INT;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static bool is_never_signaling(Rewrite *rw, Operand source, unsigned depth)
{
    Operand value = match_origin(rw, value_of(source));
    if (is_immediate(value))
        return source.sel == SEL_DWORD && !float_is_nan(32, (uint32_t)value.value);
    const Inst *def = def_of(value);
    if (!def || depth == MAX_DEPTH || source.sel != SEL_DWORD || source.modifiers & (MODIFIER_NEG | MODIFIER_ABS))
        return false;
    if (op_of(def) == COPY)
        return is_undefined_value(def->src[0]);
    if (op_of(def) == IMPLICIT_DEF)
        return true;
    if (!has_trait(def, TRAIT_VALU) || has_trait(def, TRAIT_GENERIC) || value.sub.halves ||
        !same_value(def->dst[0], value) || def->dst[0].sel != SEL_DWORD)
        return false;
    match_writer(rw, value);
    if (op_of(def) == V_CNDMASK_B32)
        return is_never_signaling(rw, def->src[0], depth + 1) &&
               is_never_signaling(rw, def->src[1], depth + 1);
    /* A lane that a DPP move does not fill from an active one gets 0, or keeps its old value. */
    if (op_of(def) == V_MOV_B32 && form_is_dpp(def->form))
        return is_never_signaling(rw, def->src[0], depth + 1) &&
               is_never_signaling(rw, inst_input(rw->function, def, INPUT_PRESERVED), depth + 1);
    return ends_in_arithmetic(rw->function, def);
}

/* max x, x  ==>  x   where there is no signaling NaN to quiet, and no denormal to flush */
static bool already_canonical(Rewrite *rw, const Inst *inst)
{
    FpMode mode = rw->function->mode;
    if (!same_value(inst->src[0], inst->src[1]) || !is_plain_ssa(inst))
        return false;
    if (!mode.f32_input_denormals || !mode.f32_output_denormals)
        return refuse(rw, NULL, "it flushes denormals");
    if (!is_never_signaling(rw, inst->src[0], 0))
        return refuse(rw, NULL, "%s may be a signaling NaN", name_of(rw, inst->src[0]));
    return require_fixed_mode(rw) && replace_with_value(rw, inst, inst->src[0]);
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
    {"unscale-power", "drop the scaling that keeps a denormal power, if its users would lose it",
     .at_inst = unscale_power, .ops = OPS(V_LDEXP_F32)},
};

const RuleSet special_float_rules = RULE_SET(rules);
