/* Matchers. They refuse modifiers and selections, and record each def that they look through for
 * commit to check its lanes, so that a rule cannot forget to. */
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

/* Whether it only loads memory that never changes. */
bool inst_is_invariant_load(const Inst *inst);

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

/* Whether it holds just this constant. */
bool holds_constant(Operand source, uint32_t wanted);

/* A plain `op` with a constant for one of its first two sources; `other` is the other one. The
 * operation should be commutative. */
bool match_with_constant(const Inst *inst, Op op, Operand *other, uint32_t *value);

/* The plain `op` whose first result a plain source reads whole, looked through. */
const Inst *match_def(Rewrite *rw, Operand source, Op op);

/* Lets the rule do the work of `def` again at the anchor, from its sources. False, after a refusal,
 * if they or the floating-point mode may have changed by then. */
bool look_through(Rewrite *rw, const Inst *def);

/* The def of a register, or NULL, for a rule that goes on reading the register and relies on what
 * that def wrote. */
const Inst *match_writer(Rewrite *rw, Operand source);

/* origin_of, for a rule that reads this register in place of another with the same origin. */
Operand match_origin(Rewrite *rw, Operand source);

#endif
