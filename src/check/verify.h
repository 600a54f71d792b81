/* The verifier: every instruction is legal, SSA holds, and the def-use lists are true. */
#ifndef GCNOPT_CHECK_VERIFY_H
#define GCNOPT_CHECK_VERIFY_H

#include "ir/ir.h"

/* Diagnoses each fault. `after_pass` names the pass that has just run, or is NULL for the input. */
bool verify_function(const Function *function, const char *after_pass, Arena *scratch,
                     Diagnostics *diagnostics);

#endif
