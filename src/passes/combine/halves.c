/* Instructions that only move halves, and users that can pick those for themselves. */
#include "passes/combine/combine.h"

#include "rewrite/subwords.h"

enum { MAX_READERS = 16 };

static bool has_op_sel(Form form)
{
    return form_layout(form).fields & FIELD_OP_SEL;
}

/* Makes a draft of a 16-bit operation do the same to both halves. Its high half was undefined. */
static bool become_packed(Rewrite *rw, Inst *draft)
{
    unsigned negated;
    Op packed = packed_operation(op_of(draft), &negated);
    if (packed == UNMODELLED || draft->omod || draft->dst[0].modifiers ||
        form_high_half(rw->target, draft->form) == HIGH_HALF_ZEROED)
        return false;
    for (unsigned i = 0; i < draft->src_count; i++) {
        Operand *source = &draft->src[i];
        if (source->modifiers & MODIFIER_ABS)
            return false;
        source->modifiers ^= negated >> i & 1 ? MODIFIER_NEG : 0;
        source->modifiers |= source->modifiers & MODIFIER_NEG ? MODIFIER_NEG_HI : 0;
    }
    draft_set_form(rw, draft, packed, ENCODING_FIXED);
    draft->flags &= INST_NOFPEXCEPT;
    return true;
}

/* Gives the draft some form in which a source can name the high half of a 32-bit register. */
static bool make_room_for_high_half(Rewrite *rw, Inst *draft)
{
    Form sdwa = {draft->form.op, ENCODING_SDWA, draft->form.variant};
    if (has_op_sel(draft->form) || draft->form.encoding == ENCODING_SDWA)
        return true;
    if (op_of(draft) == V_FMAC_F16) {
        draft_set_form(rw, draft, V_FMA_F16, ENCODING_E64);
        draft->src[2].tied_def = 0;
        return true;
    }
    if (!form_exists(rw->target, sdwa))
        return become_packed(rw, draft);
    draft->form = sdwa;
    return true;
}

static bool read_half(Rewrite *rw, Inst *draft, unsigned index, Subword half)
{
    Operand *source = &draft->src[index];
    if (draft->form.variant == VARIANT_TRUE16) {
        source->modifiers &= (uint8_t)~MODIFIER_OP_SEL;
        *source = with_value(*source, half_register(half));
        return is_vgpr(half.word) && !(has_trait(draft, TRAIT_TIED) && index == 2);
    }
    if (operand_halves(half.word) != 2 ||
        (subword_is_high(half) && !make_room_for_high_half(rw, draft)))
        return false;
    unsigned op_sel = MODIFIER_OP_SEL;
    op_sel |= type_is_packed(type_of_source(draft, index)) ? MODIFIER_OP_SEL_HI : 0;
    *source = with_value(*source, half.word);
    source->modifiers &= (uint8_t)~op_sel;
    if (draft->form.encoding == ENCODING_SDWA)
        source->sel = subword_is_high(half) ? SEL_WORD_1 : SEL_DWORD;
    else if (subword_is_high(half))
        source->modifiers |= (uint8_t)op_sel;
    return true;
}

static bool read_both_halves(Operand *source, const Subword halves[2])
{
    Subword low = halves[(source->modifiers & MODIFIER_OP_SEL) != 0];
    Subword high = halves[(source->modifiers & MODIFIER_OP_SEL_HI) != 0];
    if (operand_halves(low.word) != 2 || !same_value(low.word, high.word))
        return false;
    *source = with_value(*source, low.word);
    source->modifiers &= (uint8_t)~(MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI);
    source->modifiers |= (subword_is_high(low) ? MODIFIER_OP_SEL : 0) |
                         (subword_is_high(high) ? MODIFIER_OP_SEL_HI : 0);
    return true;
}

static bool reads_halves(const Use *use)
{
    const Inst *user = use->user;
    if (op_of(user) == COPY)
        return operand_halves(user->dst[0]) == 1 && is_vgpr(user->dst[0]) && def_of(user->dst[0]);
    if (!has_trait(user, TRAIT_VALU) || has_trait(user, TRAIT_CROSS_LANE) ||
        source_index(use) >= user->src_count)
        return false;
    /* On gfx940 and later a dot product has no op_sel. */
    Type type = type_of_source(user, source_index(use));
    return lane_bits(type) == 16 ||
           ((type == TYPE_PK_B16 || type == TYPE_PK_F16) && type == type_of_result(user));
}

static bool redirect(Rewrite *rw, const Use *use, const Subword halves[2])
{
    const Inst *user = use->user;
    unsigned index = source_index(use);
    if (type_is_packed(type_of_source(user, index)))
        return read_both_halves(&rewrite_edit(rw, user)->src[index], halves);
    Subword read = subword_read_by(*use->operand), half = halves[subword_is_high(read)];
    if (!subword_is_half(read) || !is_register(half.word))
        return false;
    if (op_of(user) == COPY)
        return is_vgpr(half.word) && rewrite_to_value(rw, user, half_register(half));
    return read_half(rw, rewrite_edit(rw, user), index, half);
}

/* t = x >> 16; r = fma_f16 t, y, z  ==>  r = fma_f16 x, y, z with op_sel
 * and so for a swap or a splat that goes into packed operations. */
static bool half_into_users(Rewrite *rw, const Inst *inst)
{
    if (!def_of(inst->dst[0]) || operand_halves(inst->dst[0]) != 2)
        return false;
    const Reg *result = inst->dst[0].reg;
    if (!result->uses || result->use_count > MAX_READERS || rw->target->generation < GFX9)
        return false;
    FOR_EACH_USE (use, result)
        if (!reads_halves(use))
            return false;

    Subword halves[2];
    for (size_t i = 0; i < 2; i++) {
        halves[i] = half_of(inst->dst[0], i);
        if (!trace_one_step(rw, &halves[i], 16))
            halves[i] = (Subword){0};
        /* With true16, a packed half comes by way of a 16-bit copy. */
        if (operand_halves(halves[i].word) == 1)
            halves[i] = trace_half(rw, halves[i]);
    }
    FOR_EACH_USE (use, result)
        if (!redirect(rw, use, halves))
            return (halves[0].width || halves[1].width) &&
                   refuse(rw, use->user, "%s cannot pick that half", mention(rw, use->user));
    return require_gain(rw);
}

/* bfe_i32 (ashr_i16 x, 8), 0, 16  ==>  bfe_i32 x, 8, 8
 * and so for whatever moves the field that is extended. */
static bool extend_field(Rewrite *rw, const Inst *inst)
{
    uint32_t width;
    if (!def_of(inst->src[0]) || !holds_constant(inst->src[1], 0) ||
        !match_constant(inst->src[2], &width) || !width || width > 16 || !is_plain_ssa(inst))
        return false;
    Subword field = half_of(inst->src[0], false);
    field.width = width;
    field.is_signed = width < 16;
    field = trace_field(rw, field);
    if (!field.freed || operand_halves(field.word) != 2)
        return false;
    Op op = field.is_signed || field.width == 16 ? V_BFE_I32 : V_BFE_U32;
    return replace_if_cheaper(
        rw, inst, DRAFT(rw, op, field.word, immediate(field.offset), immediate(field.width)));
}

static const Rule rules[] = {
    {"half-into-users",
     "a shift or a swap of halves becomes op_sel, or a 16-bit register, in its users",
     .at_inst = half_into_users,
     .ops = OPS(V_LSHRREV_B32, V_LSHLREV_B32, V_ASHRREV_I32, V_ALIGNBIT_B32, V_PERM_B32,
                V_PACK_B32_F16, REG_SEQUENCE)},
    {"extend-field", "extend the sign of a field from where it first lay", .at_inst = extend_field,
     .ops = OPS(V_BFE_I32)},
};

const RuleSet half_rules = RULE_SET(rules);
