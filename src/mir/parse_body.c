/* The blocks of a body, and the edges between them. */
#include "mir/parser.h"

#define CERTAIN (UINT32_C(1) << 31)
#define UNKNOWN_WEIGHT UINT32_MAX

/* ---- Edges ---- */

/* Scales weights to add up to CERTAIN, rounding as llc does. Scaling twice can round differently,
 * so weights that are already as near as rounding allows change only when we stand in for llc. */
static void scale_weights(const Parser *parser, Block *block)
{
    Successor *first = block->successors.items;
    uint64_t count = block->successors.count, sum = 0, unknown = 0;
    for (uint32_t i = 0; i < count; i++) {
        unknown += first[i].weight == UNKNOWN_WEIGHT;
        sum += first[i].weight == UNKNOWN_WEIGHT ? 0 : first[i].weight;
    }
    for (uint32_t i = 0; unknown && i < count; i++)
        if (first[i].weight == UNKNOWN_WEIGHT)
            first[i].weight = sum < CERTAIN ? (uint32_t)((CERTAIN - sum) / unknown) : 0;
    bool is_near = sum + count >= CERTAIN && sum <= CERTAIN + count;
    if ((unknown && sum <= CERTAIN) || (is_near && !parser->codec->options.as_llc))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t share = sum ? first[i].weight : 1, whole = sum ? sum : count;
        first[i].weight = (uint32_t)((share * CERTAIN + whole / 2) / whole);
    }
}

static bool falls_through(const Block *block)
{
    const Inst *last = block->last;
    while (last && has_trait(last, TRAIT_DEBUG))
        last = last->prev;
    for (; last; last = last->bundling == BUNDLE_MEMBER ? last->prev : NULL)
        if (has_trait(last, TRAIT_BARRIER))
            return false;
    return true;
}

/* Without a list, a block's successors are the targets of its branches, then the next block. */
static void finish_block(Parser *parser, Block *next)
{
    Block *block = parser->block;
    if (parser->open_bundle.at)
        diagnose(parser->in.diagnostics, SEVERITY_ERROR, parser->open_bundle,
                 "this bundle is not closed in its block");
    parser->open_bundle = (Location){0};
    if (next && falls_through(block))
        VECTOR_PUSH(parser->arena, parser->branch_targets, next);

    uint32_t count = 0;
    bool evident = true;
    for (uint32_t i = 0; i < parser->branch_targets.count; i++) {
        Block *target = parser->branch_targets.items[i];
        if (target->syntax->last_source == block)
            continue;
        target->syntax->last_source = block;
        if (!block->syntax->lists_successors)
            ir_add_edge(parser->function, block, target, UNKNOWN_WEIGHT);
        evident &=
            count < block->successors.count && block->successors.items[count].block == target;
        count++;
    }
    block->syntax->has_evident_successors = evident && count == block->successors.count;
    parser->branch_targets.count = 0;
    scale_weights(parser, block);
}

/* ---- The head of a block ---- */

/* llc names a block after its IR block, where that has a name. */
static void name_after_ir_block(BlockSyntax *syntax)
{
    Scanner in = {.at = syntax->attributes.start};
    if (!syntax->attributes.length || !scan_accept(&in, "%ir-block.") || is_digit(*in.at))
        return;
    Text name = scan_run(&in, CHARS_OF_WORD);
    if (!name.length)
        return;
    scan_mark(&in, ',');
    syntax->name = name;
    syntax->attributes = in.at < text_end(syntax->attributes)
                             ? text_between(in.at, text_end(syntax->attributes))
                             : (Text){0};
}

/* NAME = WORD | QUOTED. It keeps its quotes. */
static bool parse_block_name(Scanner *in, Text *name)
{
    const char *start = in->at;
    if (!scan_run(in, CHARS_OF_WORD).length && *start == '"' && !scan_quoted(in, name))
        return false;
    *name = text_between(start, in->at);
    return true;
}

/* label = "bb." block ["." NAME] ["(" attributes ")"] ":" */
OUT_OF_LINE static bool parse_label(Parser *parser)
{
    Scanner *in = &parser->in;
    Location location = {in->at - strlen("bb."), in->line};
    Block *block;
    if (!parse_block_number(parser, &block))
        return false;
    BlockSyntax *syntax = block->syntax;
    if (syntax->is_defined)
        return scan_error(in, location.at, "bb.%u is already defined, on line %u", block->number,
                          block->location.line);
    if (parser->block)
        finish_block(parser, block);
    syntax->is_defined = true;
    block->location = location;
    parser->block = block;
    ir_append_block(parser->function, block);

    if (scan_accept(in, ".") && !parse_block_name(in, &syntax->name))
        return false;
    scan_spaces(in);
    if (scan_mark(in, '(')) {
        if (!scan_balanced(in, ")", &syntax->attributes))
            return false;
        if (!scan_expect_mark(in, ')'))
            return false;
    }
    if (parser->codec->options.as_llc)
        name_after_ir_block(syntax);
    return scan_expect_mark(in, ':');
}

/* successor = "%bb." block ["(" WEIGHT ")"] */
static bool parse_successor(Parser *parser)
{
    Scanner *in = &parser->in;
    Operand target;
    uint64_t weight = 0;
    if (!scan_sees(in, "%bb."))
        return scan_expected(in, "a block such as %bb.1");
    if (!parse_operand(parser, &target))
        return false;
    scan_spaces(in);
    if (scan_mark(in, '(')) {
        if (!scan_decimal_or_hex(in, "a branch weight", UINT32_MAX, &weight))
            return false;
        if (!scan_expect_mark(in, ')'))
            return false;
    }
    ir_add_edge(parser->function, parser->block, target.block, (uint32_t)weight);
    return true;
}

/* live-in = "$" physical [":" LANES] */
static bool parse_live_in(Parser *parser)
{
    Scanner *in = &parser->in;
    LiveIn live_in = {.lanes = UINT64_MAX};
    if (!scan_accept(in, "$"))
        return scan_expected(in, "a physical register");
    if (!parse_physical_register(parser, &live_in.reg))
        return false;
    scan_spaces(in);
    if (scan_mark(in, ':') && !scan_decimal_or_hex(in, "a lane mask", UINT64_MAX, &live_in.lanes))
        return false;
    scan_spaces(in);
    VECTOR_PUSH(parser->arena, parser->block->live_ins, live_in);
    return true;
}

/* list = ":" [item {"," item}] */
OUT_OF_LINE static bool parse_list(Parser *parser, bool (*parse_item)(Parser *))
{
    Scanner *in = &parser->in;
    if (parser->block->first)
        return scan_error(in, in->at, "this list must come before the block's instructions");
    if (!scan_expect_mark(in, ':'))
        return false;
    if (*in->at == '\n')
        return true;
    do {
        if (!parse_item(parser))
            return false;
    } while (scan_mark(in, ','));
    return *in->at == '\n' || scan_expected(in, "',' or the end of the line");
}

/* ---- Lines ---- */

/* statement = label | "successors" list | "liveins" list | instruction | "}" */
static bool parse_statement(Parser *parser)
{
    Scanner *in = &parser->in;
    if (scan_accept(in, "bb."))
        return parse_label(parser);
    if (!parser->block) {
        parser->block = ir_allocate_block(parser->function); /* so that this is said only once */
        parser->block->syntax = ARENA_NEW(parser->arena, BlockSyntax);
        return scan_expected(in, "a label such as 'bb.0:'");
    }
    if (scan_accept_word(in, "successors")) {
        parser->block->syntax->lists_successors = true;
        return parse_list(parser, parse_successor);
    }
    if (scan_accept_word(in, "liveins"))
        return parse_list(parser, parse_live_in);
    if (*in->at != '}')
        return parse_instruction(parser);
    if (!parser->open_bundle.at)
        return scan_error(in, in->at, "this '}' closes no bundle");
    parser->open_bundle = (Location){0};
    return scan_mark(in, '}');
}

/* To YAML, a line is in the body if it is indented as far as the body's first. */
static void parse_line(Parser *parser, size_t *body_indent)
{
    Scanner *in = &parser->in;
    const char *start = in->at;
    in->at = skip_blanks(in->at);
    size_t indent = (size_t)(in->at - start);
    if (*in->at == '\n' || (*in->at == '#' && (!*body_indent || indent < *body_indent)))
        return;
    if (!*body_indent)
        *body_indent = indent;
    if (*start != ' ') {
        scan_error(in, start, "a line of the body must be indented with spaces");
    } else if (*in->at == '#') {
        scan_error(in, in->at, "a comment in the body starts with ';'");
    } else {
        scan_spaces(in);
        while (*in->at != '\n' && parse_statement(parser)) {
        }
    }
}

/* body = {{statement} NEWLINE} */
HOT_PATH void parse_body(Parser *parser)
{
    Scanner *in = &parser->in;
    size_t indent = 0;
    for (scan_next_line(in); in->at != text_end(parser->document); scan_next_line(in)) {
        if (!is_blank(*in->at) && *in->at != '\n' && *in->at != '#')
            break;
        if (in->diagnostics->errors < MOST_ERRORS)
            parse_line(parser, &indent);
    }
    if (parser->block)
        finish_block(parser, NULL);
}
