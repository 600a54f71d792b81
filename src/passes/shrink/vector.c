/* From the e64 encoding to e32, which has no modifiers, takes only a VGPR as its second source, and
 * keeps lane masks in VCC. In return it is half the size, and has room for a literal on any GPU. */
#include "passes/shrink/shrink.h"

static Form e32_form_of(const Inst *inst)
{
    return (Form){inst->form.op, ENCODING_E32, inst->form.variant};
}

static bool has_shorter_form(const Rewrite *rw, const Inst *inst)
{
    return inst->form.encoding == ENCODING_E64 && form_exists(rw->target, e32_form_of(inst));
}

static bool has_vgpr_second(const Inst *inst)
{
    return inst->src_count < 2 || is_vgpr(inst->src[1]);
}

static bool suits_e32_as_it_is(const Inst *inst)
{
    return has_vgpr_second(inst) && !inst_has_modifiers(inst);
}

/* Its lane mask result, or NULL. */
static Operand *mask_result(const Inst *inst)
{
    unsigned last = inst->dst_count - 1U;
    return signature_of(inst)->dst[last] == TYPE_MASK ? &inst->dst[last] : NULL;
}

/* Its carry-in or its select's condition, or NULL. */
static Operand *mask_source(const Inst *inst)
{
    return type_of_source(inst, 2) == TYPE_MASK ? &inst->src[2] : NULL;
}

static bool has_virtual_mask(const Inst *inst)
{
    const Operand *result = mask_result(inst), *source = mask_source(inst);
    return (result && is_virtual(*result)) || (source && is_virtual(*source));
}

/* A draft of it with the sources in the order that e32 needs. NULL if it has no such order. */
static Inst *draft_for_e32(Rewrite *rw, const Inst *inst)
{
    if (!require_no_modifiers(rw, inst))
        return NULL;
    Inst *draft = draft_copy(rw, inst);
    if (has_vgpr_second(inst) || (is_vgpr(inst->src[0]) && draft_commute(rw, draft)))
        return draft;
    refuse(rw, inst, "the e32 form needs a VGPR as its second source, and %s",
           is_vgpr(inst->src[0]) ? "the sources cannot change places" : "neither source is one");
    return NULL;
}

/* A register that the encoding fixes may not be renamed. */
static void fix_in_place(Operand *mask)
{
    if (mask)
        mask->flags &= (uint8_t)~OPERAND_RENAMABLE;
}

/* ---- Folding a literal on the way ---- */

/* The one instruction that writes a register. Outside SSA it may do so in two operands, as in
 * `undef %1.sub0 = V_MOV_B32 0, implicit-def %1`; such a one is looked for close by. */
static const Inst *sole_writer(const Reg *reg, const Inst *reader)
{
    enum { CLOSE_BY = 16 };
    if (!reg->has_partial_def)
        return reg->def;
    ScanBudget budget = scan_budget(CLOSE_BY);
    for (const Inst *inst = reader->prev; inst && scan_step(&budget, inst); inst = inst->prev) {
        uint32_t defs = 0;
        FOR_EACH_OPERAND (operand, inst)
            defs += is_virtual(*operand) && is_def(*operand) && operand->reg == reg;
        if (defs)
            return defs == reg->def_count && defs == inst->extra_count + 1U ? inst : NULL;
    }
    return NULL;
}

/* The constant or address that a source gets straight from a move, or NO_OPERAND. */
static Operand moved_constant(const Inst *move, Operand source)
{
    if (!move || move->src_count != 1 || is_register(move->src[0]))
        return NO_OPERAND;
    if (move->dst[0].sub.halves) {
        bool is_move = op_of(move) == V_MOV_B32 || op_of(move) == S_MOV_B32;
        return is_move && same_value(move->dst[0], source) ? move->src[0] : NO_OPERAND;
    }
    return inst_is_move(move) ? operand_part(move->src[0], source.sub) : NO_OPERAND;
}

/* The e32 draft with the constant of this source as its first, if that is legal; else NULL. */
static Inst *draft_with_literal(Rewrite *rw, const Inst *inst, const Inst *e32, unsigned index)
{
    Operand source = e32->src[index];
    const Inst *move = is_virtual(source) ? sole_writer(source.reg, inst) : NULL;
    Operand constant = moved_constant(move, source);
    if (constant.kind == OPERAND_NONE)
        return NULL;
    Inst *draft = draft_copy(rw, e32);
    draft->src[index] = constant;
    if ((index && !draft_commute(rw, draft)) || !draft_is_legal(rw, draft))
        return NULL;
    if (source.reg->use_count == 1 && move->bundling == BUNDLE_NONE)
        rewrite_erase(rw, move);
    return draft;
}

/* ---- Rules ---- */

static bool shrink(Rewrite *rw, const Inst *inst)
{
    /* Where e64 takes every literal that e32 does, nothing is gained by tying the allocator's
     * hands. */
    if (target_has(rw->target, FEATURE_VOP3_LITERAL) &&
        !target_has(rw->target, FEATURE_64_BIT_LITERALS) && !require_allocated(rw))
        return false;
    Inst *e32 = draft_for_e32(rw, inst), *folded = NULL;
    if (!e32)
        return false;
    e32->form = e32_form_of(e32);
    fix_in_place(mask_result(e32));
    fix_in_place(mask_source(e32));
    for (unsigned i = 0; i < 2 && i < e32->src_count && !folded; i++)
        folded = draft_with_literal(rw, inst, e32, i);
    return rewrite_replace(rw, inst, folded ? folded : e32);
}

/* From gfx10 a V_CMPX writes only EXEC, so its first operand is a source. If that is a register
 * with no field for modifiers before it, llc mistakes it for a result that is not in VCC. */
static bool is_cmpx_of_register(const Inst *inst)
{
    return inst->form.variant == VARIANT_NOSDST && is_register(inst->src[0]) &&
           !form_layout(inst->form).modified_sources;
}

/* op_e64 a, v  ==>  op_e32 a, v
 * t = move k; op_e64 t, v  ==>  op_e32 k, v */
HOT_PATH static bool shrink_to_e32(Rewrite *rw, const Inst *inst)
{
    return !has_virtual_mask(inst) && has_shorter_form(rw, inst) && !is_cmpx_of_register(inst) &&
           shrink(rw, inst);
}

static bool shrink_cmpx(Rewrite *rw, const Inst *inst)
{
    return is_cmpx_of_register(inst) && has_shorter_form(rw, inst) && shrink(rw, inst);
}

/* A virtual lane mask prefers VCC, if that is all that keeps its instruction from shrinking. */
HOT_PATH static bool hint_vcc(Rewrite *rw, const Inst *inst)
{
    if (!has_virtual_mask(inst) || !has_shorter_form(rw, inst) ||
        !(suits_e32_as_it_is(inst) || draft_for_e32(rw, inst)))
        return false;
    Operand vcc = mask_register(rw->target, WORD_VCC);
    const Operand *result = mask_result(inst), *source = mask_source(inst);
    bool is_new = result && prefer_register(rw, *result, vcc);
    return (source && prefer_register(rw, *source, vcc)) || is_new;
}

/* r, c = op_e64 a, b  ==>  r, null = op_e64 a, b, if c is not used
 * That frees an SGPR, and spares the wait before the next scalar instruction that names it. */
static bool discard_unused_mask(Rewrite *rw, const Inst *inst)
{
    const Operand *mask = inst->form.encoding == ENCODING_E64 ? mask_result(inst) : NULL;
    if (!mask || !is_virtual(*mask) || mask->reg->use_count || mask->sub.halves)
        return false;
    if (!target_has(rw->target, FEATURE_GFX10_3))
        return refuse(rw, inst, "a lane mask can be written to null only from gfx1030 on");
    Operand null = mask_register(rw->target, WORD_NULL);
    null.flags = mask->flags;
    rewrite_edit(rw, inst)->dst[mask - inst->dst] = null;
    return true;
}

/* llc exchanges the sources of whatever does not shrink as it stands, and leaves them so. It keeps
 * a literal first, though. */
static bool commute_in_hope(Rewrite *rw, const Inst *inst)
{
    return has_shorter_form(rw, inst) && !suits_e32_as_it_is(inst) &&
           !has_literal_at(rw, inst, 0) && draft_commute(rw, rewrite_edit(rw, inst));
}

static const Rule rules[] = {
    {"commute-in-hope", "the sources change places if the instruction does not shrink as it is",
     .at_inst = commute_in_hope, .traits = TRAIT_VALU, .scope = RULE_LLC_HABIT},
    {"discard-unused-mask", "an unused carry-out or compare result goes to the null register",
     .at_inst = discard_unused_mask, .traits = TRAIT_VALU},
    {"hint-vcc", "a lane mask asks for VCC, where that would let its instruction shrink",
     .at_inst = hint_vcc, .traits = TRAIT_VALU},
    {"shrink-to-e32", "e64 becomes e32, commuted if need be, and takes a moved literal",
     .at_inst = shrink_to_e32, .traits = TRAIT_VALU},
    {"shrink-cmpx", "the same, for an integer V_CMPX whose first operand is a register",
     .at_inst = shrink_cmpx, .traits = TRAIT_EFFECTS, .scope = RULE_NOT_IN_LLC},
};

const RuleSet shrink_vector_rules = RULE_SET(rules);
