/* A GPU, as a generation and a set of features. */
#ifndef GCNOPT_ISA_TARGET_H
#define GCNOPT_ISA_TARGET_H

#include "base/buffer.h"

#include <stdint.h>

typedef enum Generation { GFX6 = 6, GFX7, GFX8, GFX9, GFX10, GFX11, GFX12 } Generation;

typedef enum Feature {
    FEATURE_WAVE32,
    FEATURE_SDWA,
    FEATURE_VOP3_LITERAL,
    FEATURE_INV_2PI, /* 1/(2 pi) is an inline constant */
    FEATURE_TRUE16,  /* 16-bit values live in 16-bit registers */
    FEATURE_AGPRS,
    FEATURE_ALIGNED_TUPLES,
    FEATURE_NULL_REGISTER,
    FEATURE_LARGE_VGPR_FILE, /* half as large again */
    FEATURE_64_BIT_LITERALS, /* in the scalar and the 32-bit vector encodings */
    FEATURE_DPP_64,          /* DPP on 64-bit operands, though only to share a lane of each row */

    /* Groups of instructions. The dot products are numbered as in -mattr. */
    FEATURE_MAD_F32,  /* with V_MAC_F32, V_MADAK_F32 and V_MADMK_F32 */
    FEATURE_FMAC_F32, /* with V_XNOR_B32 */
    FEATURE_FMAAK_F32,
    FEATURE_MAD_MIX,
    FEATURE_FMA_MIX,
    FEATURE_SCALAR_FLOAT,
    FEATURE_DOT1,
    FEATURE_DOT2,
    FEATURE_DOT3,
    FEATURE_DOT4,
    FEATURE_DOT5,
    FEATURE_DOT6,
    FEATURE_DOT7,
    FEATURE_DOT8,
    FEATURE_DOT10,
    FEATURE_DOT12,
    FEATURE_DOT13,
    FEATURE_MINIMUM3_F32,
    FEATURE_MINIMUM3_PK_F16,
    FEATURE_PACKED_F32, /* with V_FMAC_F64 */
    FEATURE_MOV_B64,    /* with V_LSHL_ADD_U64 */
    FEATURE_BITOP3,     /* with V_PRNG_B32, and the conversions to a pair of f16 or bf16 */
    FEATURE_GFX90A,
    FEATURE_GFX940,
    FEATURE_GFX950,
    FEATURE_GFX10_3,
    FEATURE_GFX1250,
} Feature;

/* One bit for each Feature. */
typedef uint64_t Features;

typedef struct Target {
    const char *name; /* NULL for llc's generic GPU, which stands in when none is named */
    Generation generation;
    Features features;
} Target;

/* The function's floating-point mode, as machineFunctionInfo gives it. */
typedef struct FpMode {
    bool ieee, dx10_clamp;
    bool f32_input_denormals, f32_output_denormals;
    bool f64_f16_input_denormals, f64_f16_output_denormals;
} FpMode;

/* For floats of this many bits. */
static inline bool mode_keeps_input_denormals(FpMode mode, unsigned width)
{
    return width == 32 ? mode.f32_input_denormals : mode.f64_f16_input_denormals;
}

static inline bool mode_keeps_output_denormals(FpMode mode, unsigned width)
{
    return width == 32 ? mode.f32_output_denormals : mode.f64_f16_output_denormals;
}

Target target_generic(void);

/* False if no GPU has this name. */
bool target_find(Text name, Target *target);

/* The name of each GPU in turn, then NULL. */
const char *target_name_at(unsigned index);

/* Applies a list such as "+wavefrontsize64,-real-true16". Features that change nothing here are
 * ignored. */
void target_apply_features(Target *target, Text list);

/* The reverse: the list that makes this target from its GPU. */
void target_print_features(Buffer *out, const Target *target);

static inline bool target_has(const Target *target, Feature feature)
{
    return target->features >> feature & 1;
}

static inline unsigned target_wave_size(const Target *target)
{
    return target_has(target, FEATURE_WAVE32) ? 32 : 64;
}

#endif
