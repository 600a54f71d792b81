#include "isa/rates.h"

typedef enum Design { GCN, CDNA2, RDNA1, RDNA3, DESIGN_COUNT } Design;

static Design design_of(const Target *target)
{
    return target->generation >= GFX11          ? RDNA3
           : target->generation == GFX10        ? RDNA1
           : target_has(target, FEATURE_GFX90A) ? CDNA2
                                                : GCN;
}

/* Those of LLVM's scheduling models, but for the matrix operations, which no rewrite changes. */
// clang-format off
static const uint8_t cycles[RATE_COUNT][DESIGN_COUNT] = {
    [RATE_MULTIPLY]        = { 4, 1,  4,  4},
    [RATE_WIDE]            = { 2, 1,  2,  2},
    [RATE_CONVERT]         = { 4, 4,  1,  1},
    [RATE_TRANS]           = { 4, 4,  6,  6},
    [RATE_DIVIDE_STEP]     = {16, 1,  1,  1},
    [RATE_F64]             = { 8, 1, 18, 34},
    [RATE_DIVIDE_STEP_F64] = {16, 1, 18, 34},
    [RATE_CONVERT_F64]     = { 4, 1, 18, 34},
    [RATE_TRANS_F64]       = {16, 4, 20, 36},
    [RATE_MATRIX]          = { 8, 8,  8,  8},
};
// clang-format on

unsigned rate_cycles(const Target *target, unsigned rate)
{
    return rate < RATE_MULTIPLY ? rate : cycles[rate][design_of(target)];
}
