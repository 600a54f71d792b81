/* How long each GPU takes to issue an operation. */
#ifndef GCNOPT_ISA_RATES_H
#define GCNOPT_ISA_RATES_H

#include "isa/target.h"

/* The table's column of cycles holds 0, 1 or 2, or else one of these, which differ by GPU. */
typedef enum Rate {
    RATE_MULTIPLY = 3, /* of 32-bit integers */
    RATE_WIDE,         /* a shift or a compare of 64-bit integers */
    RATE_CONVERT,      /* between f32 and f16 or an integer */
    RATE_TRANS,        /* a reciprocal, a root or a transcendental function */
    RATE_DIVIDE_STEP,  /* V_DIV_SCALE_F32 and V_DIV_FMAS_F32 */
    RATE_F64,
    RATE_DIVIDE_STEP_F64,
    RATE_CONVERT_F64,
    RATE_TRANS_F64,
    RATE_MATRIX,
    RATE_COUNT
} Rate;

/* In units of one full-rate vector instruction. */
unsigned rate_cycles(const Target *target, unsigned rate);

/* How often code is taken to run at this depth of loops: 8 times for each, down to the third. */
static inline int64_t loop_weight(uint64_t depth)
{
    enum { LOG_TRIPS = 3, DEEPEST = 3 };
    return INT64_C(1) << LOG_TRIPS * (depth < DEEPEST ? depth : DEEPEST);
}

#endif
