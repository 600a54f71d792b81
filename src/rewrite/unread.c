/* Whether what an instruction writes to a physical register is ever read. */
#include "rewrite/conditions.h"

/* The operand with which it defines all of the register, or NULL. */
static const Operand *covering_def(const Inst *inst, PhysReg reg)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && is_def(*operand) && phys_covers(operand->phys, reg))
            return operand;
    return NULL;
}

/* An implicit def of an ordinary register, or an IMPLICIT_DEF, may only mark it as live. */
static bool only_marks(const Inst *inst, const Operand *def, PhysReg reg)
{
    return is_side_def(inst, def) || (phys_state(reg) == STATE_OTHER_REGISTERS &&
                                      (def >= inst->src || op_of(inst) == IMPLICIT_DEF));
}

/* No block lists a register that its function has reserved, as for whole-wave values. Any register
 * but VCC and SCC may be one. */
static bool require_not_live_out(Rewrite *rw, const Block *block, Operand result)
{
    enum { MOST_LOOKED_AT = 2048 };
    uint64_t looked_at = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Block *successor = block->successors.items[i].block;
        looked_at += 1 + successor->live_ins.count;
        if (looked_at > MOST_LOOKED_AT)
            return false;
        for (uint32_t j = 0; j < successor->live_ins.count; j++)
            if (phys_overlap(successor->live_ins.items[j].reg, result.phys))
                return false;
    }
    if (block->successors.count &&
        (!rw->function->tracks_liveness || phys_state(result.phys) == STATE_OTHER_REGISTERS))
        return refuse(rw, NULL, "%s may be live into a later block that does not list it",
                      name_of(rw, result));
    return true;
}

/* For a result that is read at `reader`. That needs no reason, unless a later instruction seems to
 * replace it first, or the first result of `def` is unused. */
static bool refuse_as_read(Rewrite *rw, const Inst *def, Operand result, const Inst *rival,
                           const Inst *reader)
{
    if (rival && only_marks(rival, covering_def(rival, result.phys), result.phys))
        return refuse(rw, rival, "%s may only mark %s as live, and not write it",
                      mention(rw, rival), name_of(rw, result));
    if (rival)
        return refuse(rw, rival, "EXEC changes, so %s may leave some lanes of %s as they were",
                      mention(rw, rival), name_of(rw, result));
    if (def->dst_count && is_virtual(def->dst[0]))
        return refuse(rw, reader, "%s is read by %s", name_of(rw, result), mention(rw, reader));
    return false;
}

/* Once EXEC has changed, a write of a vector register may spare some of the lanes that `def` wrote.
 */
bool require_unread(Rewrite *rw, const Inst *def, Operand result)
{
    PhysReg reg = result.phys;
    const Inst *rival = NULL;
    bool same_lanes = true;
    ScanBudget budget = scan_budget(LONGEST_SCAN);
    for (const Inst *inst = def->next; inst; inst = inst->next) {
        if (!scan_step(&budget, inst))
            return false;
        if (inst_reads_physical(inst, reg))
            return refuse_as_read(rw, def, result, rival, inst);
        if (inst_is_side_exit(inst) && !require_not_live_out(rw, def->block, result))
            return false;
        const Operand *write = covering_def(inst, reg);
        if (write && same_lanes && !only_marks(inst, write, reg))
            return true;
        if (write)
            rival = inst;
        same_lanes &= phys_bank(reg) == BANK_SGPR || !(inst->writes & STATE_EXEC);
    }
    return require_not_live_out(rw, def->block, result);
}
