/* Selections and modifiers. They only move bits, so they move undefined ones exactly. */
#include "isa/meaning/access.h"

#include <sys/param.h>

Type half_type(Type type)
{
    static const uint8_t halves[TYPE_COUNT] = {
        [TYPE_PK_B16] = TYPE_B16, [TYPE_PK_F16] = TYPE_F16, [TYPE_PK_BF16] = TYPE_BF16,
        [TYPE_PK_B32] = TYPE_B32, [TYPE_PK_F32] = TYPE_F32,
    };
    return (Type)halves[type];
}

static Bits sign_extended(Bits bits, unsigned width)
{
    return (Bits){(uint32_t)sign_extend(bits.value, width),
                  (uint32_t)sign_extend(bits.undefined, width)};
}

/* abs, then neg. They act on the sign bit alone, so they apply to a select's sources too. */
static Bits abs_and_neg(Bits bits, unsigned width, bool absolute, bool negated)
{
    if (absolute)
        bits = bits_field(bits, 0, width - 1);
    if (negated)
        bits.value ^= UINT64_C(1) << (width - 1);
    return bits;
}

static Bits read_half(Bits bits, unsigned width, bool high, bool negated)
{
    return abs_and_neg(bits_field(bits, high ? width : 0, width), width, false, negated);
}

Bits read_source(Access access, Type type, Bits bits)
{
    unsigned width = lane_bits(type);
    unsigned modifiers = access.modifiers;
    if (access.sel != SEL_DWORD) {
        unsigned selected = selection_width((Selection)access.sel);
        bits = bits_field(bits, selection_offset((Selection)access.sel), selected);
        if (modifiers & MODIFIER_SEXT)
            bits = sign_extended(bits, selected);
    }
    if (half_type(type)) {
        width /= 2;
        Bits low = read_half(bits, width, modifiers & MODIFIER_OP_SEL, modifiers & MODIFIER_NEG);
        Bits high =
            read_half(bits, width, modifiers & MODIFIER_OP_SEL_HI, modifiers & MODIFIER_NEG_HI);
        return bits_insert(low, high, width, width);
    }
    bits = bits_field(bits, width == 16 && modifiers & MODIFIER_OP_SEL ? 16 : 0, width);
    return abs_and_neg(bits, width, modifiers & MODIFIER_ABS, modifiers & MODIFIER_NEG);
}

/* The hardware ignores omod in IEEE mode or with output denormals on. It turns -0 into +0. */
static uint64_t scale_result(const Computation *computation, FloatFormat format, uint64_t result)
{
    static const int8_t powers[] = {[OMOD_MUL_2] = 1, [OMOD_MUL_4] = 2, [OMOD_DIV_2] = -1};
    if (computation->mode.ieee || !format.flushes_output)
        return result;
    Real scaled = real_scale(real_unpack(format, result), powers[computation->omod]);
    result = real_pack(format, scaled, ROUND_NEAREST_EVEN);
    return result & low_mask(format.width - 1U) ? result : 0;
}

/* To 0..1. DX10 clamp, which gfx12 cannot turn off, takes a NaN to 0. */
static uint64_t clamp_result(const Lane *lane, FloatFormat format, uint64_t result)
{
    Real x = real_unpack(format, result);
    if (real_is_nan(x))
        return lane->computation->mode.dx10_clamp || from_generation(lane, GFX12) ? 0 : result;
    uint64_t one = real_pack(format, real_of_integer(1), ROUND_NEAREST_EVEN);
    return x.negative ? 0 : MIN(result, one);
}

uint64_t modify_result(const Lane *lane, uint64_t result)
{
    if (lane->computation->omod)
        result = scale_result(lane->computation, format_of(lane, lane->type), result);
    if (lane->computation->clamp)
        result = clamp_result(lane, format_of(lane, lane->type), result);
    return result;
}

/* What a register held before, which SSA form cannot name. It is never zero, so that a mask of it
 * always shows. */
static Bits junk(Bits result)
{
    return (Bits){(uint32_t)hash_mix(1, result.value) | 0x10001, UINT32_MAX};
}

static Bits write_selection(const Computation *computation, Bits result, Bits preserved)
{
    unsigned offset = selection_offset((Selection)computation->dst.sel);
    unsigned width = selection_width((Selection)computation->dst.sel);
    Bits rest = computation->unused == UNUSED_PRESERVE ? preserved : (Bits){0};
    Bits placed = bits_insert(bits_field(rest, 0, 32), result, offset, width);
    return computation->unused == UNUSED_SEXT ? sign_extended(placed, offset + width) : placed;
}

Bits write_result(const Computation *computation, Bits result, Bits preserved)
{
    if (computation->dst.sel != SEL_DWORD)
        return write_selection(computation, result, preserved);
    if (lane_bits((Type)operations[computation->form.op].signature.dst[0]) != 16)
        return result;

    bool high = computation->dst.modifiers & MODIFIER_OP_SEL;
    if (!high && form_high_half(computation->target, computation->form) == HIGH_HALF_ZEROED)
        return result;
    return bits_insert(junk(result), result, high ? 16 : 0, 16);
}
