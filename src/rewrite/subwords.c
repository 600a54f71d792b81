#include "rewrite/subwords.h"

#include "analysis/formula.h"
#include "analysis/known_bits.h"
#include "analysis/provenance.h"
#include "ir/meaning.h"
#include "isa/term/softfloat.h"
#include "rewrite/match.h"

static Subword bits_of(Operand word, unsigned offset, unsigned width)
{
    word = value_of(word);
    if (is_immediate(word))
        return (Subword){immediate((int64_t)((uint64_t)word.value >> offset & low_mask(width))), 0,
                         16};
    if (!def_of(word) || offset + width > 16 * operand_halves(word) || operand_halves(word) > 2 ||
        offset % 16 + width > 16 || !(is_vgpr(word) || is_sgpr(word)))
        return (Subword){0};
    if (word.sub.halves == 1 && word.reg->class->halves > 1) {
        offset += word.sub.offset % 2 * 16U;
        Operand whole = virtual_register(word.reg);
        word = word.reg->class->halves == 2
                   ? whole
                   : operand_part(whole, (Subreg){(uint8_t)(word.sub.offset & ~1), 2});
    }
    return (Subword){word, offset, width, .is_shared = is_virtual(word) && word.reg->use_count > 1};
}

Subword half_of(Operand word, bool is_high)
{
    return bits_of(word, is_high ? 16 : 0, 16);
}

Subword subword_read_by(Operand source)
{
    bool has_op_sel = source.modifiers & MODIFIER_OP_SEL && operand_halves(source) != 1;
    if (source.modifiers & MODIFIER_DPP || (is_immediate(source) && has_op_sel))
        return (Subword){0};
    if (source.sel == SEL_DWORD)
        return half_of(source, has_op_sel);
    Subword part = bits_of(source, selection_offset(source.sel), selection_width(source.sel));
    part.is_signed = source.modifiers & MODIFIER_SEXT && part.width < 16;
    return part;
}

Operand half_register(Subword half)
{
    return operand_halves(half.word) == 1
               ? half.word
               : operand_part(half.word, (Subreg){subword_is_high(half), 1});
}

/* ---- Tracing ---- */

static Subword through_copy(Rewrite *rw, Subword part)
{
    bool is_sequence = op_of(def_of(part.word)) == REG_SEQUENCE;
    Operand from = copied_from(part.word);
    if (from.kind == OPERAND_NONE && is_sequence) {
        from = copied_from(half_register(part));
        part.offset %= 16;
    }
    if (!is_immediate(from) && !(is_vgpr(from) && is_vgpr(part.word)))
        return (Subword){0};
    if (is_register(from))
        match_writer(rw, part.word);
    Subword next = bits_of(from, part.offset, part.width);
    next.is_signed = part.is_signed;
    return is_immediate(from) && part.is_signed ? (Subword){0} : next;
}

static bool is_known_zero(Rewrite *rw, const Inst *def, BitCopy copy)
{
    uint64_t zeros = known_bits_of(rewrite_known_bits(rw), value_of(def->src[copy.input])).zeros;
    return !copy.is_sign &&
           !(copy.mask & ~(copy.shift < 0 ? zeros << -copy.shift : zeros >> copy.shift));
}

/* The one run of bits that fills `part` from its bottom, with zeros or its own sign above. */
static Subword sole_run(Rewrite *rw, const Inst *def, const Provenance *from, Subword part)
{
    BitCopy run = {0}, sign = {0};
    for (const BitCopy *copy = from->copies; copy < from->copies + from->count; copy++) {
        if (copy->input >= def->src_count)
            return (Subword){0};
        if (from->count > 1 && is_known_zero(rw, def, *copy))
            continue;
        BitCopy *kind = copy->is_sign ? &sign : &run;
        uint64_t earlier = kind->mask;
        if (earlier && (kind->input != copy->input || kind->shift != copy->shift))
            return (Subword){0};
        *kind = *copy;
        kind->mask |= earlier;
    }
    unsigned width = count_ones(run.mask);
    int offset = (int)part.offset + run.shift;
    if (!width || run.mask != low_mask(width) << part.offset)
        return (Subword){0};
    if (sign.mask && (sign.input != run.input || sign.shift != offset + (int)width - 1 ||
                      (sign.mask | run.mask) != low_mask(part.width) << part.offset ||
                      (part.width < 16 && !part.is_signed)))
        return (Subword){0};
    Subword next = bits_of(def->src[run.input], (unsigned)offset, width);
    next.is_signed = width < 16 && (sign.mask || (part.is_signed && width == part.width));
    return is_immediate(next.word) ? (Subword){0} : next;
}

static Subword through_operation(Rewrite *rw, const Inst *def, Subword part)
{
    const Function *function = rw->function;
    bool is_pack = op_of(def) == V_PACK_B32_F16 && !function_mode_varies(function);
    if (!has_trait(def, TRAIT_VALU) || has_trait(def, TRAIT_CROSS_LANE | TRAIT_GENERIC) ||
        !(is_pack || inst_may_copy_bits(def)) || part.word.sub.halves || def->extra_count ||
        !same_value(def->dst[0], part.word))
        return (Subword){0};
    ConstantSources constants = constant_sources_of(def);
    Provenance from;
    if (!provenance_of(is_pack ? inst_term(function, def) : inst_term_in_any_mode(function, def),
                       &constants, low_mask(part.width) << part.offset, &from) ||
        from.ones || from.undefined)
        return (Subword){0};
    return sole_run(rw, def, &from, part);
}

bool trace_one_step(Rewrite *rw, Subword *part, unsigned least_width)
{
    const Inst *def = def_of(part->word);
    if (!def)
        return false;
    bool is_copy = op_of(def) == REG_SEQUENCE || inst_is_move(def);
    Subword next = is_copy ? through_copy(rw, *part) : through_operation(rw, def, *part);
    if (next.word.kind == OPERAND_NONE || next.width < least_width ||
        (!is_copy && def != rw->anchor && !look_through(rw, def)))
        return false;
    next.freed = part->freed + (!is_copy && !part->is_shared);
    next.is_shared |= part->is_shared;
    *part = next;
    return true;
}

static Subword trace(Rewrite *rw, Subword part, unsigned least_width)
{
    for (unsigned i = 0; i < LONGEST_CHAIN; i++)
        if (!trace_one_step(rw, &part, least_width))
            break;
    return part;
}

Subword trace_half(Rewrite *rw, Subword part)
{
    return trace(rw, part, 16);
}

Subword trace_field(Rewrite *rw, Subword part)
{
    return trace(rw, part, 1);
}

/* ---- Packed operations ---- */

Op packed_operation(Op op, unsigned *negated)
{
    static const struct {
        Op single, packed;
        unsigned negated;
    } rows[] = {
        {V_ADD_F16, V_PK_ADD_F16},         {V_SUB_F16, V_PK_ADD_F16, 2},
        {V_SUBREV_F16, V_PK_ADD_F16, 1},   {V_MUL_F16, V_PK_MUL_F16},
        {V_FMA_F16, V_PK_FMA_F16},         {V_FMAC_F16, V_PK_FMA_F16},
        {V_MIN_F16, V_PK_MIN_F16},         {V_MAX_F16, V_PK_MAX_F16},
        {V_MINIMUM_F16, V_PK_MINIMUM_F16}, {V_MAXIMUM_F16, V_PK_MAXIMUM_F16},
        {V_ADD_U16, V_PK_ADD_U16},         {V_ADD_NC_U16, V_PK_ADD_U16},
        {V_SUB_U16, V_PK_SUB_U16},         {V_SUB_NC_U16, V_PK_SUB_U16},
        {V_ADD_I16, V_PK_ADD_I16},         {V_SUB_I16, V_PK_SUB_I16},
        {V_MUL_LO_U16, V_PK_MUL_LO_U16},   {V_MAD_U16, V_PK_MAD_U16},
        {V_MIN_I16, V_PK_MIN_I16},         {V_MAX_I16, V_PK_MAX_I16},
        {V_MIN_U16, V_PK_MIN_U16},         {V_MAX_U16, V_PK_MAX_U16},
        {V_LSHLREV_B16, V_PK_LSHLREV_B16}, {V_LSHRREV_B16, V_PK_LSHRREV_B16},
        {V_ASHRREV_I16, V_PK_ASHRREV_I16},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].single == op) {
            *negated = rows[i].negated;
            return rows[i].packed;
        }
    }
    return UNMODELLED;
}

/* ---- Mixed precision ---- */

bool mixes_exactly(const Rewrite *rw)
{
    FpMode mode = rw->function->mode;
    return target_has(rw->target, FEATURE_FMA_MIX) && !function_mode_varies(rw->function) &&
           mode.f32_input_denormals && mode.f32_output_denormals && mode.f64_f16_input_denormals &&
           mode.f64_f16_output_denormals;
}

Operand mixed_one(void)
{
    Operand one = immediate((int64_t)float_one(16));
    one.modifiers = MODIFIER_OP_SEL_HI;
    return one;
}

Operand mixed_negative_zero(void)
{
    Operand zero = immediate(0);
    zero.modifiers = MODIFIER_NEG;
    return zero;
}

Inst *draft_narrowing_mix(Rewrite *rw, Op op, const Inst *conversion, Operand kept)
{
    if (form_selects(conversion->form) || conversion->omod || conversion->extra_count)
        return NULL;
    if (kept.kind == OPERAND_NONE) {
        Operand undefined = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
        kept = rewrite_insert_before(rw, rw->anchor,
                                     draft_generic(rw, IMPLICIT_DEF, undefined, NULL, 0));
    }
    Inst *mix = DRAFT(rw, op, conversion->src[0], mixed_one(), mixed_negative_zero());
    mix->clamp = conversion->clamp;
    mix->flags = conversion->flags & INST_NOFPEXCEPT;
    kept.tied_def = 1;
    draft_add_extra(rw, mix, kept);
    return mix;
}
