#include "rewrite/conditions.h"

#include "analysis/lanes.h"
#include "rewrite/match.h"

/* ---- What llc would see ---- */

static unsigned horizon_of(const Rewrite *rw)
{
    return rw->driver->options.as_llc ? rw->rule->llc_horizon : 0;
}

static bool refuse_as_too_far(Rewrite *rw, const Inst *culprit)
{
    return refuse(rw, culprit, "llc looks no further than %u instructions", horizon_of(rw));
}

/* That `last` follows `first` within the rule's llc_horizon. Always so without -as-llc. */
static bool require_within_horizon(Rewrite *rw, const Inst *first, const Inst *last)
{
    unsigned horizon = horizon_of(rw);
    if (!horizon)
        return true;
    Reach reach = reach_of(horizon);
    for (const Inst *inst = first->next; inst && inst != last; inst = inst->next)
        if (!reach_passes(&reach, inst))
            return refuse_as_too_far(rw, last);
    return true;
}

static bool is_flagged_as_ending(const Inst *inst, States state)
{
    uint8_t ending = inst->writes & state ? OPERAND_DEAD : OPERAND_KILLED;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == OPERAND_REGISTER_MASK ||
            (is_physical(*operand) && phys_state(operand->phys) == state &&
             (operand->flags & ending)))
            return true;
    return false;
}

/* llc knows a state to be free if a write or the end of the block comes soon after, or if the start
 * of the block or a flag that ends its life came shortly before. */
static bool llc_sees_free(const Inst *place, States state, unsigned horizon)
{
    const Inst *inst = place;
    for (unsigned left = horizon; inst && left; inst = inst->next) {
        if (inst->writes & state)
            return true;
        left -= !has_trait(inst, TRAIT_DEBUG);
    }
    if (!inst)
        return true;
    inst = place->prev;
    for (unsigned left = horizon; inst && left; inst = inst->prev) {
        if ((inst->writes | inst->reads) & state)
            return is_flagged_as_ending(inst, state);
        left -= !has_trait(inst, TRAIT_DEBUG);
    }
    return !inst;
}

/* ---- Conditions ---- */

/* Whether each lane of the reader got the last value that the source had for that lane. */
static bool is_current_after_loop(Rewrite *rw, const Inst *reader, Operand source)
{
    const Inst *def = source.reg->def;
    if (is_sgpr(source))
        return !has_trait(reader, TRAIT_VALU) && (!reader->dst_count || is_sgpr(reader->dst[0]));
    if (inst_touches_inactive_lanes(def))
        return false;
    return def->block != reader->block || timeline_same_exec(rewrite_timeline(rw), def, reader);
}

bool require_kept_by_idle_lanes(Rewrite *rw, Operand value)
{
    const Inst *def = def_of(value);
    if (!may_outrun_its_copy(value) ||
        !flow_leaves_divergent_loop(rewrite_flow(rw), def->block, rw->function->blocks.items[0]))
        return true;
    return refuse(rw, def, "%s may change in lanes that have left its loop", name_of(rw, value));
}

bool require_readable_at(Rewrite *rw, const Inst *reader, Operand source, const Inst *place)
{
    if (reader == place)
        return true;
    if (!is_stable(source))
        return refuse(rw, reader,
                      is_physical(source) ? "%s is a physical register" : "%s has several defs",
                      name_of(rw, source));
    if (inst_touches_inactive_lanes(place) && !require_kept_by_idle_lanes(rw, source))
        return false;
    const Inst *def = def_of(source);
    if (!def || reader->block == place->block)
        return true;
    if (!flow_leaves_divergent_loop(rewrite_flow(rw), def->block, place->block) ||
        is_current_after_loop(rw, reader, source))
        return true;
    return refuse(rw, def, "%s changes in a loop that lanes leave at different times",
                  name_of(rw, source));
}

bool require_written_in_all_lanes(Rewrite *rw, Operand value)
{
    const Inst *def = def_of(value);
    bool reaches_all = runs_for_lanes_of(rewrite_timeline(rw), def, rw->anchor) &&
                       (def->block == rw->anchor->block || rewrite_lanes_follow_edges(rw));
    return reaches_all ||
           refuse(rw, def, "lanes may have been switched on since %s was made", name_of(rw, value));
}

static bool require_chain_in_all_lanes(Rewrite *rw, Operand value)
{
    for (unsigned i = 0; i < LONGEST_CHAIN && is_vector_register(value); i++) {
        Operand from = copied_from(value);
        if (from.kind != OPERAND_NONE && !require_written_in_all_lanes(rw, value))
            return false;
        value = from;
    }
    return true;
}

/* Each word of a tuple may have come its own way. */
bool require_copied_in_all_lanes(Rewrite *rw, Operand value)
{
    unsigned halves = operand_halves(value);
    for (uint8_t offset = 0; offset < halves; offset += 2)
        if (!require_chain_in_all_lanes(rw, halves > 2 ? operand_part(value, (Subreg){offset, 2})
                                                       : value))
            return false;
    return true;
}

bool require_sole_user(Rewrite *rw, const Reg *reg, const Inst *user)
{
    FOR_EACH_USE (use, reg)
        if (use->user != user)
            return refuse(rw, use->user, "%s is also used by %s", name_of(rw, *use->operand),
                          mention(rw, use->user));
    return true;
}

bool require_same_exec(Rewrite *rw, const Inst *first, const Inst *last)
{
    if (first->block != last->block)
        return refuse(rw, first, "%s is in another block, where EXEC may differ",
                      mention(rw, first));
    if (timeline_same_exec(rewrite_timeline(rw), first, last))
        return require_within_horizon(rw, first, last);
    const Inst *culprit = NULL;
    states_survive(first, last, STATE_EXEC, &culprit);
    return refuse(rw, culprit, "EXEC changes after %s", mention(rw, first));
}

bool require_same_mode(Rewrite *rw, const Inst *first, const Inst *last)
{
    return timeline_same_mode(rewrite_timeline(rw), first, last) ||
           refuse(rw, first, "the floating-point mode may change after %s", mention(rw, first));
}

bool require_fixed_mode(Rewrite *rw)
{
    return !timeline_mode_varies(rewrite_timeline(rw)) ||
           refuse(rw, NULL, "the function changes its floating-point mode, or its caller may");
}

bool require_free(Rewrite *rw, States state, const Inst *first, const Inst *last)
{
    const Timeline *timeline = rewrite_timeline(rw);
    if ((timeline_live_before(timeline, first) | timeline_live_after(timeline, first)) & state)
        return refuse(rw, first, "%s is live", state_name(state));
    const Inst *culprit = NULL;
    if (first != last && !states_survive(first, last, state, &culprit)) {
        if (culprit)
            return refuse(rw, culprit, "%s overwrites %s", mention(rw, culprit), state_name(state));
        return refuse(rw, last, "%s is too far away to be reached in %s", mention(rw, last),
                      state_name(state));
    }
    if (horizon_of(rw) && !llc_sees_free(first, state, horizon_of(rw)))
        return refuse_as_too_far(rw, first);
    rewrite_vouch_for(rw, state);
    return true;
}
