/* Control flow: block orders, dominance and loops. No rewrite changes an edge, so this is worked
 * out once for each function. */
#ifndef GCNOPT_ANALYSIS_FLOW_H
#define GCNOPT_ANALYSIS_FLOW_H

#include "ir/ir.h"

typedef struct Loop {
    Block *header;
    struct Loop *parent;
    uint32_t depth;    /* 1 if outermost */
    bool is_divergent; /* it writes EXEC, so lanes may leave it on different iterations */
} Loop;

typedef struct FlowNode {
    bool reachable;
    uint32_t rank;        /* in reverse_postorder */
    Block *dominator;     /* the immediate one; NULL for the entry and unreachable blocks */
    Block *skip;          /* a dominator that is often far higher, for climbing in few steps */
    uint32_t depth;       /* in the dominator tree */
    uint32_t enter, exit; /* its subtree is dominator_preorder[enter] up to [exit], exclusive */
    Loop *loop;           /* the innermost, or NULL */
} FlowNode;

typedef struct Flow {
    FlowNode *nodes; /* by block index */
    /* The reachable blocks, in three orders. Each puts a block after its dominators. */
    uint32_t count;
    Block **depth_first, **reverse_postorder, **dominator_preorder;
    bool is_irreducible; /* it has a cycle that is in no Loop, or loops over 32 deep */
} Flow;

Flow *flow_analyse(const Function *function, Arena *arena);

static inline const FlowNode *flow_node(const Flow *flow, const Block *block)
{
    return &flow->nodes[block->index];
}

/* The block at `at` in one of those orders, for a walk that goes by `step`. The orders leap about
 * in memory, so in a function too large for the cache, those to come are fetched meanwhile. */
Block *flow_block_in_walk(Block *const *order, uint32_t count, uint32_t at, int step);

/* A block dominates itself. Unreachable blocks dominate no other and are dominated by no other. */
bool flow_dominates(const Flow *flow, const Block *above, const Block *below);

/* The nearest block that dominates both, which must be reachable. */
Block *flow_common_dominator(const Flow *flow, Block *a, Block *b);

bool loop_contains(const Flow *flow, const Loop *loop, const Block *block);

/* Whether going from `from` to `to` may leave a divergent loop. Each lane then keeps the VGPRs of
 * its own last iteration, while the SGPRs are those of the whole wave's last. */
bool flow_leaves_divergent_loop(const Flow *flow, const Block *from, const Block *to);

#endif
