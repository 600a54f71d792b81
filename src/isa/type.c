/* The inline constants of each operand type. */
#include "isa/op.h"

#include "base/bits.h"

/* Where a float format keeps its sign and exponent, and its patterns for 0.5 and for 1/(2 pi). */
typedef struct FloatConstants {
    unsigned sign_bit, exponent_bit;
    uint64_t half, inverse_two_pi;
} FloatConstants;

static const FloatConstants f16_constants = {15, 10, 0x3800, 0x3118};
static const FloatConstants bf16_constants = {15, 7, 0x3f00, 0x3e22};
static const FloatConstants f32_constants = {31, 23, 0x3f000000, 0x3e22f983};
static const FloatConstants f64_constants = {63, 52, 0x3fe0000000000000, 0x3fc45f306dc9c882};

static bool is_inline_integer(int64_t value)
{
    return value >= -16 && value <= 64;
}

/* 0.5, 1, 2 and 4 of either sign, which are four exponents in a row; and 1/(2 pi). */
static bool is_inline_float(const Target *target, const FloatConstants *format, uint64_t bits)
{
    uint64_t above_half = (bits & ~(UINT64_C(1) << format->sign_bit)) - format->half;
    return !(above_half & ~(UINT64_C(3) << format->exponent_bit)) ||
           (bits == format->inverse_two_pi && target_has(target, FEATURE_INV_2PI));
}

/* MIR may write a narrow constant zero-extended or sign-extended. */
static bool is_inline_narrow(const Target *target, const FloatConstants *format, unsigned width,
                             int64_t value)
{
    if (!fits_signed(value, width) && !fits_unsigned(value, width))
        return false;
    return is_inline_integer(sign_extend((uint64_t)value, width)) ||
           is_inline_float(target, format, (uint64_t)value & low_mask(width));
}

bool is_inline_constant(const Target *target, Type type, int64_t value)
{
    /* Before gfx8 a half is only ever converted, and llc gives it no inline constants. */
    if (type == TYPE_F16 && target->generation < GFX8)
        return false;
    if (is_inline_integer(value))
        return true;
    switch (type) {
    case TYPE_F16:
        return is_inline_narrow(target, &f16_constants, 16, value);
    case TYPE_BF16:
        return is_inline_narrow(target, &bf16_constants, 16, value);
    /* A packed operand gets a 16-bit float in its low half and zero in its high one, but an integer
     * operation gets the 32-bit float. */
    case TYPE_PK_F16:
        return is_inline_narrow(target, &f16_constants, 32, value);
    case TYPE_PK_BF16:
        return is_inline_narrow(target, &bf16_constants, 32, value);
    case TYPE_B32:
    case TYPE_F32:
    case TYPE_PK_B16:
    case TYPE_PK_B32:
    case TYPE_PK_F32:
        return is_inline_narrow(target, &f32_constants, 32, value);
    case TYPE_B64:
    case TYPE_F64:
        return is_inline_float(target, &f64_constants, (uint64_t)value);
    default:
        return false;
    }
}

bool is_long_literal(const Target *target, int64_t value)
{
    return target_has(target, FEATURE_64_BIT_LITERALS) && !fits_signed(value, 32) &&
           !fits_unsigned(value, 32);
}
