#include "rewrite/hoist.h"

#include "rewrite/lanes/sites.h"

/* How far to look for a place: back from a branch, and up the dominator tree. */
enum { LONGEST_BACKTRACK = 8, HIGHEST_CLIMB = 8 };

bool can_serve_in_place(Rewrite *rw, const Inst *first, const Inst *second)
{
    return flow_dominates(rewrite_flow(rw), first->block, second->block) &&
           !leaves_divergent_loop(rw, first->block, second->block) &&
           site_covers(site_of(rw, first), site_of(rw, second).region);
}

/* The last instruction of a block but for its branches, and what sets VCC or SCC for them. */
static const Inst *last_before_branching(const Liveness *liveness, const Block *block)
{
    const Inst *inst = block->last;
    while (inst && has_trait(inst, TRAIT_TERMINATOR | TRAIT_DEBUG))
        inst = inst->prev;
    const Inst *earlier = inst;
    for (unsigned i = 0; earlier && i < LONGEST_BACKTRACK; i++, earlier = earlier->prev)
        if (!live_after(liveness, earlier))
            return earlier;
    return earlier ? inst : NULL;
}

static HoistPoint hoist_point_in(Rewrite *rw, const Block *block)
{
    const Inst *last = last_before_branching(rewrite_liveness(rw), block);
    const Inst *before = last ? last->next : block->first;
    return (HoistPoint){before, before ? before : block->last};
}

static bool is_inside_loops_of(const Flow *flow, const Block *block, const Inst *inst)
{
    const Loop *loop = flow_node(flow, block)->loop;
    return !loop || loop_contains(flow, loop, inst->block);
}

bool find_hoist_point(Rewrite *rw, const Block *block, const Inst *first, const Inst *second,
                      HoistPoint *point)
{
    const Flow *flow = rewrite_flow(rw);
    if (flow->is_irreducible)
        return refuse(rw, NULL, "the function has a cycle that is not a simple loop");
    for (unsigned climbs = 0; block && climbs < HIGHEST_CLIMB; climbs++) {
        const FlowNode *node = flow_node(flow, block);
        if (!is_inside_loops_of(flow, block, first) || !is_inside_loops_of(flow, block, second)) {
            block = flow_node(flow, node->loop->header)->dominator;
            continue;
        }
        *point = hoist_point_in(rw, block);
        if (point->neighbour && block != first->block &&
            region_has_all_leaving(region_before(block, point->before)))
            return true;
        block = node->dominator;
    }
    return refuse(rw, first, "no place runs before it for every lane that needs it");
}
