/* Result selections: a left shift goes into its producer, and an OR of two placed results becomes a
 * write that preserves the other. */
#include "passes/sdwa/sdwa.h"

/* ---- Placing ---- */

/* The result selection of `producer`, and then a placement, as one selection on the draft. */
static bool select_in_result(Rewrite *rw, const Inst *producer, Bytes placed, Inst *draft)
{
    if (producer->unused == UNUSED_PRESERVE)
        return refuse(rw, producer, "%s preserves other bytes, which would not be shifted",
                      mention(rw, producer));
    Choice choice = {producer->dst[0].sel, producer->unused == UNUSED_SEXT};
    if (!choose_write(bytes_then(bytes_written(choice), placed), &choice))
        return refuse(rw, producer, "no selection gives the result of %s, shifted",
                      mention(rw, producer));
    draft->dst[0].sel = (uint8_t)choice.sel;
    draft->unused = choice.is_signed ? UNUSED_SEXT : UNUSED_PAD;
    return true;
}

/* A register that is now defined in an earlier block may have to outlast a loop around its uses. */
static void clear_kills(Rewrite *rw, const Reg *reg)
{
    FOR_EACH_USE (use, reg)
        if (use->operand->flags & OPERAND_KILLED)
            rewrite_edit(rw, use->user)->dst[use->operand - use->user->dst].flags &=
                (uint8_t)~OPERAND_KILLED;
}

/* t = op a, b; r = t << 16  ==>  r:WORD_1 = op_sdwa a, b */
static bool place_in_producer(Rewrite *rw, const Inst *shift)
{
    ByteMove placement;
    const Inst *producer = def_of(shift->src[1]);
    if (!producer || !match_placement(shift, &placement) ||
        !rewrite_choose_case(rw, vcc_need_of(producer)))
        return false;
    if (!require_sdwa(rw))
        return false;
    if (!has_sdwa_form(rw, producer) || type_of_result(producer) == TYPE_MASK ||
        !same_value(producer->dst[0], placement.from))
        return refuse(rw, producer, "%s comes from %s, which cannot select where its result goes",
                      name_of(rw, placement.from), mention(rw, producer));
    if (!require_sole_user(rw, placement.from.reg, shift) ||
        !require_saves_instruction(rw, producer, shift))
        return false;

    Inst *draft = edit_as_sdwa(rw, producer);
    if (!draft)
        return false;
    draft->dst[0] = shift->dst[0];
    if (producer->block != shift->block)
        clear_kills(rw, shift->dst[0].reg);
    return select_in_result(rw, producer, placement.bytes, draft) &&
           move_scalar_sources(rw, producer) && rewrite_erase(rw, shift);
}

/* ---- Preserving ---- */

/* The SDWA instruction that writes part of the register that a source reads whole, or NULL. */
static const Inst *match_placed(Operand source)
{
    const Inst *def = def_of(source);
    if (!def || def->form.encoding != ENCODING_SDWA || def->dst[0].sel == SEL_DWORD)
        return NULL;
    return same_value(def->dst[0], source) ? def : NULL;
}

static bool require_padded(Rewrite *rw, const Inst *inst)
{
    return inst->unused == UNUSED_PAD ||
           refuse(rw, inst, "%s does not pad its result with zeros", mention(rw, inst));
}

/* That `inst` would compute the same at `place`, and is wanted nowhere else. */
static bool require_movable(Rewrite *rw, const Inst *inst, const Inst *place)
{
    if (!require_sole_user(rw, inst->dst[0].reg, place))
        return false;
    if (inst->extra_count || ((inst->reads | inst->writes) & STATE_VCC))
        return refuse(rw, inst, "%s has implicit operands, which fix it in place",
                      mention(rw, inst));
    return look_through(rw, inst);
}

/* p:WORD_1 = op_sdwa a, b; q:WORD_0 = ...; r = p | q  ==>  r:WORD_1 = op_sdwa a, b, preserving q */
static bool or_to_preserve(Rewrite *rw, const Inst *inst)
{
    const Inst *moved = match_placed(inst->src[0]), *kept = match_placed(inst->src[1]);
    if (!moved || !kept || !inst_is_plain(inst))
        return false;
    if (selection_bytes(moved->dst[0].sel) & selection_bytes(kept->dst[0].sel))
        return refuse(rw, kept, "the fields of %s and %s overlap", name_of(rw, inst->src[0]),
                      name_of(rw, inst->src[1]));
    if (!require_padded(rw, moved) || !require_padded(rw, kept) ||
        !require_movable(rw, moved, inst))
        return false;

    Inst *draft = draft_copy(rw, moved);
    draft->dst[0] = inst->dst[0];
    draft->dst[0].sel = moved->dst[0].sel;
    draft->unused = UNUSED_PRESERVE;
    Operand preserved = value_of(inst->src[1]);
    preserved.tied_def = 1;
    draft_add_extra(rw, draft, preserved);
    return rewrite_erase(rw, moved) && rewrite_replace(rw, inst, draft);
}

static const Rule rules[] = {
    {"place-in-producer", "a left shift by whole bytes becomes a result selection in its producer",
     .at_inst = place_in_producer, .ops = PLACEMENTS, .case_id = NEEDS_NO_VCC},
    {"place-in-select", "the same, in a select whose condition moves to VCC",
     .at_inst = place_in_producer, .ops = PLACEMENTS, .case_id = CONDITION_NEEDS_VCC,
     .llc_vcc_scan = LLC_SELECT_SCAN},
    {"place-in-carry", "the same, in an add or subtract whose carry moves to VCC",
     .at_inst = place_in_producer, .ops = PLACEMENTS, .case_id = CARRY_NEEDS_VCC,
     .llc_vcc_scan = LLC_CARRY_SCAN},
    {"or-to-preserve", "an OR of two placed results becomes one that preserves the other",
     .at_inst = or_to_preserve, .ops = OPS(V_OR_B32)},
};

const RuleSet sdwa_result_rules = RULE_SET(rules);
