#include "rewrite/widening.h"

typedef struct Widening {
    const Inst *cause; /* or NULL */
} Widening;

static const Inst *find_cause(const Function *function)
{
    if (!function->has_had[UNMODELLED])
        return NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (is_of_family(inst, FAMILY_WHOLE_QUAD))
                return inst;
    return NULL;
}

bool require_written_lanes(Rewrite *rw)
{
    if (!rw->widening) {
        rw->widening = ARENA_NEW(rw->arena, Widening);
        rw->widening->cause = find_cause(rw->function);
    }
    const Inst *cause = rw->widening->cause;
    return !cause ||
           refuse(rw, cause, "llc will switch more lanes on for what feeds %s", mention(rw, cause));
}
