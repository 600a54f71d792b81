/* Tells which LLVMs may have written a function: first from its module and its fields, and then
 * from each instruction that they would not all have written so. */
#include "mir/parser.h"

void dialects_begin(Parser *parser, Dialects of_module)
{
    const MirOptions *options = &parser->codec->options;
    Dialects shown = options->llvm_version ? dialect_of_version(options->llvm_version) : of_module;
    if (!shown || shown != newest_dialect(shown)) {
        Dialects of_frame = dialects_of_frame(parser->document);
        shown = shown & of_frame ? shown & of_frame : of_frame ? of_frame : shown;
    }
    parser->assumes_llvm_22 = !shown || options->as_llc;
    parser->function->dialects = shown ? shown : ANY_LLVM;
}

void dialects_end(Parser *parser)
{
    Function *function = parser->function;
    if (parser->assumes_llvm_22 && function->dialects & LLVM_22)
        function->dialects = LLVM_22;
    if (function->dialects & WITHOUT_DEFAULT_TRUE16 && !parser->syntax->chooses_true16)
        target_apply_features(&function->target, TEXT("-real-true16"));
}

/* False, with no change, if that would leave none. */
static bool narrow_to(Parser *parser, unsigned dialects)
{
    Dialects left = (Dialects)(parser->function->dialects & dialects);
    if (left)
        parser->function->dialects = left;
    return left;
}

/* ---- One name, several opcodes ---- */

static bool has_room_for_operands(const Written *written, const Opcode *opcode)
{
    return written->count - written->implicit_count == opcode->column_count &&
           written->implicit_count >= opcode->listed_count;
}

/* Whether the VGPRs in its 16-bit places, as far as their classes are known yet, are of the width
 * that the opcode wants. */
static bool has_fitting_halves(const Written *written, const Opcode *opcode)
{
    const Signature *signature = &operations[opcode->form.op].signature;
    for (unsigned i = 0; i < opcode->column_count; i++) {
        Column column = opcode->columns[i];
        Operand operand = written->operands[i];
        Type type = column.role == ROLE_RESULT   ? signature->dst[column.index]
                    : column.role == ROLE_SOURCE ? signature->src[column.index]
                                                 : TYPE_NONE;
        if (lane_bits(type) == 16 && (!is_virtual(operand) || operand.reg->class) &&
            is_vgpr(operand) &&
            (operand_halves(operand) == 1) != (opcode->form.variant == VARIANT_TRUE16))
            return false;
    }
    return true;
}

/* 0 if the instruction cannot be this opcode. Among equals, the newer dialect is the likelier. llc
 * takes an opcode that the GPU lacks, so under -as-llc that counts for nothing in LLVM 22. */
static unsigned likelihood(const Parser *parser, const Opcode *opcode)
{
    const Function *function = parser->function;
    unsigned dialects = opcode->dialects & function->dialects;
    if (!dialects || !has_room_for_operands(&parser->written, opcode))
        return 0;
    bool exists = form_exists(&function->target, opcode->form) ||
                  (parser->codec->options.as_llc && dialects & LLVM_22);
    return (2U * has_fitting_halves(&parser->written, opcode) + exists) * (ANY_LLVM + 1) + dialects;
}

const Opcode *choose_homonym(Parser *parser, const Opcode *usual)
{
    const Opcode *const *homonym = opcodes_homonyms(&parser->codec->opcodes, usual->name);
    const Opcode *best = usual;
    unsigned best_likelihood = 0;
    for (; *homonym; homonym++) {
        unsigned its_likelihood = likelihood(parser, *homonym);
        if (its_likelihood > best_likelihood) {
            best = *homonym;
            best_likelihood = its_likelihood;
        }
    }
    if (best_likelihood)
        narrow_to(parser, best->dialects);
    return best;
}

/* ---- What the operands show ---- */

static void read_sign_extension(Parser *parser, Inst *draft)
{
    for (unsigned i = 0; i < draft->src_count; i++) {
        Operand *source = &draft->src[i];
        if (source->modifiers & MODIFIER_SEXT)
            narrow_to(parser, ANY_LLVM & ~WITH_SEXT_AS_NEG);
        else if (source->modifiers == MODIFIER_NEG && !type_is_float(type_of_source(draft, i)) &&
                 op_of(draft) != V_CNDMASK_B32 && narrow_to(parser, WITH_SEXT_AS_NEG))
            source->modifiers = MODIFIER_SEXT;
    }
}

void dialects_learn(Parser *parser, Inst *draft)
{
    if (draft->form.encoding == ENCODING_SDWA)
        read_sign_extension(parser, draft);
    if (draft->form.variant == VARIANT_TRUE16 && !parser->syntax->chooses_true16)
        narrow_to(parser, ANY_LLVM & ~WITHOUT_DEFAULT_TRUE16);
}
