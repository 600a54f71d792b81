/* Gives an instruction its SDWA form. That form keeps a carry or a condition in VCC and takes no
 * constant, so some instructions need others staged around them. It is all one rewrite: if any part
 * is refused, nothing is left half converted. */
#include "passes/sdwa/sdwa.h"

#include "rewrite/scan_limits.h"

bool has_sdwa_form(const Rewrite *rw, const Inst *inst)
{
    return has_trait(inst, TRAIT_VALU) &&
           form_exists(rw->target, (Form){inst->form.op, ENCODING_SDWA, inst->form.variant});
}

bool require_sdwa(Rewrite *rw)
{
    return target_has(rw->target, FEATURE_SDWA) || refuse(rw, NULL, "this GPU has no SDWA");
}

/* ---- Lane masks ---- */

VccNeed vcc_need_of(const Inst *inst)
{
    switch (op_of(inst)) {
    case V_CNDMASK_B32:
        return is_virtual(inst->src[2]) ? CONDITION_NEEDS_VCC : NEEDS_NO_VCC;
    case V_ADD_CO_U32:
    case V_SUB_CO_U32:
        return is_virtual(inst->dst[1]) ? CARRY_NEEDS_VCC : NEEDS_NO_VCC;
    default:
        return NEEDS_NO_VCC;
    }
}

static Operand vcc(const Rewrite *rw, uint8_t flags)
{
    Operand operand = mask_register(rw->target, WORD_VCC);
    operand.flags = flags;
    return operand;
}

/* r = select a, b, c  ==>  vcc = copy c; r = select a, b, vcc */
static bool select_from_vcc(Rewrite *rw, const Inst *select, Inst *draft)
{
    Operand condition = select->src[2];
    if (!condition.reg->def_count)
        return refuse(rw, select, "nothing defines %s", name_of(rw, condition));
    if (!require_free(rw, STATE_VCC, select, select))
        return false;
    Inst *copy = draft_move(rw, vcc(rw, 0), condition);
    copy->src[0].flags |= condition.flags & OPERAND_KILLED;
    rewrite_insert_before(rw, select, copy);
    draft->src[2] = vcc(rw, 0);
    return true;
}

static bool ends_carry_chain(const Use *carry)
{
    const Inst *user = carry->user;
    return user->dst_count == 2 && source_index(carry) == 2 &&
           type_of_source(user, 2) == TYPE_MASK && is_virtual(user->dst[1]) &&
           !user->dst[1].reg->use_count;
}

/* lo, c = add a, b; hi = addc d, e, c  ==>  lo, vcc = add a, b; hi = addc d, e, vcc */
static bool carry_through_vcc(Rewrite *rw, const Inst *add, Inst *draft)
{
    const Reg *carry = add->dst[1].reg;
    if (carry->use_count != 1)
        return refuse(rw, add, "the carry %s is %s", name_of(rw, add->dst[1]),
                      carry->use_count ? "used more than once" : "not used");
    const Inst *user = carry->uses->user;
    if (!require_stable(rw, add, add->dst[1]))
        return false;
    if (!ends_carry_chain(carry->uses))
        return refuse(rw, user, "the carry goes to %s, which does not end an add or a subtract",
                      mention(rw, user));
    if (!require_free(rw, STATE_VCC, add, user))
        return false;
    draft->dst[1] = vcc(rw, OPERAND_DEF);
    rewrite_edit(rw, user)->src[2] = vcc(rw, 0);
    return true;
}

static bool move_masks_to_vcc(Rewrite *rw, const Inst *inst, Inst *draft)
{
    VccNeed need = vcc_need_of(inst);
    if (need == NEEDS_NO_VCC)
        return true;
    /* Holding VCC is a cost, which is worth bearing only for what could be e32 as it stands. */
    if (!is_vgpr(inst->src[1]) || inst->clamp || inst->src[0].modifiers || inst->src[1].modifiers)
        return refuse(rw, inst, "%s moves to VCC only with no modifier and a VGPR as second source",
                      mention(rw, inst));
    return need == CONDITION_NEEDS_VCC ? select_from_vcc(rw, inst, draft)
                                       : carry_through_vcc(rw, inst, draft);
}

Inst *edit_as_sdwa(Rewrite *rw, const Inst *inst)
{
    Inst *draft = rewrite_edit(rw, inst);
    if (draft->form.encoding == ENCODING_SDWA)
        return draft;
    draft->form.encoding = ENCODING_SDWA;
    /* A source may now be read twice, or by a move; and VCC may no longer be renamed. */
    FOR_EACH_OPERAND (operand, draft)
        operand->flags &= (uint8_t)~(OPERAND_KILLED | OPERAND_RENAMABLE);
    return move_masks_to_vcc(rw, inst, draft) ? draft : NULL;
}

/* ---- Sources ---- */

static void move_to_vgpr(Rewrite *rw, const Inst *inst, Operand *source)
{
    Inst *move = DRAFT(rw, V_MOV_B32, value_of(*source));
    draft_set_form(rw, move, V_MOV_B32, ENCODING_E32);
    *source = with_value(*source, rewrite_insert_before(rw, inst, move));
}

/* Whether the draft has room for this SGPR, if its other source is a VGPR. */
static bool can_keep_sgpr(Rewrite *rw, const Inst *draft, unsigned index)
{
    Inst *trial = draft_copy(rw, draft);
    if (draft->src_count > 1)
        trial->src[1 - index] =
            with_value(draft->src[1 - index], physical_register(PHYS_WORDS(WORD_VGPR0, 1)));
    return draft_is_legal(rw, trial);
}

/* At most the first SGPR stays. Where a GPU takes two, si-fold-operands brings the other back. */
bool move_scalar_sources(Rewrite *rw, const Inst *inst)
{
    Inst *draft = rewrite_edit(rw, inst);
    bool has_sgpr = false;
    for (unsigned i = 0; i < 2 && i < draft->src_count; i++) {
        Operand *source = &draft->src[i];
        if (!is_register(*source) && !is_immediate(*source))
            return refuse(rw, inst, "%s reads an address, which SDWA cannot encode",
                          mention(rw, inst));
        if (is_sgpr(*source) && !has_sgpr && can_keep_sgpr(rw, draft, i))
            has_sgpr = true;
        else if (!is_vgpr(*source))
            move_to_vgpr(rw, inst, source);
    }
    return true;
}

/* ---- Selects that come to nothing ---- */

static bool meets_selection(const Inst *select)
{
    ByteMove move;
    for (unsigned i = 0; i < 2; i++) {
        const Inst *def = def_of(select->src[i]);
        if (def && op_is_among(op_of(def), EXTRACTS) && match_extract(def, &move) &&
            reg_sole_user(select->src[i].reg))
            return true;
    }
    const Inst *user = is_virtual(select->dst[0]) ? reg_sole_user(select->dst[0].reg) : NULL;
    return user && op_is_among(op_of(user), PLACEMENTS) && match_placement(user, &move);
}

/* llc first moves to VCC each select that could take a selection, whether or not it then does. */
static void selects_to_vcc_in_hope(Rewrite *rw, const Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (vcc_need_of(inst) != CONDITION_NEEDS_VCC || !has_sdwa_form(rw, inst) ||
                !meets_selection(inst))
                continue;
            rewrite_begin(rw, inst);
            Inst *draft = rewrite_edit(rw, inst);
            draft->form.encoding = ENCODING_E32;
            if (move_masks_to_vcc(rw, inst, draft) && require_within_llc_scans(rw, inst))
                rewrite_commit(rw);
        }
    }
}

static const Rule rules[] = {
    {"select-to-vcc-in-hope",
     "a select beside an extract or a shift moves to VCC, even if it then stays as it is",
     .at_function = selects_to_vcc_in_hope, .ops = OPS(V_CNDMASK_B32), .scope = RULE_LLC_HABIT,
     .llc_vcc_scan = LLC_SELECT_SCAN},
};

const RuleSet sdwa_select_rules = RULE_SET(rules);
