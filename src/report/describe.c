#include "report/describe.h"

#include "base/bits.h"
#include "mir/mir.h"

#include <inttypes.h>

/* A constant too large to be a count is a mask or a float. */
static void describe_constant(Buffer *out, int64_t value, Type type)
{
    enum { LARGEST_COUNT = 254 };
    uint32_t low = (uint32_t)value;
    float single;
    memcpy(&single, &low, sizeof single);
    bool fits_32_bits = fits_signed(value, 32) || fits_unsigned(value, 32);
    /* Four decimal places hold any sixteenth exactly. */
    bool is_short = single > -1e6F && single < 1e6F && single * 16 == (float)(int)(single * 16);

    if (value >= -LARGEST_COUNT && value <= LARGEST_COUNT)
        buffer_add_number(out, value);
    else if (type == TYPE_F32 && is_short)
        buffer_format(out, single == (float)(int)single ? "%.1f" : "%.10g", (double)single);
    else if (fits_32_bits && type != TYPE_B64 && type != TYPE_F64 && type != TYPE_MASK)
        buffer_format(out, "0x%" PRIx32, low);
    else
        buffer_format(out, "0x%" PRIx64, (uint64_t)value);
}

static void describe_source(Buffer *out, Operand source, Type type)
{
    bool negated = source.modifiers & MODIFIER_NEG && !type_is_packed(type);
    const char *bar = source.modifiers & MODIFIER_ABS ? "|" : "";
    const char *call = source.modifiers & MODIFIER_SEXT  ? "sext("
                       : negated && is_immediate(source) ? "neg("
                                                         : "";
    buffer_add_string(out, negated && !*call ? "-" : call);
    buffer_add_string(out, bar);
    if (is_immediate(source) && type != TYPE_NONE)
        describe_constant(out, source.value, type);
    else
        mir_print_operand(out, source);
    buffer_add_string(out, bar);
    buffer_add_string(out, *call ? ")" : "");
}

/* " op_sel:[0,1]", unless every source has the `usual` one of these bits. */
static void describe_bits(Buffer *out, const Inst *inst, const char *name, Modifier bit,
                          unsigned usual)
{
    bool unusual = false;
    FOR_EACH_SOURCE (source, inst)
        unusual |= (source->modifiers & bit) != usual;
    if (!unusual)
        return;
    buffer_format(out, " %s:", name);
    FOR_EACH_SOURCE (source, inst)
        buffer_format(out, "%c%d", source == inst->src ? '[' : ',', !!(source->modifiers & bit));
    buffer_add_char(out, ']');
}

static void describe_selections(Buffer *out, const Inst *inst)
{
    static const char *const selections[SEL_COUNT] = {"DWORD",  "BYTE_0", "BYTE_1", "BYTE_2",
                                                      "BYTE_3", "WORD_0", "WORD_1"};
    static const char *const unused[UNUSED_COUNT] = {"PAD", "SEXT", "PRESERVE"};
    if (inst->dst_count && inst->dst[0].sel != SEL_DWORD)
        buffer_format(out, " dst_sel:%s dst_unused:UNUSED_%s", selections[inst->dst[0].sel],
                      unused[inst->unused]);
    for (unsigned i = 0; i < inst->src_count; i++)
        if (inst->src[i].sel != SEL_DWORD)
            buffer_format(out, " src%u_sel:%s", i, selections[inst->src[i].sel]);
}

static void describe_modifiers(Buffer *out, const Inst *inst)
{
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    bool packed = type_is_packed(type_of_source(inst, 0));
    describe_selections(out, inst);
    describe_bits(out, inst, "op_sel", MODIFIER_OP_SEL, 0);
    describe_bits(out, inst, "op_sel_hi", MODIFIER_OP_SEL_HI, packed ? MODIFIER_OP_SEL_HI : 0);
    if (packed)
        describe_bits(out, inst, "neg_lo", MODIFIER_NEG, 0);
    describe_bits(out, inst, "neg_hi", MODIFIER_NEG_HI, 0);
    if (inst->dst_count && inst->dst[0].modifiers & MODIFIER_OP_SEL)
        buffer_add_string(out, " dst_op_sel:1");
    if (inst->immediate)
        buffer_format(out, " %s:%#x", inst->src_count == 3 ? "bitop3" : "byte_sel",
                      inst->immediate);
    if (inst->clamp)
        buffer_add_string(out, " clamp");
    buffer_add_string(out, omods[inst->omod]);
    if (form_is_dpp(inst->form))
        buffer_format(out, " dpp_ctrl:%#x row_mask:%#x bank_mask:%#x bound_ctrl:%d",
                      inst->dpp.control, inst->dpp.row_mask, inst->dpp.bank_mask,
                      inst->dpp.bound_ctrl != 0);
}

/* Of the implicit operands, only virtual registers say anything that the opcode does not. */
static void describe_extras(Buffer *out, const Inst *inst)
{
    for (const Operand *extra = inst->extra; extra < inst->extra + inst->extra_count; extra++) {
        if (!is_virtual(*extra))
            continue;
        buffer_add_string(out, extra->tied_def && !has_trait(inst, TRAIT_GENERIC) ? " preserving "
                                                                                  : " implicit ");
        mir_print_operand(out, *extra);
    }
}

void describe_inst(Buffer *out, const Inst *inst)
{
    if (operand_count(inst) > MANY_OPERANDS) {
        inst_print_opcode(out, inst);
        buffer_format(out, " with %u operands", operand_count(inst));
        return;
    }
    const Signature *signature = signature_of(inst);
    for (unsigned i = 0; i < inst->dst_count; i++) {
        mir_print_operand(out, inst->dst[i]);
        buffer_add_string(out, i + 1 < inst->dst_count ? ", " : " = ");
    }
    inst_print_opcode(out, inst);
    for (unsigned i = 0; i < inst->src_count; i++) {
        buffer_add_string(out, i ? ", " : " ");
        describe_source(out, inst->src[i],
                        i < signature->src_count ? signature->src[i] : TYPE_NONE);
    }
    describe_modifiers(out, inst);
    describe_extras(out, inst);
}
