/* Meanings of integer arithmetic: sums and products with their carries and saturation, extremes,
 * absolute differences and dot products. */
#include "isa/meaning/lane.h"

static Wide limit(Wide value, Wide low, Wide high)
{
    return value < low ? low : value > high ? high : value;
}

/* The flag says whether `exact` is out of range. Clamp saturates integers from gfx8 on. */
static Wide fit(Lane *lane, Wide exact, Wide low, Wide high)
{
    set_flag(lane, exact < low || exact > high);
    bool saturates = lane->computation->clamp && from_generation(lane, GFX8);
    return saturates ? limit(exact, low, high) : exact;
}

static Wide with_carry(Lane *lane, Wide exact)
{
    return fit(lane, exact, 0, low_mask(lane->width));
}

static Wide with_overflow(Lane *lane, Wide exact)
{
    Wide high = low_mask(lane->width - 1);
    return fit(lane, exact, -high - 1, high);
}

/* The flag is bit 64 of a 65-bit signed result. */
static Wide with_sign(Lane *lane, Wide exact)
{
    Wide result = with_overflow(lane, exact);
    set_flag(lane, exact < 0);
    return result;
}

static Wide u24(uint64_t value)
{
    return value & low_mask(24);
}

static Wide i24(uint64_t value)
{
    return sign_extend(value, 24);
}

static Wide smaller(Wide a, Wide b)
{
    return a < b ? a : b;
}

static Wide larger(Wide a, Wide b)
{
    return a > b ? a : b;
}

static Wide median(Wide a, Wide b, Wide c)
{
    return limit(c, smaller(a, b), larger(a, b));
}

/* SCC says whether the first source was chosen, so these do not commute while SCC is live. */
static Wide choose_smaller(Lane *lane, Wide a, Wide b)
{
    set_flag(lane, a < b);
    return smaller(a, b);
}

static Wide choose_larger(Lane *lane, Wide a, Wide b)
{
    set_flag(lane, a > b || (a == b && from_generation(lane, GFX11)));
    return larger(a, b);
}

static Wide distance(Wide a, Wide b)
{
    return larger(a, b) - smaller(a, b);
}

static Wide sum_of_distances(uint64_t a, uint64_t b, unsigned bits)
{
    Wide sum = 0;
    for (unsigned at = 0; at < 32; at += bits)
        sum += distance(a >> at & low_mask(bits), b >> at & low_mask(bits));
    return sum;
}

static Wide dot(uint64_t a, uint64_t b, unsigned bits)
{
    Wide sum = 0;
    for (unsigned at = 0; at < 32; at += bits)
        sum += (Wide)(a >> at & low_mask(bits)) * (b >> at & low_mask(bits));
    return sum;
}

static Wide signed_dot(int64_t a, int64_t b, unsigned bits)
{
    Wide sum = 0;
    for (unsigned at = 0; at < 32; at += bits)
        sum += (Wide)sign_extend((uint64_t)a >> at, bits) * sign_extend((uint64_t)b >> at, bits);
    return sum;
}

static uint64_t pack_limited(Wide a, Wide b, Wide low, Wide high)
{
    return pack_words((uint64_t)limit(a, low, high), (uint64_t)limit(b, low, high));
}

// clang-format off
/* c is the carry-in, or the third addend. */
OF_BITS(add,     UPWARD, with_carry(lane, (Wide)a + b + c));
OF_BITS(sub,     UPWARD, with_carry(lane, (Wide)a - b - c));
OF_BITS(sub_rev, UPWARD, with_carry(lane, (Wide)b - a - c));
OF_BITS(xor_add, UPWARD, (a ^ b) + c);
OF_BITS(add_2x,  UPWARD, with_carry(lane, 2 * a + b));
OF_BITS(add_4x,  UPWARD, with_carry(lane, 4 * a + b));
OF_BITS(add_8x,  UPWARD, with_carry(lane, 8 * a + b));
OF_BITS(add_16x, UPWARD, with_carry(lane, 16 * a + b));

OF_SIGNED(signed_add, UPWARD,  with_overflow(lane, (Wide)a + b));
OF_SIGNED(signed_sub, UPWARD,  with_overflow(lane, (Wide)a - b));
OF_SIGNED(abs,        TANGLED, distance(a, 0));
OF_BITS(abs_diff,     TANGLED, distance(sign_extend(a - b, 32), 0));

/* With no addend, these are the multiplies that can saturate. */
OF_BITS(mad,          UPWARD, with_carry(lane, (Wide)a * b + c));
OF_BITS(mad24,        UPWARD, with_carry(lane, u24(a) * u24(b) + c));
OF_BITS(signed_mad24, UPWARD, with_overflow(lane, i24(a) * i24(b) + signed_source(lane, 2)));
OF_SIGNED(signed_mad, UPWARD, with_sign(lane, (Wide)a * b + c));

OF_SIGNED(mul,             UPWARD,  (Wide)a * b);
OF_SIGNED(signed_mul_high, TANGLED, a * b >> 32);
OF_BITS(mul_high,          TANGLED, a * b >> 32);
OF_BITS(mul24_high,        TANGLED, u24(a) * u24(b) >> 32);
OF_BITS(signed_mul24_high, TANGLED, i24(a) * i24(b) >> 32);

OF_BITS(min,     TANGLED, choose_smaller(lane, a, b));
OF_BITS(max,     TANGLED, choose_larger(lane, a, b));
OF_BITS(min3,    TANGLED, smaller(smaller(a, b), c));
OF_BITS(max3,    TANGLED, larger(larger(a, b), c));
OF_BITS(med3,    TANGLED, median(a, b, c));
OF_BITS(min_max, TANGLED, larger(smaller(a, b), c));
OF_BITS(max_min, TANGLED, smaller(larger(a, b), c));

OF_SIGNED(signed_min,     TANGLED, choose_smaller(lane, a, b));
OF_SIGNED(signed_max,     TANGLED, choose_larger(lane, a, b));
OF_SIGNED(signed_min3,    TANGLED, smaller(smaller(a, b), c));
OF_SIGNED(signed_max3,    TANGLED, larger(larger(a, b), c));
OF_SIGNED(signed_med3,    TANGLED, median(a, b, c));
OF_SIGNED(signed_min_max, TANGLED, larger(smaller(a, b), c));
OF_SIGNED(signed_max_min, TANGLED, smaller(larger(a, b), c));

OF_BITS(sad8,      TANGLED, with_carry(lane, sum_of_distances(a, b, 8) + c));
OF_BITS(sad8_high, TANGLED, with_carry(lane, (sum_of_distances(a, b, 8) << 16) + c));
OF_BITS(sad16,     TANGLED, with_carry(lane, sum_of_distances(a, b, 16) + c));
OF_BITS(sad32,     TANGLED, with_carry(lane, distance(a, b) + c));

OF_BITS(dot2,          TANGLED, with_carry(lane, dot(a, b, 16) + c));
OF_BITS(dot4,          TANGLED, with_carry(lane, dot(a, b, 8) + c));
OF_BITS(dot8,          TANGLED, with_carry(lane, dot(a, b, 4) + c));
OF_SIGNED(signed_dot2, TANGLED, with_overflow(lane, signed_dot(a, b, 16) + c));
OF_SIGNED(signed_dot4, TANGLED, with_overflow(lane, signed_dot(a, b, 8) + c));
OF_SIGNED(signed_dot8, TANGLED, with_overflow(lane, signed_dot(a, b, 4) + c));

OF_BITS(pack_u16,   TANGLED, pack_limited(a, b, 0, UINT16_MAX));
OF_SIGNED(pack_i16, TANGLED, pack_limited(a, b, INT16_MIN, INT16_MAX));
// clang-format on
