#include "passes/combine/chain.h"

bool chain_can_fuse(const Rewrite *rw, const Chain *chain, Step step)
{
    bool reversed;
    return step && formula_operation(rw->function, step, chain->joint, &reversed) != UNMODELLED;
}

unsigned chain_length(const Rewrite *rw, const Chain *chain)
{
    unsigned steps = 0, loose = 0;
    for (unsigned i = 0; i < chain->count; i++) {
        steps += chain->leaves[i].step != STEP_NONE;
        loose += !chain_can_fuse(rw, chain, chain->leaves[i].step);
    }
    if (!loose)
        return steps;
    return steps + (chain_can_fuse(rw, chain, chain->joint) ? loose / 2 : loose - 1);
}

/* The running result: a draft until something else has to read it. */
typedef struct Total {
    Inst *draft;
    Operand value;
} Total;

static Operand value_so_far(Rewrite *rw, const Total *total)
{
    return total->draft ? insert_at_anchor(rw, total->draft) : total->value;
}

static Total total_of(Rewrite *rw, const Leaf *leaf)
{
    return (Total){leaf->step ? draft_step(rw, leaf->step, leaf->a, leaf->b) : NULL, leaf->a};
}

static Operand leaf_value(Rewrite *rw, const Leaf *leaf)
{
    Total total = total_of(rw, leaf);
    return value_so_far(rw, &total);
}

Inst *draft_chain(Rewrite *rw, const Chain *chain)
{
    /* Loose leaves go first, in pairs where the GPU can. Each of the others then takes one
     * instruction. */
    const Leaf *order[MAX_LEAVES] = {chain->leaves};
    unsigned loose = 0, last = chain->count;
    for (unsigned i = 0; i < chain->count; i++)
        order[chain_can_fuse(rw, chain, chain->leaves[i].step) ? --last : loose++] =
            &chain->leaves[i];

    Step joint = chain->joint;
    Total total = total_of(rw, order[0]);
    for (unsigned i = 1; i < chain->count; i++) {
        Operand sum = value_so_far(rw, &total);
        if (i >= loose) {
            total.draft = draft_fused(rw, order[i]->step, joint, order[i]->a, order[i]->b, sum);
            continue;
        }
        Operand next = leaf_value(rw, order[i]);
        if (i + 1 < loose && chain_can_fuse(rw, chain, joint))
            total.draft = draft_fused(rw, joint, joint, sum, next, leaf_value(rw, order[++i]));
        else
            total.draft = draft_step(rw, joint, next, sum);
    }
    return total.draft;
}
