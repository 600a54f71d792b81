/* Matchers. They refuse modifiers, selections and values that cannot be read at the anchor, so that
 * a rule cannot forget to. */
#ifndef GCNOPT_REWRITE_MATCH_H
#define GCNOPT_REWRITE_MATCH_H

#include "rewrite/rewrite.h"

/* How many moves a matcher looks through. Folding shortens longer chains. */
enum { LONGEST_CHAIN = 8 };

/* No clamp, omod, modifier, selection or extra operand: the operation alone says what it does. */
bool inst_is_plain(const Inst *inst);

/* The operations that may be moves. */
#define MOVE_OPS                                                                       \
    COPY, S_MOV_B32, S_MOV_B64, S_MOV_B64_IMM_PSEUDO, V_MOV_B16, V_MOV_B32, V_MOV_B64, \
        V_MOV_B64_PSEUDO, V_ACCVGPR_READ_B32, V_ACCVGPR_WRITE_B32, V_ACCVGPR_MOV_B32,  \
        AV_MOV_B32_IMM_PSEUDO, AV_MOV_B64_IMM_PSEUDO

/* Whether it only passes src[0] on: a COPY, or a move with nothing else to it. */
bool inst_is_move(const Inst *inst);

/* Whether erasing it would lose nothing but its results. */
bool inst_is_pure(const Inst *inst);

/* Whether it is a floating-point operation that lacks nofpexcept, and is of a kind that can. */
bool inst_may_raise_exception(const Inst *inst);

/* Whether the floating-point mode may affect it. MIR does not list $mode on all that flush
 * denormals, as with V_MAXIMUM. */
bool inst_depends_on_mode(const Inst *inst);

/* Whether it may read or write lanes that are not active, as V_WRITELANE does. */
bool inst_touches_inactive_lanes(const Inst *inst);

/* Whether a vector register may change in a lane that has left its loop, as a copy would not. */
bool may_outrun_its_copy(Operand value);

/* Whether it only loads memory that never changes. */
bool inst_is_invariant_load(const Inst *inst);

/* The part of a REG_SEQUENCE's result, as one of its sources holds it. NO_OPERAND if none holds
 * all of it. */
Operand sequence_part(const Inst *sequence, Subreg part);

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

/* Whether it holds just this constant. */
bool holds_constant(Operand source, uint32_t wanted);

/* A plain `op` with a constant for one of its first two sources; `other` is the other one. The
 * operation should be commutative. */
bool match_with_constant(const Inst *inst, Op op, Operand *other, uint32_t *value);

/* The plain `op` whose first result a plain source reads whole, if its sources can all be read at
 * the anchor. */
const Inst *match_def(Rewrite *rw, Operand source, Op op);

#endif
