/* One instruction, with its operands in the order of the text. */
#include "mir/parser.h"

static uint32_t flag_named(Text word)
{
    for (uint32_t bit = 0; bit < COUNT_OF(inst_flag_names); bit++)
        if (text_equal(word, inst_flag_names[bit]))
            return UINT32_C(1) << bit;
    return 0;
}

SELDOM static bool report_unknown_opcode(Parser *parser, Text name)
{
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(inst_flag_names); i++)
        suggestion_offer(&suggestion, inst_flag_names[i]);
    opcodes_suggest(parser->arena, &suggestion);
    return scan_unknown_word(&parser->in, "opcode", &suggestion);
}

/* {FLAG} OPCODE. NULL after an error. */
static const Opcode *parse_opcode(Parser *parser, Inst *draft)
{
    Scanner *in = &parser->in;
    for (;;) {
        draft->location = scan_location(in);
        Text word = scan_run(in, CHARS_OF_WORD);
        if (!word.length) {
            scan_expected(in, "an opcode");
            return NULL;
        }
        scan_spaces(in);
        uint32_t flag = *word.start >= 'a' ? flag_named(word) : 0;
        draft->flags |= flag;
        if (flag)
            continue;
        const Opcode *opcode = opcodes_by_name(&parser->codec->opcodes, word);
        if (!opcode)
            report_unknown_opcode(parser, word);
        return opcode;
    }
}

/* attachments = KEYWORD VALUE {"," KEYWORD VALUE}
 * The space after the first keyword is what tells it from an operand. */
static bool parse_attachments(Scanner *in, Text *attachments)
{
    return scan_balanced(in, ":{", attachments) &&
           (text_contains(*attachments, TEXT(" ")) || scan_expected(in, "a value"));
}

/* annotations = [attachments] ["::" memory-operands] */
static bool parse_annotations(Parser *parser, Inst *draft)
{
    Scanner *in = &parser->in;
    if (*in->at == '\n' || *in->at == '{')
        return true;
    Annotations *annotations = ARENA_NEW(parser->arena, Annotations);
    draft->annotations = annotations;
    if (*in->at != ':' && !parse_attachments(in, &annotations->attachments))
        return false;
    scan_spaces(in);
    if (scan_accept(in, "::")) {
        scan_spaces(in);
        if (!parse_memory_operands(in, annotations))
            return false;
        scan_spaces(in);
    }
    return *in->at == '\n' || *in->at == '{' || scan_expected(in, "the end of the line");
}

/* bundle = ["{"] */
static bool parse_bundling(Parser *parser, Inst *draft)
{
    Location location = scan_location(&parser->in);
    draft->bundling = parser->open_bundle.at ? BUNDLE_MEMBER : BUNDLE_NONE;
    if (!scan_mark(&parser->in, '{'))
        return true;
    if (parser->open_bundle.at)
        return scan_error(&parser->in, location.at, "bundles may not nest");
    parser->open_bundle = location;
    draft->bundling = BUNDLE_HEAD;
    return true;
}

static bool is_any_phi(const Inst *inst)
{
    return op_of(inst) == PHI || text_is(inst_name(inst), "G_PHI");
}

static void note_branch_targets(Parser *parser, const Inst *inst, const Opcode *opcode)
{
    if (opcode->has_signature || inst->bundling == BUNDLE_MEMBER || is_any_phi(inst))
        return;
    FOR_EACH_SOURCE (source, inst)
        if (source->kind == OPERAND_BLOCK)
            VECTOR_PUSH(parser->arena, parser->branch_targets, source->block);
}

_Static_assert(VARIANT_COUNT <= 32 / ENCODING_DPP, "each form but the DPP ones needs a bit");

static void note_form(Parser *parser, Form form)
{
    uint32_t bit =
        form_is_dpp(form) ? 0 : UINT32_C(1) << (form.variant * ENCODING_DPP + form.encoding);
    if (parser->forms_met[form.op] & bit)
        return;
    parser->forms_met[form.op] |= bit;
    parser->function->has_foreign_forms |= !form_exists(&parser->function->target, form);
}

/* instruction = defs {FLAG} OPCODE operands annotations bundle */
bool parse_instruction(Parser *parser)
{
    Inst draft = {0};
    const Opcode *opcode = parse_defs(parser) ? parse_opcode(parser, &draft) : NULL;
    if (!opcode || !(text_is(opcode->name, "CFI_INSTRUCTION") ? parse_frame_directive(parser)
                                                              : parse_operands(parser)))
        return false;
    bool may_be_older = parser->function->dialects != LLVM_22;
    if (may_be_older)
        opcode = choose_homonym(parser, opcode, draft.location);
    if (!opcode || !parse_annotations(parser, &draft) || !parse_bundling(parser, &draft) ||
        !name_operands(parser, opcode, &draft))
        return false;
    if (may_be_older)
        dialects_learn(parser, &draft);
    if (op_of(&draft) == PHI && parser->block->last && !is_any_phi(parser->block->last))
        return scan_error(&parser->in, draft.location.at,
                          "a PHI must come before the block's other instructions");
    note_form(parser, draft.form);
    note_branch_targets(parser, ir_append(parser->function, parser->block, &draft), opcode);
    return true;
}
