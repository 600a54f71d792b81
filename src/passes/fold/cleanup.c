/* Moves that folding has left with nothing to do. */
#include "passes/fold/fold.h"

/* The move or REG_SEQUENCE that defines what a move reads, if nothing else reads it. */
static const Inst *sole_feeder(const Inst *move)
{
    const Inst *def = inst_is_move(move) ? def_of(move->src[0]) : NULL;
    if (!def || move->src[0].reg->use_count != 1)
        return NULL;
    return inst_is_move(def) || op_of(def) == REG_SEQUENCE ? def : NULL;
}

/* t = move x, with t unused  ==>  nothing; and so on for x */
static bool erase_unused_move(Rewrite *rw, const Inst *move)
{
    if (!inst_is_move(move) || !def_of(move->dst[0]) || move->dst[0].reg->use_count)
        return false;
    if (!is_stable(move->src[0]))
        return refuse(rw, move, "a move from %s is left to dead-mi-elimination",
                      name_of(rw, move->src[0]));
    for (; move && !rewrite_staged(rw, move); move = sole_feeder(move))
        rewrite_erase(rw, move);
    return true;
}

static bool writes_m0(const Inst *inst)
{
    return inst_is_move(inst) && same_value(inst->dst[0], physical_register(PHYS_M0));
}

/* m0 = x; ...; m0 = x  ==>  m0 = x; ... */
static bool repeated_m0_write(Rewrite *rw, const Inst *inst)
{
    if (!(inst->writes & STATE_M0) || !writes_m0(inst) || !is_stable(inst->src[0]))
        return false;
    const Inst *earlier = inst->prev;
    ScanBudget budget = scan_budget(LONGEST_SCAN);
    for (; earlier && !(earlier->writes & STATE_M0); earlier = earlier->prev)
        if (!scan_step(&budget, earlier))
            return false;
    if (!earlier)
        return false;
    if (!writes_m0(earlier) || !same_value(earlier->src[0], inst->src[0]))
        return refuse(rw, earlier, "%s leaves another value in M0", mention(rw, earlier));
    return rewrite_erase(rw, inst);
}

static const Rule rules[] = {
    {"erase-unused-move", "a move whose every use was folded goes", .at_inst = erase_unused_move,
     .ops = OPS(MOVE_OPS)},
    {"repeated-m0-write", "a write of the value that M0 already holds goes",
     .at_inst = repeated_m0_write, .ops = OPS(COPY, S_MOV_B32)},
};

const RuleSet fold_cleanup_rules = RULE_SET(rules);
