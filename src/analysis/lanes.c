#include "analysis/lanes.h"

/* No more than these are looked at, so that each question takes bounded time. */
enum { MOST_MASK_USES = 64, MOST_PREDECESSORS = 64 };

static bool ends_with(const Block *block, Op op)
{
    for (const Inst *inst = block->last; inst && has_trait(inst, TRAIT_TERMINATOR | TRAIT_DEBUG);
         inst = inst->prev)
        if (op_of(inst) == op)
            return true;
    return false;
}

/* Whether the lanes that SI_ELSE or SI_END_CF brings back were parked on an edge into its block. */
static bool wakes_lanes_from_edge(const Inst *inst)
{
    const Inst *parker = def_of(inst->src[0]);
    if (parker && (op_of(parker) == SI_IF || op_of(parker) == SI_ELSE))
        return parker->src[1].block == inst->block;
    for (uint32_t i = 0; i < inst->block->predecessors.count && i < MOST_PREDECESSORS; i++)
        if (ends_with(inst->block->predecessors.items[i], SI_LOOP))
            return true;
    return false;
}

static bool keeps_lanes_on_edges(const Inst *inst)
{
    switch (op_of(inst)) {
    case SI_IF:
    case SI_LOOP:
        return true;
    case SI_ELSE:
    case SI_END_CF:
        return wakes_lanes_from_edge(inst);
    default:
        return !(inst->writes & STATE_EXEC);
    }
}

/* The first terminator of a block that is not empty, or else its last instruction. */
static const Inst *end_of(const Block *block)
{
    const Inst *end = block->last;
    while (end->prev && has_trait(end->prev, TRAIT_TERMINATOR))
        end = end->prev;
    return end;
}

bool lanes_follow_edges(const Function *function, const Timeline *timeline)
{
    FOR_EACH_BLOCK (block, function) {
        if (!block->last)
            continue;
        /* Most of a block runs under the EXEC of its end, and so has no write to look at. */
        const Inst *end = end_of(block), *inst = block->first;
        for (; !timeline_same_exec(timeline, inst, end); inst = inst->next)
            if (!keeps_lanes_on_edges(inst))
                return false;
        for (inst = end; inst; inst = inst->next)
            if (!keeps_lanes_on_edges(inst))
                return false;
    }
    return true;
}

bool runs_for_all_leaving(const Timeline *timeline, const Inst *inst)
{
    const Inst *end = end_of(inst->block);
    return op_of(end) != SI_END_CF && !ends_with(inst->block, SI_ELSE) &&
           timeline_same_exec(timeline, inst, end);
}

bool runs_for_lanes_of(const Timeline *timeline, const Inst *first, const Inst *later)
{
    return first->block == later->block ? timeline_same_exec(timeline, first, later)
                                        : runs_for_all_leaving(timeline, first);
}

static bool reads_by_lane(const Use *use)
{
    const Inst *user = use->user;
    unsigned index = source_index(use);
    if (op_of(user) == SI_IF)
        return index == 0;
    return has_trait(user, TRAIT_VALU) && !has_trait(user, TRAIT_GENERIC | TRAIT_CROSS_LANE) &&
           index < user->src_count && type_of_source(user, index) == TYPE_MASK;
}

bool is_read_by_lane(const Reg *mask)
{
    if (mask->use_count > MOST_MASK_USES)
        return false;
    FOR_EACH_USE (use, mask)
        if (!reads_by_lane(use))
            return false;
    return true;
}
