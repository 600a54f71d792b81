/* Instructions that only compute: copies, and the operations of the table. */
#ifndef GCNOPT_INTERP_COMPUTE_H
#define GCNOPT_INTERP_COMPUTE_H

#include "interp/machine.h"

/* Runs the instruction. False, with nothing done, if it is not of this kind. */
bool compute_inst(Machine *machine, const Inst *inst);

#endif
