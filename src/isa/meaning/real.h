/* Soft float. A Real is a number taken out of its format: arithmetic on it loses nothing that
 * rounding needs, and it is rounded once, when it is packed again. */
#ifndef GCNOPT_ISA_MEANING_REAL_H
#define GCNOPT_ISA_MEANING_REAL_H

#include "isa/op.h"

typedef __int128 Wide;

/* An IEEE 754 binary format, and whether denormals read from it or written to it become zero. */
typedef struct FloatFormat {
    uint8_t width, fraction_bits;
    bool flushes_input, flushes_output;
} FloatFormat;

typedef enum RealKind { REAL_FINITE, REAL_INFINITE, REAL_QUIET_NAN, REAL_SIGNALING_NAN } RealKind;

/* A finite one is significand * 2^exponent. */
typedef struct Real {
    Wide significand;
    int exponent;
    RealKind kind;
    bool negative;
} Real;

typedef enum Rounding { ROUND_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

static inline bool real_is_nan(Real x)
{
    return x.kind >= REAL_QUIET_NAN;
}

static inline bool real_is_zero(Real x)
{
    return x.kind == REAL_FINITE && !x.significand;
}

static inline Real real_nan(void)
{
    return (Real){.kind = REAL_QUIET_NAN};
}

static inline Real real_of_integer(int64_t value)
{
    return (Real){.significand = value < 0 ? -(Wide)value : value, .negative = value < 0};
}

static inline Real real_negate(Real x)
{
    x.negative = !x.negative;
    return x;
}

/* x * 2^power */
static inline Real real_scale(Real x, int power)
{
    x.exponent += power;
    return x;
}

Real real_unpack(FloatFormat format, uint64_t bits);

/* Any NaN becomes the default quiet one. */
uint64_t real_pack(FloatFormat format, Real x, Rounding rounding);

/* The operands of real_multiply have at most 53 significant bits. */
Real real_multiply(Real x, Real y);
Real real_add(Real x, Real y);
Real real_round_to_integer(Real x, Rounding rounding);

/* The nearest integer toward zero within low..high; 0 for a NaN. */
int64_t real_to_integer(Real x, int64_t low, int64_t high);

/* The n for which 2^(n-1) <= |x| < 2^n, for a finite x other than zero. */
int real_magnitude(Real x);

/* The two zeros are equal. */
Relation real_relation(Real x, Real y);

#endif
