/* What an encoding can do to a value on its way in or out: modifiers and SDWA selections. */
#ifndef GCNOPT_ISA_SELECTION_H
#define GCNOPT_ISA_SELECTION_H

typedef enum Modifier {
    MODIFIER_NEG = 1 << 0, /* of the low half, if packed */
    MODIFIER_ABS = 1 << 1,
    MODIFIER_SEXT = 1 << 2,
    MODIFIER_NEG_HI = 1 << 3,
    MODIFIER_OP_SEL = 1 << 4, /* the low half is read from the high one; on dst[0], written to it */
    MODIFIER_OP_SEL_HI = 1 << 5, /* the high half is read from the high one: usual when packed */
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

#endif
