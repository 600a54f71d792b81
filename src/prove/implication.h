/* Whether one condition implies another by logic alone, as being in an arm of a branch implies
 * being before it. It is decided on binary decision diagrams, which are selects in the graph. */
#ifndef GCNOPT_PROVE_IMPLICATION_H
#define GCNOPT_PROVE_IMPLICATION_H

#include "prove/graph.h"

/* Start one as (Implications){graph}. */
typedef struct Implications {
    Graph *graph;
    Table results; /* of earlier steps */
    unsigned depth;
    bool gave_up;
} Implications;

/* Both have one bit. False may also mean that it is too hard to tell. */
bool implies(Implications *implications, Ref premise, Ref conclusion);

#endif
