/* Test-case reduction, by delta debugging: it takes away from MIR all that a goal can do without.
 */
#ifndef GCNOPT_REDUCE_REDUCE_H
#define GCNOPT_REDUCE_REDUCE_H

#include "reduce/program.h"

typedef struct Goal {
    bool (*holds)(void *context, const Program *candidate, Arena *scratch);
    void *context;
} Goal;

/* The program must parse, and the goal hold for it. Each candidate has the GPU and the float mode
 * of the program, and passes the verifier if that does. The result is in `arena`. The other two
 * are the caller's so that it can free them if memory runs out. */
Program reduce(Arena *arena, Arena scratch[2], Program program, Goal goal);

#endif
