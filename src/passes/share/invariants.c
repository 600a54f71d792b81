/* Loop-invariant code motion. llc has done it once, but it leaves cheap instructions, sinks others
 * back, and has not seen what rewrites have added since. */
#include "passes/share/merge.h"

static bool is_invariant(const Flow *flow, const Inst *inst)
{
    const Loop *loop = flow_node(flow, inst->block)->loop;
    if (!loop)
        return false;
    FOR_EACH_SOURCE (source, inst) {
        const Inst *def = def_of(*source);
        if (def && loop_contains(flow, loop, def->block) && !is_constant_register(*source))
            return false;
    }
    return true;
}

/* Constants have a rule of their own. A move would take the place of any other quick instruction
 * whose user overwrites its result. */
static bool is_worth_hoisting(Rewrite *rw, const Inst *inst)
{
    if (is_constant_register(inst->dst[0]) || op_of(inst) == IMPLICIT_DEF ||
        !inst->dst[0].reg->uses)
        return false;
    FOR_EACH_USE (use, inst->dst[0].reg)
        if (takes_over_register(use) && op_of(use->user) != REG_SEQUENCE &&
            op_of(use->user) != COPY && op_cycles(rw->target, op_of(inst)) <= 1)
            return refuse(rw, use->user, "%s would still have to be moved into %s",
                          name_of(rw, inst->dst[0]), mention(rw, use->user));
    return true;
}

/* loop { a = f(x) }  ==>  a = f(x); loop { } */
static void hoist_invariants(Rewrite *rw, const Function *function)
{
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && function->is_ssa; i++) {
        const Block *block = flow_block_in_walk(flow->reverse_postorder, flow->count, i, 1);
        for (const Inst *next = flow_node(flow, block)->loop ? block->first : NULL; next;
             next = next->next) {
            const Inst *inst = next->block ? next : NULL;
            while (inst && op_of(inst) != PHI && is_invariant(flow, inst) &&
                   is_shareable(rw, inst)) {
                rewrite_begin(rw, inst);
                inst = is_worth_hoisting(rw, inst) ? hoist_from_loop(rw, inst) : NULL;
            }
        }
    }
}

static const Rule rules[] = {
    {"hoist-invariant", "compute before a loop what is the same in every iteration",
     .at_function = hoist_invariants},
};

const RuleSet invariant_rules = RULE_SET(rules);
