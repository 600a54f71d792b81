#include "rewrite/scan_limits.h"

#include "analysis/copies.h"

static bool refuse_as_too_far(Rewrite *rw, const Inst *culprit, unsigned limit)
{
    return refuse(rw, culprit, "llc looks no further than %u instructions", limit);
}

/* ---- From a move to its user, for a write of EXEC ---- */

/* Where the scan starts; NULL if the fold needs none. */
static const Inst *start_of_exec_scan(const Inst *def, const Inst *user)
{
    if (has_trait(user, TRAIT_CROSS_LANE) && is_sgpr(user->dst[0]) && def_of(user->src[0]) == def)
        return writer_of_part(user->src[0]);
    return (def->reads & STATE_EXEC) && is_register(def->src[0]) ? def : NULL;
}

static bool require_exec_scan(Rewrite *rw, const Inst *def, unsigned limit)
{
    const Inst *first = start_of_exec_scan(def, rw->anchor);
    /* Between blocks it is commit that refuses. */
    if (!first || first->block != rw->anchor->block)
        return true;
    ScanBudget budget = scan_budget(limit);
    for (const Inst *inst = first->next; inst && inst != rw->anchor; inst = inst->next)
        if (!scan_step(&budget, inst))
            return refuse_as_too_far(rw, rw->anchor, limit);
    return true;
}

/* ---- Around an instruction, to see that VCC is free ---- */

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
static bool llc_sees_free(const Inst *place, States state, unsigned limit)
{
    const Inst *inst = place;
    for (unsigned left = limit; inst && left; inst = inst->next) {
        if (inst->writes & state)
            return true;
        left -= !has_trait(inst, TRAIT_DEBUG);
    }
    if (!inst)
        return true;
    inst = place->prev;
    for (unsigned left = limit; inst && left; inst = inst->prev) {
        if ((inst->writes | inst->reads) & state)
            return is_flagged_as_ending(inst, state);
        left -= !has_trait(inst, TRAIT_DEBUG);
    }
    return !inst;
}

/* The scan is made at the first instruction that the rewrite gives VCC to. */
static bool require_vcc_scan(Rewrite *rw, unsigned limit)
{
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Change *change = &rw->changes.items[i];
        States reads = 0, writes = 0;
        if (change->kind == CHANGE_REPLACE)
            inst_find_states(change->draft, &reads, &writes);
        if ((reads | writes) & STATE_VCC &&
            !((change->inst->reads | change->inst->writes) & STATE_VCC))
            return llc_sees_free(change->inst, STATE_VCC, limit) ||
                   refuse_as_too_far(rw, change->inst, limit);
    }
    return true;
}

bool require_within_llc_scans(Rewrite *rw, const Inst *inst)
{
    const Rule *rule = rw->rule;
    return (!rule->llc_exec_scan || require_exec_scan(rw, inst, rule->llc_exec_scan)) &&
           (!rule->llc_vcc_scan || require_vcc_scan(rw, rule->llc_vcc_scan));
}
