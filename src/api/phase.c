#include "api/phase.h"

Phase phase_of(const Function *function)
{
    if (function->regs.count)
        return function->is_ssa ? PHASE_SSA : PHASE_ALLOCATING;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (is_of_family(inst, FAMILY_HARD_WAIT))
                return PHASE_FINAL;
    return PHASE_ALLOCATED;
}
