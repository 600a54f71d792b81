/* One instruction, with its operands in the order of the text. */
#include "mir/limits.h"
#include "mir/parser.h"

static bool add_operand(Parser *parser, Operand operand)
{
    if (parser->written.operands.count == MOST_OPERANDS)
        return scan_error(&parser->in, parser->in.at, "an instruction may have at most %d operands",
                          MOST_OPERANDS);
    VECTOR_PUSH(parser->arena, parser->written.operands, operand);
    return true;
}

/* defs = [register {"," register} "="] */
static bool parse_defs(Parser *parser)
{
    Scanner *in = &parser->in;
    do {
        Operand def;
        if (!parse_register_operand(parser, &def))
            return false;
        if (!is_register(def))
            return !parser->written.def_count || scan_expected(in, "a register");
        def.flags |= OPERAND_DEF;
        if (!add_operand(parser, def))
            return false;
        parser->written.def_count++;
    } while (scan_mark(in, ','));
    return scan_mark(in, '=') || scan_expected(in, "'='");
}

static uint32_t flag_named(Text word)
{
    for (uint32_t bit = 0; bit < COUNT_OF(inst_flag_names); bit++)
        if (text_equal(word, inst_flag_names[bit]))
            return UINT32_C(1) << bit;
    return 0;
}

static bool report_unknown_opcode(Parser *parser, Text name)
{
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(inst_flag_names); i++)
        suggestion_offer(&suggestion, inst_flag_names[i]);
    opcodes_suggest(parser->arena, &suggestion);
    return scan_unknown(&parser->in, "opcode", &suggestion);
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
        const Opcode *opcode = opcodes_by_name(&parser->reader->opcodes, word);
        if (!opcode)
            report_unknown_opcode(parser, word);
        return opcode;
    }
}

static bool sees_attachment(const Scanner *in)
{
    return scan_sees(in, "debug-location ") || scan_sees(in, "debug-instr-number ") ||
           scan_sees(in, "pre-instr-symbol ") || scan_sees(in, "post-instr-symbol ") ||
           scan_sees(in, "heap-alloc-marker ") || scan_sees(in, "pcsections ") ||
           scan_sees(in, "cfi-type ") || scan_sees(in, "mmra ") ||
           scan_sees(in, "deactivation-symbol ");
}

static inline bool sees_end_of_operands(const Scanner *in)
{
    char next = *in->at;
    if (next < 'c' || next == 'i' || next == 'k')
        return next == '\n' || next == ':';
    return next == '{' || sees_attachment(in);
}

/* operands = [operand {"," operand}] */
static bool parse_operands(Parser *parser, const Opcode *opcode)
{
    Scanner *in = &parser->in;
    /* A frame directive has a grammar of its own, and is kept as one operand. */
    if (text_is(opcode->name, "CFI_INSTRUCTION")) {
        Text directive;
        return scan_balanced(in, "{", &directive) &&
               (!directive.length ||
                add_operand(parser,
                            (Operand){OPERAND_OTHER, .text = keep_text(parser, directive)}));
    }
    while (!sees_end_of_operands(in)) {
        Operand operand;
        if (!parse_operand(parser, &operand) || !add_operand(parser, operand))
            return false;
        scan_spaces(in);
        if (!scan_mark(in, ','))
            return *in->at == '\n' || *in->at == '{' || scan_sees(in, "::") ||
                   scan_expected(in, "',' or the end of the line");
    }
    return true;
}

/* annotations = {attachment} ["::" memory-operand {"," memory-operand}] */
static bool parse_annotations(Parser *parser, Inst *draft)
{
    Scanner *in = &parser->in;
    if (*in->at == '\n' || *in->at == '{')
        return true;
    Annotations *annotations = ARENA_NEW(parser->arena, Annotations);
    draft->annotations = annotations;
    if (*in->at != ':' && !scan_balanced(in, ":{", &annotations->attachments))
        return false;
    scan_spaces(in);
    if (scan_accept(in, "::")) {
        scan_spaces(in);
        if (*in->at != '(')
            return scan_expected(in, "a memory operand in parentheses");
        if (!scan_balanced(in, "{", &annotations->memory))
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

static void note_branch_targets(Parser *parser, const Inst *inst, const Opcode *opcode)
{
    if (op_of(inst) == PHI || inst->bundling == BUNDLE_MEMBER || text_is(opcode->name, "G_PHI"))
        return;
    FOR_EACH_SOURCE (source, inst)
        if (source->kind == OPERAND_BLOCK)
            VECTOR_PUSH(parser->arena, parser->branch_targets, source->block);
}

/* instruction = defs {FLAG} OPCODE operands annotations bundle */
bool parse_instruction(Parser *parser)
{
    Inst draft = {0};
    parser->written.operands.count = parser->written.def_count = 0;
    const Opcode *opcode = parse_defs(parser) ? parse_opcode(parser, &draft) : NULL;
    if (!opcode || !parse_operands(parser, opcode) || !parse_annotations(parser, &draft) ||
        !parse_bundling(parser, &draft) || !name_operands(parser, opcode, &draft))
        return false;
    note_branch_targets(parser, ir_append(parser->function, parser->block, &draft), opcode);
    return true;
}
