/* Scalar logic on lane masks. */
#include "passes/combine/lanes.h"
#include "passes/combine/topics.h"

/* exec & m  ==>  m, when m was made under this EXEC */
static bool drop_and_with_exec(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    Operand exec = physical_register(phys_mask(rw->target, WORD_EXEC));
    if (!as_logic(rw, inst, &logic) || logic != LOGIC_AND)
        return false;
    Operand mask = inst->src[same_value(inst->src[0], exec)];
    if (!is_virtual(mask) || (!same_value(inst->src[0], exec) && !same_value(inst->src[1], exec)))
        return false;
    if (!mask_is_within_exec(rw, mask))
        return refuse(rw, def_of(mask), "%s may have bits set for inactive lanes",
                      name_of(rw, mask));
    return replace_with_value(rw, inst, mask);
}

static const Rule rules[] = {
    {"drop-and-with-exec", "remove an AND with EXEC from a mask that was made under it",
     .at_inst = drop_and_with_exec, .ops = OPS(S_AND_B32, S_AND_B64)},
};

const RuleSet mask_rules = RULE_SET(rules);
