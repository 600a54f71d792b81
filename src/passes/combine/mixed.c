/* Mixed precision. V_FMA_MIX widens its own sources, and x * 1.0 and x + -0.0 are exactly x, so it
 * also stands for a sum, a product or a bare conversion.
 *
 * No arithmetic is fused with a conversion to f16: the manuals leave open whether V_FMA_MIXLO_F16
 * rounds to f32 first. */
#include "passes/combine/combine.h"

#include "rewrite/subwords.h"

enum { SIGN_MODIFIERS = MODIFIER_ABS | MODIFIER_NEG };

/* Each user grows to 8 bytes, and from gfx11 on can no longer be issued beside another. */
enum { MAX_MIXED_USERS = 3 };

/* What a V_CVT_F32_F16 reads, as a source of V_FMA_MIX. NO_OPERAND if it has no such form. */
static Operand widened_source(Rewrite *rw, const Inst *conversion)
{
    if (!mixes_exactly(rw) || !def_of(conversion->dst[0]) || has_modifiers(conversion->dst[0]) ||
        conversion->clamp || conversion->omod || conversion->extra_count)
        return NO_OPERAND;
    Subword half = trace_half(rw, subword_read_by(conversion->src[0]));
    if (!subword_is_half(half) || !is_register(half.word))
        return NO_OPERAND;
    Operand source = half.word;
    if (operand_halves(source) == 1) {
        Operand parts[] = {source, subreg_index(LO16)};
        Operand word = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
        source = insert_at_anchor(rw, draft_generic(rw, REG_SEQUENCE, word, parts, 2));
    }
    source.modifiers = (conversion->src[0].modifiers & SIGN_MODIFIERS) | MODIFIER_OP_SEL_HI |
                       (subword_is_high(half) ? MODIFIER_OP_SEL : 0);
    return source;
}

static Operand negated(Operand source)
{
    source.modifiers ^= MODIFIER_NEG;
    return source;
}

static bool is_mix(const Inst *inst)
{
    return op_is_among(op_of(inst),
                       OPS(V_FMA_MIX_F32, V_FMA_MIXLO_F16, V_FMA_MIXHI_F16, V_FMA_MIX_F16));
}

static bool can_mix(const Use *use)
{
    const Inst *user = use->user;
    if (form_selects(user->form) || use->operand->modifiers & ~SIGN_MODIFIERS ||
        source_index(use) >= user->src_count)
        return false;
    return is_mix(user) || (op_is_among(op_of(user), OPS(V_ADD_F32, V_SUB_F32, V_SUBREV_F32,
                                                         V_MUL_F32, V_FMA_F32, V_FMAC_F32)) &&
                            !user->omod && !user->extra_count);
}

static Inst *draft_mix(Rewrite *rw, const Inst *user, const Operand *in)
{
    switch (op_of(user)) {
    case V_ADD_F32:
        return DRAFT(rw, V_FMA_MIX_F32, in[0], mixed_one(), in[1]);
    case V_SUB_F32:
        return DRAFT(rw, V_FMA_MIX_F32, in[0], mixed_one(), negated(in[1]));
    case V_SUBREV_F32:
        return DRAFT(rw, V_FMA_MIX_F32, in[1], mixed_one(), negated(in[0]));
    case V_MUL_F32:
        return DRAFT(rw, V_FMA_MIX_F32, in[0], in[1], mixed_negative_zero());
    default:
        return DRAFT(rw, V_FMA_MIX_F32, in[0], in[1], in[2]);
    }
}

static void mix_into(Rewrite *rw, const Inst *user, Operand wide, Operand half)
{
    Operand sources[MAX_SOURCES] = {{0}};
    for (unsigned i = 0; i < user->src_count; i++) {
        sources[i] = user->src[i];
        if (!same_value(sources[i], wide))
            continue;
        unsigned outer = sources[i].modifiers;
        sources[i] = half;
        if (outer & MODIFIER_ABS)
            sources[i].modifiers &= (uint8_t)~SIGN_MODIFIERS;
        sources[i].modifiers ^= (uint8_t)outer;
    }
    if (is_mix(user)) {
        memcpy(rewrite_edit(rw, user)->src, sources, sizeof sources);
        return;
    }
    Inst *mix = draft_mix(rw, user, sources);
    mix->clamp = user->clamp;
    mix->flags = user->flags & INST_NOFPEXCEPT;
    rewrite_replace(rw, user, mix);
}

/* float(h) + y  ==>  fma_mix h, 1.0, y   in every user */
static bool widen_in_users(Rewrite *rw, const Inst *inst)
{
    Operand half = widened_source(rw, inst);
    if (half.kind == OPERAND_NONE || !inst->dst[0].reg->uses)
        return false;
    const Reg *result = inst->dst[0].reg;
    if (result->use_count > MAX_MIXED_USERS)
        return refuse(rw, NULL, "%s has more than %d uses", name_of(rw, inst->dst[0]),
                      MAX_MIXED_USERS);
    FOR_EACH_USE (use, result) {
        if (!can_mix(use))
            return refuse(rw, use->user, "%s is no sum or product", mention(rw, use->user));
        mix_into(rw, use->user, inst->dst[0], half);
    }
    return require_gain(rw);
}

static bool is_product_of_halves(const Inst *inst)
{
    return inst && op_of(inst) == V_FMA_MIX_F32 && !inst->clamp && !inst->extra_count &&
           inst->src[0].modifiers & inst->src[1].modifiers & MODIFIER_OP_SEL_HI &&
           same_source(inst->src[2], mixed_negative_zero());
}

/* float(a) * float(b) + y  ==>  fma_mix a, b, y
 * The product of two f16 is exact in f32, so fusing it leaves the one rounding that there was. */
static bool fuse_exact_product(Rewrite *rw, const Inst *inst)
{
    Operand terms[] = {inst->src[0],
                       op_of(inst) == V_SUB_F32 ? negated(inst->src[1]) : inst->src[1]};
    for (unsigned i = 0; i < 2; i++) {
        const Inst *product = def_of(terms[i]);
        if (!is_product_of_halves(product) || has_modifiers(terms[i]) || form_selects(inst->form) ||
            inst->omod || inst->extra_count || !mixes_exactly(rw) || !look_through(rw, product))
            continue;
        Inst *mix = DRAFT(rw, V_FMA_MIX_F32, product->src[0], product->src[1], terms[!i]);
        mix->clamp = inst->clamp;
        mix->flags = inst->flags & product->flags & INST_NOFPEXCEPT;
        return replace_if_cheaper(rw, inst, mix);
    }
    return false;
}

/* float(h)  ==>  fma_mix h, 1.0, -0.0   where that is faster, or saves a shift */
static bool widen_by_mix(Rewrite *rw, const Inst *inst)
{
    Operand half = widened_source(rw, inst);
    if (half.kind == OPERAND_NONE)
        return false;
    Inst *mix = DRAFT(rw, V_FMA_MIX_F32, half, mixed_one(), mixed_negative_zero());
    mix->flags = inst->flags & INST_NOFPEXCEPT;
    return replace_if_cheaper(rw, inst, mix);
}

/* half(x)  ==>  fma_mixlo x, 1.0, -0.0   where that is faster */
static bool narrow_by_mix(Rewrite *rw, const Inst *inst)
{
    if (!mixes_exactly(rw) || !def_of(inst->dst[0]) || operand_halves(inst->dst[0]) != 2)
        return false;
    DemandedBits demand;
    demanded_bits_of(inst->dst[0].reg, &demand);
    if (demand.bits > UINT16_MAX && form_high_half(rw->target, inst->form) == HIGH_HALF_ZEROED)
        return refuse(rw, NULL, "the high half of %s is read", name_of(rw, inst->dst[0]));
    return replace_if_cheaper(rw, inst,
                              draft_narrowing_mix(rw, V_FMA_MIXLO_F16, inst, NO_OPERAND)) &&
           release_undemanded(rw, &demand);
}

static const Rule rules[] = {
    {"widen-in-users", "sums and products read an f16 themselves, as V_FMA_MIX",
     .at_inst = widen_in_users, .ops = OPS(V_CVT_F32_F16)},
    {"fuse-exact-product", "add the product of two f16 in the V_FMA_MIX that makes it",
     .at_inst = fuse_exact_product, .ops = OPS(V_ADD_F32, V_SUB_F32)},
    {"widen-by-mix", "convert from f16 with V_FMA_MIX, where that is cheaper",
     .at_inst = widen_by_mix, .ops = OPS(V_CVT_F32_F16)},
    {"narrow-by-mix", "convert to f16 with V_FMA_MIXLO, where that is cheaper",
     .at_inst = narrow_by_mix, .ops = OPS(V_CVT_F16_F32)},
};

const RuleSet mixed_rules = RULE_SET(rules);
