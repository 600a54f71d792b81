/* The term of an instruction or a draft. Its operation must have a signature. */
#ifndef GCNOPT_IR_MEANING_H
#define GCNOPT_IR_MEANING_H

#include "ir/ir.h"
#include "isa/meaning.h"

/* Under the function's own mode, and relying on none of its flags. */
Computation inst_computation(const Function *function, const Inst *inst);
const Term *inst_term(const Function *function, const Inst *inst);

/* For an analysis, since the mode may change as the function runs. Denormals are flushed wherever
 * any mode would flush them, so that what only moves bits in this term does so in every mode. */
const Term *inst_term_in_any_mode(const Function *function, const Inst *inst);

/* The Promise bits of its flags, and of the function's attributes. */
unsigned inst_promises(const Function *function, const Inst *inst);

/* The operand that supplies an input of its term. NO_OPERAND if it lacks that one. */
Operand inst_input(const Function *function, const Inst *inst, unsigned input);

/* The term of an operation that reads and writes its operands whole, in any mode. */
const Term *op_term(const Function *function, Op op);

#endif
