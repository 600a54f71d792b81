/* Instructions that only compute: copies, and the operations of the table. */
#ifndef GCNOPT_INTERP_COMPUTE_H
#define GCNOPT_INTERP_COMPUTE_H

#include "interp/machine.h"

/* Runs the instruction. False, with nothing done, if it is not of this kind. */
bool compute_inst(Machine *machine, const Inst *inst);

/* The same for an instruction that need not be in the function, on a machine that runs only such.
 * Every result is written, whether or not it has a use. */
bool compute_draft(Machine *machine, const Inst *inst);

#endif
