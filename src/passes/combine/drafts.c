#include "passes/combine/drafts.h"

#include "rewrite/cost.h"
#include "rewrite/pairs.h"

#include <assert.h>

Inst *draft_step(Rewrite *rw, Step step, Operand a, Operand b)
{
    bool reversed;
    Op op = formula_operation(rw->function, step, STEP_NONE, &reversed);
    assert(op != UNMODELLED);
    return reversed ? DRAFT(rw, op, b, a) : DRAFT(rw, op, a, b);
}

Inst *draft_fused(Rewrite *rw, Step first, Step second, Operand a, Operand b, Operand c)
{
    bool reversed;
    Op op = formula_operation(rw->function, first, second, &reversed);
    assert(op != UNMODELLED);
    return DRAFT(rw, op, a, b, c);
}

Inst *draft_select(Rewrite *rw, Operand if_clear, Operand if_set, Operand mask)
{
    return draft_with_mask(rw, V_CNDMASK_B32, if_clear, if_set, mask);
}

Operand insert_at_anchor(Rewrite *rw, Inst *draft)
{
    return rewrite_insert_before(rw, rw->anchor, draft);
}

bool replace_with_value(Rewrite *rw, const Inst *inst, Operand value)
{
    return rewrite_to_value(rw, inst, value_of(value)) && require_no_loss(rw);
}
