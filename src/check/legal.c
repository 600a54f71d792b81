/* The legality check: the limits on a whole instruction. operands.c has those on one operand. */
#include "check/judge.h"

static bool is_sdwa(const Judge *judge)
{
    return judge->inst->form.encoding == ENCODING_SDWA;
}

static bool is_div_scale(Op op)
{
    return op == V_DIV_SCALE_F32 || op == V_DIV_SCALE_F64;
}

/* ---- Literals and the constant bus ---- */

static bool is_64_bit_shift(Op op)
{
    return op == V_LSHLREV_B64 || op == V_LSHRREV_B64 || op == V_ASHRREV_I64;
}

static unsigned bus_width(const Judge *judge)
{
    return judge->target->generation >= GFX10 && !is_64_bit_shift(op_of(judge->inst)) ? 2 : 1;
}

/* Whether it is an SGPR that the vector unit must fetch. Null and LDS are none, and V_WRITELANE has
 * its own path from M0. */
static bool is_on_bus(const Inst *inst, Operand source)
{
    if (!is_physical(source))
        return is_sgpr(source);
    bool is_lane_select = op_of(inst) == V_WRITELANE_B32 && phys_equal(source.phys, PHYS_M0);
    return is_sgpr(source) && source.phys.first != 2 * WORD_NULL &&
           source.phys.first != 2 * WORD_LDS_DIRECT && !is_lane_select;
}

/* Whether no earlier source has already brought in the same value. */
static bool is_first_of_its_value(const Inst *inst, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (same_name(inst->src[i], inst->src[index]))
            return false;
    return true;
}

/* An implicit VCC or M0 takes a place on the bus too, unless a source is that register. */
static bool reads_unnamed_scalar(const Inst *inst)
{
    States unnamed = operations[op_of(inst)].reads;
    for (unsigned i = 0; i < inst->extra_count; i++)
        if (is_physical(inst->extra[i]) && !is_def(inst->extra[i]))
            unnamed |= phys_state(inst->extra[i].phys);
    unnamed &= STATE_VCC | STATE_M0;
    for (unsigned i = 0; unnamed && i < inst->src_count; i++)
        if (is_physical(inst->src[i]))
            unnamed &= (States)~phys_state(inst->src[i].phys);
    return unnamed;
}

/* gfx1250 misreads this register in a scalar operation on 64 bits. */
static bool misreads_scratch_base(const Judge *judge)
{
    if (lane_bits(judge->signature->dst[0]) != 64 && lane_bits(judge->signature->src[0]) != 64)
        return false;
    FOR_EACH_SOURCE (source, judge->inst)
        if (is_physical(*source) && source->phys.first == 2 * WORD_FLAT_SCRATCH_BASE_HI)
            return true;
    return false;
}

static Violation check_scalar_sources(const Judge *judge)
{
    const Inst *inst = judge->inst;
    /* llc moves this pseudo's sources into VGPRs as it splits it. */
    if (judge->is_lenient && is_wide_sum(op_of(inst)))
        return NULL;
    const Operand *literal = NULL;
    unsigned registers = 0;
    for (unsigned i = 0; i < inst->src_count; i++) {
        if (needs_literal(judge, i)) {
            if (literal && !same_name(*literal, inst->src[i]))
                return "has two literals, and room for one";
            literal = &inst->src[i];
        } else {
            registers += is_on_bus(inst, inst->src[i]) && is_first_of_its_value(inst, i);
        }
    }
    if (has_trait(inst, TRAIT_SALU))
        return misreads_scratch_base(judge)
                   ? "has 64-bit operands, so it cannot read the high word of the scratch base"
                   : NULL;
    if (registers + (literal != NULL) + reads_unnamed_scalar(inst) <= bus_width(judge))
        return NULL;
    return bus_width(judge) == 1
               ? "reads more than one scalar value, and the constant bus carries one"
               : "reads more than two scalar values, and the constant bus carries two";
}

/* ---- Modifiers ---- */

static bool is_dot_product(const Judge *judge, Layout layout)
{
    return layout.fields & FIELD_NEG && judge->signature->dst[0] != judge->signature->src[0];
}

/* The Modifier bits that mean something on this source. */
static unsigned modifiers_for(const Judge *judge, Layout layout, unsigned index)
{
    if (!(layout.modified_sources >> index & 1))
        return 0;
    Op op = op_of(judge->inst);
    Type type = judge->signature->src[index];
    unsigned selects = (layout.fields & FIELD_OP_SEL ? MODIFIER_OP_SEL : 0) |
                       (layout.fields & (FIELD_OP_SEL_HI | FIELD_NEG) ? MODIFIER_OP_SEL_HI : 0);
    if (layout.fields & FIELD_NEG) {
        /* On these two, neg says that a source's elements are signed. */
        bool negates = type_is_float(type) || op == V_DOT4_I32_IU8 || op == V_DOT8_I32_IU4;
        return negates ? selects | MODIFIER_NEG | MODIFIER_NEG_HI : selects;
    }
    if (is_div_scale(op))
        return MODIFIER_NEG; /* its second result takes the place of abs */
    if (type_is_float(type) || op == V_CNDMASK_B32 || op == V_CNDMASK_B16)
        return selects | MODIFIER_NEG | MODIFIER_ABS;
    return is_sdwa(judge) ? MODIFIER_SEXT : selects;
}

static Violation check_source_modifiers(const Judge *judge, Layout layout)
{
    const Target *target = judge->target;
    bool dots_lack_op_sel = target_has(target, FEATURE_GFX940) || target->generation >= GFX11;
    for (unsigned i = 0; i < judge->inst->src_count; i++) {
        Operand source = judge->inst->src[i];
        if (source.sel != SEL_DWORD && !(is_sdwa(judge) && layout.modified_sources >> i & 1))
            return "has no selection for that source";
        if (judge->signature->src[i] == TYPE_PK_F32 && target->generation >= GFX12 &&
            is_sgpr(source) && source.modifiers & (MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI))
            return "can read only the low word of an SGPR pair on this GPU";
        if (judge->is_lenient)
            continue;

        unsigned modifiers = source.modifiers & ~(unsigned)MODIFIER_DPP;
        unsigned excess = modifiers ? modifiers & ~modifiers_for(judge, layout, i) : 0;
        if (excess & MODIFIER_SEXT)
            return "cannot sign-extend that source";
        if (excess)
            return "has no such modifier for that source";
        if (dots_lack_op_sel && is_dot_product(judge, layout) &&
            (source.modifiers & (MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI)) != MODIFIER_OP_SEL_HI)
            return "is a dot product, which may not use op_sel on this GPU";
    }
    return NULL;
}

static Violation check_result_modifiers(const Judge *judge, Layout layout)
{
    const Inst *inst = judge->inst;
    const Signature *signature = judge->signature;
    if (inst->omod && !(layout.fields & FIELD_OMOD))
        return "has no omod in this encoding";
    if (inst->immediate && !(layout.fields & FIELD_IMMEDIATE))
        return "has no field for its immediate in this encoding";
    if (inst->clamp && !(layout.fields & FIELD_CLAMP))
        return "has no clamp in this encoding";
    if (inst->clamp && judge->target->generation < GFX8 && !judge->is_lenient &&
        !type_is_float(signature->dst[0]))
        return "can clamp only a float before gfx8";

    bool has_op_sel = (layout.fields & (FIELD_OP_SEL | FIELD_OP_SEL_HI)) == FIELD_OP_SEL;
    if (inst->dst[0].modifiers & ~(MODIFIER_DPP | (has_op_sel ? MODIFIER_OP_SEL : 0)) &&
        !judge->is_lenient)
        return "has no such modifier for its result";
    if ((inst->dst[0].sel != SEL_DWORD || inst->unused) && !(layout.fields & FIELD_DST_SEL))
        return "has no selection for its result";
    return NULL;
}

/* ---- SDWA ---- */

/* The allocator sees to the ties of virtual registers. */
static bool can_be_tied(Operand a, Operand b)
{
    return !is_physical(a) || !is_physical(b) || phys_equal(a.phys, b.phys);
}

static Violation check_sdwa(const Judge *judge)
{
    const Inst *inst = judge->inst;
    Operand result = inst->dst[0];
    bool is_gfx8 = judge->target->generation == GFX8;
    if (inst->omod && is_gfx8)
        return "has no omod in SDWA on gfx8";
    if (judge->signature->dst[0] == TYPE_MASK) {
        if (is_gfx8 && !(is_physical(result) && result.phys.first == 2 * WORD_VCC))
            return "writes an SDWA compare only to VCC on gfx8";
        return inst->clamp && !is_gfx8 ? "has no clamp on an SDWA compare after gfx8" : NULL;
    }
    if (has_trait(inst, TRAIT_TIED) && result.sel != SEL_DWORD && !judge->is_lenient)
        return "accumulates, so it must write a whole register";
    if (inst->unused != UNUSED_PRESERVE)
        return NULL;
    const Operand *preserved = inst_preserved(inst);
    if (!preserved || !can_be_tied(*preserved, result))
        return "needs the register that it preserves tied to its result";
    if (!judge->is_lenient && !(is_vgpr(*preserved) && operand_halves(*preserved) == 2))
        return "can preserve only a 32-bit VGPR";
    return NULL;
}

/* ---- DPP, and the old value of a result ---- */

static bool has_dpp_control(const Target *target, Form form, unsigned control)
{
    if (form_is_wide_dpp(form) && form.op != V_MOV_B64_DPP_PSEUDO)
        return control >= DPP_ROW_SHARE && control < DPP_ROW_XMASK;
    if (control >= DPP_ROW_SHARE)
        return target->generation >= GFX10 ||
               (control < DPP_ROW_XMASK && target_has(target, FEATURE_GFX90A));
    bool crosses_rows =
        control >= DPP_WAVE_SHL && control != DPP_ROW_MIRROR && control != DPP_ROW_HALF_MIRROR;
    return !crosses_rows || target->generation < GFX10;
}

/* The hardware exchanges the sources of these first, and so takes the wrong one from another lane.
 */
static bool misplaces_dpp(const Target *target, Op op)
{
    return op_is_among(op, OPS(V_SUBREV_U16, V_SUBREV_U32, V_SUBREV_CO_U32, V_SUBBREV_U32)) ||
           (target->generation < GFX11 &&
            op_is_among(op, OPS(V_LSHLREV_B16, V_LSHRREV_B16, V_ASHRREV_I16, V_LSHLREV_B32,
                                V_LSHRREV_B32, V_ASHRREV_I32)));
}

static Violation check_dpp(const Judge *judge)
{
    const Inst *inst = judge->inst;
    bool is_dpp = form_is_dpp(inst->form);
    FOR_EACH_BETWEEN (operand, inst->dst, inst->extra) {
        bool should_be_marked = is_dpp && (operand == inst->dst || operand == inst->src);
        if (should_be_marked != (bool)(operand->modifiers & MODIFIER_DPP))
            return "can read only its first source from another lane, and only in DPP";
        if (is_dpp && !judge->is_lenient && operand->modifiers & MODIFIER_OP_SEL)
            return "may not use op_sel in DPP";
    }
    if (!is_dpp)
        return NULL;
    if (!judge->is_lenient && misplaces_dpp(judge->target, op_of(inst)))
        return "would read its second source from the other lane, since it is reversed";
    return has_dpp_control(judge->target, inst->form, inst->dpp.control)
               ? NULL
               : "has a DPP control that this GPU lacks";
}

static Violation check_old(const Judge *judge)
{
    const Inst *inst = judge->inst;
    /* Beside a tied source, it is only there to fill its place. */
    if (!inst->extra_count || !inst->extra[0].tied_def ||
        !(has_trait(inst, TRAIT_TIED) || can_be_tied(inst->extra[0], inst->dst[0])))
        return "needs its old value tied to its result";
    bool fits =
        is_vgpr(inst->extra[0]) && operand_halves(inst->extra[0]) == operand_halves(inst->dst[0]);
    return fits || judge->is_lenient ? NULL : "needs its old value in a VGPR as wide as its result";
}

/* ---- Sources that must be equal ---- */

static Violation check_ties(const Judge *judge)
{
    const Inst *inst = judge->inst;
    for (unsigned i = 0; i < inst->src_count; i++) {
        Slot slot = judge->signature->src_slot[i];
        if ((slot == SLOT_TIED || slot == SLOT_TIED_SECOND) &&
            !can_be_tied(inst->src[i], inst->dst[slot == SLOT_TIED_SECOND]))
            return "must write its result over its tied source";
    }
    return NULL;
}

static Violation check_div_scale(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (!is_register(*source) || source->flags & OPERAND_UNDEF)
            return NULL;
    if (same_name(inst->src[0], inst->src[1]) || same_name(inst->src[0], inst->src[2]))
        return NULL;
    return "needs its first source to be one of the other two";
}

/* ---- The whole instruction ---- */

HOT_PATH static Violation check_instruction(const Judge *judge)
{
    const Inst *inst = judge->inst;
    if (has_trait(inst, TRAIT_GENERIC))
        return check_generic(judge);
    if (inst->dst_count != judge->signature->dst_count ||
        inst->src_count != judge->signature->src_count)
        return "has the wrong number of operands";

    Layout layout = form_layout(inst->form);
    Violation violation = check_each_operand(judge, layout);
    if (!violation)
        violation = check_scalar_sources(judge);
    if (!violation)
        violation = check_source_modifiers(judge, layout);
    if (!violation)
        violation = check_result_modifiers(judge, layout);
    if (!violation && is_sdwa(judge))
        violation = check_sdwa(judge);
    if (!violation)
        violation = check_dpp(judge);
    if (!violation && layout.fields & FIELD_OLD)
        violation = check_old(judge);
    if (!violation && has_trait(inst, TRAIT_TIED))
        violation = check_ties(judge);
    if (!violation && is_div_scale(op_of(inst)))
        violation = check_div_scale(inst);
    if (!violation && judge->dialects != LLVM_22 && !judge->is_lenient)
        violation = check_dialects(judge);
    return violation;
}

Violation legal_check(const Function *function, const Inst *inst)
{
    if (form_exists(&function->target, inst->form))
        return legal_check_operands(function, inst);
    switch (inst->form.encoding) {
    case ENCODING_SDWA:
        return "has no SDWA form on this GPU";
    case ENCODING_E32:
        return "has no e32 form on this GPU";
    case ENCODING_DPP:
    case ENCODING_E64_DPP:
        return "has no such DPP form on this GPU";
    default:
        return "does not exist on this GPU";
    }
}

Violation legal_check_operands(const Function *function, const Inst *inst)
{
    Judge judge = judge_of(function, inst);
    return check_instruction(&judge);
}

Violation legal_check_excusing_frame_index(const Function *function, const Inst *inst)
{
    Judge judge = judge_of(function, inst);
    judge.excuses_frame_index = true;
    return check_instruction(&judge);
}

Violation legal_check_leniently(const Function *function, const Inst *inst)
{
    Judge judge = judge_of(function, inst);
    judge.is_lenient = true;
    return check_instruction(&judge);
}

const RegClass *legal_class_for(const Function *function, const Inst *inst, const Operand *operand)
{
    if (has_trait(inst, TRAIT_GENERIC) || operand >= inst->extra)
        return NULL;
    Judge judge = judge_of(function, inst);
    OperandConstraint constraint =
        operand < inst->src ? constraint_for_result(&judge, (unsigned)(operand - inst->dst))
                            : constraint_for_source(&judge, (unsigned)(operand - inst->src));
    /* Where either bank will do, the operand keeps its own. */
    unsigned vector = constraint.members & ~(unsigned)MEMBERS_SCALAR;
    if (!vector || (is_sgpr(*operand) && constraint.members & MEMBERS_SCALAR))
        return class_within(constraint.scalar_halves, constraint.members & MEMBERS_SCALAR);
    return class_within(constraint.vector_halves, vector);
}
