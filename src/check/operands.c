/* Legality of one operand at a time: which registers and constants may stand in each place. */
#include "check/judge.h"

#include "base/bits.h"

/* ---- Registers ---- */

static unsigned members_for(const Judge *judge, Slot slot, unsigned usual)
{
    bool is_scalar_unit = has_trait(judge->inst, TRAIT_SALU);
    switch (slot) {
    case SLOT_VGPR:
        return MEMBERS_VGPR;
    case SLOT_AGPR:
        return MEMBERS_AGPR;
    case SLOT_VGPR_OR_AGPR:
        return MEMBERS_VGPR | MEMBERS_AGPR;
    case SLOT_SGPR_NOT_M0:
        return judge->dialects & WITH_LANE_READS_INTO_M0 ? MEMBERS_SCALAR
                                                         : MEMBERS_SCALAR & ~MEMBER_M0;
    case SLOT_SGPR_NOT_EXEC:
        return MEMBERS_SCALAR & ~MEMBERS_EXEC;
    case SLOT_SGPR:
    case SLOT_SCALAR:
    case SLOT_SGPR_OR_INLINE:
        return MEMBERS_SCALAR;
    case SLOT_TIED:
    case SLOT_TIED_SECOND:
        return is_scalar_unit ? MEMBERS_SCALAR : MEMBERS_VGPR;
    case SLOT_LITERAL:
    case SLOT_SIMM16:
    case SLOT_CONSTANT:
        return 0;
    default:
        return is_scalar_unit ? MEMBERS_SCALAR : usual;
    }
}

static OperandConstraint constraint_of(const Judge *judge, Type type, unsigned members)
{
    Form form = judge->inst->form;
    uint8_t halves = (uint8_t)(type_bits(judge->target, type) / 16);
    if (target_has(judge->target, FEATURE_ALIGNED_TUPLES))
        members &= ~(unsigned)MEMBERS_ODD;
    if (halves != 1)
        return (OperandConstraint){(uint16_t)members, halves, halves};

    /* From gfx11 on, a short encoding spends a bit of each register number on choosing the half. */
    bool is_true16 = form.variant == VARIANT_TRUE16 || form.op == V_SWAP_B16;
    if ((is_true16 || form.variant == VARIANT_FAKE16) && form.encoding != ENCODING_E64 &&
        form.encoding != ENCODING_E64_DPP && form.op != V_FMA_MIX_F16)
        members &= MEMBERS_SCALAR | MEMBER_VGPR_BELOW_128;
    return (OperandConstraint){(uint16_t)members, 2, is_true16 ? 1 : 2};
}

OperandConstraint constraint_for_result(const Judge *judge, unsigned index)
{
    Type type = judge->signature->dst[index];
    if (type == TYPE_MASK)
        return constraint_of(judge, type, MEMBERS_SCALAR);
    return constraint_of(judge, type, members_for(judge, judge->signature->dst_slot, MEMBERS_VGPR));
}

/* Whether the encoding has only a VGPR's number for a source that could otherwise be anything. */
static bool takes_only_vgpr(const Judge *judge, unsigned index)
{
    Encoding encoding = judge->inst->form.encoding;
    if (encoding == ENCODING_E64_DPP)
        return index == 0 || (index == 1 && !target_has(judge->target, FEATURE_SCALAR_FLOAT));
    return (encoding == ENCODING_E32 && index > 0) || encoding == ENCODING_DPP ||
           (encoding == ENCODING_SDWA && judge->target->generation == GFX8);
}

OperandConstraint constraint_for_source(const Judge *judge, unsigned index)
{
    Type type = judge->signature->src[index];
    if (type == TYPE_MASK)
        return constraint_of(judge, type, MEMBERS_SCALAR & ~(MEMBERS_EXEC | MEMBER_M0));
    bool lacks_scalar_path =
        op_of(judge->inst) == V_ACCVGPR_WRITE_B32 && !target_has(judge->target, FEATURE_GFX90A);
    unsigned usual = takes_only_vgpr(judge, index) || lacks_scalar_path
                         ? MEMBERS_VGPR
                         : MEMBERS_VGPR | MEMBERS_SCALAR;
    return constraint_of(judge, type, members_for(judge, judge->signature->src_slot[index], usual));
}

/* Why registers of these kinds do not fit. */
static Violation misfit(unsigned members, OperandConstraint constraint)
{
    unsigned excess = members & ~(unsigned)constraint.members;
    if (!constraint.members)
        return "has a register where it takes only a constant";
    if (excess & MEMBERS_AGPR && !(constraint.members & MEMBERS_AGPR))
        return "cannot take an AGPR there";
    if (excess & MEMBERS_VGPR && !(constraint.members & MEMBERS_VGPR))
        return "cannot take a VGPR there";
    if (excess & MEMBERS_SCALAR && !(constraint.members & MEMBERS_SCALAR))
        return "cannot take an SGPR there";
    if (excess & MEMBERS_SCALAR)
        return "has a scalar operand that could be M0 or EXEC, which it cannot take there";
    if (excess & MEMBERS_ODD)
        return "needs its vector tuples to start at an even register";
    return "can reach only the first 128 VGPRs with a 16-bit operand in this encoding";
}

static Violation check_register(const Judge *judge, Operand operand, OperandConstraint constraint)
{
    unsigned members = is_virtual(operand) ? class_members_of_part(operand.reg->class, operand.sub)
                                           : phys_member(operand.phys);
    if (!members) {
        bool is_unknown = is_virtual(operand) ? !operand.reg->class->members : !operand.phys.halves;
        return is_unknown && judge->is_lenient ? NULL : "cannot take that register or subregister";
    }
    if (members & ~(unsigned)constraint.members)
        return misfit(members, constraint);
    if (members == MEMBER_NULL && !target_has(judge->target, FEATURE_NULL_REGISTER))
        return "uses the null register, which this GPU lacks";
    unsigned halves =
        members & MEMBERS_SCALAR ? constraint.scalar_halves : constraint.vector_halves;
    return operand_halves(operand) == halves ? NULL : "has a register of the wrong size";
}

static Violation check_implicit(const Judge *judge, Operand operand, Type type)
{
    PhysReg fixed = form_implicit_register(judge->target, judge->inst->form, type);
    if (is_physical(operand) && operand.phys.first == fixed.first &&
        (judge->is_lenient || operand.phys.halves == fixed.halves))
        return NULL;
    if (type == TYPE_SCC)
        return "has its condition only in SCC";
    return fixed.first == 2 * WORD_VCC ? "has its lane mask only in VCC in this encoding"
                                       : "writes its lane mask only to EXEC";
}

/* ---- Constants ---- */

/* llc takes a frame index for a register, and we cannot tell what an odd operand such as a number
 * with target flags needs. */
static bool is_excused(const Judge *judge, Operand source)
{
    if (source.kind == OPERAND_FRAME_INDEX)
        return judge->is_lenient || judge->excuses_frame_index;
    return judge->is_lenient && source.kind == OPERAND_OTHER;
}

bool needs_literal(const Judge *judge, unsigned index)
{
    Operand source = judge->inst->src[index];
    Type type = judge->signature->src[index];
    Slot slot = judge->signature->src_slot[index];
    if (is_register(source) || slot == SLOT_SIMM16)
        return false;
    if (slot == SLOT_LITERAL)
        return true;
    if (!is_immediate(source))
        return !is_excused(judge, source);

    /* MIR writes a mixed-precision constant as a half, whichever way the source is read. */
    if (type == TYPE_F32 && form_mixed_type(judge->inst->form)) {
        bool is_read_as_half = source.modifiers & MODIFIER_OP_SEL_HI || judge->is_lenient;
        if (!is_read_as_half && !is_inline_constant(judge->target, TYPE_B16, source.value))
            return true;
        type = form_mixed_type(judge->inst->form);
    }
    /* llc knows the inline halves only for the scalar unit's arithmetic. */
    if (type == TYPE_F16 && has_trait(judge->inst, TRAIT_SALU) &&
        (judge->signature->src_count == 1 || has_trait(judge->inst, TRAIT_COMPARE)))
        type = TYPE_B16;
    return !is_inline_constant(judge->target, type, source.value);
}

static bool has_room_for_literal(const Judge *judge, Slot slot)
{
    Form form = judge->inst->form;
    if (slot == SLOT_NO_LITERAL || slot == SLOT_SGPR_OR_INLINE || form_is_dpp(form) ||
        form_mixed_type(form))
        return false;
    if (is_wide_sum(form.op))
        return judge->is_lenient;
    return !form_is_vop3(form) || target_has(judge->target, FEATURE_VOP3_LITERAL);
}

static bool has_room_for_64_bits(const Judge *judge)
{
    return target_has(judge->target, FEATURE_64_BIT_LITERALS) && !form_is_vop3(judge->inst->form);
}

/* Most literals are 32 bits. A double takes them as its high half. A 64-bit integer extends them
 * with zeros or with the sign, as the operation chooses, and only a move's choice is known here. */
bool word_holds(const Judge *judge, Type type, int64_t value)
{
    if (type == TYPE_F64)
        return (uint32_t)value == 0;
    if (type == TYPE_BF16) /* llc prints every bit, and the assembler wants no more than 16 */
        return fits_unsigned(value, 16);
    if (type_bits(judge->target, type) < 64)
        return fits_signed(value, 32) || fits_unsigned(value, 32);
    return fits_unsigned(value, op_of(judge->inst) == S_MOV_B64 ? 32 : 31);
}

static Violation check_symbol(const Judge *judge, Operand symbol, Type type)
{
    bool is_wide = symbol.kind == OPERAND_GLOBAL && text_contains(*symbol.text, TEXT("64) "));
    bool is_move = judge->signature->src_count == 1 && judge->signature->dst[0] == type;
    unsigned bits = type_bits(judge->target, type);
    if (is_wide && bits == 64 && has_room_for_64_bits(judge))
        return NULL;
    if (is_wide && !(bits == 64 && is_move))
        return "has a 64-bit relocation, and a literal is 32 bits";
    if (bits != 32 && !is_move)
        return "has a 32-bit address in an operand of another size";
    return NULL;
}

static Violation check_simm16(const Judge *judge, Operand source)
{
    const Operation *row = &operations[op_of(judge->inst)];
    bool is_unsigned = row->traits & TRAIT_COMPARE && !row->is_signed;
    bool fits = is_unsigned ? fits_unsigned(source.value, 16) : fits_signed(source.value, 16);
    if (is_immediate(source) && fits)
        return NULL;
    return "has a constant that does not fit its 16-bit field";
}

/* A pseudo becomes two moves, so it takes any 64 bits; but a write of an AGPR has no literal. */
static Violation check_wide_constant(const Judge *judge, Operand source)
{
    if (judge->is_lenient)
        return NULL;
    if (!is_immediate(source))
        return "cannot split an address into halves";
    if (op_of(judge->inst) == AV_MOV_B64_IMM_PSEUDO &&
        !(is_inline_constant(judge->target, TYPE_B32, operand_part(source, SUB0).value) &&
          is_inline_constant(judge->target, TYPE_B32, operand_part(source, SUB1).value)))
        return "needs an inline constant for each half";
    return NULL;
}

static bool takes_constant(Slot slot)
{
    return slot == SLOT_USUAL || slot == SLOT_SCALAR || slot == SLOT_SGPR_OR_INLINE ||
           slot == SLOT_NO_LITERAL || slot == SLOT_LITERAL;
}

static Violation check_constant(const Judge *judge, unsigned index)
{
    Operand source = judge->inst->src[index];
    Slot slot = judge->signature->src_slot[index];
    Type type = judge->signature->src[index];
    if (slot == SLOT_SIMM16)
        return check_simm16(judge, source);
    if (slot == SLOT_WIDE || slot == SLOT_CONSTANT)
        return check_wide_constant(judge, source);

    /* From gfx9 on the hardware could take an inline constant, but llc's verifier will not. */
    if (judge->inst->form.encoding == ENCODING_SDWA)
        return "takes only registers in SDWA";
    if (is_excused(judge, source))
        return NULL;
    if (!takes_constant(slot) || type == TYPE_MASK || takes_only_vgpr(judge, index))
        return "has a constant where it takes only a register";
    if (!needs_literal(judge, index)) {
        bool is_misread = slot == SLOT_SCALAR && type == TYPE_F16 && !judge->is_lenient;
        return is_misread ? "reads its inline constants wrongly, so it may not have one" : NULL;
    }
    if (!has_room_for_literal(judge, slot))
        return "has a constant that is not an inline one, and no room for a literal";
    if (judge->is_lenient)
        return NULL;
    if (is_symbolic(source))
        return check_symbol(judge, source, type);
    if (!is_immediate(source))
        return "has an operand that is neither a register nor a constant";
    if (lane_bits(type) == 64 && has_room_for_64_bits(judge) &&
        is_long_literal(judge->target, source.value))
        return NULL;
    return word_holds(judge, type, source.value) ? NULL : "has a constant too wide for a literal";
}

/* ---- All of them ---- */

Violation check_each_operand(const Judge *judge, Layout layout)
{
    const Inst *inst = judge->inst;
    Violation violation = NULL;
    for (unsigned i = 0; i < inst->dst_count && !violation; i++) {
        if (layout.implicit_results >> i & 1)
            violation = check_implicit(judge, inst->dst[i], judge->signature->dst[i]);
        else if (is_register(inst->dst[i]))
            violation = check_register(judge, inst->dst[i], constraint_for_result(judge, i));
        else
            violation = "has a result that is not a register";
    }
    for (unsigned i = 0; i < inst->src_count && !violation; i++) {
        if (layout.implicit_sources >> i & 1)
            violation = check_implicit(judge, inst->src[i], judge->signature->src[i]);
        else if (is_register(inst->src[i]))
            violation = check_register(judge, inst->src[i], constraint_for_source(judge, i));
        else
            violation = check_constant(judge, i);
    }
    return violation;
}
