/* Value numbering. Blocks are visited after their dominators, and merging two results makes their
 * users alike in turn, so a register's number is its value number. An instruction's twins are then
 * among the other users of any one of its sources, and no table is needed. */
#include "passes/passes.h"
#include "passes/share/merge.h"
#include "rewrite/match.h"

/* How many other uses of a source are looked at, nearest first. */
enum { MOST_RIVALS = 48, MOST_CONSTANT_TUPLES = 8 };

/* ---- Likeness ---- */

static bool holds_immediate(Operand source)
{
    return is_virtual(source) && is_immediate(constant_held_by(source.reg));
}

static bool hold_same_immediate(const Reg *a, const Reg *b)
{
    Operand held = constant_held_by(a);
    return is_immediate(held) && a->class->halves == b->class->halves &&
           same_name(held, constant_held_by(b));
}

static bool alike_sources(Operand a, Operand b)
{
    if (is_virtual(a) && is_virtual(b) && a.reg != b.reg && hold_same_immediate(b.reg, a.reg))
        b.reg = a.reg;
    return same_source(a, b);
}

static bool alike_results(const Inst *a, const Inst *b)
{
    for (unsigned i = 0; i < a->dst_count; i++) {
        Operand x = a->dst[i], y = b->dst[i];
        if (x.kind != y.kind || x.sel != y.sel || x.modifiers != y.modifiers ||
            operand_banks(x) != operand_banks(y) || operand_halves(x) != operand_halves(y))
            return false;
    }
    return a->clamp == b->clamp && a->omod == b->omod && a->unused == b->unused &&
           a->immediate == b->immediate;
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

OUT_OF_LINE static bool comes_before(Rewrite *rw, const Inst *a, const Inst *b)
{
    if (a->block == b->block)
        return order_precedes(rewrite_order(rw), a, b);
    const FlowNode *node = flow_node(rewrite_flow(rw), a->block);
    return node->reachable && node->rank < flow_node(rewrite_flow(rw), b->block)->rank;
}

/* The twin that comes last before `inst`, whose result has the least way to go. */
HOT_PATH static const Inst *nearest_twin(Rewrite *rw, const Inst *inst)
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

/* Descriptors that are all constants read no register that could lead to a twin. */
typedef struct ConstantTuples {
    const Inst *latest[MOST_CONSTANT_TUPLES];
    unsigned count;
} ConstantTuples;

static bool is_constant_tuple(const Inst *inst)
{
    if (op_of(inst) != REG_SEQUENCE || !is_sgpr(inst->dst[0]) || operand_halves(inst->dst[0]) <= 4)
        return false;
    for (unsigned i = 0; i < pair_count(inst); i++)
        if (!holds_immediate(pair_value(inst, i)))
            return false;
    return true;
}

/* Where its twin is noted; or else where it should be noted itself, which is then empty. */
static const Inst **slot_for_tuple(ConstantTuples *tuples, const Inst *inst)
{
    for (const Inst **slot = tuples->latest; slot < tuples->latest + MOST_CONSTANT_TUPLES; slot++)
        if (*slot && (*slot)->block && are_twins(*slot, inst))
            return slot;
    const Inst **oldest = &tuples->latest[tuples->count++ % MOST_CONSTANT_TUPLES];
    *oldest = NULL;
    return oldest;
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

/* Returns the instruction that gives its value from now on. */
static const Inst *share_with(Rewrite *rw, const Inst *twin, const Inst *inst)
{
    if (!twin || !is_shareable(rw, inst))
        return inst;
    rewrite_begin(rw, inst);
    const Inst *merged = require_worth_sharing(rw, inst) && require_worth_sharing(rw, twin)
                             ? merge_twins(rw, twin, inst)
                             : NULL;
    return merged ? merged : inst;
}

/* What has moved up may have a twin there in turn. */
static void share_with_twins(Rewrite *rw, const Inst *inst)
{
    for (const Inst *twin = nearest_twin(rw, inst); twin; twin = nearest_twin(rw, inst)) {
        const Inst *merged = share_with(rw, twin, inst);
        if (merged == inst || merged == twin)
            return;
        inst = merged;
    }
}

/* a = f(x, y) ... b = f(x, y)  ==>  a = f(x, y) ... b is a
 * If neither comes first on every path, a moves up to where the paths part. */
static void share_value(Rewrite *rw, const Function *function)
{
    if (!function->is_ssa)
        return;
    const Flow *flow = rewrite_flow(rw);
    ConstantTuples tuples = {0};
    /* Nothing crosses an irreducible cycle, and there the search order may leap about in memory. */
    Block *const *blocks = flow->is_irreducible ? function->blocks.items : flow->reverse_postorder;
    for (uint32_t i = 0; i < (flow->is_irreducible ? function->blocks.count : flow->count); i++) {
        if (!flow_node(flow, blocks[i])->reachable)
            continue;
        FOR_EACH_INST (inst, blocks[i]) {
            if (!inst->block || !inst->dst_count || op_of(inst) == PHI)
                continue;
            if (is_constant_tuple(inst) && is_shareable(rw, inst)) {
                const Inst **slot = slot_for_tuple(&tuples, inst);
                *slot = share_with(rw, *slot, inst);
            } else {
                share_with_twins(rw, inst);
            }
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
    .sets = SETS(&address_rules, &value_rules, &invariant_rules),
    .erases_dead = true,
};
