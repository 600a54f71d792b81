/* dead-mi-elimination: erases instructions whose results nobody reads. */
#include "passes/passes.h"
#include "rewrite/match.h"

/* ---- Physical results ---- */

/* The calling convention keeps the stack, frame and base pointers in these three. */
#define STACK_REGISTERS PHYS_WORDS(WORD_SGPR0 + 32, 3)

/* Whether the hardware or the runtime may read the register with no operand to show it. */
static bool is_reserved(const Function *function, PhysReg reg)
{
    if (phys_bank(reg) != BANK_SGPR || phys_is_constant(reg) ||
        (phys_state(reg) & (STATE_VCC | STATE_SCC)))
        return false;
    return !(phys_member(reg) & MEMBERS_SGPR) || phys_overlap(reg, STACK_REGISTERS) ||
           phys_overlap(reg, function->scratch_descriptor);
}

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

/* That nothing reads what `def` writes to a physical register. Once EXEC has changed, a write of a
 * vector register may spare some of the lanes that `def` wrote. */
static bool require_unread(Rewrite *rw, const Inst *def, Operand result)
{
    PhysReg reg = result.phys;
    const Inst *rival = NULL;
    bool same_lanes = true;
    Reach reach = reach_of(LONGEST_SCAN);
    for (const Inst *inst = def->next; inst; inst = inst->next) {
        if (!reach_passes(&reach, inst))
            return false;
        if (inst_reads_physical(inst, reg))
            return refuse_as_read(rw, def, result, rival, inst);
        const Operand *write = covering_def(inst, reg);
        if (write && same_lanes && !only_marks(inst, write, reg))
            return true;
        if (write)
            rival = inst;
        same_lanes &= phys_bank(reg) == BANK_SGPR || !(inst->writes & STATE_EXEC);
    }
    return require_not_live_out(rw, def->block, result);
}

/* ---- The rule ---- */

static bool require_unneeded(Rewrite *rw, const Inst *inst, Operand result)
{
    /* A PHI may be its own only user. */
    if (is_virtual(result))
        return !result.reg->use_count || (op_of(inst) == PHI && reg_sole_user(result.reg) == inst);
    if (!result.phys.halves)
        return true;
    if ((phys_state(result.phys) & STATE_EXEC) ||
        (!(result.flags & OPERAND_DEAD) && !require_unread(rw, inst, result)))
        return false;
    return !is_reserved(rw->function, result.phys) ||
           refuse(rw, NULL, "%s is reserved, and may be read with no operand to show it",
                  name_of(rw, result));
}

/* t = op ...  ==>  nothing, if nothing reads t */
static bool erase_unused(Rewrite *rw, const Inst *inst)
{
    if (!inst->dst_count && !inst_is_pure(inst))
        return false;
    FOR_EACH_OPERAND (operand, inst)
        if (is_def(*operand) && !require_unneeded(rw, inst, *operand))
            return false;

    if (!inst_is_pure(inst))
        return refuse(rw, inst,
                      has_trait(inst, TRAIT_LOAD) ? "the load may be volatile or atomic"
                                                  : "it has an effect beside its results");
    if (inst_may_raise_exception(inst))
        return refuse(rw, inst, "without nofpexcept it may raise a floating-point exception");
    rewrite_vouch_for(rw, STATE_M0 | STATE_OTHER_REGISTERS);
    return rewrite_erase(rw, inst);
}

static const Rule rules[] = {
    {"erase-unused", "an instruction with no effect and no reader goes", .at_inst = erase_unused},
};

static const RuleSet dead_rules = RULE_SET(rules);

const Pass dead_pass = {
    .name = "dead-mi-elimination",
    .summary = "erase instructions whose results are not used",
    .sets = SETS(&dead_rules),
    .walk = WALK_BACKWARD,
    .settles = true,
};
