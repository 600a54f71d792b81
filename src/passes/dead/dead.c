/* dead-mi-elimination: erases instructions whose results nobody reads. */
#include "passes/passes.h"
#include "rewrite/conditions.h"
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
