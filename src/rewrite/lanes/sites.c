#include "rewrite/lanes/sites.h"

/* ---- Sites ---- */

Site site_of(Rewrite *rw, const Inst *inst)
{
    const Inst *join = op_of(inst) == PHI ? lanes_last_join(rewrite_lanes(rw), inst->block) : NULL;
    return (Site){inst, {inst->block, join ? region_after(join) : inst->region}};
}

Site site_of_draft(Rewrite *rw, const Change *change)
{
    bool is_in_place = change->kind == CHANGE_REPLACE || op_of(change->draft) == PHI;
    return (Site){change->draft, is_in_place ? site_of(rw, change->inst).region
                                             : region_before(change->block, change->inst)};
}

static bool has_result(const Inst *draft, const Reg *reg)
{
    for (unsigned i = 0; draft && i < draft->dst_count; i++)
        if (is_virtual(draft->dst[i]) && draft->dst[i].reg == reg)
            return true;
    return false;
}

Site site_of_staged_def(Rewrite *rw, Operand value)
{
    const NewRegister *made = rewrite_find_new(rw, value);
    if (made)
        return made->change ? site_of_draft(rw, made->change) : (Site){0};
    const Inst *def = def_of(value);
    if (!def)
        return (Site){0};
    const Change *removal = rewrite_staged(rw, def);
    if (removal && has_result(removal->draft, value.reg))
        return site_of_draft(rw, removal);
    for (uint32_t i = 0; removal && i < rw->changes.count; i++)
        if (has_result(rw->changes.items[i].draft, value.reg))
            return site_of_draft(rw, &rw->changes.items[i]);
    return site_of(rw, def);
}

/* ---- Comparing their lanes ---- */

bool works_by_lane(const Inst *inst)
{
    return op_of(inst) != IMPLICIT_DEF &&
           (has_trait(inst, TRAIT_VALU) ||
            (inst->dst_count && !is_sgpr(inst->dst[0]) && !has_trait(inst, TRAIT_SALU)));
}

bool site_covers(Site first, ExecRegion later)
{
    if (region_equal(first.region, later))
        return true;
    if (first.region.block->has_side_exit)
        return false;
    if (!works_by_lane(first.inst))
        return true;
    return first.region.block != later.block &&
           (op_of(first.inst) == PHI || region_has_all_leaving(first.region));
}

/* Dominance says which lanes ran a block only if they keep to the edges. */
static bool needs_lanes_on_edges(Site first, ExecRegion later)
{
    return first.region.block != later.block && works_by_lane(first.inst);
}

bool covers(Rewrite *rw, Site first, ExecRegion later)
{
    if (is_if_conversion(rw) && !first.region.block->has_side_exit)
        return true;
    return site_covers(first, later) &&
           (!needs_lanes_on_edges(first, later) || lanes_follow_edges(rewrite_lanes(rw)));
}

bool require_covers(Rewrite *rw, Site first, ExecRegion later)
{
    if (covers(rw, first, later))
        return true;
    const Inst *culprit = first.inst->block ? first.inst : NULL;
    if (first.region.block->has_side_exit)
        return refuse(rw, culprit, "inline assembly may jump out of the middle of the block");
    if (site_covers(first, later))
        return refuse(rw, culprit, "the function sets EXEC by other means than SI_IF and SI_LOOP");
    if (!first.inst->dst_count || rewrite_find_new(rw, first.inst->dst[0]))
        return refuse(rw, culprit, "EXEC changes between the instructions that would become one");
    return refuse(rw, culprit, "lanes may have been switched on since %s was made",
                  name_of(rw, first.inst->dst[0]));
}

bool leaves_divergent_loop(Rewrite *rw, const Block *from, const Block *to)
{
    return from != to && flow_leaves_divergent_loop(rewrite_flow(rw), from, to);
}

bool require_same_region(Rewrite *rw, const Inst *inst, ExecRegion region)
{
    if (region_equal(site_of(rw, inst).region, region))
        return true;
    if (inst->block != region.block)
        return refuse(rw, inst, "%s is in another block, where EXEC may differ", mention(rw, inst));
    const Inst *culprit = NULL;
    states_survive(inst, NULL, STATE_EXEC, &culprit);
    return inst->region < region.index
               ? refuse(rw, culprit, "EXEC changes after %s", mention(rw, inst))
               : refuse(rw, inst, "EXEC changes before %s", mention(rw, inst));
}

bool require_no_wqm_or_wwm(Rewrite *rw)
{
    const Inst *cause;
    return !lanes_need_wqm_or_wwm(rewrite_lanes(rw), &cause) ||
           refuse(rw, cause, "llc will switch more lanes on for what feeds %s",
                  cause ? mention(rw, cause) : "the function's results");
}
