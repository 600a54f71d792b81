/* The words of the operation table's `meaning` column, beside the primitives of term/build.h.
 *
 * A meaning is an expression of the sources a, b and c, already selected and modified, each as wide
 * as its type. `exec` is the mask. A packed operation is expanded once for each half.
 *
 * Its value is dst[0]. Unless it says otherwise, dst[1] is whether that is nonzero, like most SCCs.
 * An integer saturates under clamp only where a word here says so. */
#ifndef GCNOPT_ISA_MEANING_VOCABULARY_H
#define GCNOPT_ISA_MEANING_VOCABULARY_H

#include "isa/meaning.h"
#include "isa/term/build.h"

/* One computation on its way to being a term. Each of its Exprs leads back to it. */
typedef struct Expansion {
    TermBuilder builder;
    const Computation *computation;
    unsigned width;              /* of the result, or of one half of a packed one */
    Expr registers[MAX_SOURCES]; /* the sources before any selection or modifier */
    Expr sources[MAX_SOURCES];   /* and after, with both halves if they are packed */
    bool is_high_half;
    Expr results[MAX_TERM_RESULTS];
} Expansion;

static inline Expansion *expansion_of(Expr x)
{
    return (Expansion *)x.builder;
}

static inline const Computation *computation_of(Expr x)
{
    return expansion_of(x)->computation;
}

static inline unsigned result_width(Expr x)
{
    return expansion_of(x)->width;
}

/* What the result's register held before. */
static inline Expr old_value(Expr in, unsigned width)
{
    return input(in, width, INPUT_PRESERVED);
}

/* Gives `result`, and makes `second` dst[1]. */
static inline Expr with_second(Expr result, Expr second)
{
    expansion_of(result)->results[1] = second;
    return result;
}

/* The meaning in the operation's row (rows.c). */
Expr meaning_in_row(Op op, Expr a, Expr b, Expr c, Expr exec);

/* ---- Integers (integer.c) ---- */

/* These saturate, and dst[1] is the carry, the borrow or the overflow. */
Expr uadd(Expr a, Expr b);
Expr usub(Expr a, Expr b);
Expr sadd(Expr a, Expr b);
Expr ssub(Expr a, Expr b);
Expr add_with_carry(Expr a, Expr b, Expr carry);
Expr sub_with_borrow(Expr a, Expr b, Expr borrow);
Expr scaled_add(Expr a, unsigned shift, Expr b);

/* These extend their arguments, and saturate. */
Expr multiply(Signedness signedness, Expr a, Expr b);
Expr multiply_add(Signedness signedness, Expr a, Expr b, Expr c);
Expr sum_of_distances(unsigned element_bits, unsigned shift, Expr a, Expr b, Expr c);
Expr masked_sum_of_distances(Expr a, Expr b, Expr c);
Expr dot(Signedness signedness, unsigned element_bits, Expr a, Expr b, Expr c);
Expr dot_signed_by_neg(unsigned element_bits, Expr c);

/* Of 64 bits, and dst[1] is bit 64. */
Expr wide_multiply_add(Signedness signedness, Expr a, Expr b, Expr c);

Expr multiply_high(Signedness signedness, Expr a, Expr b);
Expr absolute(Expr a);
Expr median(Signedness signedness, Expr a, Expr b, Expr c);
Expr saturate(Signedness signedness, Expr a, unsigned width);
Expr saturate_to_byte(Expr a); /* from signed to unsigned */
Expr average_bytes(Expr a, Expr b, Expr c);

/* SCC says whether the first source was chosen. */
Expr scalar_min(Signedness signedness, Expr a, Expr b);
Expr scalar_max(Signedness signedness, Expr a, Expr b);

/* ---- Bits (bitwise.c) ---- */

Expr ones_below(Expr count, unsigned width);
Expr bit_field(Signedness signedness, Expr a, Expr offset, Expr width);
Expr single_bit(Expr position, unsigned width);
Expr funnel_shift(Expr high, Expr low, Expr count);
Expr short_shift_add(Expr a, Expr count, Expr c);
Expr permute_bytes(Expr bytes, Expr selectors);
Expr by_truth_table(Expr a, Expr b, Expr c); /* bit 4a + 2b + c of the immediate */

/* These give 32 bits, and -1 if there is no such bit. */
Expr first_one_from_top(Expr a);
Expr first_one_from_bottom(Expr a);
Expr first_unlike_sign(Expr a);

Expr whole_quads(Expr a);
Expr quad_mask(Expr a);
Expr double_each_bit(Expr a);

/* ---- Floats (float.c). All but the first three follow the function's mode. ---- */

Expr float_negate(Expr a);
Expr float_absolute(Expr a);
Expr float_clamp(Expr a);

Expr flush_input(Expr a);
Expr flush_output(Expr a);
Expr float_omod(Expr a, Omod omod);

Expr float_add(Expr a, Expr b);
Expr float_sub(Expr a, Expr b);
Expr float_mul(Expr a, Expr b);
Expr float_fma(Expr a, Expr b, Expr c);
Expr float_mad(Expr a, Expr b, Expr c);
Expr legacy_mul(Expr a, Expr b);
Expr legacy_fma(Expr a, Expr b, Expr c);
Expr legacy_mad(Expr a, Expr b, Expr c);

Expr float_min(Expr a, Expr b);
Expr float_max(Expr a, Expr b);
Expr float_median(Expr a, Expr b, Expr c);
Expr minimum(Expr a, Expr b);
Expr maximum(Expr a, Expr b);
Expr first_if(unsigned relations, Expr a, Expr b);

Expr float_round(Rounding rounding, Expr a);
Expr float_fraction(Expr a);
Expr power_of_two(Expr a, Expr approximation);
Expr float_ldexp(Expr a, Expr power);
Expr frexp_exponent(Expr a);
Expr frexp_mantissa(Expr a);

Expr float_convert(Expr a, unsigned width);
Expr to_half_toward_zero(Expr a);
Expr into_low_half(Expr a); /* as an f16, clamped if need be, beside the other half of `old` */
Expr into_high_half(Expr a);
Expr from_bfloat(Expr a);
Expr to_float(Signedness signedness, Expr a);
Expr round_half_up_to_integer(Expr a);

/* ---- Lanes (lanes.c) ---- */

/* These set EXEC to `mask`, and SCC to whether that is nonzero. The first gives the old EXEC. */
Expr save_exec(Expr exec, Expr mask);
Expr write_exec(Expr mask);

Expr first_active_lane(Expr exec);
Expr named_lane(Expr number);
Expr lanes_below(Expr in); /* a mask of 64 bits */
Expr from_other_half(Expr a);

/* From lane `index` of this row, or of its neighbour. op_sel holds the FI and BOUND_CTRL bits. */
Expr permute_row(unsigned row_flip, Expr a, Expr index, Expr exec);
Expr own_nibble(Expr nibbles);

/* What a DPP form reads for src[0], and whether this lane is written. */
Expr dpp_source(Expr a, Expr exec);
Expr dpp_writes(Expr exec);

#endif
