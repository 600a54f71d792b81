/* Joining several leaves with OR, XOR or addition, in the fewest instructions. */
#ifndef GCNOPT_PASSES_COMBINE_CHAIN_H
#define GCNOPT_PASSES_COMBINE_CHAIN_H

#include "passes/combine/combine.h"

enum { MAX_LEAVES = 8 };

/* `step(a, b)`, or just a if there is no step. */
typedef struct Leaf {
    Step step;
    Operand a, b;
} Leaf;

typedef struct Chain {
    Step joint;
    unsigned count;
    Leaf leaves[MAX_LEAVES];
} Chain;

/* Whether one instruction does this step and then the joint. */
bool chain_can_fuse(const Rewrite *rw, const Chain *chain, Step step);

/* How many instructions draft_chain would make. */
unsigned chain_length(const Rewrite *rw, const Chain *chain);

/* Inserts all but the last of them before the anchor. There must be at least one. */
Inst *draft_chain(Rewrite *rw, const Chain *chain);

#endif
