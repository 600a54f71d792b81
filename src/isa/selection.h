/* What an encoding can do to a value on its way in or out: modifiers, SDWA selections and DPP. */
#ifndef GCNOPT_ISA_SELECTION_H
#define GCNOPT_ISA_SELECTION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Modifier {
    MODIFIER_NEG = 1 << 0, /* of the low half, if packed */
    MODIFIER_ABS = 1 << 1,
    MODIFIER_SEXT = 1 << 2,
    MODIFIER_NEG_HI = 1 << 3,
    MODIFIER_OP_SEL = 1 << 4, /* the low half is read from the high one; on dst[0], written to it */
    MODIFIER_OP_SEL_HI = 1 << 5, /* the high half is read from the high one: usual when packed */
    /* On src[0] and dst[0] of a DPP form, and nowhere else: the one is read from another lane, and
     * the other may not be written. So neither passes for a plain operand. */
    MODIFIER_DPP = 1 << 6,
} Modifier;

typedef enum Omod { OMOD_NONE, OMOD_MUL_2, OMOD_MUL_4, OMOD_DIV_2 } Omod;

/* DWORD comes first so that a zeroed operand selects nothing. The hardware numbers it last. */
typedef enum Selection {
    SEL_DWORD,
    SEL_BYTE_0,
    SEL_BYTE_1,
    SEL_BYTE_2,
    SEL_BYTE_3,
    SEL_WORD_0,
    SEL_WORD_1,
    SEL_COUNT
} Selection;

/* What becomes of the destination's other bits. */
typedef enum Unused { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE, UNUSED_COUNT } Unused;

static inline unsigned selection_width(Selection sel)
{
    return sel == SEL_DWORD ? 32 : sel >= SEL_WORD_0 ? 16 : 8;
}

static inline unsigned selection_offset(Selection sel)
{
    return sel == SEL_DWORD    ? 0
           : sel >= SEL_WORD_0 ? 16 * (sel - SEL_WORD_0)
                               : 8 * (sel - SEL_BYTE_0);
}

/* Which lane each lane reads. A row is 16 lanes. The first four take a count in their low bits. */
typedef enum DppControl {
    DPP_QUAD_PERM = 0x000,
    DPP_ROW_SHL = 0x100,
    DPP_ROW_SHR = 0x110,
    DPP_ROW_ROR = 0x120,
    DPP_WAVE_SHL = 0x130,
    DPP_WAVE_ROL = 0x134,
    DPP_WAVE_SHR = 0x138,
    DPP_WAVE_ROR = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_ROW_HALF_MIRROR = 0x141,
    DPP_ROW_BCAST15 = 0x142,
    DPP_ROW_BCAST31 = 0x143,
    DPP_ROW_SHARE = 0x150, /* these two take a lane of the row */
    DPP_ROW_XMASK = 0x160,
} DppControl;

static inline bool is_dpp_control(int64_t value)
{
    if (value < DPP_WAVE_SHL)
        return value >= 0 && (value < DPP_ROW_SHL || value % 16);
    if (value < DPP_ROW_MIRROR)
        return value % 4 == 0;
    return value <= DPP_ROW_BCAST31 || (value >= DPP_ROW_SHARE && value < DPP_ROW_XMASK + 16);
}

typedef struct Dpp {
    uint16_t control;                    /* DppControl */
    uint8_t row_mask : 4, bank_mask : 4; /* the rows that are written, and the quads of each */
    int8_t bound_ctrl; /* if nonzero, a missing or inactive lane reads as 0, and stops no write */
} Dpp;

#endif
