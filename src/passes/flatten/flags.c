/* LLVM's structuriser turns a uniform if-else into two ifs. The second tests a flag: a lane mask
 * that is all ones or all zeros, by the way that the first one went. */
#include "passes/flatten/branch.h"

#include "rewrite/match.h"
#include "rewrite/pairs.h"

/* A lane mask that is the same in every active lane. */
typedef struct UniformFlag {
    const Inst *test; /* puts it in VCC */
    const Inst *def;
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
    flag->def = def;
    return def && def->dst[0].reg->class->halves == operand_halves(test->dst[0]);
}

/* The compare that a flag stands for. */
typedef struct Decision {
    const Inst *compare;
    bool if_scc; /* the flag, where the compare holds */
} Decision;

static bool match_opposites(Operand a, Operand b, bool *a_is_set)
{
    bool b_is_set;
    return match_uniform_mask(a, a_is_set) && match_uniform_mask(b, &b_is_set) &&
           *a_is_set != b_is_set;
}

/* flag = scc ? -1 : 0 */
static bool match_selected_flag(const Inst *select, Decision *decision)
{
    decision->compare = deciding_compare(select);
    return decision->compare && match_opposites(select->src[0], select->src[1], &decision->if_scc);
}

/* if (scc) { ...; flag = 0 } else flag = -1 */
static bool match_joined_flag(Rewrite *rw, const Inst *phi, Decision *decision)
{
    bool first_is_set;
    if (pair_count(phi) != 2 ||
        !match_opposites(pair_value(phi, 0), pair_value(phi, 1), &first_is_set))
        return false;
    const Flow *flow = rewrite_flow(rw);
    const Block *head = flow_node(flow, phi->block)->dominator;
    const Inst *fork = head && phi->block == rw->anchor->block ? conditional_branch(head) : NULL;
    int input = fork ? taken_input(flow, fork, phi) : -1;
    if (input < 0)
        return refuse(rw, phi, "no one branch just before it decides the flag");
    decision->compare = deciding_compare(fork);
    decision->if_scc = (first_is_set != (bool)input) == (op_of(fork) == S_CBRANCH_SCC1);
    return decision->compare ||
           refuse(rw, fork, "%s does not branch on a compare that can be repeated",
                  mention(rw, fork));
}

/* flag = a < b, by a select or by a branch;  if (flag) ...  ==>  if (a < b) ... */
static bool branch_on_flag(Rewrite *rw, const Inst *branch)
{
    UniformFlag flag;
    Decision decision;
    if ((op_of(branch) != S_CBRANCH_VCCNZ && op_of(branch) != S_CBRANCH_VCCZ) ||
        !(branch->reads & STATE_VCC) || !match_flag(rw, branch, &flag))
        return false;
    Op op = op_of(flag.def);
    if (!(op == PHI ? match_joined_flag(rw, flag.def, &decision)
                    : (op == S_CSELECT_B32 || op == S_CSELECT_B64) &&
                          match_selected_flag(flag.def, &decision)) ||
        !look_through(rw, decision.compare))
        return false;
    if (live_out(rewrite_liveness(rw), branch->block) & (STATE_SCC | STATE_VCC))
        return refuse(rw, NULL, "VCC or SCC is read after the branch");

    bool is_taken = (decision.if_scc != flag.inverted) == (op_of(branch) == S_CBRANCH_VCCNZ);
    rewrite_vouch_for(rw, STATE_SCC | STATE_VCC);
    rewrite_erase(rw, flag.test);
    rewrite_insert_before(rw, branch, draft_copy(rw, decision.compare));
    return rewrite_replace(
        rw, branch,
        draft_jump(rw, is_taken ? S_CBRANCH_SCC1 : S_CBRANCH_SCC0, branch_target(branch)));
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
