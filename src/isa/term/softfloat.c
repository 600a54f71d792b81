#include "isa/term/softfloat.h"

#include "base/inlining.h"

#include <sys/param.h>

typedef __int128 Wide;

typedef enum RealKind { REAL_FINITE, REAL_INFINITE, REAL_NAN } RealKind;

/* A number taken out of its format: arithmetic on it loses nothing that rounding needs, and it is
 * rounded once, when it is packed again. A finite one is significand * 2^exponent. */
typedef struct Real {
    Wide significand;
    int exponent;
    RealKind kind;
    bool negative;
} Real;

/* Sums are worked at this many bits: a product of two doubles, with 19 to spare below it. */
enum { WORKING_BITS = 125 };

static bool is_zero(Real x)
{
    return x.kind == REAL_FINITE && !x.significand;
}

/* The n for which 2^(n-1) <= |x| < 2^n, for a finite x other than zero. */
static int magnitude_of(Real x)
{
    uint64_t high = (uint64_t)(x.significand >> 64);
    return x.exponent + (int)(high ? 64 + bit_length(high) : bit_length((uint64_t)x.significand));
}

/* ---- Rounding ---- */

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

/* ---- Formats ---- */

/* The exponent of a denormal's lowest bit. */
static int least_unit(unsigned width)
{
    unsigned fraction_bits = float_fraction_bits(width);
    return 1 - (int)(float_one(width) >> fraction_bits) - (int)fraction_bits;
}

static uint64_t quiet_bit(unsigned width)
{
    return UINT64_C(1) << (float_fraction_bits(width) - 1);
}

static Real unpack(unsigned width, uint64_t bits)
{
    uint64_t hidden_bit = UINT64_C(1) << float_fraction_bits(width);
    uint64_t fraction = bits & (hidden_bit - 1), field = bits & float_infinity(width);
    Real x = {.negative = bits & float_sign(width), .exponent = least_unit(width)};
    if (field == float_infinity(width)) {
        x.kind = fraction ? REAL_NAN : REAL_INFINITE;
    } else if (field) {
        x.significand = hidden_bit | fraction;
        x.exponent += (int)(field >> float_fraction_bits(width)) - 1;
    } else {
        x.significand = fraction;
    }
    return x;
}

static uint64_t pack(unsigned width, Real x, Rounding rounding)
{
    uint64_t infinity = float_infinity(width), sign = x.negative ? float_sign(width) : 0;
    if (x.kind != REAL_FINITE)
        return infinity | (x.kind == REAL_NAN ? quiet_bit(width) : sign);
    if (!x.significand)
        return sign;

    int unit = magnitude_of(x) - (int)float_fraction_bits(width) - 1;
    unit = MAX(unit, least_unit(width));
    /* The hidden bit, and any carry out of rounding, add themselves to the exponent field. */
    Wide magnitude = ((Wide)(unit - least_unit(width)) << float_fraction_bits(width)) +
                     round_to_unit(x, unit, rounding);
    if (magnitude < infinity)
        return sign | (uint64_t)magnitude;
    bool outward =
        rounding == ROUND_NEAREST_EVEN || rounding == (x.negative ? ROUND_DOWN : ROUND_UP);
    return sign | (outward ? infinity : infinity - 1);
}

/* ---- Arithmetic ---- */

/* Of two that have just been unpacked. */
static Real product(Real x, Real y)
{
    bool infinite = x.kind == REAL_INFINITE || y.kind == REAL_INFINITE;
    if (x.kind == REAL_NAN || y.kind == REAL_NAN || (infinite && (is_zero(x) || is_zero(y))))
        return (Real){.kind = REAL_NAN};
    return (Real){.significand = (Wide)(int64_t)x.significand * (int64_t)y.significand,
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

static Real sum(Real x, Real y)
{
    if (x.kind == REAL_INFINITE && y.kind == REAL_INFINITE && x.negative != y.negative)
        return (Real){.kind = REAL_NAN};
    if (x.kind != REAL_FINITE || y.kind != REAL_FINITE)
        return x.kind > y.kind ? x : y;
    if (is_zero(y))
        return is_zero(x) && !y.negative ? y : x;
    if (is_zero(x))
        return y;

    int unit = MAX(magnitude_of(x), magnitude_of(y)) - WORKING_BITS;
    Wide units = in_units(x, unit) + in_units(y, unit);
    return (Real){
        .significand = units < 0 ? -units : units, .exponent = unit, .negative = units < 0};
}

HOT_PATH uint64_t softfloat_add(unsigned width, uint64_t x, uint64_t y)
{
    return pack(width, sum(unpack(width, x), unpack(width, y)), ROUND_NEAREST_EVEN);
}

HOT_PATH uint64_t softfloat_multiply(unsigned width, uint64_t x, uint64_t y)
{
    return pack(width, product(unpack(width, x), unpack(width, y)), ROUND_NEAREST_EVEN);
}

HOT_PATH uint64_t softfloat_fma(unsigned width, uint64_t x, uint64_t y, uint64_t z)
{
    Real exact = sum(product(unpack(width, x), unpack(width, y)), unpack(width, z));
    return pack(width, exact, ROUND_NEAREST_EVEN);
}

uint64_t softfloat_scale(unsigned width, uint64_t x, int64_t power)
{
    enum { ENOUGH = 4096 }; /* a larger power overflows or underflows every format all the same */
    Real real = unpack(width, x);
    real.exponent += (int)MAX(-ENOUGH, MIN(power, ENOUGH));
    return pack(width, real, ROUND_NEAREST_EVEN);
}

uint64_t softfloat_round(unsigned width, uint64_t x, Rounding rounding)
{
    Real real = unpack(width, x);
    if (real.kind == REAL_FINITE && real.exponent < 0)
        real = (Real){.significand = round_to_unit(real, 0, rounding), .negative = real.negative};
    return pack(width, real, ROUND_NEAREST_EVEN);
}

/* ---- Conversions ---- */

HOT_PATH uint64_t softfloat_convert(unsigned from, unsigned to, uint64_t x, Rounding rounding)
{
    return pack(to, unpack(from, x), rounding);
}

uint64_t softfloat_from_integer(unsigned from, unsigned to, uint64_t x, bool is_signed)
{
    Wide value = is_signed ? (Wide)sign_extend(x, from) : (Wide)x;
    Real real = {.significand = value < 0 ? -value : value, .negative = value < 0};
    return pack(to, real, ROUND_NEAREST_EVEN);
}

uint64_t softfloat_to_integer(unsigned from, unsigned to, uint64_t x, bool is_signed)
{
    Real real = unpack(from, x);
    Wide high = low_mask(to - is_signed), low = is_signed ? -high - 1 : 0;
    if (real.kind == REAL_NAN || is_zero(real))
        return 0;
    if (real.kind == REAL_INFINITE || magnitude_of(real) > 64)
        return (uint64_t)(real.negative ? low : high);
    Wide value = round_to_unit(real, 0, ROUND_TOWARD_ZERO) * (real.negative ? -1 : 1);
    return (uint64_t)MAX(low, MIN(value, high));
}

int softfloat_exponent(unsigned width, uint64_t x)
{
    Real real = unpack(width, x);
    return real.significand ? magnitude_of(real) : 0;
}

/* ---- Order and class ---- */

/* An integer that is ordered as the float is, with both zeros at 0. */
static int64_t rank(unsigned width, uint64_t x)
{
    int64_t magnitude = (int64_t)(x & ~float_sign(width));
    return x & float_sign(width) ? -magnitude : magnitude;
}

Relation softfloat_relation(unsigned width, uint64_t x, uint64_t y)
{
    if (float_is_nan(width, x) || float_is_nan(width, y))
        return RELATION_UNORDERED;
    int64_t left = rank(width, x), right = rank(width, y);
    return left < right ? RELATION_LESS : left == right ? RELATION_EQUAL : RELATION_GREATER;
}

unsigned softfloat_class(unsigned width, uint64_t x)
{
    enum { NEGATIVE_ZERO = 1 << 5, POSITIVE_ZERO = 1 << 6 };
    enum { ZERO, DENORMAL, NORMAL, INFINITE };

    uint64_t magnitude = x & ~float_sign(width);
    if (float_is_nan(width, x))
        return x & quiet_bit(width) ? FLOAT_QUIET_NAN : FLOAT_SIGNALING_NAN;
    unsigned size = magnitude == float_infinity(width)  ? INFINITE
                    : magnitude & float_infinity(width) ? NORMAL
                    : magnitude                         ? DENORMAL
                                                        : ZERO;
    return x == magnitude ? (unsigned)POSITIVE_ZERO << size : (unsigned)NEGATIVE_ZERO >> size;
}

uint64_t softfloat_extremum(unsigned width, uint64_t x, uint64_t y, Relation wanted,
                            unsigned winning_nans)
{
    Relation order = softfloat_relation(width, x, y);
    if (order == RELATION_EQUAL)
        order = x & float_sign(width) ? RELATION_LESS : RELATION_GREATER;
    if (order != RELATION_UNORDERED)
        return order == wanted ? x : y;

    uint64_t other = float_is_nan(width, x) ? y : x;
    bool nan_wins = (softfloat_class(width, x) | softfloat_class(width, y)) & winning_nans;
    return nan_wins || float_is_nan(width, other) ? float_infinity(width) | quiet_bit(width)
                                                  : other;
}
