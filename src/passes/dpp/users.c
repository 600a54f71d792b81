/* Gives one user of a DPP move its DPP form. Only the first source can come from another lane. */
#include "passes/dpp/dpp.h"

#include "rewrite/nans.h"

static void need_case(DppFold *fold, DppCase needed)
{
    fold->needs = needed > fold->needs ? needed : fold->needs;
}

/* ---- Lanes that the move does not write ---- */

typedef struct Identity {
    Op op;
    uint32_t value; /* op(value, y) is y */
} Identity;

/* 1 is none for the 24-bit multiplies, which drop the top byte of y. */
static const Identity identities[] = {
    {V_ADD_U32, 0},          {V_ADD_CO_U32, 0},       {V_OR_B32, 0},
    {V_XOR_B32, 0},          {V_AND_B32, UINT32_MAX}, {V_MAX_U32, 0},
    {V_MIN_U32, UINT32_MAX}, {V_MAX_I32, 1U << 31},   {V_MIN_I32, INT32_MAX},
};

/* Whether op(y, y) is y. */
static bool is_idempotent_on(Rewrite *rw, const Inst *draft, Operand y)
{
    if (op_is_among(op_of(draft), OPS(V_MIN_F32, V_MAX_F32)))
        return !inst_has_modifiers(draft) && require_canonical(rw, y);
    return op_is_among(op_of(draft),
                       OPS(V_AND_B32, V_OR_B32, V_MIN_I32, V_MIN_U32, V_MAX_I32, V_MAX_U32));
}

/* Whether the user gives just its second source, when its first is the move's old value. */
static bool passes_second_source(Rewrite *rw, DppFold *fold, const Inst *draft)
{
    Operand old = dpp_old(fold->move);
    if (draft->src_count != 2 || !is_vgpr(draft->src[1]))
        return false;
    for (const Identity *row = identities; row < identities + COUNT_OF(identities); row++)
        if (row->op == op_of(draft) && holds_constant(old, row->value))
            return true;
    need_case(fold, DPP_OTHER_USER);
    return same_value(old, draft->src[1]) && is_idempotent_on(rw, draft, old);
}

/* Nothing says what carry comes out of a lane that is skipped. */
static bool require_may_skip_lanes(Rewrite *rw, DppFold *fold, const Inst *user, const Inst *draft)
{
    if (!passes_second_source(rw, fold, draft))
        return refuse(rw, user, "%s has work to do in the lanes that the move does not write",
                      mention(rw, user));
    if (user->dst_count == 2 && is_physical(user->dst[1]))
        return require_unread(rw, user, user->dst[1]);
    return require_one_result(rw, user);
}

/* ---- The DPP form ---- */

void draft_set_dpp(Inst *draft, Encoding encoding, Dpp dpp)
{
    draft->form.encoding = (uint8_t)encoding;
    draft->traits = form_traits(draft->form);
    draft->dpp = dpp;
    draft->spelling = 0;
    draft->src[0].modifiers |= MODIFIER_DPP;
    draft->dst[0].modifiers |= MODIFIER_DPP;
}

void draft_keep_old(Rewrite *rw, Inst *draft, Operand old)
{
    old = value_of(old);
    old.tied_def = 1;
    draft_add_extra(rw, draft, old);
}

/* A draft of the user that has the moved value as its first source. NULL after a refusal. */
static Inst *draft_with_move_first(Rewrite *rw, const Use *use)
{
    const Inst *user = use->user;
    unsigned index = source_index(use), reads = 0;
    FOR_EACH_OPERAND (operand, user)
        reads += same_name(*operand, *use->operand);
    Inst *draft = draft_copy(rw, user);
    if (reads == 1 && !rewrite_staged(rw, user) &&
        (index == 0 || (index == 1 && draft_commute(rw, draft))))
        return draft;
    refuse(rw, user, "%s cannot have %s as its first source alone", mention(rw, user),
           name_of(rw, *use->operand));
    return NULL;
}

/* NULL if the GPU has no such form. In the short one, a mask that nobody reads goes to VCC. */
static Inst *draft_as_dpp(Rewrite *rw, const Inst *plain, Encoding encoding, const DppFold *fold)
{
    Form form = {plain->form.op, (uint8_t)encoding, plain->form.variant};
    if (!form_has_encoding(rw->target, form))
        return NULL;
    Layout layout = form_layout(form);
    Inst *draft = draft_copy(rw, plain);
    draft->src[0] = with_value(draft->src[0], fold->move->src[0]);
    draft_set_dpp(draft, encoding, fold->dpp);

    Operand *mask = &draft->dst[draft->dst_count - 1];
    if (layout.implicit_results && is_virtual(*mask) && !mask->reg->use_count) {
        *mask = with_value(*mask, mask_register(rw->target, WORD_VCC));
        mask->flags = OPERAND_DEF;
    }
    if (layout.fields & FIELD_OLD)
        draft_keep_old(rw, draft, fold->old.kind != OPERAND_NONE ? fold->old : draft->src[1]);
    FOR_EACH_BETWEEN (source, draft->src, draft->extra + draft->extra_count)
        source->flags &= (uint8_t)~OPERAND_KILLED;
    return draft;
}

static bool takes_live_vcc(Rewrite *rw, const Inst *user, const Inst *draft)
{
    return form_layout(draft->form).implicit_results && !(user->writes & STATE_VCC) &&
           live_after(rewrite_liveness(rw), user) & STATE_VCC;
}

/* Where there is a short form, llc leaves a mask that is a named source, an accumulator, and what
 * only a scalar source keeps from having that form. */
static bool is_other_user(const Inst *user, const Inst *brief, const Inst *draft)
{
    if (brief && type_of_source(user, 2) == TYPE_MASK)
        return user->form.encoding == ENCODING_E64;
    if (!brief || user->clamp || user->omod || user->form.variant != VARIANT_PLAIN)
        return false;
    bool keeps_mask =
        form_layout(brief->form).implicit_results && is_virtual(brief->dst[brief->dst_count - 1]);
    return has_trait(user, TRAIT_TIED) ||
           (draft->src_count == 2 && !is_vgpr(draft->src[1]) && !keeps_mask);
}

bool fold_into_user(Rewrite *rw, DppFold *fold, const Use *use)
{
    const Inst *user = use->user;
    if (!has_trait(user, TRAIT_VALU) || form_selects(user->form) || user->extra_count)
        return refuse(rw, user, "%s cannot read another lane", mention(rw, user));
    const Inst *plain = draft_with_move_first(rw, use);
    if (!plain ||
        (fold->old.kind == OPERAND_NONE && !require_may_skip_lanes(rw, fold, user, plain)))
        return false;

    Inst *brief = draft_as_dpp(rw, plain, ENCODING_DPP, fold);
    Inst *full = draft_as_dpp(rw, plain, ENCODING_E64_DPP, fold);
    bool is_brief =
        brief && (!full || (draft_is_legal(rw, brief) && !takes_live_vcc(rw, user, brief)));
    Inst *draft = is_brief ? brief : full;
    if (!draft)
        return refuse(rw, user, "%s has no DPP form on this GPU", mention(rw, user));
    if (is_other_user(user, brief, draft))
        need_case(fold, DPP_OTHER_USER);
    return rewrite_replace(rw, user, draft);
}
