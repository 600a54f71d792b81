/* Soft float, in integers alone: the host's rounding mode, flushing and NaNs play no part. */
#include "isa/meaning/real.h"

#include "base/bits.h"

#include <sys/param.h>

/* Sums are worked at this many bits: a product of two doubles, with 19 to spare below it. */
enum { WORKING_BITS = 125 };

static int wide_length(Wide value)
{
    uint64_t high = (uint64_t)(value >> 64);
    return (int)(high ? 64 + bit_length(high) : bit_length((uint64_t)value));
}

/* Shifts right, keeping in the lowest bit whether anything was lost. */
static Wide shift_sticky(Wide value, int count)
{
    if (count > WORKING_BITS)
        return value != 0;
    Wide kept = value >> count;
    return kept | (kept << count != value);
}

/* |x| as a multiple of 2^unit. */
static Wide round_to_unit(Real x, int unit, Rounding rounding)
{
    int dropped = unit - x.exponent;
    if (dropped <= 0)
        return x.significand << -dropped;

    Wide quarters = dropped == 1 ? x.significand << 1 : shift_sticky(x.significand, dropped - 2);
    Wide whole = quarters >> 2;
    int rest = (int)(quarters & 3);
    if (rounding == ROUND_NEAREST_EVEN)
        return whole + (rest + (whole & 1) > 2);
    return whole + (rest && rounding == (x.negative ? ROUND_DOWN : ROUND_UP));
}

/* The field of an infinity, which is also twice the bias plus one. */
static int top_exponent_field(FloatFormat format)
{
    return (int)low_mask(format.width - format.fraction_bits - 1U);
}

/* The exponent of a denormal's lowest bit. */
static int least_unit(FloatFormat format)
{
    return 1 - top_exponent_field(format) / 2 - format.fraction_bits;
}

Real real_unpack(FloatFormat format, uint64_t bits)
{
    uint64_t hidden_bit = UINT64_C(1) << format.fraction_bits;
    uint64_t fraction = bits & (hidden_bit - 1);
    int field = (int)(bits >> format.fraction_bits) & top_exponent_field(format);
    Real x = {.negative = bits >> (format.width - 1) & 1, .exponent = least_unit(format)};

    if (field == top_exponent_field(format)) {
        RealKind nan = fraction & hidden_bit >> 1 ? REAL_QUIET_NAN : REAL_SIGNALING_NAN;
        x.kind = fraction ? nan : REAL_INFINITE;
    } else if (field) {
        x.significand = hidden_bit | fraction;
        x.exponent += field - 1;
    } else if (!format.flushes_input) {
        x.significand = fraction;
    }
    return x;
}

uint64_t real_pack(FloatFormat format, Real x, Rounding rounding)
{
    uint64_t hidden_bit = UINT64_C(1) << format.fraction_bits;
    uint64_t infinity = (uint64_t)top_exponent_field(format) << format.fraction_bits;
    uint64_t sign = (uint64_t)x.negative << (format.width - 1);
    if (real_is_nan(x))
        return infinity | hidden_bit >> 1;
    if (x.kind == REAL_INFINITE)
        return sign | infinity;
    if (!x.significand)
        return sign;

    int unit = real_magnitude(x) - format.fraction_bits - 1;
    if (unit < least_unit(format))
        unit = least_unit(format);
    /* The hidden bit, and any carry out of rounding, add themselves to the exponent field. */
    Wide magnitude = ((Wide)(unit - least_unit(format)) << format.fraction_bits) +
                     round_to_unit(x, unit, rounding);

    if (magnitude >= infinity) {
        bool outward =
            rounding == ROUND_NEAREST_EVEN || rounding == (x.negative ? ROUND_DOWN : ROUND_UP);
        return sign | (outward ? infinity : infinity - 1);
    }
    return magnitude < hidden_bit && format.flushes_output ? sign : sign | (uint64_t)magnitude;
}

Real real_multiply(Real x, Real y)
{
    bool infinite = x.kind == REAL_INFINITE || y.kind == REAL_INFINITE;
    if (real_is_nan(x) || real_is_nan(y) || (infinite && (real_is_zero(x) || real_is_zero(y))))
        return real_nan();
    return (Real){.significand = x.significand * y.significand,
                  .exponent = x.exponent + y.exponent,
                  .kind = infinite ? REAL_INFINITE : REAL_FINITE,
                  .negative = x.negative != y.negative};
}

/* x as a signed multiple of 2^unit, with a sticky lowest bit. */
static Wide in_units(Real x, int unit)
{
    Wide count = x.exponent >= unit ? x.significand << (x.exponent - unit)
                                    : shift_sticky(x.significand, unit - x.exponent);
    return x.negative ? -count : count;
}

Real real_add(Real x, Real y)
{
    if (real_is_nan(x) || real_is_nan(y))
        return real_nan();
    if (x.kind == REAL_INFINITE)
        return y.kind == REAL_INFINITE && x.negative != y.negative ? real_nan() : x;
    if (y.kind == REAL_INFINITE)
        return y;
    if (real_is_zero(y))
        return real_is_zero(x) && !y.negative ? y : x;
    if (real_is_zero(x))
        return y;

    int x_magnitude = real_magnitude(x);
    int y_magnitude = real_magnitude(y);
    int unit = MAX(x_magnitude, y_magnitude) - WORKING_BITS;
    Wide sum = in_units(x, unit) + in_units(y, unit);
    return (Real){.significand = sum < 0 ? -sum : sum, .exponent = unit, .negative = sum < 0};
}

Real real_round_to_integer(Real x, Rounding rounding)
{
    if (x.kind != REAL_FINITE || x.exponent >= 0)
        return x;
    return (Real){.significand = round_to_unit(x, 0, rounding), .negative = x.negative};
}

int64_t real_to_integer(Real x, int64_t low, int64_t high)
{
    if (real_is_nan(x) || real_is_zero(x))
        return 0;
    if (x.kind == REAL_INFINITE || real_magnitude(x) > 64)
        return x.negative ? low : high;
    Wide value = round_to_unit(x, 0, ROUND_TOWARD_ZERO) * (x.negative ? -1 : 1);
    return value < low ? low : value > high ? high : (int64_t)value;
}

int real_magnitude(Real x)
{
    return x.exponent + wide_length(x.significand);
}

Relation real_relation(Real x, Real y)
{
    if (real_is_nan(x) || real_is_nan(y))
        return RELATION_UNORDERED;
    Real difference = real_add(x, real_negate(y));
    if (real_is_zero(difference) || real_is_nan(difference)) /* a NaN from two like infinities */
        return RELATION_EQUAL;
    return difference.negative ? RELATION_LESS : RELATION_GREATER;
}
