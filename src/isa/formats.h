/* The words of the operation table's `encodings` and `needs` columns. For src/isa alone. */
#ifndef GCNOPT_ISA_FORMATS_H
#define GCNOPT_ISA_FORMATS_H

#include "isa/op.h"

/* A set of GPUs: generations that are ruled out, and at most one feature to have or to lack. So
 * `a | b` is the GPUs that are in both. */
typedef uint16_t Needs;

#define NOT_GFX(generation) (1 << ((generation) - GFX6))
#define WITH(feature) (ANY_GPU | (FEATURE_##feature + 1) << NEEDS_FEATURE_SHIFT)
#define WITHOUT(feature) (WITH(feature) | NEEDS_ABSENCE)

enum {
    ANY_GPU = 1 << 7, /* in every set, so that none is zero */
    NEEDS_FEATURE_SHIFT = 9,
    NEEDS_ABSENCE = 1 << 8,

    GFX7_UP = ANY_GPU | NOT_GFX(6),
    GFX8_UP = GFX7_UP | NOT_GFX(7),
    GFX9_UP = GFX8_UP | NOT_GFX(8),
    GFX10_UP = GFX9_UP | NOT_GFX(9),
    GFX11_UP = GFX10_UP | NOT_GFX(10),
    GFX12_UP = GFX11_UP | NOT_GFX(11),
    UP_TO_GFX11 = ANY_GPU | NOT_GFX(12),
    UP_TO_GFX10 = UP_TO_GFX11 | NOT_GFX(11),
    UP_TO_GFX9 = UP_TO_GFX10 | NOT_GFX(10),
    UP_TO_GFX8 = UP_TO_GFX9 | NOT_GFX(9),
    UP_TO_GFX7 = UP_TO_GFX8 | NOT_GFX(8),
    GFX8_GFX9 = GFX8_UP | UP_TO_GFX9,
    NOT_GFX8_GFX9 = ANY_GPU | NOT_GFX(8) | NOT_GFX(9),
    NO_GPU = GFX8_UP | UP_TO_GFX7, /* llc has the name, and no encoding for it */
};

/* The encodings that an operation has had over the generations. form.c spells each one out. */
typedef enum Format {
    BARE,        /* one encoding, with no suffix and no fields */
    BARE_16,     /* the same, with 16-bit operands */
    VOP,         /* e32, e64, SDWA and DPP */
    VOP_NO_SDWA, /* e32 and e64 */
    VOP_16,      /* as VOP, with 16-bit operands */
    VOP3,        /* e64, with DPP from gfx11 */
    VOP3_16,     /* the same, with 16-bit operands and op_sel */
    VOP3P,       /* packed */
    VOP3P_MIX,   /* the same, with abs in place of neg_hi */
    VOP3P_BYTES, /* the same, with no op_sel */

    /* The exceptions. */
    VOP_CARRY,      /* e64 alone from gfx10 */
    VOP_MAC,        /* SDWA on gfx8 alone */
    VOP_FMAC_16,    /* as VOP_16, with no SDWA */
    VOP_INTEGER_16, /* as VOP_16, but e64 alone from gfx10 */
    VOP_TRUE16,     /* only on 16-bit registers */
    VOP_DOT,        /* e32 alone from gfx10 */
    VOP_MUL_LEGACY, /* e64 alone on gfx90a and its successors */
    VOP_PKRTZ,      /* e64 alone on gfx8 and gfx9 */
    VOP_CMPX,       /* with no result but EXEC from gfx10 */
    VOP_CMPX_64,    /* the same, with no SDWA */
    VOP3_ONCE_E32,  /* with e32 up to gfx7 */
    VOP3_LATER_E32, /* with e32 from gfx12 */
    VOP3_HALVES,    /* new in gfx11, so always true16 or fake16 */
    VOP3_FUNNEL,    /* with op_sel from gfx9 */
    VOP3_FMA_16,    /* these three gained op_sel under a new name, each on different GPUs */
    VOP3_MAD_B16,
    VOP3_MAD_F16,
    VOP3_MAD_B64, /* with an early-clobber result on gfx11 */
    VOP3P_MIX_16, /* as VOP3P_MIX, into a 16-bit register */
    VOP3_NO_DPP,
    VOP3_BITOP_16, /* as VOP3_16, with halves under a new name */
    BARE_DPP,      /* a pseudo that is always DPP */
    FORMAT_COUNT
} Format;

/* In e64, a float source brings source modifiers and clamp, and a float result brings clamp and
 * omod. These add to that, after the Format. */
enum {
    FORMAT_MASK = 0xff,
    CLAMP = 1 << 8,
    OMOD = 1 << 9,
    MODS = 1 << 10,
    OP_SEL = 1 << 11,
    OP_SEL_HI = 1 << 12,
    NEG = 1 << 13,
    CLASS_TEST = 1 << 14, /* takes away clamp, and in the plain variant the modifiers of src[1] */
    OLD = 1 << 15,
    IMMEDIATE = 1 << 16,
    NO_OUTPUT_MODS = 1 << 17, /* takes away clamp and omod */
    PLAIN_THIRD = 1 << 18,    /* takes away the modifiers of src[2] */
    MIX_BF16 = 1 << 19,       /* the halves that it mixes in are bf16 */
};

#endif
