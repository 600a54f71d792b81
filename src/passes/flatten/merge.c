/* Ifs that follow each other on one condition become one. Masked loads and stores come so, each
 * behind a branch of its own.
 *
 * The later arms move to the end of the first, and their PHIs to its join. As in selects.c, the
 * blocks that they leave stay, empty. */
#include "passes/flatten/branch.h"

#include "analysis/copies.h"
#include "ir/memory.h"

enum {
    MAX_ARMS = 32,
    MAX_ARM_LENGTH = 48,
    /* What an arm may move up past, and what must move up with them all. Both lengthen lives. */
    MAX_GAP = 32,
    MAX_LIFTED = 96,
    MAX_LIFTED_VGPRS = 12,
};

/* A divergent if with one block for its arm, and no else. */
typedef struct If {
    const Inst *branch, *end;
    const Block *arm, *join;
} If;

typedef struct Run {
    If ifs[MAX_ARMS];
    unsigned count;
    const Inst *lifted[MAX_LIFTED]; /* from between the ifs, each after those that it reads */
    unsigned lifted_count, lifted_vgprs;
} Run;

static bool match_if(const Inst *branch, If *match)
{
    if (!branch || op_of(branch) != SI_IF || !def_of(branch->dst[0]) || !def_of(branch->src[0]))
        return false;
    const Block *join = branch_target(branch), *arm = other_successor(branch->block, join);
    *match = (If){branch, reg_sole_user(branch->dst[0].reg), arm, join};
    return arm->predecessors.count == 1 && arm->successors.count == 1 &&
           arm->successors.items[0].block == join && join->predecessors.count == 2 && match->end &&
           op_of(match->end) == SI_END_CF && match->end == after_phis(join);
}

/* ---- What may pass what ---- */

static bool is_part_of_arm(const Inst *inst)
{
    return op_of(inst) != S_BRANCH && !has_trait(inst, TRAIT_DEBUG);
}

/* That it uses no physical register that code between the ifs might, and leaves EXEC alone. */
static bool require_self_contained(Rewrite *rw, const Block *arm)
{
    if (arm->length > MAX_ARM_LENGTH)
        return refuse(rw, NULL, "an arm has more than %d instructions", MAX_ARM_LENGTH);
    FOR_EACH_INST (inst, arm) {
        if (is_part_of_arm(inst) &&
            (op_of(inst) == PHI || inst->bundling || inst_is_side_exit(inst) ||
             has_trait(inst, TRAIT_CALL | TRAIT_TERMINATOR) || inst->writes & ~STATE_SCC ||
             inst->reads & ~(STATE_EXEC | STATE_MODE | STATE_SCC) ||
             (has_trait(inst, TRAIT_EFFECTS) && !has_memory_layout(inst))))
            return refuse(rw, inst, "%s must stay in its arm", mention(rw, inst));
    }
    return true;
}

static bool require_passable(Rewrite *rw, const Inst *end, const Inst *branch)
{
    ScanBudget budget = scan_budget(MAX_GAP);
    for (const Inst *inst = end->next; inst != branch; inst = inst->next) {
        if (!scan_step(&budget, inst))
            return refuse(rw, NULL, "more than %d instructions lie between the ifs", MAX_GAP);
        if (!has_trait(inst, TRAIT_DEBUG) &&
            (!inst_is_pure(inst) || (has_trait(inst, TRAIT_LOAD) && !inst_is_invariant_load(inst))))
            return refuse(rw, inst, "%s lies between the ifs", mention(rw, inst));
    }
    return true;
}

static bool is_between_ifs(const Run *run, const Inst *inst)
{
    for (unsigned i = 0; i < run->lifted_count; i++)
        if (run->lifted[i] == inst)
            return false;
    for (unsigned i = 0; i < run->count; i++)
        if (run->ifs[i].join == inst->block)
            return true;
    return false;
}

static bool can_be_lifted(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && is_def(*operand) && !(operand->flags & OPERAND_DEAD))
            return false;
    return is_harmless(inst) || (inst_is_invariant_load(inst) && is_sgpr(inst->dst[0]));
}

/* Has what `reader` reads made before the first if.
 * NOLINTNEXTLINE(misc-no-recursion): each call is for another instruction of a short gap */
static bool lift_sources(Rewrite *rw, Run *run, const Inst *reader)
{
    FOR_EACH_BETWEEN (source, reader->src, reader->extra + reader->extra_count) {
        const Inst *def = is_virtual(*source) && needs_value(*source) ? source->reg->def : NULL;
        if (is_virtual(*source) && !is_stable(*source))
            return false;
        if (!def || !is_between_ifs(run, def))
            continue;
        if (!can_be_lifted(def))
            return refuse(rw, def, "%s needs %s, which comes after the first if",
                          mention(rw, reader), name_of(rw, *source));
        if (!lift_sources(rw, run, def))
            return false;
        /* The input of a PHI takes the register that the arm fills anyway. */
        if (has_trait(def, TRAIT_VALU) && !inst_is_move(def))
            run->lifted_vgprs += (unsigned)reg_words(source->reg);
        if (run->lifted_count == MAX_LIFTED || run->lifted_vgprs > MAX_LIFTED_VGPRS)
            return refuse(rw, def, "too much would have to move before the first if");
        run->lifted[run->lifted_count++] = def;
    }
    return true;
}

static bool lift_for(Rewrite *rw, Run *run, const If *next)
{
    FOR_EACH_INST (inst, next->arm)
        if (is_part_of_arm(inst) && !lift_sources(rw, run, inst))
            return false;
    FOR_EACH_PHI (phi, next->join)
        if (pair_count(phi) != 2 || !lift_sources(rw, run, phi))
            return false;
    return true;
}

static bool extend(Rewrite *rw, Run *run)
{
    const If *first = run->ifs, *last = &run->ifs[run->count - 1];
    If next;
    if (run->count == MAX_ARMS || !match_if(conditional_branch(last->join), &next) ||
        !same_value(next.branch->src[0], first->branch->src[0]) || next.branch == first->branch)
        return false;
    unsigned lifted_count = run->lifted_count;
    if (!require_passable(rw, last->end, next.branch) || !require_self_contained(rw, last->arm) ||
        !require_self_contained(rw, next.arm) ||
        live_after(rewrite_liveness(rw), next.end) & STATE_SCC || !lift_for(rw, run, &next)) {
        run->lifted_count = lifted_count;
        return false;
    }
    run->ifs[run->count++] = next;
    return true;
}

/* ---- Merging ---- */

static void merge_into(Rewrite *rw, const If *first, const If *later)
{
    FOR_EACH_INST (inst, later->arm)
        if (is_part_of_arm(inst))
            rewrite_move_before_terminators(rw, inst, first->arm);
    FOR_EACH_PHI (phi, later->join) {
        Inst *moved = draft_copy(rw, phi);
        for (size_t i = 0; i < 2; i++)
            moved->src[2 * i + 1].block =
                (Block *)(phi_block(phi, i) == later->arm ? first->arm : first->branch->block);
        rewrite_insert_before(rw, first->join->first, moved);
        rewrite_erase(rw, phi);
    }
    rewrite_erase(rw, later->end);
    rewrite_replace(rw, later->branch, draft_jump(rw, S_CBRANCH_EXECZ, later->join));
}

/* if (c) { a };  if (c) { b }  ==>  if (c) { a; b } */
static bool merge_run(Rewrite *rw, const Inst *branch)
{
    Run run;
    if (!match_if(branch, run.ifs))
        return false;
    run.count = 1;
    run.lifted_count = run.lifted_vgprs = 0;
    while (extend(rw, &run))
        ;
    if (run.count == 1)
        return false;
    rewrite_vouch_for(rw, STATE_SCC | STATE_EXEC);
    for (unsigned i = 0; i < run.lifted_count; i++)
        rewrite_move_before(rw, run.lifted[i], branch);
    for (unsigned i = 1; i < run.count; i++)
        merge_into(rw, run.ifs, &run.ifs[i]);
    return true;
}

static void merge_ifs(Rewrite *rw, const Function *function)
{
    try_on_branches(rw, function, merge_run);
}

static const Rule rules[] = {
    {"merge-ifs", "make one if of several that follow each other on one condition",
     .at_function = merge_ifs, .ops = OPS(SI_IF)},
};

const RuleSet flatten_merge_rules = RULE_SET(rules);
