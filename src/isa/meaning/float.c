/* Float arithmetic and conversions under a function's mode, which is taken to round to nearest
 * even.
 *
 * Every NaN that arithmetic makes is the default quiet one. The manuals do not say whose payload
 * survives, and compilers commute float operations freely. */
#include "isa/meaning/vocabulary.h"
#include "isa/term/softfloat.h"

static bool from_generation(Expr in, Generation first)
{
    return computation_of(in)->generation >= first;
}

/* For where two authorities disagree. Nothing may rely on a bit in which they do. */
static Expr either(Expr one, Expr other)
{
    return undefine(one, xor(one, other));
}

/* ---- Denormals ---- */

Expr flush_input(Expr a)
{
    return mode_keeps_input_denormals(computation_of(a)->mode, a.width) ? a : fp_flush(a);
}

Expr flush_output(Expr a)
{
    return mode_keeps_output_denormals(computation_of(a)->mode, a.width) ? a : fp_flush(a);
}

/* ---- Modifiers ---- */

Expr float_negate(Expr a)
{
    return xor(a, like(a, float_sign(a.width)));
}

Expr float_absolute(Expr a)
{
    return and(a, like(a, ~float_sign(a.width)));
}

/* The hardware ignores omod in IEEE mode or with output denormals on. It turns -0 into +0. */
Expr float_omod(Expr a, Omod omod)
{
    static const int8_t powers[] = {[OMOD_MUL_2] = 1, [OMOD_MUL_4] = 2, [OMOD_DIV_2] = -1};
    if (!omod || computation_of(a)->mode.ieee ||
        mode_keeps_output_denormals(computation_of(a)->mode, a.width))
        return a;
    Expr scaled = float_ldexp(a, constant(a, 32, (uint64_t)powers[omod]));
    return choose(fp_is(FLOAT_ZERO, scaled), like(a, 0), scaled);
}

/* To 0..1, where floats are ordered as their bits are. DX10 clamp, which gfx12 cannot turn off,
 * takes a NaN to 0. */
Expr float_clamp(Expr a)
{
    bool zeroes_nans = computation_of(a)->mode.dx10_clamp || from_generation(a, GFX12);
    Expr zero = like(a, 0), bounded = smin(smax(a, zero), like(a, float_one(a.width)));
    return choose(fp_is(FLOAT_NAN, a), zeroes_nans ? zero : a, bounded);
}

/* ---- Arithmetic ---- */

Expr float_add(Expr a, Expr b)
{
    return flush_output(fp_add(flush_input(a), flush_input(b)));
}

Expr float_sub(Expr a, Expr b)
{
    return float_add(a, float_negate(b));
}

Expr float_mul(Expr a, Expr b)
{
    return flush_output(fp_mul(flush_input(a), flush_input(b)));
}

Expr float_fma(Expr a, Expr b, Expr c)
{
    return flush_output(fp_fma(flush_input(a), flush_input(b), flush_input(c)));
}

/* MAD rounds its product, and flushes every denormal whatever the mode. */
static Expr flushed_sum(Expr product, Expr c)
{
    return fp_flush(fp_add(fp_flush(product), fp_flush(c)));
}

Expr float_mad(Expr a, Expr b, Expr c)
{
    return flushed_sum(fp_mul(fp_flush(a), fp_flush(b)), c);
}

/* In DirectX 9, zero times anything is zero, even an infinity or a NaN. */
static Expr has_zero_factor(Expr a, Expr b)
{
    return or(fp_is(FLOAT_ZERO, a), fp_is(FLOAT_ZERO, b));
}

static Expr legacy_product(Expr a, Expr b)
{
    return choose(has_zero_factor(a, b), like(a, 0), fp_mul(a, b));
}

Expr legacy_mul(Expr a, Expr b)
{
    return flush_output(legacy_product(flush_input(a), flush_input(b)));
}

Expr legacy_mad(Expr a, Expr b, Expr c)
{
    return flushed_sum(legacy_product(fp_flush(a), fp_flush(b)), c);
}

/* With a zero factor the manuals give the addend as it is, and LLVM adds it to +0. */
Expr legacy_fma(Expr a, Expr b, Expr c)
{
    return choose(has_zero_factor(flush_input(a), flush_input(b)),
                  either(float_add(like(c, 0), c), c), float_fma(a, b, c));
}

/* ---- Extremes ---- */

/* These flush only what they read, and only from gfx9 on. */
static Expr candidate(Expr a)
{
    return from_generation(a, GFX9) ? flush_input(a) : a;
}

/* A number beats a NaN, except a signaling one in IEEE mode, which gfx12 no longer has. */
static unsigned winning_nans(Expr in)
{
    return computation_of(in)->mode.ieee && !from_generation(in, GFX12) ? FLOAT_SIGNALING_NAN : 0;
}

Expr float_min(Expr a, Expr b)
{
    return fp_min(winning_nans(a), candidate(a), candidate(b));
}

Expr float_max(Expr a, Expr b)
{
    return fp_max(winning_nans(a), candidate(a), candidate(b));
}

Expr minimum(Expr a, Expr b)
{
    return fp_min(FLOAT_NAN, candidate(a), candidate(b));
}

Expr maximum(Expr a, Expr b)
{
    return fp_max(FLOAT_NAN, candidate(a), candidate(b));
}

/* It drops the first source that equals the greatest, and to that test the two zeros are equal. */
Expr float_median(Expr a, Expr b, Expr c)
{
    Expr top = float_max(float_max(a, b), c);
    Expr drops_a = fp_compare(RELATION_EQUAL, top, candidate(a));
    Expr drops_b = fp_compare(RELATION_EQUAL, top, candidate(b));
    Expr middle = float_max(choose(drops_a, b, a), choose(or(drops_a, drops_b), c, b));
    Expr has_nan = or(fp_compare(RELATION_UNORDERED, a, b), fp_is(FLOAT_NAN, c));
    return choose(has_nan, float_min(float_min(a, b), c), middle);
}

Expr first_if(unsigned relations, Expr a, Expr b)
{
    return fp_convert(ROUND_NEAREST_EVEN, choose(fp_compare(relations, a, b), a, b), a.width);
}

/* ---- Parts of a float ---- */

Expr float_round(Rounding rounding, Expr a)
{
    return fp_round(rounding, flush_input(a));
}

/* a - floor(a), kept below 1 where rounding would reach it. */
Expr float_fraction(Expr a)
{
    Expr rest = float_sub(a, float_round(ROUND_DOWN, a));
    return sub(rest, zext(equal(rest, like(a, float_one(a.width))), a.width));
}

Expr float_ldexp(Expr a, Expr power)
{
    return flush_output(fp_scale(flush_input(a), power));
}

Expr frexp_exponent(Expr a)
{
    return fp_exponent(flush_input(a));
}

/* gfx6 gives a NaN for an infinity. */
Expr frexp_mantissa(Expr a)
{
    Expr mantissa = float_ldexp(a, sub(constant(a, 32, 0), frexp_exponent(a)));
    if (from_generation(a, GFX7))
        return mantissa;
    return choose(fp_is(FLOAT_INFINITY, a), float_sub(a, a), mantissa);
}

/* What the manuals fix of V_EXP_F32: it gives 1 for a zero or a denormal, keeps a NaN, and is so
 * near the truth that an exponent of -62 or less gives a positive result of at most 2^-61. */
Expr power_of_two(Expr a, Expr approximation)
{
    Expr minus_62 = like(a, 0xc2780000), bound = like(a, 0x21000000);
    Expr is_low = fp_compare(RELATION_LESS | RELATION_EQUAL, a, minus_62);
    Expr power = choose(is_low, umin(approximation, bound), approximation);
    power = choose(fp_is(FLOAT_ZERO, fp_flush(a)), like(a, float_one(32)), power);
    return choose(fp_is(FLOAT_NAN, a), like(a, 0x7fc00000), power);
}

/* ---- Conversions ---- */

Expr float_convert(Expr a, unsigned width)
{
    return flush_output(fp_convert(ROUND_NEAREST_EVEN, flush_input(a), width));
}

Expr to_half_toward_zero(Expr a)
{
    return flush_output(fp_convert(ROUND_TOWARD_ZERO, flush_input(a), 16));
}

static Expr clamped_half(Expr a)
{
    return computation_of(a)->clamp ? float_clamp(float_convert(a, 16)) : float_convert(a, 16);
}

Expr into_low_half(Expr a)
{
    return concat(high_half(old_value(a, 32)), clamped_half(a));
}

Expr into_high_half(Expr a)
{
    return concat(clamped_half(a), low_bits(old_value(a, 32), 16));
}

/* The pseudocode only moves the bits, and says nothing of the mode. */
Expr from_bfloat(Expr a)
{
    Expr bits = concat(a, like(a, 0));
    return either(bits, flush_output(bits));
}

Expr to_float(Signedness signedness, Expr a)
{
    return fp_from_int(signedness, a, result_width(a));
}

static Expr floor_of_half_more(Expr a)
{
    Expr half = fp_scale(like(a, float_one(a.width)), constant(a, 32, UINT32_MAX));
    return fp_to_int(SIGNED, fp_round(ROUND_DOWN, fp_add(a, half)), 32);
}

/* The manuals do not say whether the sum is rounded to single precision first. */
Expr round_half_up_to_integer(Expr a)
{
    return either(floor_of_half_more(fp_convert(ROUND_NEAREST_EVEN, a, 64)), floor_of_half_more(a));
}
