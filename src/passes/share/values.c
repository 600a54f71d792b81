/* Value numbering. Blocks are visited after their dominators, and merging two results makes their
 * users alike in turn, so a register's number is its value number. An instruction's twins are then
 * among the other users of any one of its sources, and no table is needed. */
#include "passes/passes.h"
#include "passes/share/merge.h"
#include "rewrite/match.h"

/* How many other uses of a source are looked at, nearest first. */
enum { MOST_RIVALS = 48 };

/* ---- What can be shared ---- */

static bool has_shareable_results(const Inst *inst)
{
    if (!inst->dst_count || def_of(inst->dst[0]) != inst)
        return false;
    for (unsigned i = 1; i < inst->dst_count; i++)
        if (def_of(inst->dst[i]) != inst && !is_physical(inst->dst[i]))
            return false;
    return !(inst->writes & (States)~STATE_SCC);
}

/* Whether its results depend on its sources alone, in each lane that is active. */
static bool is_shareable(Rewrite *rw, const Inst *inst)
{
    if (op_of(inst) == PHI || has_trait(inst, TRAIT_CROSS_LANE) || !has_shareable_results(inst))
        return false;
    if (op_of(inst) == UNMODELLED ? !inst_is_invariant_load(inst)
                                  : inst->extra_count || !inst_is_pure(inst))
        return false;
    if (inst->reads & (States) ~(STATE_EXEC | STATE_MODE))
        return false;
    for (unsigned i = 0; i < inst->extra_count; i++)
        if (is_virtual(inst->extra[i]))
            return false;
    FOR_EACH_SOURCE (source, inst)
        if (!is_stable(*source))
            return false;
    return !inst->writes || !(live_after(rewrite_liveness(rw), inst) & STATE_SCC);
}

/* ---- Likeness ---- */

static bool holds_immediate(Operand source)
{
    return is_virtual(source) && is_immediate(constant_held_by(source.reg));
}

static bool alike_sources(Operand a, Operand b)
{
    if (same_source(a, b))
        return true;
    if (!holds_immediate(a) || !holds_immediate(b) || a.reg->class->halves != b.reg->class->halves)
        return false;
    Reg *other = b.reg;
    b.reg = a.reg;
    return same_source(a, b) && constant_held_by(a.reg).value == constant_held_by(other).value;
}

static bool alike_results(const Inst *a, const Inst *b)
{
    for (unsigned i = 0; i < a->dst_count; i++) {
        Operand x = a->dst[i], y = b->dst[i];
        if (x.kind != y.kind || x.sel != y.sel || x.modifiers != y.modifiers ||
            operand_banks(x) != operand_banks(y) || operand_halves(x) != operand_halves(y))
            return false;
    }
    return a->clamp == b->clamp && a->omod == b->omod && a->unused == b->unused;
}

static bool alike_from(const Inst *a, const Inst *b, unsigned first)
{
    for (unsigned i = first; i < a->src_count; i++)
        if (!alike_sources(a->src[i], b->src[i]))
            return false;
    return alike_results(a, b);
}

static bool are_twins(const Inst *a, const Inst *b)
{
    bool is_same = op_of(a) == op_of(b);
    bool is_swapped = op_of(a) != UNMODELLED && op_of(a) == operations[op_of(b)].swapped;
    if ((!is_same && !is_swapped) || a->form.encoding != b->form.encoding ||
        a->form.variant != b->form.variant || a->src_count != b->src_count ||
        a->dst_count != b->dst_count)
        return false;
    if (is_same && alike_from(a, b, 0))
        return op_of(a) != UNMODELLED || text_equal(inst_name(a), inst_name(b));
    return is_swapped && alike_sources(a->src[0], b->src[1]) &&
           alike_sources(a->src[1], b->src[0]) && alike_from(a, b, 2);
}

/* ---- Finding twins ---- */

/* Its use of the register with the fewest users, constants aside. NULL if it can have no twin. */
static const Use *rarest_use(const Inst *inst)
{
    const Use *rarest = NULL;
    for (unsigned i = 0; i < inst->use_count; i++) {
        const Use *use = &inst->uses[i];
        const Reg *reg = use->operand->reg;
        if ((rarest && rarest->operand->reg->use_count <= reg->use_count) ||
            holds_immediate(*use->operand))
            continue;
        if (reg->use_count == 1)
            return NULL;
        rarest = use;
    }
    return rarest;
}

static bool comes_before(Rewrite *rw, const Inst *a, const Inst *b)
{
    if (a->block == b->block)
        return order_precedes(rewrite_order(rw), a, b);
    const FlowNode *node = flow_node(rewrite_flow(rw), a->block);
    return node->reachable && node->rank < flow_node(rewrite_flow(rw), b->block)->rank;
}

/* The twin that comes last before `inst`, whose result has the least way to go. */
static const Inst *nearest_twin(Rewrite *rw, const Inst *inst)
{
    const Use *own = rarest_use(inst);
    if (!own)
        return NULL;
    const Inst *nearest = NULL;
    const Use *use = own->prev;
    for (unsigned i = 0; i < MOST_RIVALS && use != own; i++, use = use->prev) {
        const Inst *rival = use->user;
        if (rival != inst && are_twins(rival, inst) && comes_before(rw, rival, inst) &&
            (!nearest || comes_before(rw, nearest, rival)) && is_shareable(rw, rival))
            nearest = rival;
    }
    return nearest;
}

/* Sharing saves nothing if an instruction would have to take its place. */
static bool require_worth_sharing(Rewrite *rw, const Inst *inst)
{
    const Reg *reg = inst->dst[0].reg;
    const Inst *user = reg->use_count == 1 ? reg->uses->user : NULL;
    if (user && op_of(user) == PHI && op_cycles(rw->target, op_of(inst)) <= 1)
        return refuse(rw, user, "%s would still have to be moved into %s",
                      name_of(rw, inst->dst[0]), mention(rw, user));
    if (user && op_of(user) == SI_IF && rw->target->generation >= GFX10)
        return refuse(rw, user, "from gfx10 a compare can set EXEC for its own branch");
    return true;
}

/* a = f(x, y) ... b = f(x, y)  ==>  a = f(x, y) ... b is a
 * If neither comes first on every path, a moves up to where the paths part. */
static void share_value(Rewrite *rw, const Function *function)
{
    if (!function->is_ssa)
        return;
    const Flow *flow = rewrite_flow(rw);
    /* Nothing crosses an irreducible cycle, and there the search order may leap about in memory. */
    Block *const *blocks = flow->is_irreducible ? function->blocks.items : flow->reverse_postorder;
    for (uint32_t i = 0; i < (flow->is_irreducible ? function->blocks.count : flow->count); i++) {
        if (!flow_node(flow, blocks[i])->reachable)
            continue;
        FOR_EACH_INST (inst, blocks[i]) {
            if (!inst->block || !inst->dst_count || op_of(inst) == PHI)
                continue;
            const Inst *twin = nearest_twin(rw, inst);
            if (!twin || !is_shareable(rw, inst))
                continue;
            rewrite_begin(rw, inst);
            if (require_worth_sharing(rw, inst) && require_worth_sharing(rw, twin))
                merge_twins(rw, twin, inst);
        }
    }
}

static const Rule rules[] = {
    {"share-value", "compute once what is computed twice, in one path or in two arms of a branch",
     .at_function = share_value},
};

static const RuleSet value_rules = RULE_SET(rules);

const Pass share_values_pass = {
    .name = "share-values",
    .summary = "number values, and keep one instruction for each",
    .sets = SETS(&address_rules, &value_rules),
    .erases_dead = true,
};
