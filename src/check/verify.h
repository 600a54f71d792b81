/* The verifier: every instruction is legal, SSA holds, and the def-use lists are true. */
#ifndef GCNOPT_CHECK_VERIFY_H
#define GCNOPT_CHECK_VERIFY_H

#include "ir/ir.h"

/* That the GPU has each opcode of the input. It stands apart because llc makes no such check, and
 * LLVM's tests rely on that. Diagnoses each fault. */
bool verify_opcodes(const Function *function, Diagnostics *diagnostics);

/* When a function is verified. A zeroed one stands for the input. */
typedef struct Occasion {
    const char *after_pass;
    bool trusts_dead_flags;
    bool as_llc; /* which lets an instruction read its own result */
} Occasion;

/* Diagnoses each fault. */
bool verify_function(const Function *function, Occasion occasion, Arena *scratch,
                     Diagnostics *diagnostics);

/* Whether a register that is flagged dead is read. llc overlooks that, so a pass is held to those
 * flags only if the input's were right. */
bool has_stale_dead_flags(const Function *function);

#endif
