/* If-conversion: short arms move up into the block that forks, and the PHIs where they join become
 * selects. A divergent if-else is two forks of one arm each: SI_ELSE joins the first and makes the
 * second.
 *
 * No rewrite changes an edge, so the arms' blocks stay, empty, behind an S_CBRANCH_EXECZ. llc's
 * branch folding drops them all. */
#include "passes/flatten/branch.h"

#include "rewrite/encode.h"
#include "rewrite/match.h"
#include "rewrite/pairs.h"

enum {
    /* What the arms may cost, in issue cycles. Lanes that part run both anyway, while a uniform
     * branch would have skipped one. */
    DIVERGENT_CYCLES = 16,
    UNIFORM_CYCLES = 6,
    /* Bounds on the search, which also meets what costs nothing. */
    MAX_ARM_BLOCKS = 128,
    MAX_INSTRUCTIONS = 96,
    MAX_PHIS = 16,
};

/* The blocks on one way from a fork to its join, each after its dominators. There may be none. */
typedef struct Arm {
    Block *const *blocks;
    uint32_t count;
    const Block *exit;
} Arm;

typedef struct Fork {
    const Inst *branch;
    Arm arms[2]; /* by whether the branch is taken */
    const Block *join;
    const Inst *compare; /* what decides a uniform branch */
    const Inst *end;     /* the SI_END_CF of a divergent one */
    Operand mask;        /* the condition in each lane; if uniform, drafted when first needed */
    bool taken_if_set;
} Fork;

/* ---- Finding one ---- */

/* False if it loops, returns, or leaves to several blocks. */
static bool match_arm(const Flow *flow, const Block *entry, Arm *arm)
{
    const FlowNode *node = flow_node(flow, entry);
    if (entry->predecessors.count > 1) {
        *arm = (Arm){.exit = entry};
        return true;
    }
    *arm = (Arm){&flow->dominator_preorder[node->enter], node->exit - node->enter, NULL};
    for (uint32_t i = 0; i < arm->count; i++) {
        const Block *block = arm->blocks[i];
        if (arm->count > MAX_ARM_BLOCKS || !block->successors.count)
            return false;
        for (uint32_t j = 0; j < block->successors.count; j++) {
            const Block *next = block->successors.items[j].block;
            if (flow_node(flow, next)->rank <= flow_node(flow, block)->rank)
                return false;
            if (flow_dominates(flow, entry, next))
                continue;
            if (arm->exit && arm->exit != next)
                return false;
            arm->exit = next;
        }
    }
    return arm->exit;
}

static bool match_shape(Rewrite *rw, Fork *fork)
{
    const Flow *flow = rewrite_flow(rw);
    const Block *head = fork->branch->block, *target = branch_target(fork->branch);
    if (!match_arm(flow, other_successor(head, target), &fork->arms[false]) ||
        !match_arm(flow, target, &fork->arms[true]))
        return false;
    fork->join = fork->arms[true].exit;
    return fork->join == fork->arms[false].exit && fork->join->predecessors.count == 2 &&
           flow_node(flow, fork->join)->dominator == head;
}

/* Whether SI_ELSE runs just the lanes that its SI_IF left out. */
static bool is_paired(const Inst *opening, const Inst *branch)
{
    return !last_writer(branch, STATE_EXEC) && branch_target(opening) == branch->block &&
           reg_sole_user(branch->src[0].reg) == branch;
}

static bool match_divergent(Rewrite *rw, Fork *fork)
{
    const Inst *branch = fork->branch;
    fork->taken_if_set = op_of(branch) == SI_ELSE;
    const Inst *opening = fork->taken_if_set ? def_of(branch->src[0]) : branch;
    if (!opening || op_of(opening) != SI_IF || !def_of(branch->dst[0]) ||
        !def_of(opening->src[0]) || !match_shape(rw, fork) || fork->arms[true].count ||
        (opening != branch && !is_paired(opening, branch)))
        return false;
    fork->mask = value_of(opening->src[0]);
    fork->end = reg_sole_user(branch->dst[0].reg);
    return fork->end && op_of(fork->end) == SI_END_CF && fork->end == after_phis(fork->join);
}

static bool match_uniform(Rewrite *rw, Fork *fork)
{
    fork->compare = deciding_compare(fork->branch);
    fork->taken_if_set = op_of(fork->branch) == S_CBRANCH_SCC1;
    return fork->compare && match_shape(rw, fork);
}

/* ---- Moving the arms up ---- */

typedef struct Hoisted {
    unsigned count;
    const Inst *insts[MAX_INSTRUCTIONS];
} Hoisted;

static bool collect_arms(Rewrite *rw, const Fork *fork, Hoisted *hoisted)
{
    unsigned budget = fork->compare ? UNIFORM_CYCLES : DIVERGENT_CYCLES, cycles = 0;
    hoisted->count = 0;
    for (const Arm *arm = fork->arms; arm < fork->arms + 2; arm++) {
        for (uint32_t i = 0; i < arm->count; i++) {
            FOR_EACH_INST (inst, arm->blocks[i]) {
                if (op_of(inst) == S_BRANCH || op_of(inst) == S_CBRANCH_EXECZ ||
                    has_trait(inst, TRAIT_DEBUG))
                    continue;
                if (!is_harmless(inst))
                    return refuse(rw, inst, "%s must run only where the condition holds",
                                  mention(rw, inst));
                cycles += inst_is_move(inst) ? 0 : op_cycles(rw->target, op_of(inst));
                if (cycles > budget || hoisted->count == MAX_INSTRUCTIONS)
                    return refuse(rw, NULL, "the arm takes more than %u cycles", budget);
                hoisted->insts[hoisted->count++] = inst;
            }
        }
    }
    return true;
}

/* ---- PHIs to selects ---- */

/* What a value was before any copies into and out of registers that may be AGPRs. */
static Operand source_of(Operand value)
{
    Operand origin = origin_of(value), from = copied_from(origin);
    return is_vgpr(from) ? origin_of(from) : origin;
}

static bool is_undefined(Operand value)
{
    const Inst *def = def_of(source_of(value));
    return (value.flags & OPERAND_UNDEF) || (def && op_of(def) == IMPLICIT_DEF);
}

/* The lane mask for a uniform branch comes from the same compare, done in the VALU. */
static Operand mask_of(Rewrite *rw, Fork *fork)
{
    Predicate predicate;
    if (fork->mask.kind == OPERAND_NONE && op_predicate(op_of(fork->compare), &predicate)) {
        Inst *compare = DRAFT(rw, vector_compare_for(predicate), value_of(fork->compare->src[0]),
                              value_of(fork->compare->src[1]));
        fork->mask = rewrite_insert_before(rw, fork->branch, compare);
    }
    return fork->mask;
}

static Operand selectable(Rewrite *rw, const Fork *fork, Operand value)
{
    Operand source = source_of(value);
    if (is_immediate(source) || is_vgpr(source))
        return source;
    Operand vgpr =
        rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, operand_halves(value)));
    return rewrite_insert_before(rw, fork->branch, draft_move(rw, vgpr, value));
}

/* `ways` are the values where the mask's bit is clear and set. */
static Operand select_part(Rewrite *rw, Fork *fork, const Operand ways[2], Subreg part,
                           unsigned *selects)
{
    Operand clear = operand_part(ways[0], part), set = operand_part(ways[1], part);
    if (is_undefined(clear) || same_value(source_of(clear), source_of(set)))
        return set;
    if (is_undefined(set))
        return clear;
    ++*selects;
    Op op = operand_halves(clear) == 1 ? V_CNDMASK_B16 : V_CNDMASK_B32;
    Operand mask = mask_of(rw, fork);
    clear = selectable(rw, fork, clear);
    set = selectable(rw, fork, set);
    return rewrite_insert_before(rw, fork->branch, draft_with_mask(rw, op, clear, set, mask));
}

static bool phi_to_select(Rewrite *rw, Fork *fork, const Inst *phi, unsigned *selects)
{
    int taken = taken_input(rewrite_flow(rw), fork->branch, phi);
    if (taken < 0)
        return refuse(rw, phi, "%s does not have one input for each way", name_of(rw, phi->dst[0]));
    size_t if_set = fork->taken_if_set ? (size_t)taken : !taken;
    Operand result = phi->dst[0];
    Operand ways[2] = {value_of(pair_value(phi, !if_set)), value_of(pair_value(phi, if_set))};
    if (!(operand_banks(result) & BANK_VGPR))
        return refuse(rw, phi, "%s is not a VGPR", name_of(rw, result));
    if (operand_halves(ways[0]) != operand_halves(result) ||
        operand_halves(ways[1]) != operand_halves(result))
        return refuse(rw, phi, "an input of %s is not of its size", name_of(rw, result));

    Inst *def;
    if (operand_halves(result) <= 2 || is_undefined(ways[0]) || is_undefined(ways[1])) {
        def = draft_move(rw, result, select_part(rw, fork, ways, WHOLE_REGISTER, selects));
    } else if (operand_halves(result) == 4) {
        Operand low = select_part(rw, fork, ways, SUB0, selects);
        def = draft_pair(rw, result, low, select_part(rw, fork, ways, SUB1, selects));
    } else {
        return refuse(rw, phi, "%s is wider than 64 bits", name_of(rw, result));
    }
    if (op_of(def) == COPY && operand_class(def->src[0]) == result.reg->class)
        rewrite_forward(rw, result.reg, def->src[0]);
    else
        rewrite_insert_before(rw, fork->branch, def);
    return rewrite_erase(rw, phi);
}

/* An input that is not made for the PHI alone has to be moved into the PHI's register. */
static unsigned moves_for(const Inst *phi)
{
    unsigned moves = 0;
    for (size_t i = 0; i < 2; i++) {
        Operand input = pair_value(phi, i), source = source_of(input);
        bool is_own = is_vgpr(source) && source.reg->use_count == 1 && input.reg->use_count == 1;
        if (!is_undefined(input) && !is_own)
            moves += (operand_halves(input) + 1) / 2;
    }
    return moves;
}

static bool phis_to_selects(Rewrite *rw, Fork *fork)
{
    /* What goes is the scalar branch; or S_AND_SAVEEXEC and S_OR; and for an else, S_XOR too. */
    unsigned saved = fork->compare ? 1 : op_of(fork->branch) == SI_IF ? 2 : 3;
    unsigned selects = 0, phis = 0;
    FOR_EACH_PHI (phi, fork->join) {
        if (++phis > MAX_PHIS)
            return refuse(rw, phi, "the join has more than %d PHIs", MAX_PHIS);
        if (!phi_to_select(rw, fork, phi, &selects))
            return false;
        saved += moves_for(phi);
    }
    return selects <= saved ||
           refuse(rw, NULL, "it needs %u selects, and saves %u instructions", selects, saved);
}

/* ---- Taking the branch away ---- */

/* The arms' scalar instructions, and the control flow that moves or goes, all write SCC. */
static bool require_unread_scc(Rewrite *rw, const Fork *fork)
{
    const Liveness *liveness = rewrite_liveness(rw);
    States live = live_out(liveness, fork->branch->block);
    if (fork->end)
        live |= live_after(liveness, fork->end);
    if (op_of(fork->branch) == SI_ELSE)
        live |= live_before(liveness, after_phis(fork->branch->block));
    rewrite_vouch_for(rw, STATE_SCC | STATE_EXEC);
    return !(live & STATE_SCC) || refuse(rw, NULL, "SCC is read after the branch");
}

static void retire_branch(Rewrite *rw, const Fork *fork)
{
    const Inst *branch = fork->branch;
    if (fork->compare && !is_read_between(fork->compare, branch, STATE_SCC))
        rewrite_erase(rw, fork->compare);
    if (fork->end)
        rewrite_erase(rw, fork->end);
    if (op_of(branch) == SI_ELSE) {
        /* The if that remains ends where SI_ELSE woke its lanes: at the top of the block. */
        Inst *end = draft_copy(rw, fork->end);
        end->src[0] = value_of(branch->src[0]);
        rewrite_insert_before(rw, after_phis(branch->block), end);
    }
    rewrite_replace(rw, branch, draft_jump(rw, S_CBRANCH_EXECZ, branch_target(branch)));
}

/* if (c) { y = f(x) };  z = phi(x, y)  ==>  y = f(x);  z = c ? y : x */
static bool branch_to_select(Rewrite *rw, const Inst *branch)
{
    Fork fork = {.branch = branch};
    Hoisted hoisted;
    if (!(match_divergent(rw, &fork) || match_uniform(rw, &fork)) ||
        !collect_arms(rw, &fork, &hoisted) || (fork.compare && !look_through(rw, fork.compare)) ||
        !require_unread_scc(rw, &fork))
        return false;
    retire_branch(rw, &fork);
    for (unsigned i = 0; i < hoisted.count; i++)
        rewrite_move_before(rw, hoisted.insts[i], branch);
    return phis_to_selects(rw, &fork) && require_encodable(rw);
}

static void branches_to_selects(Rewrite *rw, const Function *function)
{
    try_on_branches(rw, function, branch_to_select);
}

static const Rule rules[] = {
    {"branch-to-select", "run a short conditional arm always, and select its results",
     .at_function = branches_to_selects},
};

const RuleSet flatten_select_rules = RULE_SET(rules);
