/* One instruction of a rule, written as -explain prints it. */
#include "rules/parser.h"

/* ---- Types ---- */

static Type register_type(Type place)
{
    return place >= TYPE_MASK ? place : lane_bits(place) == 64 ? TYPE_B64 : TYPE_B32;
}

Variable constant_variable(Text name, Type place)
{
    return (Variable){name, (uint8_t)(lane_bits(place) == 16 ? TYPE_B16 : register_type(place)),
                      ABSENT, .is_constant = true, .is_uniform = true};
}

static const char *type_name(Type type)
{
    return type == TYPE_MASK  ? "a lane mask"
           : type == TYPE_SCC ? "SCC"
           : type == TYPE_B64 ? "64 bits"
                              : "at most 32 bits";
}

/* A lane mask is also a number as wide as the wave, which then has just one size. */
static bool fit_to_place(RuleParser *parser, const char *at, uint8_t number, Type place)
{
    Variable *variable = &parser->variables[number];
    Type wanted = register_type(place), other = wanted == TYPE_MASK ? variable->type : wanted;
    if (wanted == variable->type)
        return true;
    unsigned *wave_size = &parser->pattern.wave_size;
    if ((wanted == TYPE_MASK || variable->type == TYPE_MASK) && other != TYPE_SCC &&
        (!*wave_size || *wave_size == lane_bits(other))) {
        *wave_size = lane_bits(other);
        return true;
    }
    return lexer_fail(parser->lexer, at, "%.*s is %s, and this place is for %s",
                      TEXT_ARGS(variable->name), type_name(variable->type), type_name(wanted));
}

/* ---- Operations ---- */

static bool complain_of_operation(Lexer *lexer, Text name)
{
    Form form;
    if (form_parse(name, &form))
        return lexer_fail(lexer, name.start, "a rule matches every encoding; write %.*s",
                          TEXT_ARGS(op_name(form.op)));
    Suggestion meant = {.typed = name};
    for (Op op = UNMODELLED + 1; op < OP_COUNT; op++)
        suggestion_offer(&meant, op_name(op));
    return lexer_unknown(lexer, "operation", meant,
                         "rules take ALU operations, in capitals, as -explain prints them");
}

static bool read_one_operation(Lexer *lexer, Op *op)
{
    if (lexer->kind != TOKEN_WORD)
        return lexer_expected(lexer, "an operation");
    Text name = lexer_take(lexer);
    *op = op_find(name);
    if (*op == UNMODELLED)
        return complain_of_operation(lexer, name);
    return !(operations[*op].traits & TRAIT_GENERIC) ||
           lexer_fail(lexer, name.start,
                      "rules take only ALU operations, not %.*s; they see through copies",
                      TEXT_ARGS(name));
}

/* operation: NAME ("/" NAME)* */
static bool read_operation(RuleParser *parser, Statement *statement)
{
    enum { MOST_VARIANTS = 64 };
    Lexer *lexer = parser->lexer;
    const char *at = lexer->token.start;
    unsigned count = 0;
    do {
        Op op = UNMODELLED;
        if (!read_one_operation(lexer, &op))
            return false;
        if (!count || count == parser->variant)
            statement->op = op;
        count++;
    } while (lexer_accept(lexer, "/"));
    if (count > MOST_VARIANTS)
        return lexer_fail(lexer, at, "a list may have at most %d operations", MOST_VARIANTS);
    if (count > 1 && parser->variant_count > 1 && count != parser->variant_count)
        return lexer_fail(lexer, at, "this lists %u operations, and an earlier line lists %u",
                          count, parser->variant_count);
    parser->variant_count = count > 1 ? count : parser->variant_count;
    statement->source_count = operations[statement->op].signature.src_count;
    return true;
}

/* ---- Sources ---- */

static bool starts_value(Lexer ahead)
{
    lexer_accept(&ahead, "-");
    lexer_accept(&ahead, "|");
    return ahead.kind == TOKEN_VALUE;
}

static bool check_value_name(Lexer *lexer, Text name, Type place)
{
    if (place == TYPE_SCC)
        return text_is(name, "$scc") || lexer_fail(lexer, name.start, "this place is for $scc");
    return *name.start == '%' ||
           lexer_fail(lexer, name.start, "expected a value such as %%x, not the register %.*s",
                      TEXT_ARGS(name));
}

/* value: "-"? (VALUE | "|" VALUE "|") */
static bool read_value(RuleParser *parser, const Statement *statement, Type place,
                       Argument *argument)
{
    Lexer *lexer = parser->lexer;
    const char *at = lexer->token.start;
    unsigned modifiers = lexer_accept(lexer, "-") ? MODIFIER_NEG : 0U;
    modifiers |= lexer_accept(lexer, "|") ? MODIFIER_ABS : 0U;
    bool is_float = place >= TYPE_F16 && place <= TYPE_F64;
    if (modifiers && !is_float && (statement->op != V_CNDMASK_B32 || place == TYPE_MASK))
        return lexer_fail(lexer, at, "only a single float can take a modifier");
    argument->modifiers |= (uint8_t)modifiers;

    Text name = lexer->token;
    if (!check_value_name(lexer, name, place))
        return false;
    if (!parser->is_past_arrow && find_variable(parser, name) == ABSENT)
        add_variable(parser, (Variable){name, (uint8_t)register_type(place), ABSENT});
    argument->variable = take_variable(parser);
    if (argument->variable == ABSENT || !fit_to_place(parser, at, argument->variable, place))
        return false;
    Variable *variable = &parser->variables[argument->variable];
    if (parser->is_past_arrow && variable->statement == parser->pattern.matched_count - 1)
        return lexer_fail(lexer, at, "%.*s is what the rule replaces, so it cannot be read",
                          TEXT_ARGS(name));
    variable->is_uniform |= place >= TYPE_MASK || operations[statement->op].traits & TRAIT_SALU;
    parser->read_variables |= UINT64_C(1) << argument->variable;
    return !(modifiers & MODIFIER_ABS) || lexer_expect(lexer, "|");
}

static bool starts_new_constant(const RuleParser *parser)
{
    Lexer ahead = *parser->lexer;
    Text name = lexer_take(&ahead);
    return !parser->is_past_arrow && is_constant_name(name) &&
           find_variable(parser, name) == ABSENT &&
           (ahead.kind != TOKEN_SYMBOL || lexer_is(&ahead, ","));
}

/* source: value | CONSTANT | float | expression */
static bool read_source(RuleParser *parser, Statement *statement, unsigned index)
{
    Lexer *lexer = parser->lexer;
    Type place = statement_source_type(&parser->pattern, statement, index);
    Argument *argument = &statement->sources[index];
    bool is_packed = place >= TYPE_PK_B16 && place <= TYPE_PK_F32;
    *argument = (Argument){ABSENT, is_packed ? MODIFIER_OP_SEL_HI : 0};
    if (starts_value(*lexer))
        return read_value(parser, statement, place, argument);
    if (place >= TYPE_MASK && statement->op != COPY)
        return lexer_expected(lexer, place == TYPE_SCC ? "$scc" : "a lane mask, such as %c");
    if (!starts_new_constant(parser))
        return parse_constant(parser, place, argument);
    argument->variable = add_variable(parser, constant_variable(lexer_take(lexer), place));
    return argument->variable != ABSENT;
}

static bool complain_of_count(Lexer *lexer, const Statement *statement)
{
    return lexer_fail(lexer, lexer->kind == TOKEN_END ? lexer->previous_end : lexer->token.start,
                      "%.*s takes %u source%s, with no modifier fields or implicit operands",
                      TEXT_ARGS(op_name(statement->op)), statement->source_count,
                      statement->source_count == 1 ? "" : "s");
}

/* settings: "clamp"? ("mul:2" | "mul:4" | "div:2")? */
static bool read_settings(Lexer *lexer, Statement *statement)
{
    statement->clamp = lexer_accept(lexer, "clamp");
    if (!lexer_is(lexer, "mul") && !lexer_is(lexer, "div"))
        return true;
    Text omod = lexer_take_name(lexer);
    statement->omod = text_is(omod, "mul:2")   ? 1
                      : text_is(omod, "mul:4") ? 2
                      : text_is(omod, "div:2") ? 3
                                               : 0;
    return statement->omod || lexer_fail(lexer, omod.start, "expected mul:2, mul:4 or div:2");
}

static bool read_sources(RuleParser *parser, Statement *statement)
{
    Lexer *lexer = parser->lexer;
    for (unsigned i = 0; i < statement->source_count; i++) {
        if (lexer->kind == TOKEN_END)
            return complain_of_count(lexer, statement);
        if ((i && !lexer_expect(lexer, ",")) || !read_source(parser, statement, i))
            return false;
    }
    if (lexer_is(lexer, ","))
        return complain_of_count(lexer, statement);
    return statement->op == COPY || read_settings(lexer, statement);
}

/* ---- Results ---- */

/* After the arrow, the root's results are defined again. */
static bool define_result(RuleParser *parser, Statement *statement, unsigned index, Text name)
{
    Lexer *lexer = parser->lexer;
    const Operation *row = &operations[statement->op];
    Type place = index < row->signature.dst_count ? row->signature.dst[index] : TYPE_NONE;
    if (place == TYPE_NONE)
        return lexer_fail(lexer, name.start, "%.*s has no such result",
                          TEXT_ARGS(op_name(statement->op)));
    if (!check_value_name(lexer, name, place))
        return false;
    if (place == TYPE_SCC)
        return index || lexer_fail(lexer, name.start, "a rule cannot follow SCC from a compare");

    uint8_t number = find_variable(parser, name);
    if (number == ABSENT) {
        statement->results[index] = add_variable(
            parser, (Variable){name, (uint8_t)register_type(place),
                               (uint8_t)(statement - parser->statements), (uint8_t)index});
        return statement->results[index] != ABSENT;
    }
    if (!parser->is_past_arrow || pattern_root(&parser->pattern)->results[index] != number)
        return lexer_fail(lexer, name.start, "%.*s is already in use; give this result a new name",
                          TEXT_ARGS(name));
    statement->results[index] = number;
    return fit_to_place(parser, name.start, number, place);
}

/* Whether an operation follows, and not a value or a constant. */
static bool starts_operation(const RuleParser *parser)
{
    Text word = parser->lexer->token;
    return !parser->is_past_arrow ||
           (parser->lexer->kind == TOKEN_WORD && find_variable(parser, word) == ABSENT &&
            (is_constant_name(word) || (word.length > 2 && word.start[1] == '_')));
}

/* statement: VALUE ("," VALUE)? "=" (operation source ("," source)* settings | source) */
bool parse_statement(RuleParser *parser)
{
    Lexer *lexer = parser->lexer;
    Pattern *pattern = &parser->pattern;
    if (pattern->statement_count - pattern->matched_count == MAX_STATEMENTS)
        return lexer_fail(lexer, lexer->token.start,
                          "a rule may have at most %d instructions on each side", MAX_STATEMENTS);
    Statement *statement = &parser->statements[pattern->statement_count++];
    *statement =
        (Statement){COPY, {ABSENT, ABSENT}, 1, .location = {lexer->token.start, lexer->line}};

    Text names[MAX_RESULTS] = {lexer_take(lexer)};
    if (lexer_accept(lexer, ",")) {
        if (lexer->kind != TOKEN_VALUE)
            return lexer_expected(lexer, "a second result");
        names[1] = lexer_take(lexer);
    }
    if (!lexer_expect(lexer, "="))
        return false;
    if (!starts_operation(parser)) {
        statement->results[0] = pattern_root(pattern)->results[0];
        if (find_variable(parser, names[0]) != statement->results[0] || names[1].length)
            return lexer_fail(
                lexer, names[0].start,
                "only the root's first result can be given a value with no operation");
        return read_sources(parser, statement);
    }
    return read_operation(parser, statement) && read_sources(parser, statement) &&
           define_result(parser, statement, 0, names[0]) &&
           (!names[1].length || define_result(parser, statement, 1, names[1]));
}
