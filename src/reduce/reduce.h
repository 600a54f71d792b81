/* Test-case reduction, by delta debugging: it takes away from MIR all that a goal can do without.
 */
#ifndef GCNOPT_REDUCE_REDUCE_H
#define GCNOPT_REDUCE_REDUCE_H

#include "reduce/program.h"

enum { MOST_AT_ONCE = 64 };

/* `first_to_hold` gives the index of the first candidate for which it holds, or `count`. The result
 * does not depend on how many it is given at once. */
typedef struct Goal {
    size_t (*first_to_hold)(void *context, const Program *candidates, size_t count, Arena *scratch);
    void *context;
    size_t at_once; /* from 1 to MOST_AT_ONCE */
} Goal;

/* The program must parse, and the goal hold for it. Each candidate has the GPU and the float mode
 * of the program, and passes the verifier if that does. The result is in `arena`. The other three
 * are the caller's so that it can free them if memory runs out. */
Program reduce(Arena *arena, Arena scratch[3], Program program, Goal goal);

#endif
