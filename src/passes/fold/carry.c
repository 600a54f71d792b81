/* Adds and subtracts with a carry-out, which take a literal only in their e32 form. */
#include "passes/fold/fold.h"

#define CARRY_OPS OPS(V_ADD_CO_U32, V_SUB_CO_U32, V_SUBREV_CO_U32)

/* A draft of the user with this use as src0. NULL unless the use is a constant in the e64 form. */
static Inst *draft_constant_first(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    if (user->form.encoding != ENCODING_E64 || !is_named_source(use))
        return NULL;
    if (folded_constant(def, use).kind == OPERAND_NONE || !is_virtual(user->dst[0]) ||
        !is_virtual(user->dst[1]))
        return NULL;
    Inst *draft = draft_copy(rw, user);
    return source_index(use) == 0 || draft_commute(rw, draft) ? draft : NULL;
}

/* Replaces `inst` with the e32 form of `draft`, and copies the carry out of VCC if it is used. */
static bool shrink_through_vcc(Rewrite *rw, const Inst *inst, Inst *draft)
{
    if (!require_free(rw, STATE_VCC, inst, inst))
        return false;
    Operand carry = inst->dst[1], vcc = mask_register(rw->target, WORD_VCC);
    draft_set_form(rw, draft, op_of(draft), ENCODING_E32);
    draft->dst[1] = vcc;
    draft->dst[1].flags = OPERAND_DEF | (carry.reg->use_count ? 0 : carry.flags & OPERAND_DEAD);
    if (carry.reg->use_count) {
        Inst *copy = draft_move(rw, carry, vcc);
        copy->src[0].flags = OPERAND_KILLED;
        rewrite_insert_after(rw, inst, copy);
    }
    return rewrite_replace(rw, inst, draft);
}

/* t = move k; r, c = add_co_e64 x, t  ==>  r = add_co_e32 k, x; c = copy vcc */
static bool shrink_to_fold(Rewrite *rw, const Inst *def, const Use *use)
{
    Inst *draft = draft_constant_first(rw, def, use);
    if (!draft)
        return false;
    draft->src[0] = folded_constant(def, use);
    return shrink_through_vcc(rw, use->user, draft);
}

/* The same, but llc leaves the constant for its next run to fold, and an IMPLICIT_DEF of no use
 * where the e64 form stood. Two VGPRs keep their order. */
static bool shrink_before_folding(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    Inst *draft = draft_constant_first(rw, def, use);
    if (draft && source_index(use) == 1 && is_vgpr(*use->operand) && is_vgpr(user->src[0]))
        draft = draft_copy(rw, user);
    if (!draft || !shrink_through_vcc(rw, user, draft))
        return false;
    Inst *leftover = draft_generic(rw, IMPLICIT_DEF,
                                   rewrite_new_register(rw, operand_class(user->dst[0])), NULL, 0);
    leftover->flags = user->flags;
    rewrite_insert_after(rw, user, leftover);
    return true;
}

/* llc exchanges the sources before it finds that the other one is no VGPR, and leaves them so. */
static bool commute_before_shrinking(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    return draft_constant_first(rw, def, use) && is_sgpr(user->src[1 - source_index(use)]) &&
           draft_commute(rw, rewrite_edit(rw, user));
}

enum { LLC_VCC_SCAN = 16 };

static const Rule rules[] = {
    {"shrink-to-fold", "an add or subtract with carry moves to VCC, to take a literal",
     .at_use = shrink_to_fold, .ops = FOLDABLE, .users = CARRY_OPS, .scope = RULE_NOT_IN_LLC},
    {"shrink-before-folding", "the same move to VCC, leaving the literal unfolded",
     .at_use = shrink_before_folding, .ops = FOLDABLE, .users = CARRY_OPS, .scope = RULE_LLC_HABIT,
     .llc_vcc_scan = LLC_VCC_SCAN},
    {"commute-before-shrinking", "the sources stay exchanged when that move is refused",
     .at_use = commute_before_shrinking, .ops = FOLDABLE, .users = CARRY_OPS,
     .scope = RULE_LLC_HABIT},
};

const RuleSet fold_carry_rules = RULE_SET(rules);
