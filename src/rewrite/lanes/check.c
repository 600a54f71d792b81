/* Goes through the staged changes, and sees to results that are made in a new place.
 *
 * check_lanes is all that this file exports: a test links another in its place. */
#include "rewrite/lanes/check.h"

#include "analysis/copies.h"
#include "rewrite/lanes/masks.h"
#include "rewrite/lanes/reads.h"

/* ---- Doing the work of another instruction ---- */

/* Whether it would do something else for one lane if other lanes were switched on. */
static bool depends_on_other_lanes(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (is_physical(*source) && phys_state(source->phys) == STATE_EXEC)
            return true;
    return inst_touches_inactive_lanes(inst);
}

/* That `maker`, which did not run for `old` before, can do so in every lane. Across blocks, llc
 * lets one arm reuse a VGPR that only the other arm's lanes need, and whole-wave code in that arm
 * would overwrite those lanes too. */
static bool check_stand_in(Rewrite *rw, Site maker, const Inst *old)
{
    ExecRegion region = site_of(rw, old).region;
    if (region_equal(maker.region, region))
        return true;
    if (depends_on_other_lanes(maker.inst))
        return refuse(rw, old, "%s must run for just the lanes that it does", mention(rw, old));
    if (!require_covers(rw, maker, region))
        return false;
    if (!is_if_conversion(rw) && leaves_divergent_loop(rw, maker.region.block, region.block))
        return refuse(rw, old, "%s comes after a loop that lanes leave at different times",
                      mention(rw, old));
    return !works_by_lane(maker.inst) || require_no_wqm_or_wwm(rw);
}

static bool require_unread_until(Rewrite *rw, Operand result, ExecRegion region)
{
    FOR_EACH_USE (use, result.reg)
        if (use->user->block == region.block && op_of(use->user) != PHI &&
            use->user->region < region.index)
            return refuse(rw, use->user, "%s is read before the lanes rejoin", name_of(rw, result));
    return true;
}

/* A vector result that an instruction already makes is there for each lane, even after a loop. */
static bool check_result(Rewrite *rw, const Change *change, Site draft, Operand result)
{
    const Inst *old = def_of(result);
    if (is_physical(result) && change->kind == CHANGE_REPLACE && is_and_with_exec(rw, change->inst))
        return check_mask(rw, change->inst, result, draft);
    if (!old)
        return true;
    if (!check_mask(rw, old, result, draft))
        return false;
    if (change->kind == CHANGE_REPLACE && old == change->inst)
        return true;
    if (change->kind == CHANGE_REPLACE && is_vector_register(result))
        return require_covers(rw, draft, site_of(rw, old).region);
    return check_stand_in(rw, draft, old) &&
           (op_of(old) != PHI || require_unread_until(rw, result, draft.region));
}

/* What the draft replaces, takes the result of, or is put in front of; else NULL. */
static const Inst *instruction_served(const Rewrite *rw, const Change *change)
{
    const Inst *draft = change->draft;
    if (change->kind == CHANGE_INSERT && draft->dst_count && def_of(draft->dst[0]))
        return def_of(draft->dst[0]);
    return change->inst && rewrite_staged(rw, change->inst) ? change->inst : NULL;
}

static bool check_draft(Rewrite *rw, const Change *change)
{
    if (has_trait(change->draft, TRAIT_DEBUG))
        return true;
    Site draft = site_of_draft(rw, change);
    for (unsigned i = 0; i < draft.inst->dst_count; i++)
        if (!check_result(rw, change, draft, draft.inst->dst[i]))
            return false;
    return check_reads(rw, draft, instruction_served(rw, change));
}

/* ---- The other changes ---- */

static bool check_forward(Rewrite *rw, Reg *reg, Operand value)
{
    const Inst *old = reg->def;
    if (!old)
        return true;
    static const Inst undefined = {.form.op = IMPLICIT_DEF, .traits = TRAIT_GENERIC};
    ExecRegion region = site_of(rw, old).region;
    Site maker = site_of_staged_def(rw, value);
    if (!maker.inst)
        maker = (Site){&undefined, region};
    if (!require_kept_by_inactive_lanes(rw, value) ||
        !check_mask(rw, old, virtual_register(reg), maker))
        return false;
    MovedRead verdict = check_moved_read(rw, old, value, region);
    if (verdict != READ_IS_NEW)
        return verdict == READ_MAY_MOVE;
    return check_stand_in(rw, maker, old) && check_shared_mask(rw, maker, value);
}

/* The mask of the SI_IF whose lanes alone enter the block; or NO_OPERAND. */
static Operand condition_of_arm(const Block *block)
{
    const Inst *branch = block->predecessors.count == 1
                             ? block_first_terminator(block->predecessors.items[0])
                             : NULL;
    return branch && op_of(branch) == SI_IF && branch_target(branch) != block ? branch->src[0]
                                                                              : NO_OPERAND;
}

/* A rule that merges two ifs vouches that their forks have the same lanes. So then do their arms.
 */
static bool are_merged_arms(const Rewrite *rw, ExecRegion a, ExecRegion b)
{
    Operand condition = condition_of_arm(a.block);
    return is_if_conversion(rw) && !a.index && !b.index && def_of(condition) &&
           same_value(condition, condition_of_arm(b.block));
}

static bool check_move(Rewrite *rw, const Inst *inst, ExecRegion place)
{
    Site moved = {inst, place};
    if (region_equal(place, site_of(rw, inst).region))
        return true;
    if (are_merged_arms(rw, place, site_of(rw, inst).region))
        return require_no_wqm_or_wwm(rw);
    if (!check_stand_in(rw, moved, inst))
        return false;
    for (unsigned i = 0; i < inst->dst_count; i++)
        if (def_of(inst->dst[i]) && !check_mask(rw, inst, inst->dst[i], moved))
            return false;
    return true;
}

/* A def that now gives another value must give it to each lane of the users that change with it. */
static bool check_revalue(Rewrite *rw, Reg *reg)
{
    const Change *edit = reg->def ? rewrite_staged(rw, reg->def) : NULL;
    if (!edit || !edit->draft)
        return true;
    Site def = site_of_draft(rw, edit);
    FOR_EACH_USE (use, reg)
        if (rewrite_staged(rw, use->user) &&
            !check_fresh_read(rw, def, virtual_register(reg), site_of(rw, use->user).region))
            return false;
    return true;
}

/* A lane read can give way to its source's value only if that is in every lane that it may pick.
 * What takes over the anchor's DPP must find the same lanes active. */
static bool check_lane_read(Rewrite *rw, const Inst *old, const Inst *draft)
{
    if (form_is_dpp(draft->form) && !form_is_dpp(old->form))
        return require_same_region(rw, rw->anchor, site_of(rw, old).region);
    if (!has_trait(old, TRAIT_CROSS_LANE) || has_trait(draft, TRAIT_CROSS_LANE))
        return true;
    FOR_EACH_SOURCE (source, old) {
        const Inst *writer = is_vector_register(*source) ? writer_of_part(*source) : NULL;
        if (writer && !require_same_region(rw, writer, site_of(rw, old).region))
            return false;
    }
    return true;
}

static bool check_change(Rewrite *rw, const Change *change)
{
    /* With several defs to a register, nothing says which of them wrote a lane. */
    if ((rw->vouched & STATE_OTHER_REGISTERS) && change_removes(change) &&
        !require_same_region(rw, rw->anchor, site_of(rw, change->inst).region))
        return false;
    switch (change->kind) {
    case CHANGE_REPLACE:
        return check_lane_read(rw, change->inst, change->draft) && check_draft(rw, change);
    case CHANGE_INSERT:
        return check_draft(rw, change);
    case CHANGE_ERASE:
        return !(change->inst->writes & STATE_EXEC) || is_if_conversion(rw) ||
               refuse(rw, change->inst, "%s sets EXEC", mention(rw, change->inst));
    case CHANGE_MOVE:
        return check_move(rw, change->inst, region_before(change->block, change->place));
    case CHANGE_FORWARD:
        return check_forward(rw, change->reg, change->value);
    case CHANGE_REVALUE:
        return check_revalue(rw, change->reg);
    default:
        return true;
    }
}

static void locate_new_registers(Rewrite *rw)
{
    for (uint32_t i = 0; rw->new_registers.count && i < rw->changes.count; i++) {
        const Inst *draft = rw->changes.items[i].draft;
        for (unsigned j = 0; draft && j < draft->dst_count; j++) {
            NewRegister *made = rewrite_find_new(rw, draft->dst[j]);
            if (made)
                made->change = &rw->changes.items[i];
        }
    }
}

bool check_lanes(Rewrite *rw)
{
    locate_new_registers(rw);
    for (uint32_t i = 0; i < rw->matched.count; i++)
        if (!check_matched_def(rw, rw->matched.items[i]))
            return false;
    for (uint32_t i = 0; i < rw->changes.count; i++)
        if (!check_change(rw, &rw->changes.items[i]))
            return false;
    return true;
}
