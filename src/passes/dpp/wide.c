/* 64-bit DPP moves that no user has taken whole. */
#include "passes/dpp/dpp.h"

#include "check/legal.h"

static Operand move_word(Rewrite *rw, const Inst *move, Subreg part)
{
    Inst *word = DRAFT(rw, V_MOV_B32, operand_part(value_of(move->src[0]), part));
    Operand old = operand_part(dpp_old(move), part);
    draft_set_dpp(word, ENCODING_DPP, move->dpp);
    draft_keep_old(rw, word, old);
    return rewrite_insert_before(rw, move, word);
}

/* The pseudo becomes the GPU's own 64-bit move, or else two 32-bit ones, which may then fold. */
static bool lower_wide_move(Rewrite *rw, const Inst *move)
{
    if (!is_dpp_move(move))
        return false;
    Inst *whole = draft_copy(rw, move);
    whole->form.op = V_MOV_B64;
    if (!legal_check(rw->function, whole))
        return op_of(move) != V_MOV_B64 && rewrite_replace(rw, move, whole);
    if (!is_virtual(move->dst[0]))
        return refuse(rw, move, "its first word could overwrite a source of its second");
    Operand low = move_word(rw, move, SUB0), high = move_word(rw, move, SUB1);
    const Operand parts[] = {low, subreg_index(SUB0), high, subreg_index(SUB1)};
    Operand result = value_of(move->dst[0]);
    return rewrite_replace(rw, move,
                           draft_generic(rw, REG_SEQUENCE, result, parts, COUNT_OF(parts)));
}

static const Rule rules[] = {
    {"lower-wide-dpp", "a 64-bit DPP move becomes two, unless the GPU can make it in one",
     .at_inst = lower_wide_move, .ops = OPS(V_MOV_B64, V_MOV_B64_DPP_PSEUDO)},
};

const RuleSet dpp_wide_rules = RULE_SET(rules);
