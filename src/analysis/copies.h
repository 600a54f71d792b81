/* Follows a value back through moves and REG_SEQUENCEs, to a constant or to where it was made. */
#ifndef GCNOPT_ANALYSIS_COPIES_H
#define GCNOPT_ANALYSIS_COPIES_H

#include "analysis/constant_nodes.h"
#include "analysis/properties.h"

/* How many moves are followed. Folding shortens longer chains. */
enum { LONGEST_CHAIN = 8 };

/* The part of a REG_SEQUENCE's result, as one of its sources holds it. NO_OPERAND if none holds
 * all of it. */
Operand sequence_part(const Inst *sequence, Subreg part);

/* The def of a register, or of the source of a REG_SEQUENCE that holds the part named. */
const Inst *writer_of_part(Operand operand);

/* What a register was copied from or put together from, one step back. NO_OPERAND unless that still
 * holds the same bits wherever the register is read. */
Operand copied_from(Operand operand);

/* The value that an operand is a copy of, through a few moves and REG_SEQUENCEs: an immediate, a
 * symbol, or a register of the same bank, which has the same bits wherever the operand is read.
 * Modifiers are dropped. */
Operand origin_of(Operand operand);

/* The constant that a plain source holds, in place or from a move, cut to the source's size. */
bool match_constant(Operand source, uint32_t *value);
bool match_constant64(Operand source, uint64_t *value);

/* Those of its sources that are constants of up to 32 bits, before their modifiers. */
ConstantSources constant_sources_of(const Inst *inst);

/* Whether it holds just this constant. */
bool holds_constant(Operand source, uint32_t wanted);

/* A plain `op` with a constant for one of its first two sources; `other` is the other one. The
 * operation should be commutative. */
bool match_with_constant(const Inst *inst, Op op, Operand *other, uint32_t *value);

#endif
