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

/* 0 if none of the function's dialects has this opcode. Among equals, the newer dialect is the
 * likelier. llc takes an opcode that the GPU lacks, so under -as-llc that counts for nothing in
 * LLVM 22. */
static unsigned likelihood(const Parser *parser, const Opcode *opcode)
{
    const Function *function = parser->function;
    unsigned dialects = opcode->dialects & function->dialects;
    if (!dialects || !has_room_for_operands(&parser->written, opcode))
        return dialects;
    bool exists = form_exists(&function->target, opcode->form) ||
                  (parser->codec->options.as_llc && dialects & LLVM_22);
    unsigned grade = 1 + 2U * has_fitting_halves(&parser->written, opcode) + exists;
    return grade * (ANY_LLVM + 1) + dialects;
}

/* One that its dialect would print otherwise might lose an operand on the way. */
static bool is_printed_as_read(const Parser *parser, const Opcode *opcode)
{
    if (opcode->unmodelled || opcode->dialects & parser->function->dialects)
        return true;
    Dialects dialect = newest_dialect(parser->function->dialects);
    return opcodes_by_form(&parser->codec->opcodes, opcode->form, dialect)->is_missing;
}

const Opcode *choose_homonym(Parser *parser, const Opcode *usual, Location location)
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
    if (best_likelihood > ANY_LLVM)
        narrow_to(parser, best->dialects);
    if (is_printed_as_read(parser, best))
        return best;
    scan_error(&parser->in, location.at, "the function is for LLVM %u, which has no %.*s",
               OLDEST_LLVM - 1 + bit_length(parser->function->dialects), TEXT_ARGS(usual->name));
    return NULL;
}

/* ---- What the operands show ---- */

/* To llc 22, neg on an integer is an idle bit. */
static void read_sign_extension(Parser *parser, Inst *draft)
{
    if (parser->codec->options.as_llc && parser->function->dialects & LLVM_22)
        return;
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
