/* Values of at most 16 bits, and where in a register they lie.
 *
 * A half reaches its reader in many ways: by op_sel, an SDWA selection, a 16-bit register, a shift
 * or a permute. A Subword says the same of all of them. */
#ifndef GCNOPT_REWRITE_SUBWORDS_H
#define GCNOPT_REWRITE_SUBWORDS_H

#include "rewrite/rewrite.h"

/* `width` bits of `word` from `offset` up, extended to 16. They lie within one half. */
typedef struct Subword {
    Operand word; /* a register of 32 or 16 bits with one def, or a constant; else NO_OPERAND */
    unsigned offset, width;
    bool is_signed;
    unsigned freed; /* the instructions that it was traced through, and that nothing else uses */
    bool is_shared; /* something else uses a register on the way to it */
} Subword;

/* What a 16-bit source reads, before abs and neg. */
Subword subword_read_by(Operand source);

/* One half of what a register or a constant holds. */
Subword half_of(Operand word, bool is_high);

static inline bool subword_is_half(Subword part)
{
    return part.word.kind != OPERAND_NONE && part.width == 16;
}

static inline bool subword_is_high(Subword part)
{
    return part.offset >= 16;
}

/* Goes back through the def of its register, if that only moves these bits, and leaves at least
 * `least_width` of them. */
bool trace_one_step(Rewrite *rw, Subword *part, unsigned least_width);

/* The same, as far as it goes: while it stays a whole half, or however narrow it gets. */
Subword trace_half(Rewrite *rw, Subword part);
Subword trace_field(Rewrite *rw, Subword part);

/* The 16-bit register, or half of a wider one, that holds it. Only true16 has these. */
Operand half_register(Subword half);

/* The operation that does this 16-bit one to both halves, or UNMODELLED. A subtraction of floats
 * becomes an addition, so `negated` gets a bit for the source whose sign must flip. */
Op packed_operation(Op op, unsigned *negated);

/* ---- Mixed precision ---- */

/* Whether the GPU has V_FMA_MIX, and the function keeps all denormals. The manuals do not say which
 * part of the mode would flush its halves. */
bool mixes_exactly(const Rewrite *rw);

/* The constants with which a multiply-add only multiplies, adds or converts. */
Operand mixed_one(void);
Operand mixed_negative_zero(void);

/* `conversion`, a V_CVT_F16_F32, as a V_FMA_MIXLO_F16 or V_FMA_MIXHI_F16. The other half is that of
 * `kept`, or with NO_OPERAND undefined. NULL if its modifiers have no such form. */
Inst *draft_narrowing_mix(Rewrite *rw, Op op, const Inst *conversion, Operand kept);

#endif
