#include "rewrite/implicit_defs.h"

/* ---- VCC and SCC ---- */

static States written_as_first_result(const Inst *inst)
{
    return inst->dst_count && is_physical(inst->dst[0]) ? phys_state(inst->dst[0].phys) : 0;
}

static States flagged_dead(const Inst *inst)
{
    States states = 0;
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && (operand->flags & OPERAND_DEAD) &&
            !phys_equal(operand->phys, PHYS_NONE))
            states |= phys_state(operand->phys);
    return states;
}

/* The states that `draft` leaves just as `old` did: by the same operation, or as the result that
 * every rule preserves. */
static States written_alike(const Inst *old, const Inst *draft)
{
    if (op_of(draft) == op_of(old) || op_of(draft) == operations[op_of(old)].swapped)
        return STATE_VCC | STATE_SCC;
    return written_as_first_result(old) & written_as_first_result(draft);
}

static States live_past(Rewrite *rw, const Change *change)
{
    const Liveness *liveness = rewrite_liveness(rw);
    if (change->kind != CHANGE_INSERT)
        return live_after(liveness, change->inst);
    return change->inst ? live_before(liveness, change->inst) : live_out(liveness, change->block);
}

/* The states whose values change if `old` gives way to a draft that writes `writes`, or to none. */
static States disturbed_by_removal(const Inst *old, const Inst *draft, States writes)
{
    States disturbed = writes | old->writes;
    if (draft)
        disturbed &= (States) ~(writes & old->writes & written_alike(old, draft));
    if (disturbed & STATE_SCC)
        disturbed &= (States) ~(flagged_dead(old) & STATE_SCC);
    return disturbed;
}

bool check_states(Rewrite *rw, const Change *change)
{
    States guarded = (STATE_VCC | STATE_SCC) & (States)~rw->vouched;
    States new_reads = 0, disturbed = 0;
    if (change->draft)
        inst_find_states(change->draft, &new_reads, &disturbed);
    if (change_removes(change)) {
        new_reads &= (States)~change->inst->reads;
        disturbed = disturbed_by_removal(change->inst, change->draft, disturbed);
    }
    if (new_reads & guarded)
        return refuse(rw, change->inst, "%s is not known to hold the value",
                      state_name(new_reads & guarded));
    disturbed &= guarded;
    if (disturbed)
        disturbed &= live_past(rw, change);
    return !disturbed || refuse(rw, change->inst, "%s is live", state_name(disturbed));
}

/* ---- Side defs ---- */

static bool defines(const Inst *draft, Operand def)
{
    if (!draft)
        return false;
    FOR_EACH_OPERAND (operand, draft)
        if (is_def(*operand) && same_name(*operand, def))
            return true;
    return false;
}

static bool is_side_def_kept(const Rewrite *rw, const Change *removal, Operand def)
{
    bool is_kept = defines(removal->draft, def);
    for (uint32_t i = 0; !is_kept && i < rw->changes.count; i++)
        is_kept = defines(rw->changes.items[i].draft, def);
    return is_kept;
}

/* One that only widens the first result goes with it. check_states sees to VCC and SCC. */
static bool is_side_def_needed(const Rewrite *rw, const Inst *inst, Operand def)
{
    if (is_physical(def))
        return !(def.flags & OPERAND_DEAD) &&
               !(phys_state(def.phys) & (rw->vouched | STATE_VCC | STATE_SCC));
    return def.reg->use_count && !(is_virtual(inst->dst[0]) && inst->dst[0].reg == def.reg);
}

/* A rule goes by the operation, whose meaning says nothing of a def that has been added to it. */
bool check_side_defs(Rewrite *rw, const Change *removal)
{
    const Inst *inst = removal->inst;
    FOR_EACH_BETWEEN (extra, inst->extra, inst->extra + inst->extra_count)
        if (is_def(*extra) && is_side_def(inst, extra) && is_side_def_needed(rw, inst, *extra) &&
            !is_side_def_kept(rw, removal, *extra))
            return refuse(rw, inst, "%s also defines %s", mention(rw, inst), name_of(rw, *extra));
    return true;
}
