/* What kind of instruction something is, from the instruction alone. */
#ifndef GCNOPT_ANALYSIS_PROPERTIES_H
#define GCNOPT_ANALYSIS_PROPERTIES_H

#include "ir/ir.h"

/* Whether it has a clamp, an omod or an immediate field, or an operand with a modifier. */
bool inst_has_modifiers(const Inst *inst);

/* No modifiers and no extra operand: the operation alone says what it does. */
bool inst_is_plain(const Inst *inst);

/* The operations that may be moves. */
#define MOVE_OPS                                                                       \
    COPY, S_MOV_B32, S_MOV_B64, S_MOV_B64_IMM_PSEUDO, V_MOV_B16, V_MOV_B32, V_MOV_B64, \
        V_MOV_B64_PSEUDO, V_ACCVGPR_READ_B32, V_ACCVGPR_WRITE_B32, V_ACCVGPR_MOV_B32,  \
        AV_MOV_B32_IMM_PSEUDO, AV_MOV_B64_IMM_PSEUDO

/* Whether it only passes src[0] on: a COPY, or a move with nothing else to it. */
bool inst_is_move(const Inst *inst);

/* The constant of a V_MOV_B32, or NO_OPERAND. It may list EXEC twice, as those do that llc makes
 * for the inputs of PHIs, and so be no plain move. */
Operand vector_move_constant(const Inst *inst);

/* Whether erasing it would lose nothing but its results. */
bool inst_is_pure(const Inst *inst);

/* Whether it is a floating-point operation that lacks nofpexcept, and is of a kind that can. */
bool inst_may_raise_exception(const Inst *inst);

/* Whether the floating-point mode may affect it. MIR does not list $mode on all that flush
 * denormals, as with V_MAXIMUM. */
bool inst_depends_on_mode(const Inst *inst);

/* Whether it only loads memory that never changes. */
bool inst_is_invariant_load(const Inst *inst);

/* Whether llc switches more lanes on for what feeds it. It must be in a block. */
bool inst_needs_more_lanes(const Inst *inst);

#endif
