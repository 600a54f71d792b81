/* A lane that a def did not write holds nothing that may be relied on. So a read may move from one
 * instruction to another that used its result, even if more lanes are active there. Any other new
 * read needs a def that ran for all the lanes of the reader. */
#include "rewrite/lanes/reads.h"

#include "analysis/copies.h"
#include "rewrite/conditions.h"

/* ---- Leaving a divergent loop ---- */

/* Whether each lane of the reader got the last value that the source had for that lane. */
static bool reads_last_value(Rewrite *rw, const Inst *reader, Operand source)
{
    const Inst *def = source.reg->def;
    if (is_sgpr(source))
        return !works_by_lane(reader);
    if (inst_touches_inactive_lanes(def))
        return false;
    return def->block != reader->block || site_of(rw, def).region.index == reader->region;
}

static bool refuse_loop_exit(Rewrite *rw, Operand value)
{
    return refuse(rw, def_of(value), "%s changes in a loop that lanes leave at different times",
                  name_of(rw, value));
}

/* That each lane finds in `source`, in `block`, what it found there at `reader`. */
static bool require_unchanged(Rewrite *rw, const Inst *reader, Operand source, const Block *block)
{
    const Inst *def = def_of(source);
    if (!def)
        return require_stable(rw, reader, source);
    return !leaves_divergent_loop(rw, reader->block, block) ||
           !leaves_divergent_loop(rw, def->block, block) || reads_last_value(rw, reader, source) ||
           refuse_loop_exit(rw, source);
}

bool require_kept_by_inactive_lanes(Rewrite *rw, Operand value)
{
    const Inst *def = def_of(value);
    if (!may_change_in_inactive_lanes(value) ||
        !flow_leaves_divergent_loop(rewrite_flow(rw), def->block, rw->function->blocks.items[0]))
        return true;
    return refuse(rw, def, "%s may change in lanes that have left its loop", name_of(rw, value));
}

/* ---- Reads that move ---- */

/* A compare gives 0 for inactive lanes, so its result depends on EXEC as a lane read's does. */
static bool result_depends_on_exec(const Inst *inst)
{
    return has_trait(inst, TRAIT_CROSS_LANE) ||
           (has_trait(inst, TRAIT_VALU) && is_sgpr(inst->dst[0]));
}

/* A VALU move may be there to copy only the lanes that are active. */
static bool is_move_under_exec(const Inst *inst)
{
    return (inst->reads & STATE_EXEC) && inst_is_move(inst);
}

/* That `value` can be read at `place` instead of the result that `reader` made of it. */
static bool check_bypass(Rewrite *rw, const Inst *reader, Operand value, ExecRegion place)
{
    if ((result_depends_on_exec(reader) || is_move_under_exec(reader)) &&
        !require_same_region(rw, reader, place))
        return false;
    return require_unchanged(rw, reader, value, place.block);
}

static unsigned count_reads(const Inst *inst, const Reg *reg)
{
    unsigned count = 0;
    for (unsigned i = 0; i < inst->src_count + inst->extra_count && i < MANY_OPERANDS; i++)
        count += is_virtual(inst->src[i]) && inst->src[i].reg == reg;
    return count;
}

/* The def of `source`, or of a register that it is a copy of, that reads `reg`; or NULL. */
static const Inst *reader_behind(Operand source, const Reg *reg)
{
    for (unsigned i = 0; i < LONGEST_CHAIN && def_of(source); i++, source = copied_from(source))
        if (op_of(def_of(source)) != PHI && count_reads(def_of(source), reg))
            return def_of(source);
    return NULL;
}

/* Whether the rewrite takes a read of the register away from `inst`. */
static bool drops_read(const Rewrite *rw, const Inst *inst, const Reg *reg)
{
    const Change *change = rewrite_staged(rw, inst);
    return !change || !change->draft || count_reads(change->draft, reg) < count_reads(inst, reg);
}

/* The read may come from `inst` itself, or from behind any of its sources, so all of those count.
 */
static MovedRead check_read_from(Rewrite *rw, const Inst *inst, Operand value, ExecRegion place)
{
    MovedRead verdict = count_reads(inst, value.reg) ? READ_MAY_MOVE : READ_IS_NEW;
    if (verdict == READ_MAY_MOVE && !region_equal(site_of(rw, inst).region, place) &&
        !require_unchanged(rw, inst, value, place.block))
        return READ_REFUSED;
    for (unsigned i = 0; i < inst->use_count && i < MANY_OPERANDS; i++) {
        Operand source = *inst->uses[i].operand;
        const Inst *reader = reader_behind(source, value.reg);
        if (!reader || !drops_read(rw, inst, source.reg))
            continue;
        /* The copies that feed a PHI are in other blocks by their nature. */
        if (op_of(inst) == PHI ? !require_unchanged(rw, reader, value, place.block)
                               : !check_bypass(rw, reader, value, place))
            return READ_REFUSED;
        verdict = READ_MAY_MOVE;
    }
    return verdict;
}

/* What the matchers looked through leads to the anchor, and so counts only in its region. */
MovedRead check_moved_read(Rewrite *rw, const Inst *old, Operand value, ExecRegion place)
{
    MovedRead verdict = old ? check_read_from(rw, old, value, place) : READ_IS_NEW;
    if (verdict != READ_IS_NEW || !rw->anchor ||
        !region_equal(site_of(rw, rw->anchor).region, place))
        return verdict;
    for (uint32_t i = 0; verdict == READ_IS_NEW && i < rw->matched.count; i++)
        if (rw->matched.items[i].is_recomputed)
            verdict = check_read_from(rw, rw->matched.items[i].def, value, place);
    return verdict != READ_IS_NEW || rw->anchor == old
               ? verdict
               : check_read_from(rw, rw->anchor, value, place);
}

/* ---- The reads of a draft ---- */

/* Each lane keeps the VGPRs of its own last iteration of a loop, but not the SGPRs. */
bool check_fresh_read(Rewrite *rw, Site def, Operand value, ExecRegion place)
{
    if (!require_covers(rw, def, place))
        return false;
    return (!is_sgpr(value) && !inst_touches_inactive_lanes(def.inst)) ||
           !leaves_divergent_loop(rw, def.region.block, place.block) || refuse_loop_exit(rw, value);
}

static bool names(const Inst *inst, Operand value)
{
    FOR_EACH_OPERAND (operand, inst)
        if (!is_def(*operand) && is_physical(*operand) && phys_overlap(operand->phys, value.phys))
            return true;
    return false;
}

/* Commit's other checks see to VCC and SCC. */
static bool check_physical_read(Rewrite *rw, const Inst *old, Operand value)
{
    States state = phys_state(value.phys);
    if (is_stable(value) || (state & (STATE_VCC | STATE_SCC | rw->vouched)) ||
        (old && names(old, value)))
        return true;
    return state == STATE_EXEC ? require_no_wqm_or_wwm(rw) : require_stable(rw, NULL, value);
}

static bool check_virtual_read(Rewrite *rw, Site draft, const Inst *old, Operand value)
{
    Site def = site_of_staged_def(rw, value);
    if (rewrite_find_new(rw, value))
        return !def.inst || check_fresh_read(rw, def, value, draft.region);
    if (!is_stable(value) && (rw->vouched & STATE_OTHER_REGISTERS))
        return true;
    MovedRead verdict = check_moved_read(rw, old, value, draft.region);
    if (verdict == READ_REFUSED ||
        (inst_touches_inactive_lanes(draft.inst) && !require_kept_by_inactive_lanes(rw, value)))
        return false;
    if (verdict == READ_MAY_MOVE)
        return true;
    return def.inst ? check_fresh_read(rw, def, value, draft.region)
                    : require_stable(rw, NULL, value);
}

/* A PHI reads each input at the end of its edge. One that is made beside the input that it replaces
 * has the same lanes as that had. */
static bool check_phi_input(Rewrite *rw, Site phi, size_t index, Operand before)
{
    Operand value = pair_value(phi.inst, index);
    Site def = site_of_staged_def(rw, value);
    if (same_name(value, before) || !needs_value(value))
        return true;
    if (!def.inst)
        return require_stable(rw, NULL, value);
    const Inst *reader = reader_behind(before, value.reg);
    if (reader)
        return require_unchanged(rw, reader, value, phi.region.block);
    if (def_of(before) && region_equal(site_of(rw, def_of(before)).region, def.region))
        return true;
    return check_fresh_read(rw, def, value, region_at_end(phi_block(phi.inst, index)));
}

static bool check_phi_inputs(Rewrite *rw, Site phi, const Inst *old)
{
    bool is_alike = old && op_of(old) == PHI && old->src_count == phi.inst->src_count;
    for (size_t i = 0; i < pair_count(phi.inst); i++)
        if (!check_phi_input(rw, phi, i, is_alike ? pair_value(old, i) : NO_OPERAND))
            return false;
    return true;
}

/* Whether an edit in place only keeps this read, perhaps as another of its sources. */
static bool is_kept(const Inst *draft, const Inst *old, const Operand *source)
{
    size_t index = (size_t)(source - draft->src);
    if (index < old->src_count && is_virtual(old->src[index]) && old->src[index].reg == source->reg)
        return true;
    unsigned before = count_reads(old, source->reg);
    return before && count_reads(draft, source->reg) <= before;
}

bool check_reads(Rewrite *rw, Site draft, const Inst *old)
{
    const Inst *inst = draft.inst;
    if (op_of(inst) == PHI)
        return check_phi_inputs(rw, draft, old);
    const Change *change = old ? rewrite_staged(rw, old) : NULL;
    bool is_in_place = change && change->draft == inst;
    FOR_EACH_BETWEEN (source, inst->src, inst->extra + inst->extra_count) {
        if (is_virtual(*source) && needs_value(*source)) {
            if (!(is_in_place && is_kept(inst, old, source)) &&
                !check_virtual_read(rw, draft, old, *source))
                return false;
        } else if (is_physical(*source) && needs_value(*source) && source < inst->extra &&
                   !check_physical_read(rw, old, *source)) {
            return false;
        }
    }
    return true;
}

/* ---- What the matchers recorded ---- */

/* Logic on EXEC gives its result for the lanes that were active, as a vector instruction does. */
static bool check_logic_on_exec(Rewrite *rw, const Inst *def, ExecRegion anchor)
{
    static const Inst vector = {.traits = TRAIT_VALU};
    ExecRegion region = site_of(rw, def).region;
    if (leaves_divergent_loop(rw, region.block, anchor.block))
        return refuse_loop_exit(rw, def->dst[0]);
    return require_covers(rw, (Site){&vector, region}, anchor) && require_no_wqm_or_wwm(rw);
}

bool check_matched_def(Rewrite *rw, MatchedDef matched)
{
    const Inst *def = matched.def;
    ExecRegion anchor = site_of(rw, rw->anchor).region;
    if (!matched.is_recomputed && has_trait(def, TRAIT_SALU) && (def->reads & STATE_EXEC))
        return check_logic_on_exec(rw, def, anchor);
    if (!matched.is_recomputed)
        return require_covers(rw, site_of(rw, def), anchor);
    if (result_depends_on_exec(def) && !require_same_region(rw, def, anchor))
        return false;
    FOR_EACH_SOURCE (source, def)
        if (!require_unchanged(rw, def, *source, anchor.block))
            return false;
    return true;
}
