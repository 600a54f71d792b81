#include "rewrite/widening.h"

typedef struct Widening {
    const Inst *cause; /* or NULL */
} Widening;

static bool widens_lanes(const Inst *inst)
{
    static const char *const prefixes[] = {
        "WQM",
        "SOFT_WQM",
        "STRICT_",
        "V_SET_INACTIVE",
        "IMAGE_SAMPLE",
        "IMAGE_GATHER4",
        "IMAGE_GET_LOD",
        "LDS_PARAM_LOAD",
        "LDS_DIRECT_LOAD",
        "DS_PARAM_LOAD",
        "DS_DIRECT_LOAD",
        "SI_INIT_WHOLE_WAVE",
        "SI_WHOLE_WAVE_FUNC_SETUP",
    };
    for (size_t i = 0; op_of(inst) == UNMODELLED && i < COUNT_OF(prefixes); i++)
        if (text_starts_with(*inst->name, text_of(prefixes[i])))
            return true;
    return false;
}

static const Inst *find_cause(const Function *function)
{
    if (!function->has_had[UNMODELLED])
        return NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (widens_lanes(inst))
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
