/* What the files of si-fold-operands share. */
#ifndef GCNOPT_PASSES_FOLD_FOLD_H
#define GCNOPT_PASSES_FOLD_FOLD_H

#include "rewrite/conditions.h"
#include "rewrite/match.h"

extern const RuleSet fold_simplify_rules, fold_agpr_rules, fold_constant_rules, fold_move_rules,
    fold_memory_rules, fold_packed_rules, fold_operand_rules, fold_carry_rules, fold_cleanup_rules,
    fold_output_rules, fold_frame_rules;

/* The instructions whose value can be folded into their users. */
#define FOLDABLE OPS(MOVE_OPS, REG_SEQUENCE)

/* How far llc follows a VALU move to see that EXEC has not changed. */
enum { LLC_EXEC_SCAN = 20 };

/* The immediate or symbol that this use of a foldable instruction reads, or NO_OPERAND. */
Operand folded_constant(const Inst *def, const Use *use);

/* That constant, or else the register that a move copies, if the use reads all of it. */
Operand folded_value(const Inst *def, const Use *use);

/* Whether it is a 64-bit constant that only a pseudo can move, in two halves. */
bool takes_two_moves(const Rewrite *rw, Operand result, Operand value);

/* Whether the use is a named source of an operation with a signature. */
bool is_named_source(const Use *use);

/* The type of a named source; else TYPE_NONE. */
Type type_read_by(const Use *use);

/* A draft of the user, reading `value` in place of this use. */
Inst *draft_with(Rewrite *rw, const Use *use, Operand value);

/* The operation that is a MAC or FMAC but for the tie, or UNMODELLED. */
Op untied_form_of(Op op);

/* Whether the use is the data of a store, which from gfx90a may be in AGPRs. */
bool is_stored_data(const Use *use);

#endif
