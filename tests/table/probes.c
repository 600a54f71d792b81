/* table-probes GPU FEATURES VERSION: prints an instruction for each form in the operation table,
 * and variations on those that the GPU has, each with our verdict. against_llc.py gets LLVM's.
 *
 * A line is: variation, verdict ("legal", "tolerated" or "illegal") and MIR, with tabs between. */
#include "check/legal.h"
#include "ir/edit.h"
#include "mir/dialect.h"
#include "support/sample.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Prober {
    const Function *function;
    Inst plain;
} Prober;

/* Registers a few apart, so that tuples are aligned and do not overlap. */
static Operand register_of(Bank bank, unsigned place, unsigned halves)
{
    unsigned first = bank == BANK_VGPR ? WORD_VGPR0 : bank == BANK_AGPR ? WORD_AGPR0 : WORD_SGPR0;
    return physical_register((PhysReg){(uint16_t)(2 * (first + 4 * place)), (uint16_t)halves});
}

static unsigned halves_of(const Prober *prober, Type type, Bank bank)
{
    Form form = prober->plain.form;
    unsigned halves = type_bits(&prober->function->target, type) / 16;
    bool is_true16 = form.variant == VARIANT_TRUE16 || form.op == V_SWAP_B16;
    return halves == 1 && !(is_true16 && bank == BANK_VGPR) ? 2 : halves;
}

static Operand typed_register(const Prober *prober, Type type, Bank bank, unsigned place)
{
    return register_of(bank, place, halves_of(prober, type, bank));
}

static Bank usual_bank(const Inst *inst, Type type, Slot slot)
{
    if (slot == SLOT_AGPR)
        return BANK_AGPR;
    bool is_scalar_slot = slot == SLOT_SGPR_NOT_M0 || slot == SLOT_SGPR_NOT_EXEC ||
                          slot == SLOT_SGPR || slot == SLOT_SCALAR || slot == SLOT_SGPR_OR_INLINE;
    return is_scalar_slot || has_trait(inst, TRAIT_SALU) || type == TYPE_MASK ? BANK_SGPR
                                                                              : BANK_VGPR;
}

static bool is_tied(Slot slot)
{
    return slot == SLOT_TIED || slot == SLOT_TIED_SECOND;
}

static bool takes_only_constant(Slot slot)
{
    return slot == SLOT_LITERAL || slot == SLOT_SIMM16 || slot == SLOT_CONSTANT;
}

static Operand plain_result(const Prober *prober, Layout layout, unsigned index)
{
    const Inst *inst = &prober->plain;
    const Target *target = &prober->function->target;
    Type type = signature_of(inst)->dst[index];
    Operand result;
    if (layout.implicit_results >> index & 1)
        result = physical_register(form_implicit_register(target, inst->form, type));
    else if (type == TYPE_MASK)
        result = mask_register(target, WORD_VCC);
    else
        result = typed_register(prober, type, usual_bank(inst, type, signature_of(inst)->dst_slot),
                                index);
    result.flags =
        layout.early_clobber && !index ? OPERAND_DEF | OPERAND_EARLY_CLOBBER : OPERAND_DEF;
    return result;
}

static Operand plain_source(const Prober *prober, Layout layout, unsigned index)
{
    const Inst *inst = &prober->plain;
    Type type = type_of_source(inst, index);
    Slot slot = signature_of(inst)->src_slot[index];
    if (layout.implicit_sources >> index & 1)
        return physical_register(
            form_implicit_register(&prober->function->target, inst->form, type));
    if (is_tied(slot))
        return value_of(inst->dst[slot == SLOT_TIED_SECOND]);
    if (takes_only_constant(slot))
        return immediate(slot == SLOT_CONSTANT ? 1 : 1234);
    if (slot == SLOT_SGPR_OR_INLINE)
        return immediate(1);

    /* V_DIV_SCALE wants two sources equal. */
    bool repeats = index == 1 && (op_of(inst) == V_DIV_SCALE_F32 || op_of(inst) == V_DIV_SCALE_F64);
    Operand source =
        typed_register(prober, type, usual_bank(inst, type, slot), repeats ? 2 : 2 + index);
    source.modifiers = layout.fields & FIELD_NEG ? MODIFIER_OP_SEL_HI : 0;
    return source;
}

static void make_plain(Prober *prober, Form form)
{
    Inst *inst = &prober->plain;
    *inst = (Inst){.form = form, .traits = form_traits(form)};
    bool has_old = form_layout(form).fields & FIELD_OLD;
    const Signature *signature = signature_of(inst);
    ir_allocate_operands(prober->function->arena, inst, signature->dst_count, signature->src_count,
                         has_old);
    for (unsigned i = 0; i < inst->dst_count; i++)
        inst->dst[i] = plain_result(prober, form_layout(form), i);
    for (unsigned i = 0; i < inst->src_count; i++)
        inst->src[i] = plain_source(prober, form_layout(form), i);
    if (has_old) {
        inst->extra[0] = value_of(inst->dst[0]);
        inst->extra[0].tied_def = 1;
    }
    if (form_is_dpp(form)) {
        inst->dpp = (Dpp){form_is_wide_dpp(form) ? DPP_ROW_SHARE : DPP_ROW_SHR + 1, 15, 15, 1};
        inst->dst[0].modifiers |= MODIFIER_DPP;
        inst->src[0].modifiers |= MODIFIER_DPP;
    }
}

static Inst copy_of_plain(const Prober *prober)
{
    Inst copy = prober->plain;
    ir_allocate_operands(prober->function->arena, &copy, copy.dst_count, copy.src_count,
                         copy.extra_count);
    memcpy(copy.dst, prober->plain.dst, operand_count(&copy) * sizeof(Operand));
    return copy;
}

static void print_probe(const Prober *prober, const char *variation, const Inst *inst)
{
    const Function *function = prober->function;
    const char *verdict = "illegal";
    if (!legal_check(function, inst))
        verdict = "legal";
    else if (form_exists(&function->target, inst->form) && !legal_check_leniently(function, inst))
        verdict = "tolerated";
    Buffer text = {.arena = function->arena};
    mir_print_inst(&text, function, inst);
    printf("%s\t%s\t%s\n", variation, verdict, buffer_text(&text).start);
}

/* ---- Variations ---- */

static void probe_value(const Prober *prober, const char *variation, unsigned index, Operand value)
{
    Inst inst = copy_of_plain(prober);
    inst.src[index] = with_value(inst.src[index], value);
    print_probe(prober, variation, &inst);
}

static void probe_modifier(const Prober *prober, const char *variation, unsigned index,
                           Modifier modifier)
{
    Inst inst = copy_of_plain(prober);
    inst.src[index].modifiers |= (uint8_t)modifier;
    print_probe(prober, variation, &inst);
}

static int64_t two_as(Type type)
{
    if (type == TYPE_F64 || type == TYPE_B64)
        return 0x4000000000000000;
    bool is_16_bit_float =
        type == TYPE_F16 || type == TYPE_BF16 || type == TYPE_PK_F16 || type == TYPE_PK_BF16;
    return is_16_bit_float ? 0x4000 : 0x40000000;
}

static void probe_source(const Prober *prober, Layout layout, unsigned index)
{
    Type type = type_of_source(&prober->plain, index);
    probe_value(prober, "sgpr", index, typed_register(prober, type, BANK_SGPR, 5));
    probe_value(prober, "vgpr", index, typed_register(prober, type, BANK_VGPR, 2));
    probe_value(prober, "integer", index, immediate(-7));
    if (type != TYPE_B16)
        probe_value(prober, "float", index, immediate(two_as(type)));
    probe_value(prober, "literal", index, immediate(type == TYPE_F64 ? INT64_C(4321) << 32 : 4321));
    if (lane_bits(type) == 64 && !type_is_packed(type))
        probe_value(prober, "long", index, immediate(0x123456789abcdef));
    if (type_bits(&prober->function->target, type) == 16) {
        probe_value(prober, "negative", index, immediate(-4321));
        probe_value(prober, "wide", index, immediate(0x12344321));
    }
    if (!(layout.modified_sources >> index & 1))
        return;
    probe_modifier(prober, "neg", index, MODIFIER_NEG);
    if (!(layout.fields & FIELD_NEG))
        probe_modifier(prober, "abs", index, MODIFIER_ABS);
    if (layout.fields & FIELD_OP_SEL && prober->plain.form.variant != VARIANT_TRUE16)
        probe_modifier(prober, "op_sel", index, MODIFIER_OP_SEL);
    if (layout.fields & FIELD_SRC_SEL)
        probe_modifier(prober, "sext", index, MODIFIER_SEXT);
}

/* Each source that can be is a different SGPR, or a different literal. */
static void probe_bus(const Prober *prober, Layout layout)
{
    Inst scalars = copy_of_plain(prober), literals = copy_of_plain(prober);
    for (unsigned i = 0; i < scalars.src_count; i++) {
        const Signature *signature = signature_of(&scalars);
        Type type = signature->src[i];
        if (signature->src_slot[i] != SLOT_USUAL || type == TYPE_MASK ||
            layout.implicit_sources >> i & 1)
            continue;
        scalars.src[i] = with_value(scalars.src[i], typed_register(prober, type, BANK_SGPR, 5 + i));
        literals.src[i] = with_value(literals.src[i],
                                     immediate((int64_t)(4321 + i) << (type == TYPE_F64 ? 32 : 0)));
        if (i > 0) {
            print_probe(prober, "sgprs", &scalars);
            print_probe(prober, "literals", &literals);
        }
    }
}

static void probe_dpp_controls(const Prober *prober)
{
    Inst inst = copy_of_plain(prober);
    for (inst.dpp.control = DPP_ROW_SHL - 1; inst.dpp.control <= DPP_ROW_XMASK; inst.dpp.control++)
        if (is_dpp_control(inst.dpp.control))
            print_probe(prober, "control", &inst);
}

static void probe_variations(const Prober *prober)
{
    Layout layout = form_layout(prober->plain.form);
    for (unsigned i = 0; i < prober->plain.src_count; i++) {
        Slot slot = signature_of(&prober->plain)->src_slot[i];
        if (!(layout.implicit_sources >> i & 1) && !is_tied(slot) && !takes_only_constant(slot))
            probe_source(prober, layout, i);
    }
    probe_bus(prober, layout);
    if (op_is_among(op_of(&prober->plain), OPS(V_MOV_B32, V_MOV_B64)) &&
        form_is_dpp(prober->plain.form))
        probe_dpp_controls(prober);

    Inst clamped = copy_of_plain(prober), scaled = copy_of_plain(prober);
    clamped.clamp = true;
    scaled.omod = OMOD_MUL_2;
    if (layout.fields & FIELD_CLAMP)
        print_probe(prober, "clamp", &clamped);
    if (layout.fields & FIELD_OMOD)
        print_probe(prober, "omod", &scaled);
}

/* ---- Every form ---- */

static bool is_opcode(Arena *arena, Form form)
{
    Buffer name = {.arena = arena};
    form_print(&name, form);
    Form parsed;
    return form_parse(buffer_text(&name), &parsed) && form_equal(parsed, form);
}

/* The conditions of a family of compares differ only in a number, so one stands for all. */
static bool is_worth_varying(Op op)
{
    unsigned relations = operations[op].relations;
    return !operations[op].swapped || !relations || relations == RELATION_LESS;
}

static void probe_form(Prober *prober, Form form)
{
    if (operations[form.op].traits & TRAIT_GENERIC || !is_opcode(prober->function->arena, form))
        return;
    /* llc crashes as it prints DPP for a GPU that has none, and lowers V_FMA_MIX_F16 for any GPU.
     */
    const Target *target = &prober->function->target;
    if ((form_is_dpp(form) && target->generation < GFX8) ||
        (form.op == V_FMA_MIX_F16 && !form_exists(target, form)))
        return;
    make_plain(prober, form);
    print_probe(prober, "plain", &prober->plain);
    if (form_exists(target, form) && is_worth_varying(form.op))
        probe_variations(prober);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: table-probes GPU FEATURES VERSION\n", stderr);
        return 1;
    }
    Sample empty;
    sample_parse(&empty, argv[1], "bb.0:");
    target_apply_features(&empty.function->target, text_of(argv[2]));
    empty.function->dialects = dialect_of_version((unsigned)strtoul(argv[3], NULL, 10));
    Prober prober = {.function = empty.function};

    for (unsigned op = 0; op < OP_COUNT; op++)
        for (unsigned encoding = 0; encoding < ENCODING_COUNT; encoding++)
            for (unsigned variant = 0; variant < VARIANT_COUNT; variant++)
                probe_form(&prober, (Form){(uint16_t)op, (uint8_t)encoding, (uint8_t)variant});
    sample_free(&empty);
    return 0;
}
