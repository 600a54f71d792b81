/* The lines of one rule, and the checks of the rule as a whole. */
#include "rules/parser.h"

/* ---- Variables ---- */

uint8_t find_variable(const RuleParser *parser, Text name)
{
    for (unsigned i = 0; i < parser->pattern.variable_count; i++)
        if (text_equal(parser->variables[i].name, name))
            return (uint8_t)i;
    return ABSENT;
}

uint8_t take_variable(RuleParser *parser)
{
    Suggestion meant = {.typed = lexer_take(parser->lexer)};
    uint8_t number = parser->lexer->has_failed ? ABSENT : find_variable(parser, meant.typed);
    if (number != ABSENT)
        return number;
    for (unsigned i = 0; i < parser->pattern.variable_count; i++)
        if (parser->variables[i].is_constant == is_constant_name(meant.typed))
            suggestion_offer(&meant, parser->variables[i].name);
    lexer_unknown(parser->lexer, is_constant_name(meant.typed) ? "constant" : "value", meant,
                  "it must first be matched, as a whole operand");
    return ABSENT;
}

uint8_t add_variable(RuleParser *parser, Variable variable)
{
    if (parser->pattern.variable_count == MAX_VARIABLES) {
        lexer_fail(parser->lexer, parser->lexer->token.start, "a rule may have at most %d names",
                   MAX_VARIABLES);
        return ABSENT;
    }
    parser->variables[parser->pattern.variable_count] = variable;
    return (uint8_t)parser->pattern.variable_count++;
}

/* ---- Checks ---- */

static bool fail_at(RuleParser *parser, Location place, const char *message, Text name)
{
    diagnose(parser->lexer->diagnostics, SEVERITY_ERROR, place, "%.*s %s", TEXT_ARGS(name),
             message);
    parser->lexer->has_failed = true;
    return false;
}

static bool is_read(const RuleParser *parser, uint8_t variable)
{
    return variable != ABSENT && parser->read_variables >> variable & 1;
}

/* Each statement from `first` on must feed the last one so far. */
static bool check_connected(RuleParser *parser, unsigned first)
{
    for (unsigned i = first; i + 1 < parser->pattern.statement_count; i++) {
        const Statement *statement = &parser->statements[i];
        const Variable *result = &parser->variables[statement->results[0]];
        if (result->statement != i || (statement->results[1] != ABSENT &&
                                       parser->variables[statement->results[1]].statement != i))
            return fail_at(parser, statement->location,
                           "has a result of the root's, so it must be the rule's last line",
                           result->name);
        if (!is_read(parser, statement->results[0]) && !is_read(parser, statement->results[1]))
            return fail_at(parser, statement->location,
                           "is never read; every instruction must feed the last on its side",
                           result->name);
    }
    return true;
}

/* Whether it computes its results from its sources alone, in each lane by itself. */
static bool is_rewritable(Op op)
{
    const Operation *row = &operations[op];
    for (unsigned i = 0; i < row->signature.src_count; i++)
        if (row->signature.src_slot[i] == SLOT_SIMM16 || row->signature.src[i] == TYPE_PK_B32 ||
            row->signature.src[i] == TYPE_PK_F32)
            return false;
    States implied = row->traits & TRAIT_VALU ? STATE_MODE | STATE_EXEC : STATE_MODE;
    return !(row->traits & (TRAIT_EFFECTS | TRAIT_CROSS_LANE | TRAIT_TERMINATOR)) &&
           !(row->reads & ~implied) && !row->writes;
}

static bool op_depends_on_mode(Op op)
{
    const Operation *row = &operations[op];
    return row->reads & STATE_MODE || type_is_float(row->signature.dst[0]) ||
           type_is_float(row->signature.src[0]);
}

static bool check_replacement(RuleParser *parser, Location arrow)
{
    Pattern *pattern = &parser->pattern;
    const Statement *root = pattern_root(pattern);
    const Statement *last = &parser->statements[pattern->statement_count - 1];
    if (last == root)
        return fail_at(parser, arrow, "needs instructions after it; a query has none", TEXT("=>"));
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        if (root->results[i] != ABSENT && last->results[i] != root->results[i])
            return fail_at(parser, last->location,
                           "is a result of the root, so the rule's last line must define it",
                           parser->variables[root->results[i]].name);
    for (const Statement *statement = parser->statements; statement <= last; statement++) {
        if (statement->op != COPY && !is_rewritable(statement->op))
            return fail_at(parser, statement->location, "can be in a query, but not in a rewrite",
                           op_name(statement->op));
        pattern->depends_on_mode |= op_depends_on_mode(statement->op);
    }
    if (last->op == COPY && pattern->payoff == PAYOFF_GAIN)
        pattern->payoff = PAYOFF_TIE;
    return check_connected(parser, pattern->matched_count);
}

/* ---- Lines ---- */

static bool end_matched_part(RuleParser *parser, Location place)
{
    parser->pattern.matched_count = parser->pattern.statement_count;
    if (!parser->pattern.matched_count)
        return fail_at(parser, place, "needs an instruction to match, such as %r = V_NOT_B32 %x",
                       TEXT("a rule"));
    return check_connected(parser, 0);
}

/* allowance: "allow" ("tie" | "loss") */
static bool parse_allowance(RuleParser *parser)
{
    Lexer *lexer = parser->lexer;
    parser->pattern.payoff = lexer_is(lexer, "tie") ? PAYOFF_TIE : PAYOFF_LOSS;
    return lexer_accept(lexer, "tie") || lexer_accept(lexer, "loss") ||
           lexer_expected(lexer, "'tie' or 'loss'");
}

/* line: statement | "if" expression | allowance | "=>" statement? */
static bool parse_line(RuleParser *parser, Location *arrow)
{
    Lexer *lexer = parser->lexer;
    Location place = {lexer->token.start, lexer->line};
    if (!parser->is_past_arrow && lexer_accept(lexer, "=>")) {
        *arrow = place;
        parser->is_past_arrow = true;
        if (!end_matched_part(parser, place))
            return false;
    }
    if (lexer->kind == TOKEN_END)
        return true;
    if (lexer->kind == TOKEN_VALUE)
        return parse_statement(parser);
    if (parser->is_past_arrow && (lexer_is(lexer, "if") || lexer_is(lexer, "allow")))
        return lexer_fail(lexer, lexer->token.start, "this line belongs before =>");
    if (lexer_accept(lexer, "if"))
        return parse_condition(parser);
    if (lexer_accept(lexer, "allow"))
        return parse_allowance(parser);
    return lexer_expected(lexer, parser->is_past_arrow
                                     ? "'%result = ...' or the next 'rule'"
                                     : "'%result = ...', 'if', 'allow', '=>' or the next 'rule'");
}

static const void *kept(Arena *arena, const void *items, size_t size)
{
    return memcpy(arena_take(arena, size), items, size);
}

unsigned parse_pattern(Lexer *lexer, unsigned variant, Arena *arena, Pattern *pattern)
{
    RuleParser parser; /* its arrays are large, and are not worth clearing */
    parser.lexer = lexer;
    parser.arena = arena;
    parser.pattern = (Pattern){pattern->rule, pattern->file, pattern->location,
                               .statements = parser.statements, .variables = parser.variables};
    parser.is_past_arrow = false;
    parser.variant = variant;
    parser.variant_count = 1;
    parser.read_variables = 0;

    Location arrow = {0};
    do {
        if (lexer->kind != TOKEN_END)
            lexer_expected(lexer, "the end of the line");
    } while (!lexer->has_failed && lexer_next_line(lexer) && !lexer_is(lexer, "rule") &&
             parse_line(&parser, &arrow));
    if (lexer->has_failed || !(parser.is_past_arrow ? check_replacement(&parser, arrow)
                                                    : end_matched_part(&parser, pattern->location)))
        return 0;

    *pattern = parser.pattern;
    pattern->statements =
        kept(arena, parser.statements, pattern->statement_count * sizeof(Statement));
    pattern->variables = kept(arena, parser.variables, pattern->variable_count * sizeof(Variable));
    pattern->conditions =
        kept(arena, parser.conditions, pattern->condition_count * sizeof(Expression));
    return parser.variant_count;
}
