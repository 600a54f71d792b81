/* The verifier: every instruction is legal, SSA holds, and the def-use lists are true. */
#ifndef GCNOPT_CHECK_VERIFY_H
#define GCNOPT_CHECK_VERIFY_H

#include "ir/ir.h"

/* llc lets pass an opcode that the GPU lacks, and LLVM's tests rely on that. */
typedef enum Strictness { VERIFY_STRICTLY, VERIFY_AS_LLC } Strictness;

/* The quick checks that every input gets: the GPU has each opcode, and each register has a def.
 * Diagnoses each fault. */
bool verify_input(const Function *function, Strictness strictness, Diagnostics *diagnostics);

/* Those and all the others. `after_pass` names the pass that has just run, or is NULL for the
 * input. */
bool verify_function(const Function *function, Strictness strictness, const char *after_pass,
                     Arena *scratch, Diagnostics *diagnostics);

#endif
