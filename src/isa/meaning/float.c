/* Meanings of float arithmetic and conversions. MODE is taken to round to nearest even. */
#include "isa/meaning/lane.h"

static Real fused(Real a, Real b, Real c)
{
    return real_add(real_multiply(a, b), c);
}

/* In DirectX 9, zero times anything is zero, even an infinity or a NaN. */
static Real legacy_product(Real a, Real b)
{
    return real_is_zero(a) || real_is_zero(b) ? real_of_integer(0) : real_multiply(a, b);
}

/* With a zero factor the manuals give the addend as it is, and LLVM adds it to +0. Nothing may rely
 * on a bit in which those differ, such as the sign of -0. */
static uint64_t legacy_fused(Lane *lane, Real a, Real b, Real c)
{
    uint64_t sum = rounded(lane, real_add(legacy_product(a, b), c));
    if (real_is_zero(a) || real_is_zero(b))
        lane->undefined = sum ^ lane->src[2];
    return sum;
}

static Real rounded_in(FloatFormat format, Real x)
{
    return real_unpack(format, real_pack(format, x, ROUND_NEAREST_EVEN));
}

/* MAD rounds its product, and flushes every denormal whatever the mode. */
static uint64_t mad(const Lane *lane, Real (*multiply)(Real, Real), Real a, Real b, Real c)
{
    FloatFormat format = format_of(lane, lane->type);
    format.flushes_input = format.flushes_output = true;
    Real product = rounded_in(format, multiply(rounded_in(format, a), rounded_in(format, b)));
    return real_pack(format, real_add(product, rounded_in(format, c)), ROUND_NEAREST_EVEN);
}

/* Minimum and maximum flush only what they read, and only from gfx9 on. */
static FloatFormat extreme_format(const Lane *lane)
{
    FloatFormat format = format_of(lane, lane->type);
    format.flushes_input &= from_generation(lane, GFX9);
    format.flushes_output = false;
    return format;
}

static Real extreme_source(const Lane *lane, unsigned index)
{
    return real_unpack(extreme_format(lane), lane->src[index]);
}

#define OF_EXTREMES(name, result)                       \
    DEFINE_MEANING(name, TANGLED, Real, extreme_source, \
                   real_pack(extreme_format(lane), result, ROUND_NEAREST_EVEN))

/* IEEE 754-2019's minimum and maximum: -0 is below +0, and a NaN wins. */
static Real strict_extreme(Relation wanted, Real a, Real b)
{
    Relation order = real_relation(a, b);
    if (order == RELATION_EQUAL)
        order = a.negative ? RELATION_LESS : RELATION_GREATER;
    return order == RELATION_UNORDERED ? real_nan() : order == wanted ? a : b;
}

static Real strict_extreme3(Relation wanted, Real a, Real b, Real c)
{
    return strict_extreme(wanted, strict_extreme(wanted, a, b), c);
}

/* A number beats a NaN, except a signaling one in IEEE mode, which gfx12 no longer has. */
static Real extreme(const Lane *lane, Relation wanted, Real a, Real b)
{
    bool signals = a.kind == REAL_SIGNALING_NAN || b.kind == REAL_SIGNALING_NAN;
    if (signals && lane->computation->mode.ieee && !from_generation(lane, GFX12))
        return real_nan();
    return real_is_nan(b) ? a : real_is_nan(a) ? b : strict_extreme(wanted, a, b);
}

static Real least(const Lane *lane, Real a, Real b)
{
    return extreme(lane, RELATION_LESS, a, b);
}

static Real greatest(const Lane *lane, Real a, Real b)
{
    return extreme(lane, RELATION_GREATER, a, b);
}

/* It drops the first source that equals the greatest, and to that test the two zeros are equal. */
static Real middle(const Lane *lane, Real a, Real b, Real c)
{
    if (real_is_nan(a) || real_is_nan(b) || real_is_nan(c))
        return least(lane, least(lane, a, b), c);
    Real top = greatest(lane, greatest(lane, a, b), c);
    if (real_relation(top, a) == RELATION_EQUAL)
        return greatest(lane, b, c);
    return greatest(lane, a, real_relation(top, b) == RELATION_EQUAL ? c : b);
}

/* A larger power overflows or underflows every format all the same. */
static int ldexp_power(const Lane *lane)
{
    enum { ENOUGH = 4096 };
    int64_t power = signed_source(lane, 1);
    return power < -ENOUGH ? -ENOUGH : power > ENOUGH ? ENOUGH : (int)power;
}

static int frexp_power(Real x)
{
    return x.kind == REAL_FINITE && x.significand ? real_magnitude(x) : 0;
}

static Real frexp_mantissa(const Lane *lane, Real x)
{
    bool gives_nan = x.kind == REAL_INFINITE && !from_generation(lane, GFX7);
    return gives_nan ? real_nan() : real_scale(x, -frexp_power(x));
}

/* x - floor(x), kept below 1 where rounding would reach it. */
static uint64_t fraction(const Lane *lane, Real x)
{
    uint64_t result = rounded(lane, real_add(x, real_negate(real_round_to_integer(x, ROUND_DOWN))));
    return result - (result == rounded(lane, real_of_integer(1)));
}

static int64_t to_signed(const Lane *lane, Real x)
{
    int64_t high = (int64_t)low_mask(lane->width - 1);
    return real_to_integer(x, -high - 1, high);
}

static int64_t to_unsigned(const Lane *lane, Real x)
{
    return real_to_integer(x, 0, (int64_t)low_mask(lane->width));
}

static uint64_t from_integer(const Lane *lane, int64_t value)
{
    return rounded(lane, real_of_integer(value));
}

static Real round_half_up(Real x)
{
    return real_round_to_integer(real_add(x, real_scale(real_of_integer(1), -1)), ROUND_DOWN);
}

static uint64_t pack_toward_zero(const Lane *lane, Real low, Real high)
{
    FloatFormat half = format_of(lane, TYPE_F16);
    return pack_words(real_pack(half, low, ROUND_TOWARD_ZERO),
                      real_pack(half, high, ROUND_TOWARD_ZERO));
}

/* An f16 that is only moved keeps its NaN payload, but a denormal is still flushed. */
static uint64_t moved_half(const Lane *lane, uint64_t bits)
{
    FloatFormat half = format_of(lane, TYPE_F16);
    Real x = real_unpack(half, bits);
    return real_is_nan(x) ? bits : real_pack(half, x, ROUND_NEAREST_EVEN);
}

// clang-format off
OF_FLOATS(float_add,     TANGLED, rounded(lane, real_add(a, b)));
OF_FLOATS(float_sub,     TANGLED, rounded(lane, real_add(a, real_negate(b))));
OF_FLOATS(float_sub_rev, TANGLED, rounded(lane, real_add(b, real_negate(a))));
OF_FLOATS(float_mul,     TANGLED, rounded(lane, real_multiply(a, b)));
OF_FLOATS(float_fma,     TANGLED, rounded(lane, fused(a, b, c)));
OF_FLOATS(float_mad,     TANGLED, mad(lane, real_multiply, a, b, c));
OF_FLOATS(legacy_mul,    TANGLED, rounded(lane, legacy_product(a, b)));
OF_FLOATS(legacy_fma,    TANGLED, legacy_fused(lane, a, b, c));
OF_FLOATS(legacy_mad,    TANGLED, mad(lane, legacy_product, a, b, c));
OF_FLOATS(mix_mad,       MIXED,   mad(lane, real_multiply, a, b, c));
OF_FLOATS(mix_fma,       MIXED,   rounded(lane, fused(a, b, c)));

OF_EXTREMES(float_min,     least(lane, a, b));
OF_EXTREMES(float_max,     greatest(lane, a, b));
OF_EXTREMES(float_min3,    least(lane, least(lane, a, b), c));
OF_EXTREMES(float_max3,    greatest(lane, greatest(lane, a, b), c));
OF_EXTREMES(float_med3,    middle(lane, a, b, c));
OF_EXTREMES(float_min_max, greatest(lane, least(lane, a, b), c));
OF_EXTREMES(float_max_min, least(lane, greatest(lane, a, b), c));
OF_EXTREMES(legacy_min,    real_relation(a, b) == RELATION_LESS ? a : b);
OF_EXTREMES(legacy_max,    real_relation(a, b) & (RELATION_GREATER | RELATION_EQUAL) ? a : b);
OF_EXTREMES(minimum,       strict_extreme(RELATION_LESS, a, b));
OF_EXTREMES(maximum,       strict_extreme(RELATION_GREATER, a, b));
OF_EXTREMES(minimum3,      strict_extreme3(RELATION_LESS, a, b, c));
OF_EXTREMES(maximum3,      strict_extreme3(RELATION_GREATER, a, b, c));

OF_FLOATS(ldexp,      TANGLED, rounded(lane, real_scale(a, ldexp_power(lane))));
OF_FLOATS(frexp_exp,  TANGLED, frexp_power(a));
OF_FLOATS(frexp_mant, TANGLED, rounded(lane, frexp_mantissa(lane, a)));
OF_FLOATS(fract,      TANGLED, fraction(lane, a));
OF_FLOATS(trunc,      TANGLED, rounded(lane, real_round_to_integer(a, ROUND_TOWARD_ZERO)));
OF_FLOATS(floor,      TANGLED, rounded(lane, real_round_to_integer(a, ROUND_DOWN)));
OF_FLOATS(ceil,       TANGLED, rounded(lane, real_round_to_integer(a, ROUND_UP)));
OF_FLOATS(round_even, TANGLED, rounded(lane, real_round_to_integer(a, ROUND_NEAREST_EVEN)));

OF_FLOATS(convert,           TANGLED, rounded(lane, a));
OF_FLOATS(to_signed,         TANGLED, to_signed(lane, a));
OF_FLOATS(to_unsigned,       TANGLED, to_unsigned(lane, a));
OF_FLOATS(floor_to_signed,   TANGLED, to_signed(lane, real_round_to_integer(a, ROUND_DOWN)));
OF_FLOATS(nearest_to_signed, TANGLED, to_signed(lane, round_half_up(a)));
OF_FLOATS(pack_toward_zero,  TANGLED, pack_toward_zero(lane, a, b));
OF_BITS(pack_f16,            TANGLED, pack_words(moved_half(lane, a), moved_half(lane, b)));
OF_SIGNED(from_signed,       TANGLED, from_integer(lane, a));
OF_BITS(from_unsigned,       TANGLED, from_integer(lane, (uint32_t)a));
OF_BITS(from_byte0,          TANGLED, from_integer(lane, (uint8_t)a));
OF_BITS(from_byte1,          TANGLED, from_integer(lane, (uint8_t)(a >> 8)));
OF_BITS(from_byte2,          TANGLED, from_integer(lane, (uint8_t)(a >> 16)));
OF_BITS(from_byte3,          TANGLED, from_integer(lane, (uint8_t)(a >> 24)));
// clang-format on
