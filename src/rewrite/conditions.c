#include "rewrite/conditions.h"

#include "analysis/formula.h"

bool require_stable(Rewrite *rw, const Inst *reader, Operand source)
{
    return is_stable(source) ||
           refuse(rw, reader,
                  is_physical(source) ? "%s is a physical register" : "%s has several defs",
                  name_of(rw, source));
}

bool require_sole_user(Rewrite *rw, const Reg *reg, const Inst *user)
{
    FOR_EACH_USE (use, reg)
        if (use->user != user)
            return refuse(rw, use->user, "%s is also used by %s", name_of(rw, *use->operand),
                          mention(rw, use->user));
    return true;
}

bool require_one_result(Rewrite *rw, const Inst *inst)
{
    if (has_one_result(inst))
        return true;
    Operand second = inst->dst[1];
    return refuse(rw, is_virtual(second) ? second.reg->uses->user : inst, "the %s of %s is read",
                  has_trait(inst, TRAIT_VALU) ? "carry out" : "SCC result", mention(rw, inst));
}

bool require_same_block(Rewrite *rw, const Inst *other, const Inst *inst)
{
    return other->block == inst->block ||
           refuse(rw, other, "%s is in another block", mention(rw, other));
}

bool require_same_mode(Rewrite *rw, const Inst *first, const Inst *last)
{
    const Inst *culprit = NULL;
    return !rw->function->writes_mode || first == last ||
           states_survive(first, last, STATE_MODE, &culprit) ||
           refuse(rw, first, "the floating-point mode may change after %s", mention(rw, first));
}

bool require_fixed_mode(Rewrite *rw)
{
    return !function_mode_varies(rw->function) ||
           refuse(rw, NULL, "the function changes its floating-point mode, or its caller may");
}

bool require_free(Rewrite *rw, States state, const Inst *first, const Inst *last)
{
    const Liveness *liveness = rewrite_liveness(rw);
    if ((live_before(liveness, first) | live_after(liveness, first)) & state)
        return refuse(rw, first, "%s is live", state_name(state));
    const Inst *culprit = NULL;
    if (first != last && !states_survive(first, last, state, &culprit)) {
        if (culprit)
            return refuse(rw, culprit, "%s overwrites %s", mention(rw, culprit), state_name(state));
        return refuse(rw, last, "%s is too far away to be reached in %s", mention(rw, last),
                      state_name(state));
    }
    rewrite_vouch_for(rw, state);
    return true;
}
