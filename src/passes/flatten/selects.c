/* If-conversion. Structured control flow is made of triangles: a head that may skip one arm, and a
 * join. An if-else is two of them, and SI_ELSE both joins the first and heads the second.
 *
 * A short arm moves up into the head, and the join's PHIs become selects. No rewrite changes an
 * edge, so the arm's blocks stay, empty, behind an S_CBRANCH_EXECZ; llc's branch folding drops
 * both.
 */
#include "passes/flatten/branch.h"

#include "rewrite/cost.h"
#include "rewrite/match.h"
#include "rewrite/pairs.h"

#include <stdlib.h>
static unsigned knob(const char *name, unsigned value)
{
    const char *t = getenv(name);
    return t ? (unsigned)atoi(t) : value;
}

enum {
    /* What an arm may cost, in issue cycles. Lanes that part run both arms anyway, while a uniform
     * branch would have skipped it. */
    DIVERGENT_ARM_CYCLES = 16,
    UNIFORM_ARM_CYCLES = 6,
    /* Bounds on the search, which also counts what costs nothing. */
    MAX_ARM_BLOCKS = 128,
    MAX_ARM_INSTRUCTIONS = 96,
    MAX_PHIS = 16,
};

typedef struct Triangle {
    const Inst *branch; /* ends the head */
    const Block *join;
    Block *const *arm; /* its blocks, each after its dominators */
    uint32_t arm_count;
    const Inst *compare; /* what decides a uniform branch */
    const Inst *end;     /* the SI_END_CF of a divergent one */
    Operand mask;        /* which lanes run the arm; drafted when first needed, if uniform */
    bool arm_if_clear;   /* those whose bit is clear do */
} Triangle;

/* ---- Finding one ---- */

static bool arm_leads_only_to_join(const Flow *flow, const Triangle *triangle)
{
    for (uint32_t i = 0; i < triangle->arm_count; i++) {
        const Block *block = triangle->arm[i];
        if (!block->successors.count)
            return false;
        for (uint32_t j = 0; j < block->successors.count; j++) {
            const Block *next = block->successors.items[j].block;
            bool goes_on = flow_dominates(flow, triangle->arm[0], next) &&
                           flow_node(flow, next)->rank > flow_node(flow, block)->rank;
            if (next != triangle->join && !goes_on)
                return false;
        }
    }
    return true;
}

static bool match_shape(Rewrite *rw, const Block *join, Triangle *triangle)
{
    const Flow *flow = rewrite_flow(rw);
    const Block *head = triangle->branch->block, *entry = other_successor(head, join);
    const FlowNode *node = flow_node(flow, entry);
    if (join->predecessors.count != 2 || flow_node(flow, join)->dominator != head ||
        entry->predecessors.count != 1 || node->exit - node->enter > MAX_ARM_BLOCKS)
        return false;
    triangle->join = join;
    triangle->arm = &flow->dominator_preorder[node->enter];
    triangle->arm_count = node->exit - node->enter;
    return arm_leads_only_to_join(flow, triangle);
}

static const Inst *after_phis(const Block *block)
{
    const Inst *inst = block->first;
    while (inst && (op_of(inst) == PHI || has_trait(inst, TRAIT_DEBUG)))
        inst = inst->next;
    return inst;
}

static bool match_divergent(Rewrite *rw, Triangle *triangle)
{
    const Inst *branch = triangle->branch;
    triangle->arm_if_clear = op_of(branch) == SI_ELSE;
    const Inst *opening = triangle->arm_if_clear ? def_of(branch->src[0]) : branch;
    if (!opening || op_of(opening) != SI_IF || !is_virtual(branch->dst[0]) ||
        !def_of(opening->src[0]) || !match_shape(rw, branch_target(branch), triangle))
        return false;
    if (opening != branch &&
        (branch_target(opening) != branch->block || reg_sole_user(branch->src[0].reg) != branch))
        return false;
    triangle->mask = value_of(opening->src[0]);
    triangle->end = reg_sole_user(branch->dst[0].reg);
    return triangle->end && op_of(triangle->end) == SI_END_CF &&
           triangle->end == after_phis(triangle->join);
}

static bool match_uniform(Rewrite *rw, Triangle *triangle)
{
    const Inst *branch = triangle->branch;
    const Block *target = branch_target(branch);
    triangle->compare = deciding_compare(branch);
    if (!triangle->compare || (!match_shape(rw, target, triangle) &&
                               !match_shape(rw, other_successor(branch->block, target), triangle)))
        return false;
    triangle->arm_if_clear = (op_of(branch) == S_CBRANCH_SCC1) == (target == triangle->join);
    return true;
}

/* ---- Moving the arm up ---- */

/* Whether it can run in lanes, or on paths, that did not ask for it. */
static bool is_harmless(const Inst *inst)
{
    Op op = op_of(inst);
    if (inst->bundling || has_trait(inst, TRAIT_EFFECTS | TRAIT_LOAD | TRAIT_CROSS_LANE) ||
        !(has_trait(inst, TRAIT_VALU | TRAIT_SALU) || op == COPY || op == REG_SEQUENCE ||
          op == IMPLICIT_DEF))
        return false;
    FOR_EACH_OPERAND (operand, inst) {
        bool is_dead_scc = is_def(*operand) && (operand->flags & OPERAND_DEAD) &&
                           same_value(*operand, physical_register(PHYS_SCC));
        bool is_implicit_exec = operand >= inst->extra && !is_def(*operand) &&
                                is_physical(*operand) && phys_state(operand->phys) == STATE_EXEC;
        if (is_physical(*operand) && !is_dead_scc && !is_implicit_exec)
            return false;
    }
    return true;
}

static unsigned cycles_of(const Inst *inst)
{
    return inst_is_move(inst) ? 0 : operations[op_of(inst)].cycles;
}

static bool stays_behind(const Inst *inst)
{
    return op_of(inst) == S_BRANCH || op_of(inst) == S_CBRANCH_EXECZ ||
           has_trait(inst, TRAIT_DEBUG);
}

static bool require_short_arm(Rewrite *rw, const Triangle *triangle)
{
    unsigned budget =
        triangle->compare ? knob("UA", UNIFORM_ARM_CYCLES) : knob("DA", DIVERGENT_ARM_CYCLES);
    unsigned cycles = 0, count = 0;
    for (uint32_t i = 0; i < triangle->arm_count; i++) {
        FOR_EACH_INST (inst, triangle->arm[i]) {
            if (stays_behind(inst))
                continue;
            if (!is_harmless(inst))
                return refuse(rw, inst, "%s must run only where the condition holds",
                              mention(rw, inst));
            cycles += cycles_of(inst);
            if (cycles > budget || ++count > MAX_ARM_INSTRUCTIONS)
                return refuse(rw, NULL, "the arm takes more than %u cycles", budget);
        }
    }
    return true;
}

static void hoist_arm(Rewrite *rw, const Triangle *triangle)
{
    for (uint32_t i = 0; i < triangle->arm_count; i++) {
        FOR_EACH_INST (inst, triangle->arm[i]) {
            if (stays_behind(inst))
                continue;
            rewrite_erase(rw, inst);
            rewrite_insert_before(rw, triangle->branch, draft_copy(rw, inst));
        }
    }
}

/* ---- PHIs to selects ---- */

static bool is_undefined(Operand value)
{
    const Inst *def = def_of(origin_of(value));
    return (value.flags & OPERAND_UNDEF) || (def && op_of(def) == IMPLICIT_DEF);
}

/* The lane mask for a uniform branch comes from the same compare, done in the VALU. */
static bool require_mask(Rewrite *rw, Triangle *triangle)
{
    Predicate predicate;
    if (triangle->mask.kind != OPERAND_NONE)
        return true;
    op_predicate(op_of(triangle->compare), &predicate);
    Op op = vector_compare_for(predicate);
    if (op == UNMODELLED)
        return refuse(rw, triangle->compare, "the VALU has no such compare");
    Inst *compare =
        DRAFT(rw, op, value_of(triangle->compare->src[0]), value_of(triangle->compare->src[1]));
    triangle->mask = rewrite_insert_before(rw, triangle->branch, compare);
    return true;
}

/* A value as a select can read it: not from a register that may be an AGPR. */
static Operand selectable(Rewrite *rw, const Triangle *triangle, Operand value)
{
    Operand origin = origin_of(value);
    const Inst *copy = def_of(origin);
    if (is_immediate(origin) || is_vgpr(origin))
        return origin;
    if (copy && op_of(copy) == COPY && is_vgpr(copy->src[0]) && is_stable(copy->src[0]))
        return value_of(operand_part(copy->src[0], origin.sub));
    Operand vgpr =
        rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, operand_halves(value)));
    return rewrite_insert_before(rw, triangle->branch, draft_move(rw, vgpr, value));
}

/* `ways` are the values with the mask's bit clear and set. */
static Operand select_part(Rewrite *rw, const Triangle *triangle, const Operand ways[2],
                           Subreg part, unsigned *selects)
{
    Operand clear = operand_part(ways[0], part), set = operand_part(ways[1], part);
    if (is_undefined(clear) || same_value(origin_of(clear), origin_of(set)))
        return set;
    if (is_undefined(set))
        return clear;
    ++*selects;
    Op op = operand_halves(clear) == 1 ? V_CNDMASK_B16 : V_CNDMASK_B32;
    return rewrite_insert_before(rw, triangle->branch,
                                 draft_with_mask(rw, op, selectable(rw, triangle, clear),
                                                 selectable(rw, triangle, set), triangle->mask));
}

static bool phi_to_select(Rewrite *rw, Triangle *triangle, const Inst *phi, unsigned *selects)
{
    Operand result = phi->dst[0], ways[2];
    for (size_t i = 0; i < 2; i++) {
        bool from_arm = phi_block(phi, i) != triangle->branch->block;
        ways[from_arm != triangle->arm_if_clear] = value_of(pair_value(phi, i));
    }
    if (!(operand_banks(result) & BANK_VGPR))
        return refuse(rw, phi, "%s is not a VGPR", name_of(rw, result));

    Inst *def;
    if (is_undefined(ways[0]) || is_undefined(ways[1])) {
        def = draft_move(rw, result, ways[is_undefined(ways[0])]);
    } else if (!require_mask(rw, triangle)) {
        return false;
    } else if (operand_halves(result) <= 2) {
        def = draft_move(rw, result, select_part(rw, triangle, ways, WHOLE_REGISTER, selects));
    } else if (operand_halves(result) == 4) {
        Operand low = select_part(rw, triangle, ways, SUB0, selects);
        def = draft_pair(rw, result, low, select_part(rw, triangle, ways, SUB1, selects));
    } else {
        return refuse(rw, phi, "%s is wider than 64 bits", name_of(rw, result));
    }
    rewrite_erase(rw, phi);
    if (op_of(def) == COPY && operand_class(def->src[0]) == result.reg->class)
        rewrite_forward(rw, result.reg, def->src[0]);
    else
        rewrite_insert_before(rw, triangle->branch, def);
    return true;
}

/* An input that is not made for the PHI alone has to be moved into the PHI's register. */
static unsigned moves_for(const Inst *phi)
{
    unsigned moves = 0;
    for (size_t i = 0; i < 2; i++) {
        Operand input = pair_value(phi, i), origin = origin_of(input);
        bool is_own = is_vgpr(origin) && origin.reg->use_count == 1 && input.reg->use_count == 1;
        if (!is_undefined(input) && !is_own)
            moves += (operand_halves(input) + 1) / 2;
    }
    return moves;
}

static bool phis_to_selects(Rewrite *rw, Triangle *triangle)
{
    /* The instructions that go: S_AND_SAVEEXEC and S_OR, with more for SI_ELSE; or the branch. */
    unsigned saved = triangle->compare        ? knob("US", 1)
                     : triangle->arm_if_clear ? knob("ES", 3)
                                              : knob("IS", 2);
    unsigned selects = 0, phis = 0;
    for (const Inst *phi = triangle->join->first; phi && op_of(phi) == PHI; phi = phi->next) {
        if (++phis > MAX_PHIS)
            return refuse(rw, phi, "the join has more than %d PHIs", MAX_PHIS);
        if (!phi_to_select(rw, triangle, phi, &selects))
            return false;
        saved += moves_for(phi) * knob("MV", 2) / 2;
    }
    if (selects > saved)
        return refuse(rw, NULL, "it needs %u selects, and saves %u instructions", selects, saved);
    return true;
}

/* ---- Taking the branch away ---- */

static bool has_other_reader(const Inst *compare, const Inst *branch)
{
    for (const Inst *inst = compare->next; inst != branch; inst = inst->next) {
        if (inst->reads & STATE_SCC)
            return true;
    }
    return false;
}

static bool retire_branch(Rewrite *rw, const Triangle *triangle)
{
    const Inst *branch = triangle->branch;
    const Block *head = branch->block;
    if (timeline_live_out(rewrite_timeline(rw), head) & STATE_SCC)
        return refuse(rw, NULL, "SCC is read after the branch");
    rewrite_vouch_for(rw, STATE_SCC | STATE_EXEC);

    if (triangle->compare && !has_other_reader(triangle->compare, branch))
        rewrite_erase(rw, triangle->compare);
    if (triangle->end)
        rewrite_erase(rw, triangle->end);
    if (op_of(branch) == SI_ELSE) {
        /* The if that remains ends where SI_ELSE woke its lanes: at the top of the block. */
        Inst *end = draft_copy(rw, triangle->end);
        end->src[0] = value_of(branch->src[0]);
        rewrite_insert_before(rw, after_phis(head), end);
    }
    return true;
}

/* if (c) { y = f(x) };  z = phi(x, y)  ==>  y = f(x);  z = c ? y : x */
static bool branch_to_select(Rewrite *rw, const Inst *branch)
{
    Triangle triangle = {.branch = branch};
    if (!match_divergent(rw, &triangle) && !match_uniform(rw, &triangle))
        return false;
    if (!require_short_arm(rw, &triangle) || !retire_branch(rw, &triangle))
        return false;
    hoist_arm(rw, &triangle);
    if (!phis_to_selects(rw, &triangle))
        return false;
    rewrite_replace(rw, branch, draft_jump(rw, S_CBRANCH_EXECZ, branch_target(branch)));
    return require_encodable(rw);
}

void branches_to_selects(Rewrite *rw, const Function *function)
{
    if (!function->is_ssa)
        return;
    /* Backward, so that inner triangles go before outer ones, and an else before its if. */
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = flow->count; i-- > 0;) {
        const Inst *branch = conditional_branch(flow->dominator_preorder[i]);
        if (!branch)
            continue;
        rewrite_begin(rw, branch);
        if (branch_to_select(rw, branch))
            rewrite_commit(rw);
    }
}
