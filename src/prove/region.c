#include "prove/region.h"

#include "analysis/flow.h"

#include <sys/param.h>

/* The blocks that `first` reaches, up to this rank. */
static Region region_between(Arena *arena, const Flow *flow, const Block *first, uint32_t last_rank)
{
    Region region = {.contains = ARENA_ARRAY(arena, bool, first->function->blocks.count)};
    for (uint32_t rank = flow_node(flow, first)->rank; rank <= last_rank; rank++) {
        const Block *block = flow->reverse_postorder[rank];
        uint32_t inside = 0, reachable = 0;
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            inside += region.contains[block->predecessors.items[i]->index];
            reachable += flow_node(flow, block->predecessors.items[i])->reachable;
        }
        if (block != first && !inside)
            continue;
        if (block != first && inside != reachable)
            region.obstacle = "there is a loop";
        region.contains[block->index] = true;
        VECTOR_PUSH(arena, region.blocks, block);
    }
    return region;
}

Region region_of_function(Arena *arena, const Function *function)
{
    if (!function->blocks.count)
        return (Region){.obstacle = "it has no body"};
    const Flow *flow = flow_analyse(function, arena);
    Region region = region_between(arena, flow, function->blocks.items[0], flow->count - 1);
    region.is_whole = true;
    if (function->blocks.items[0]->predecessors.count)
        region.obstacle = "there is a loop";
    return region;
}

typedef struct Bounds {
    const Flow *flow;
    Block *first;
    uint32_t last_rank;
    bool is_unreachable;
} Bounds;

static void include(Bounds *bounds, Block *block)
{
    if (!block || !flow_node(bounds->flow, block)->reachable) {
        bounds->is_unreachable |= block != NULL;
        return;
    }
    bounds->first =
        bounds->first ? flow_common_dominator(bounds->flow, bounds->first, block) : block;
    bounds->last_rank = MAX(bounds->last_rank, flow_node(bounds->flow, block)->rank);
}

/* A PHI depends on the way to it, and an instruction that steers lanes on where its mask was made.
 */
static void include_inst(Bounds *bounds, const Inst *inst, Block *block)
{
    include(bounds, block);
    for (unsigned i = 0; op_of(inst) == PHI && i < pair_count(inst); i++)
        include(bounds, phi_block(inst, i));
    for (uint32_t i = 0; has_trait(inst, TRAIT_TERMINATOR) && i < block->successors.count; i++)
        include(bounds, block->successors.items[i].block);
    if ((op_of(inst) == SI_ELSE || op_of(inst) == SI_END_CF) && def_of(inst->src[0]))
        include(bounds, def_of(inst->src[0])->block);
}

Region region_of_changes(Arena *arena, const Attempt *attempt, const Change *changes, size_t count)
{
    enum { MOST_INSTRUCTIONS = 20000 };
    Bounds bounds = {attempt->function->flow ? attempt->function->flow
                                             : flow_analyse(attempt->function, arena)};
    for (const Change *change = changes; change != changes + count; change++) {
        Block *block = change->inst ? change->inst->block : change->block;
        if (change->inst && change->kind != CHANGE_INSERT)
            include_inst(&bounds, change->inst, block);
        if (change->draft)
            include_inst(&bounds, change->draft, block);
        include(&bounds, change->kind == CHANGE_MOVE ? change->block : NULL);
        if (change->kind == CHANGE_FORWARD && change->reg->def)
            include(&bounds, change->reg->def->block);
    }
    for (size_t i = 0; i < attempt->matched_count; i++)
        include(&bounds, attempt->matched[i].def->block);
    if (bounds.is_unreachable || !bounds.first)
        return (Region){.obstacle = "its code is never reached"};

    Region region = region_between(arena, bounds.flow, bounds.first, bounds.last_rank);
    size_t size = 0;
    for (uint32_t i = 0; i < region.blocks.count; i++)
        size += region.blocks.items[i]->length;
    for (const Change *change = changes; change != changes + count; change++)
        if (change->inst && change->kind != CHANGE_INSERT && op_of(change->inst) == PHI &&
            change->inst->block == bounds.first)
            region.obstacle = "there is a loop";
    if (size > MOST_INSTRUCTIONS && !region.obstacle)
        region.obstacle = "the blocks round it are too long";
    return region;
}
