#include "analysis/lanes.h"

#include "analysis/properties.h"

/* No more than these are looked at, so that each question takes bounded time. */
enum { MOST_PREDECESSORS = 64 };

struct Lanes {
    const Function *function;
    const Inst **last_joins; /* by block index */
    bool follow_edges;
    bool has_sought_wqm;
    const Inst *wqm_cause;
};

/* ---- Regions ---- */

static bool ends_with(const Block *block, Op op)
{
    for (const Inst *inst = block->last; inst && has_trait(inst, TRAIT_TERMINATOR | TRAIT_DEBUG);
         inst = inst->prev)
        if (op_of(inst) == op)
            return true;
    return false;
}

ExecRegion region_at_end(const Block *block)
{
    return region_before(block, block_first_terminator(block));
}

bool region_has_all_leaving(ExecRegion region)
{
    return !region.block->has_side_exit && !ends_with(region.block, SI_ELSE) &&
           region_equal(region, region_at_end(region.block));
}

/* ---- Control flow ---- */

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

static void note_exec_write(Lanes *lanes, const Inst *inst)
{
    lanes->follow_edges &= keeps_lanes_on_edges(inst);
    if (op_of(inst) == SI_END_CF)
        lanes->last_joins[inst->block->index] = inst;
}

/* Most of a block lies in the region of its end, and so has no write of EXEC to look at. */
static void analyse_block(Lanes *lanes, const Block *block)
{
    uint32_t last = region_at_end(block).index;
    for (const Inst *inst = block->first; inst && inst->region < last; inst = inst->next)
        note_exec_write(lanes, inst);
    for (const Inst *inst = block_first_terminator(block); inst; inst = inst->next)
        note_exec_write(lanes, inst);
}

Lanes *lanes_analyse(const Function *function, Arena *arena)
{
    Lanes *lanes = ARENA_NEW(arena, Lanes);
    lanes->function = function;
    lanes->last_joins = ARENA_ARRAY(arena, const Inst *, function->blocks.count);
    lanes->follow_edges = true;
    FOR_EACH_BLOCK (block, function)
        analyse_block(lanes, block);
    return lanes;
}

bool lanes_follow_edges(const Lanes *lanes)
{
    return lanes->follow_edges;
}

const Inst *lanes_last_join(const Lanes *lanes, const Block *block)
{
    const Inst *join = lanes->last_joins[block->index];
    return join && join->block ? join : NULL;
}

/* ---- Whole-quad and whole-wave mode ---- */

static bool is_dual_source_export(const Inst *inst)
{
    enum { DUAL_SOURCE_BLEND_0 = 21, DUAL_SOURCE_BLEND_1 = 22 };
    return is_of_family(inst, FAMILY_EXPORT) && inst->src_count &&
           (same_value(inst->src[0], immediate(DUAL_SOURCE_BLEND_0)) ||
            same_value(inst->src[0], immediate(DUAL_SOURCE_BLEND_1)));
}

static const Inst *find_wqm_cause(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst_needs_more_lanes(inst) || is_dual_source_export(inst))
                return inst;
    return NULL;
}

bool lanes_need_wqm_or_wwm(Lanes *lanes, const Inst **cause)
{
    if (!lanes->has_sought_wqm && lanes->function->has_had[UNMODELLED])
        lanes->wqm_cause = find_wqm_cause(lanes->function);
    lanes->has_sought_wqm = true;
    *cause = lanes->wqm_cause;
    return *cause || lanes->function->has_wqm_outputs;
}
