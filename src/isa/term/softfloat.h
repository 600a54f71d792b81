/* The float primitives of isa/term.h, on bit patterns of 16, 32 or 64 bits. They use integers
 * alone, so the host's rounding mode, flushing and NaNs play no part. */
#ifndef GCNOPT_ISA_TERM_SOFTFLOAT_H
#define GCNOPT_ISA_TERM_SOFTFLOAT_H

#include "isa/term.h"

static inline unsigned float_fraction_bits(unsigned width)
{
    return width == 32 ? 23 : width == 64 ? 52 : 10;
}

static inline uint64_t float_sign(unsigned width)
{
    return UINT64_C(1) << (width - 1);
}

/* It is also the mask of the exponent field. */
static inline uint64_t float_infinity(unsigned width)
{
    return float_sign(width) - (UINT64_C(1) << float_fraction_bits(width));
}

static inline uint64_t float_one(unsigned width)
{
    return float_infinity(width) >> 1 & float_infinity(width);
}

static inline bool float_is_nan(unsigned width, uint64_t x)
{
    return (x & ~float_sign(width)) > float_infinity(width);
}

static inline uint64_t softfloat_flush(unsigned width, uint64_t x)
{
    return x & float_infinity(width) ? x : x & float_sign(width);
}

uint64_t softfloat_add(unsigned width, uint64_t x, uint64_t y);
uint64_t softfloat_multiply(unsigned width, uint64_t x, uint64_t y);
uint64_t softfloat_fma(unsigned width, uint64_t x, uint64_t y, uint64_t z);
uint64_t softfloat_scale(unsigned width, uint64_t x, int64_t power);
uint64_t softfloat_round(unsigned width, uint64_t x, Rounding rounding);
uint64_t softfloat_convert(unsigned from, unsigned to, uint64_t x, Rounding rounding);

/* Whichever has the `wanted` relation to the other. */
uint64_t softfloat_extremum(unsigned width, uint64_t x, uint64_t y, Relation wanted,
                            unsigned winning_nans);

uint64_t softfloat_from_integer(unsigned from, unsigned to, uint64_t x, bool is_signed);
uint64_t softfloat_to_integer(unsigned from, unsigned to, uint64_t x, bool is_signed);
int softfloat_exponent(unsigned width, uint64_t x);
Relation softfloat_relation(unsigned width, uint64_t x, uint64_t y);

/* One bit of a class test's mask. */
unsigned softfloat_class(unsigned width, uint64_t x);

#endif
