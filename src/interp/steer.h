/* Steers runs toward branches that chance would never take, such as the one for a hash that
 * matches. Where one side of a compare follows an input, the same run is made again with that
 * input nudged by the distance to the other side. */
#ifndef GCNOPT_INTERP_STEER_H
#define GCNOPT_INTERP_STEER_H

#include "interp/machine.h"

typedef struct Experience Experience;

typedef struct Steering {
    Experience *compares; /* by Inst.id */
    Nudges wanted;        /* the run's own nudges, then those that it has asked for */
    uint32_t run;
} Steering;

Steering steering_for(Arena *arena, const Function *function);

void steering_start_run(Steering *steering, const Inputs *inputs);

/* Looks at an instruction that is about to be executed, and then at its result. */
void steering_before(Steering *steering, Machine *machine, const Inst *inst);
void steering_after(Machine *machine, const Inst *inst);

#endif
