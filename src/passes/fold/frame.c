/* Frame indices where no literal fits. llc takes one for a register, and leaves it to frame
 * lowering to add the slot's offset to a constant beside it, or else to give it a move again. */
#include "passes/fold/fold.h"

#define ADDS OPS(S_ADD_I32, S_ADD_U32, V_ADD_U32, V_ADD_CO_U32)

static bool is_slot(Operand operand)
{
    return operand.kind == OPERAND_FRAME_INDEX;
}

/* t = move %stack.n; add t, k  ==>  add %stack.n, k */
static bool fold_slot_into_add(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *add = use->user;
    Operand slot = folded_constant(def, use);
    if (!is_slot(slot) || source_index(use) > 1 || use->operand->reg->use_count != 1)
        return false;
    /* Where there is a clamp in its place, llc takes that for the constant. */
    bool precedes_clamp =
        op_of(add) == V_ADD_U32 && add->form.encoding == ENCODING_E64 && source_index(use) == 1;
    return (precedes_clamp || is_immediate(add->src[!source_index(use)])) &&
           rewrite_replace(rw, add, draft_with(rw, use, slot));
}

/* t = move k; op t, %stack.n  ==>  op k, %stack.n */
static bool fold_beside_slot(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    Operand constant = folded_constant(def, use);
    bool has_slot = false;
    FOR_EACH_SOURCE (source, user)
        has_slot |= is_slot(*source);
    if (!has_slot || constant.kind == OPERAND_NONE || !is_named_source(use))
        return false;
    bool is_inline =
        is_immediate(constant) && is_inline_constant(rw->target, type_read_by(use), constant.value);
    return (is_inline || (user->form.encoding == ENCODING_E32 && source_index(use) == 0)) &&
           rewrite_replace(rw, user, draft_with(rw, use, constant));
}

static Op vector_form_of(const Rewrite *rw, Op op)
{
    switch (op) {
    case S_ADD_I32:
        return rw->target->generation >= GFX9 ? V_ADD_U32 : V_ADD_CO_U32;
    case S_AND_B32:
        return V_AND_B32;
    case S_OR_B32:
        return V_OR_B32;
    default:
        return V_MUL_LO_U32;
    }
}

/* t = s_add %stack.n, x; v = copy t  ==>  v = v_add x, %stack.n */
static bool address_to_vector_unit(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *copy = use->user;
    Operand slot = def->src[is_slot(def->src[1])], other = def->src[!is_slot(def->src[1])];
    if (!is_slot(slot) || is_slot(other) || !inst_is_move(copy) || !def_of(copy->dst[0]) ||
        !is_vgpr(copy->dst[0]) || use->operand->reg->use_count != 1)
        return false;
    if (def->dst_count == 2 && !(def->dst[1].flags & OPERAND_DEAD))
        return refuse(rw, def, "its SCC result is not marked dead");
    Inst *draft = DRAFT(rw, vector_form_of(rw, op_of(def)), other, slot);
    bool is_literal = !is_register(other) &&
                      !(is_immediate(other) && is_inline_word(rw->target, (uint32_t)other.value));
    if (is_literal && op_of(draft) != V_MUL_LO_U32) {
        draft_set_form(rw, draft, op_of(draft), ENCODING_E32);
    } else if (draft->dst_count == 2) {
        draft->dst[1] = rewrite_new_register(
            rw, class_for(rw->target, BANK_SGPR, target_wave_size(rw->target) / 16));
        draft->dst[1].flags |= OPERAND_DEAD;
    }
    draft->flags = def->flags;
    return look_through(rw, def) && rewrite_replace(rw, copy, draft) && rewrite_erase(rw, def);
}

#define AS_LLC_DOES .scope = RULE_LLC_HABIT, .excuses_frame_index = true

static const Rule rules[] = {
    {"fold-slot-into-add", "an add of a constant takes a frame index that has no other use",
     .at_use = fold_slot_into_add, .ops = FOLDABLE, .users = ADDS, AS_LLC_DOES},
    {"fold-beside-slot", "a constant is folded as if the frame index beside it were a register",
     .at_use = fold_beside_slot, .ops = FOLDABLE, .user_traits = TRAIT_VALU, AS_LLC_DOES},
    {"address-to-vector-unit",
     "scalar arithmetic on a frame index moves to where it is copied to a VGPR",
     .at_use = address_to_vector_unit, .ops = OPS(S_ADD_I32, S_AND_B32, S_OR_B32, S_MUL_I32),
     .users = OPS(COPY, V_MOV_B32), AS_LLC_DOES},
};

const RuleSet fold_frame_rules = RULE_SET(rules);
