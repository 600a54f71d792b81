/* LLVM's structuriser turns a uniform if-else into two ifs. The second tests a flag: a lane mask
 * that is all ones or all zeros, by the way that the first one went. */
#include "passes/flatten/branch.h"

#include "rewrite/match.h"
#include "rewrite/pairs.h"

/* A lane mask that is the same in every active lane. */
typedef struct UniformFlag {
    const Inst *test; /* puts it in VCC */
    const Inst *phi;
    bool inverted;
} UniformFlag;

/* select(0, 1, m) != 1 is how instruction selection inverts m. */
static Operand match_inversion(Rewrite *rw, const Inst *compare)
{
    const Inst *select = match_writer(rw, compare->src[0]);
    if (op_of(compare) == V_CMP_NE_U32 && inst_is_plain(compare) &&
        holds_constant(compare->src[1], 1) && select && op_of(select) == V_CNDMASK_B32 &&
        inst_is_plain(select) && holds_constant(select->src[0], 0) &&
        holds_constant(select->src[1], 1) && look_through(rw, compare))
        return select->src[2];
    return NO_OPERAND;
}

/* vcc = exec & flag, for the branch alone. */
static bool match_flag(Rewrite *rw, const Inst *branch, UniformFlag *flag)
{
    const Inst *test = flag->test = last_writer(branch, STATE_VCC | STATE_SCC | STATE_EXEC);
    Op lane_and = target_wave_size(rw->target) == 32 ? S_AND_B32 : S_AND_B64;
    if (!test || op_of(test) != lane_and || !inst_is_plain(test) ||
        is_read_between(test, branch, STATE_VCC) || is_read_between(test, branch, STATE_SCC) ||
        !same_value(test->dst[0], mask_register(rw->target, WORD_VCC)) ||
        !same_value(test->src[0], mask_register(rw->target, WORD_EXEC)))
        return false;

    const Inst *def = def_of(origin_of(test->src[1]));
    flag->inverted = def && op_of(def) == V_CMP_NE_U32;
    if (flag->inverted)
        def = def_of(origin_of(match_inversion(rw, def)));
    flag->phi = def;
    return def && op_of(def) == PHI && pair_count(def) == 2 &&
           def->dst[0].reg->class->halves == operand_halves(test->dst[0]);
}

/* if (a < b) { ...; flag = 0 } else flag = -1;  if (flag) ...  ==>  ...;  if (!(a < b)) ... */
static bool branch_on_flag(Rewrite *rw, const Inst *branch)
{
    UniformFlag flag;
    bool is_set[2];
    if ((op_of(branch) != S_CBRANCH_VCCNZ && op_of(branch) != S_CBRANCH_VCCZ) ||
        !(branch->reads & STATE_VCC) || !match_flag(rw, branch, &flag) ||
        !match_uniform_mask(pair_value(flag.phi, 0), &is_set[0]) ||
        !match_uniform_mask(pair_value(flag.phi, 1), &is_set[1]) || is_set[0] == is_set[1])
        return false;

    const Flow *flow = rewrite_flow(rw);
    const Block *head = flow_node(flow, branch->block)->dominator;
    const Inst *fork = head && flag.phi->block == branch->block ? conditional_branch(head) : NULL;
    int input = fork ? taken_input(flow, fork, flag.phi) : -1;
    if (input < 0)
        return refuse(rw, flag.phi, "no one branch just before it decides the flag");
    const Inst *compare = deciding_compare(fork);
    if (!compare)
        return refuse(rw, fork, "%s does not branch on a compare that can be repeated",
                      mention(rw, fork));
    if (!look_through(rw, compare))
        return false;
    if (live_out(rewrite_liveness(rw), branch->block) & (STATE_SCC | STATE_VCC))
        return refuse(rw, NULL, "VCC or SCC is read after the branch");

    /* When that branch is taken: what SCC was, and whether this one is taken too. */
    bool scc = op_of(fork) == S_CBRANCH_SCC1;
    bool taken = (is_set[input] != flag.inverted) == (op_of(branch) == S_CBRANCH_VCCNZ);

    Inst *jump =
        draft_jump(rw, scc == taken ? S_CBRANCH_SCC1 : S_CBRANCH_SCC0, branch_target(branch));
    rewrite_vouch_for(rw, STATE_SCC | STATE_VCC);
    rewrite_erase(rw, flag.test);
    rewrite_insert_before(rw, branch, draft_copy(rw, compare));
    return rewrite_replace(rw, branch, jump);
}

static void branch_on_flags(Rewrite *rw, const Function *function)
{
    try_on_branches(rw, function, branch_on_flag);
}

static const Rule rules[] = {
    {"branch-on-flag", "branch on the compare that decided a flag, not on the flag",
     .at_function = branch_on_flags, .ops = OPS(S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ)},
};

const RuleSet flatten_flag_rules = RULE_SET(rules);
