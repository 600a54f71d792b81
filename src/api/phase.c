#include "api/phase.h"

/* A soft wait is only a request, which llc has yet to work out. */
static bool is_settled_wait(const Inst *inst)
{
    Text name = inst_name(inst);
    bool waits = text_starts_with(name, TEXT("S_WAIT")) || text_is(name, "S_DELAY_ALU");
    return waits && !text_contains(name, TEXT("_soft"));
}

Phase phase_of(const Function *function)
{
    if (function->regs.count)
        return function->is_ssa ? PHASE_SSA : PHASE_ALLOCATING;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (is_settled_wait(inst))
                return PHASE_FINAL;
    return PHASE_ALLOCATED;
}
