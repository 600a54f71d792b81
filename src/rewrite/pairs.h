/* Operands of 64 bits: pairs of 32-bit halves, and lane masks. */
#ifndef GCNOPT_REWRITE_PAIRS_H
#define GCNOPT_REWRITE_PAIRS_H

#include "rewrite/rewrite.h"

/* `dst = high:low`, as a REG_SEQUENCE of two registers. */
Inst *draft_pair(Rewrite *rw, Operand dst, Operand low, Operand high);

/* The 64-bit register, or the aligned pair in a wider one, that has these halves. NO_OPERAND if
 * there is none. */
Operand whole_of(Operand low, Operand high);

/* A select or a sum with carry, whose src[2] is a lane mask. It may not be EXEC, so its class is
 * narrowed if need be. */
Inst *draft_with_mask(Rewrite *rw, Op op, Operand a, Operand b, Operand mask);

/* A constant lane mask, of 32 or 64 bits, that is all ones or all zeros. */
bool match_uniform_mask(Operand mask, bool *is_set);

#endif
