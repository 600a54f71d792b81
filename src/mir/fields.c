#include "mir/fields.h"

/* ---- Modifiers ---- */

enum { MODIFIER_BITS = 5, DST_OP_SEL = 1 << 3 };

/* What each bit of a source's modifiers means. Bit 3 of src0's is the result's op_sel, unless the
 * sources have halves. A mixed-precision instruction has halves, but takes their absolute value. */
static const uint8_t *modifier_meanings(const Opcode *opcode)
{
    static const uint8_t whole[MODIFIER_BITS] = {MODIFIER_NEG, MODIFIER_ABS, MODIFIER_OP_SEL, 0,
                                                 MODIFIER_SEXT};
    static const uint8_t packed[MODIFIER_BITS] = {MODIFIER_NEG, MODIFIER_NEG_HI, MODIFIER_OP_SEL,
                                                  MODIFIER_OP_SEL_HI};
    static const uint8_t mixed[MODIFIER_BITS] = {MODIFIER_NEG, MODIFIER_ABS, MODIFIER_OP_SEL,
                                                 MODIFIER_OP_SEL_HI};
    return !opcode->has_halves ? whole : opcode->has_neg_hi ? packed : mixed;
}

static bool holds_result_op_sel(const Opcode *opcode, unsigned source, const Inst *inst)
{
    return !source && !opcode->has_halves && inst->dst_count;
}

static bool store_modifiers(const Opcode *opcode, unsigned source, int64_t value, Inst *inst)
{
    if (value & DST_OP_SEL && holds_result_op_sel(opcode, source, inst)) {
        inst->dst[0].modifiers = MODIFIER_OP_SEL;
        value &= ~DST_OP_SEL;
    }
    const uint8_t *meanings = modifier_meanings(opcode);
    for (unsigned bit = 0; value && bit < MODIFIER_BITS; bit++) {
        if (value >> bit & 1 && meanings[bit]) {
            inst->src[source].modifiers |= meanings[bit];
            value &= ~(INT64_C(1) << bit);
        }
    }
    return !value;
}

static int64_t modifiers_value(const Opcode *opcode, unsigned source, const Inst *inst)
{
    bool result_op_sel =
        holds_result_op_sel(opcode, source, inst) && inst->dst[0].modifiers & MODIFIER_OP_SEL;
    int64_t value = result_op_sel ? DST_OP_SEL : 0;
    for (unsigned bit = 0; inst->src[source].modifiers && bit < MODIFIER_BITS; bit++)
        if (inst->src[source].modifiers & modifier_meanings(opcode)[bit])
            value |= 1 << bit;
    return value;
}

/* ---- Other fields ---- */

static bool store_below(int64_t value, int64_t bound, uint8_t *field)
{
    *field = (uint8_t)value;
    return value >= 0 && value < bound;
}

/* The hardware numbers DWORD last, where the IR has it first. */
static bool store_selection(int64_t value, Operand *operand)
{
    bool fits = store_below(value, SEL_COUNT, &operand->sel);
    operand->sel = (uint8_t)((operand->sel + 1) % SEL_COUNT);
    return fits;
}

static int64_t selection_value(Operand operand)
{
    return (operand.sel + SEL_COUNT - 1) % SEL_COUNT;
}

enum { CONTROL, ROW_MASK, BANK_MASK, BOUND_CTRL };

static bool store_dpp(unsigned index, int64_t value, Dpp *dpp)
{
    switch (index) {
    case CONTROL:
        dpp->control = (uint16_t)value;
        return is_dpp_control(value);
    case ROW_MASK:
        dpp->row_mask = (uint8_t)value & 15U;
        return dpp->row_mask == value;
    case BANK_MASK:
        dpp->bank_mask = (uint8_t)value & 15U;
        return dpp->bank_mask == value;
    default:
        dpp->bound_ctrl = (int8_t)value;
        return value >= -1 && value <= 1;
    }
}

static int64_t dpp_value(unsigned index, Dpp dpp)
{
    return (const int64_t[]){dpp.control, dpp.row_mask, dpp.bank_mask, dpp.bound_ctrl}[index];
}

bool field_store(const Opcode *opcode, Column column, int64_t value, Inst *inst, Spelling *spelling)
{
    switch (column.role) {
    case ROLE_MODIFIERS:
        return store_modifiers(opcode, column.index, value, inst);
    case ROLE_CLAMP:
        inst->clamp = value;
        spelling->clamp_is_minus_one = value == -1;
        return value >= -1 && value <= 1;
    case ROLE_OMOD:
        return store_below(value, OMOD_DIV_2 + 1, &inst->omod);
    case ROLE_IMMEDIATE:
        return store_below(value, UINT8_MAX + 1, &inst->immediate);
    case ROLE_DST_SEL:
        return store_selection(value, &inst->dst[0]);
    case ROLE_DST_UNUSED:
        return store_below(value, UNUSED_COUNT, &inst->unused);
    case ROLE_SRC_SEL:
        return store_selection(value, &inst->src[column.index]);
    case ROLE_DPP:
        return store_dpp(column.index, value, &inst->dpp);
    default:
        spelling->inert[column.index] = value;
        return true;
    }
}

int64_t field_value(const Opcode *opcode, Column column, const Inst *inst, const Spelling *spelling)
{
    switch (column.role) {
    case ROLE_MODIFIERS:
        return modifiers_value(opcode, column.index, inst);
    case ROLE_CLAMP:
        return spelling && spelling->clamp_is_minus_one ? -inst->clamp : inst->clamp;
    case ROLE_OMOD:
        return inst->omod;
    case ROLE_IMMEDIATE:
        return inst->immediate;
    case ROLE_DST_SEL:
        return selection_value(inst->dst[0]);
    case ROLE_DST_UNUSED:
        return inst->unused;
    case ROLE_SRC_SEL:
        return selection_value(inst->src[column.index]);
    case ROLE_DPP:
        return dpp_value(column.index, inst->dpp);
    default:
        return spelling && form_equal(spelling->form, inst->form) ? spelling->inert[column.index]
                                                                  : 0;
    }
}
