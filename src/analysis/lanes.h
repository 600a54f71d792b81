/* Which lanes an instruction runs for, compared with another. */
#ifndef GCNOPT_ANALYSIS_LANES_H
#define GCNOPT_ANALYSIS_LANES_H

#include "ir/ir.h"

/* A stretch of a block that runs under one EXEC, from its first instruction to its last. */
typedef struct ExecRegion {
    const Block *block;
    uint32_t index; /* Inst.region */
} ExecRegion;

static inline bool region_equal(ExecRegion a, ExecRegion b)
{
    return a.block == b.block && a.index == b.index;
}

/* Where an instruction would run if it were put before `next`, or with NULL at the block's end. */
static inline ExecRegion region_before(const Block *block, const Inst *next)
{
    return (ExecRegion){block, next ? next->region : region_after(block->last)};
}

/* That of the block's first terminator, or else of its end. */
ExecRegion region_at_end(const Block *block);

/* Whether each lane that leaves its block has run through it. Lanes may join a block partway. */
bool region_has_all_leaving(ExecRegion region);

typedef struct Lanes Lanes;

OUT_OF_LINE Lanes *lanes_analyse(const Function *function, Arena *arena);

/* Whether EXEC is written only by SI_IF and its family, each region ending where its branch leads.
 * A lane is then active in a block only if it came along a path of the control-flow graph, and so
 * through each of the block's dominators. */
bool lanes_follow_edges(const Lanes *lanes);

/* The last SI_END_CF of a block, before which only some of its lanes are active; or NULL. */
const Inst *lanes_last_join(const Lanes *lanes, const Block *block);

/* llc's si-wqm runs after us. It switches more lanes on for whatever feeds a texture sample, a
 * whole-wave operation and the like, so two instructions of one region may not stay under one EXEC.
 * Whether it will do so here; `cause` is the instruction that asks, or NULL for an attribute. */
bool lanes_need_wqm_or_wwm(Lanes *lanes, const Inst **cause);

/* Whether it may read or write lanes that are not active, as V_WRITELANE does. */
static inline bool inst_touches_inactive_lanes(const Inst *inst)
{
    return has_trait(inst, TRAIT_CROSS_LANE | TRAIT_EFFECTS);
}

/* Whether the def of a vector register may write it in lanes that have left its loop. A copy of the
 * register would keep the value that each lane left with. DPP only reads other lanes. */
static inline bool may_change_in_inactive_lanes(Operand value)
{
    const Inst *def = def_of(value);
    return def && inst_touches_inactive_lanes(def) && !form_is_dpp(def->form) && !is_sgpr(value);
}

#endif
