/* Conversions of small integers to f16.
 *
 * The floats from 1024 to 2047 are whole numbers, with their distance from 1024 in the low ten
 * bits. So logic turns an integer below 1024 into a float, and a subtraction takes the bias off,
 * exactly. Both work on two halves at once, as no conversion does. */
#include "passes/pack/pack.h"

#include "analysis/formula.h"
#include "analysis/known_bits.h"
#include "isa/term/softfloat.h"

#include <stdlib.h>

enum { FRACTION_BITS = 10, BIAS = 1 << FRACTION_BITS };

static Known known_of(Rewrite *rw, Operand source)
{
    return known_bits_of(rewrite_known_bits(rw), source);
}

/* half(float(x))  ==>  half(x), for an x of 16 bits, whose float is exact */
static bool convert_to_half_directly(Rewrite *rw, const Inst *inst)
{
    const Inst *first = def_of(inst->src[0]);
    if (!first || !op_is_among(op_of(first), OPS(V_CVT_F32_I32, V_CVT_F32_U32, V_CVT_F32_UBYTE0)) ||
        !inst_is_plain(inst) || !match_def(rw, inst->src[0], op_of(first)) ||
        !def_of(first->src[0]))
        return false;
    Operand x = value_of(first->src[0]);
    Known known = known_of(rw, x);
    bool is_signed = op_of(first) == V_CVT_F32_I32 && known.signed_min >= INT16_MIN &&
                     known.signed_max <= INT16_MAX;
    if (!is_signed && known.max > (op_of(first) == V_CVT_F32_UBYTE0 ? UINT8_MAX : UINT16_MAX))
        return refuse(rw, first, "%s may be too wide", name_of(rw, x));
    if (inst->form.variant == VARIANT_TRUE16 && is_vgpr(x))
        x = operand_part(x, LO16);
    Inst *draft = DRAFT(rw, is_signed ? V_CVT_F16_I16 : V_CVT_F16_U16, x);
    draft->form.variant = inst->form.variant;
    draft->flags = inst->flags & INST_NOFPEXCEPT;
    return replace_if_cheaper(rw, inst, draft);
}

static const Rule rules[] = {
    {"convert-to-half-directly", "convert a 16-bit integer to f16 without going through f32",
     .at_inst = convert_to_half_directly, .ops = OPS(V_CVT_F16_F32)},
};

const RuleSet pack_conversion_rules = RULE_SET(rules);

/* ---- Matching two at once ---- */

/* The bits of its half, from the field's bottom up, that may be set. */
static uint32_t possible_bits(Rewrite *rw, Subword field)
{
    return (uint32_t)(~known_of(rw, field.word).zeros >> field.offset &
                      low_mask(16 - field.offset % 16));
}

static bool match_small_field(Rewrite *rw, Subword *field)
{
    *field = trace_field(rw, *field);
    if (!is_register(field->word))
        return false;
    if (!field->is_signed && field->width > FRACTION_BITS)
        field->width = bit_length(possible_bits(rw, *field) & low_mask(field->width));
    return field->width && field->width <= FRACTION_BITS;
}

/* The low half of a sum or a difference depends only on those of its terms. */
static void split_difference(Rewrite *rw, Subword *minuend, Subword *subtrahend)
{
    const Inst *def = sole_producer(rw, *minuend);
    Formula formula;
    *subtrahend = half_of(immediate(0), false);
    if (!def || !formula_of(def, &formula) || formula.second || !has_one_result(def) ||
        (formula.first != STEP_ADD && formula.first != STEP_SUB))
        return;
    Subword a = subword_read_by(*formula.a), b = trace_half(rw, subword_read_by(*formula.b));
    if (formula.first == STEP_ADD) {
        if (!is_immediate(b.word)) {
            Subword other = b;
            b = trace_half(rw, a);
            a = other;
        }
        if (!is_immediate(b.word))
            return;
        b.word.value = -b.word.value & UINT16_MAX;
    }
    if (!look_through(rw, def))
        return;
    a.freed += minuend->freed + 1;
    *minuend = a;
    *subtrahend = b;
}

/* A signed field has its sign flipped, which adds this much. */
static uint32_t excess_of(Subword field)
{
    return field.is_signed ? 1U << (field.width - 1) : 0;
}

static int64_t signed_value(Subword constant)
{
    return sign_extend((uint64_t)constant.word.value, 16);
}

static bool match_small_integer(Rewrite *rw, const Inst *conversion, Subword *minuend,
                                Subword *subtrahend)
{
    if (conversion->clamp || conversion->src[0].modifiers & (MODIFIER_NEG | MODIFIER_ABS))
        return false;
    *minuend = trace_half(rw, subword_read_by(conversion->src[0]));
    split_difference(rw, minuend, subtrahend);
    bool is_constant = is_immediate(subtrahend->word);
    if (!match_small_field(rw, minuend) || (!is_constant && !match_small_field(rw, subtrahend)))
        return false;
    bool may_be_negative = minuend->is_signed || !is_constant || signed_value(*subtrahend) > 0;
    if (may_be_negative && op_of(conversion) != V_CVT_F16_I16)
        return false;
    /* Whole numbers up to twice the bias are exact. */
    return is_constant ? llabs(BIAS + excess_of(*minuend) + signed_value(*subtrahend)) <= 2 * BIAS
                       : excess_of(*minuend) == excess_of(*subtrahend);
}

/* ---- Making floats of two fields ---- */

static bool are_bytes(Pair fields)
{
    for (const Subword *field = fields.half; field < fields.half + 2; field++)
        if (field->width != 8 || field->offset % 8 || operand_halves(field->word) != 2)
            return false;
    return true;
}

/* One PERM can then take the exponents from its other source. */
static bool are_unsigned_bytes_of_one_word(Pair fields)
{
    return are_bytes(fields) && same_value(fields.half[0].word, fields.half[1].word) &&
           !fields.half[0].is_signed && !fields.half[1].is_signed;
}

static bool needs_shift(Pair fields)
{
    return fields.half[0].offset % 16 || fields.half[1].offset % 16;
}

static int cost_to_bias(const Rewrite *rw, Pair fields)
{
    int freed = (int)(fields.half[0].freed + fields.half[1].freed);
    if (is_immediate(fields.half[0].word))
        return 0;
    if (are_bytes(fields))
        return (are_unsigned_bytes_of_one_word(fields) ? 1 : 2) - freed;
    int placing =
        needs_shift(fields) ? 1 + cost_to_gather(rw, fields) : cost_to_gather_in_order(rw, fields);
    return placing + 1 + (fields.half[0].is_signed || fields.half[1].is_signed) - freed;
}

static uint32_t half_float(int64_t integer)
{
    return (uint32_t)softfloat_from_integer(32, 16, (uint32_t)integer, true);
}

/* BIAS + excess + field, in each half */
static Operand emit_biased(Rewrite *rw, Pair fields)
{
    enum { OTHER_SOURCE = 0x0500, ZERO = 0x0c00 };
    Subword low = fields.half[0], high = fields.half[1];
    Operand bias =
        constant_pair(half_float(BIAS) | excess_of(low), half_float(BIAS) | excess_of(high));
    if (are_unsigned_bytes_of_one_word(fields))
        return emit(rw, DRAFT(rw, V_PERM_B32, bias, low.word,
                              constant_pair(OTHER_SOURCE | low.offset / 8,
                                            OTHER_SOURCE | high.offset / 8)));
    Operand bits;
    if (are_bytes(fields)) {
        Operand selector = constant_pair(ZERO | low.offset / 8, ZERO | (4 + high.offset / 8));
        bits = emit(rw, DRAFT(rw, V_PERM_B32, high.word, low.word, selector));
        return emit(rw, DRAFT(rw, V_XOR_B32, bias, bits));
    }
    Operand counts = as_packed(constant_pair(low.offset % 16, high.offset % 16));
    Operand mask = constant_pair((uint32_t)low_mask(low.width), (uint32_t)low_mask(high.width));
    bits = needs_shift(fields) ? emit(rw, DRAFT(rw, V_PK_LSHRREV_B16, counts, gather(rw, fields)))
                               : gather_in_order(rw, fields);
    if (!low.is_signed && !high.is_signed)
        return emit(rw, DRAFT(rw, V_AND_OR_B32, bits, mask, bias));
    return emit(rw, DRAFT(rw, V_XOR_B32, bias, emit(rw, DRAFT(rw, V_AND_B32, mask, bits))));
}

bool match_small_integers(Rewrite *rw, const Inst *const conversions[2], SmallIntegers *integers)
{
    Subword *minuends = integers->minuend.half, *subtrahends = integers->subtrahend.half;
    for (size_t i = 0; i < 2; i++)
        if (!op_is_among(op_of(conversions[i]), OPS(V_CVT_F16_I16, V_CVT_F16_U16)) ||
            !match_small_integer(rw, conversions[i], &minuends[i], &subtrahends[i]))
            return false;
    integers->cost =
        cost_to_bias(rw, integers->minuend) + cost_to_bias(rw, integers->subtrahend) - 1;
    return is_immediate(subtrahends[0].word) == is_immediate(subtrahends[1].word) &&
           !function_mode_varies(rw->function);
}

Inst *draft_small_integers(Rewrite *rw, const SmallIntegers *integers)
{
    Operand minuend = as_packed(emit_biased(rw, integers->minuend)), addend;
    if (is_immediate(integers->subtrahend.half[0].word)) {
        uint32_t floats[2];
        for (size_t i = 0; i < 2; i++)
            floats[i] = half_float(-signed_value(integers->subtrahend.half[i]) - BIAS -
                                   excess_of(integers->minuend.half[i]));
        addend = as_packed(constant_pair(floats[0], floats[1]));
    } else {
        addend = as_packed(emit_biased(rw, integers->subtrahend));
        addend.modifiers |= MODIFIER_NEG | MODIFIER_NEG_HI;
    }
    Inst *difference = DRAFT(rw, V_PK_ADD_F16, minuend, addend);
    difference->flags = INST_NOFPEXCEPT;
    return difference;
}
