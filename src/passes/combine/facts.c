#include "passes/combine/facts.h"

Known known_of(Rewrite *rw, Operand source)
{
    return known_bits_of(rewrite_known_bits(rw), source);
}

static void revalue(Rewrite *rw, const Inst *inst)
{
    if (!inst->dst_count || !is_virtual(inst->dst[0]))
        return;
    known_bits_forget(rewrite_known_bits(rw), inst->dst[0].reg);
    rewrite_revalue(rw, inst->dst[0].reg);
}

bool release_undemanded(Rewrite *rw, const DemandedBits *demand)
{
    enum {
        PROMISES = INST_NUW | INST_NSW | INST_EXACT | INST_DISJOINT | INST_NNEG | INST_SAMESIGN
    };
    if (demand->bits == UINT32_MAX)
        return true;
    revalue(rw, rw->anchor);
    for (unsigned i = 0; i < demand->user_count; i++) {
        const Inst *user = demand->users[i];
        revalue(rw, user);
        if (user->flags & PROMISES)
            rewrite_edit(rw, user)->flags &= ~(uint32_t)PROMISES;
    }
    return true;
}
