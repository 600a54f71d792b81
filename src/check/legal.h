/* The one legality check: can this GPU encode this whole instruction? Commit refuses a draft that
 * fails it, and the verifier reports an instruction that does. */
#ifndef GCNOPT_CHECK_LEGAL_H
#define GCNOPT_CHECK_LEGAL_H

#include "ir/ir.h"

/* Why not, as a phrase that can follow the opcode: "has two literals, and room for one". NULL if
 * the instruction is legal. */
typedef const char *Violation;

/* Whether the form exists, and then legal_check_operands. */
Violation legal_check(const Function *function, const Inst *inst);

/* Register classes, constants, the constant bus, modifiers and ties. llc accepts an opcode that
 * the GPU lacks until it comes to emit it, and LLVM's tests rely on that. */
Violation legal_check_operands(const Function *function, const Inst *inst);

/* The same, but taking a frame index for a register. llc's frame lowering mends the result. */
Violation legal_check_excusing_frame_index(const Function *function, const Inst *inst);

/* The same, but passing what llc accepts in its input and no rewrite should make: a frame index
 * where no literal fits, a literal that the encoding would cut short, $noreg, an idle modifier. */
Violation legal_check_leniently(const Function *function, const Inst *inst);

/* The class that a virtual register must be within to be this named operand of `inst`. NULL if
 * there is no limit, or none is known, as for an unmodelled instruction. */
const RegClass *legal_class_for(const Function *function, const Inst *inst, const Operand *operand);

/* The size of the instruction's encoding, with any literal. */
unsigned encoded_bytes(const Function *function, const Inst *inst);

#endif
