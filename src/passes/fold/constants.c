/* What a constant makes of the bitwise operations and shifts that use it. */
#include "ir/meaning.h"
#include "passes/fold/fold.h"

#define AND_OR_XOR V_AND_B32, V_OR_B32, V_XOR_B32, S_AND_B32, S_OR_B32, S_XOR_B32
#define INVERTING V_NOT_B32, S_NOT_B32, S_NAND_B32, S_NOR_B32, S_XNOR_B32, S_ANDN2_B32, S_ORN2_B32
#define SHIFTS                                                                                   \
    V_LSHL_B32, V_LSHR_B32, V_ASHR_I32, V_LSHLREV_B32, V_LSHRREV_B32, V_ASHRREV_I32, S_LSHL_B32, \
        S_LSHR_B32, S_ASHR_I32

/* Whether the use is an immediate, in an operation that gives only what its sources say. An extra
 * read does not matter; an extra result does. */
static bool meets_constant(const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    if (form_selects(user->form) || !is_named_source(use))
        return false;
    for (unsigned i = 0; i < user->extra_count; i++)
        if (is_def(user->extra[i]))
            return false;
    return is_immediate(folded_constant(def, use));
}

static bool become_move(Rewrite *rw, const Inst *inst, Operand value)
{
    if (inst->dst_count > 1 && !(inst->dst[1].flags & OPERAND_DEAD))
        return refuse(rw, inst, "its SCC result is not marked dead");
    return rewrite_replace(rw, inst, draft_move(rw, inst->dst[0], value));
}

/* op j, k  ==>  move (j op k) */
static bool evaluate_constants(Rewrite *rw, const Inst *def, const Use *use)
{
    if (!meets_constant(def, use))
        return false;
    const Inst *user = use->user;
    uint64_t sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < user->src_count; i++) {
        uint32_t value = 0;
        if (!match_constant(user->src[i], &value))
            return false;
        sources[i] = value;
    }
    Bits result = meaning_fold(op_term(rw->function, op_of(user)), sources);
    return become_move(rw, user, immediate32((uint32_t)result.value));
}

/* x & -1, x | 0, x ^ 0  ==>  x        x & 0  ==>  0        x | -1  ==>  -1 */
static bool bitwise_identity(Rewrite *rw, const Inst *def, const Use *use)
{
    if (!meets_constant(def, use))
        return false;
    uint32_t constant = (uint32_t)folded_constant(def, use).value;
    if (constant != 0 && constant != UINT32_MAX)
        return false;
    /* Each bit is treated alike, so these two values of x stand for all. */
    const Inst *user = use->user;
    const Term *term = op_term(rw->function, op_of(user));
    uint32_t of_zeros = (uint32_t)meaning_fold(term, (uint64_t[MAX_SOURCES]){0, constant}).value;
    uint32_t of_ones =
        (uint32_t)meaning_fold(term, (uint64_t[MAX_SOURCES]){UINT32_MAX, constant}).value;
    if (of_zeros == of_ones)
        return become_move(rw, user, immediate32(of_zeros));
    return !of_zeros && become_move(rw, user, user->src[1 - source_index(use)]);
}

static const Rule rules[] = {
    {"evaluate-constants", "a bitwise operation or shift of constants becomes a move",
     .at_use = evaluate_constants, .ops = FOLDABLE, .users = OPS(AND_OR_XOR, INVERTING, SHIFTS)},
    {"bitwise-identity", "AND, OR or XOR with 0 or -1 becomes a move", .at_use = bitwise_identity,
     .ops = FOLDABLE, .users = OPS(AND_OR_XOR)},
};

const RuleSet fold_constant_rules = RULE_SET(rules);
