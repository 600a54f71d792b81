/* The verifier: every instruction is legal, SSA holds, and the def-use lists are true. */
#ifndef GCNOPT_CHECK_VERIFY_H
#define GCNOPT_CHECK_VERIFY_H

#include "ir/ir.h"

/* That the GPU has each opcode of the input. It stands apart because llc makes no such check, and
 * LLVM's tests rely on that. Diagnoses each fault. */
bool verify_opcodes(const Function *function, Diagnostics *diagnostics);

/* Diagnoses each fault. `after_pass` names the pass that has just run, or is NULL for the input. */
bool verify_function(Function *function, const char *after_pass, Arena *scratch,
                     Diagnostics *diagnostics);

#endif
