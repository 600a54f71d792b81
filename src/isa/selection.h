/* SDWA selections: which byte or word of a register is read or written. */
#ifndef GCNOPT_ISA_SELECTION_H
#define GCNOPT_ISA_SELECTION_H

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
