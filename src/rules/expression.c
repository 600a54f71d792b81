/* C expressions, read straight into terms. Their types and conversions are C's. */
#include "rules/parser.h"

#include <sys/param.h>

enum { DEEPEST_NESTING = 64, INT_BITS = 32 };

/* An integer of 32 or 64 bits. */
typedef struct Integer {
    Expr bits;
    Signedness signedness;
} Integer;

typedef struct Reader {
    RuleParser *parser;
    Lexer *lexer;
    const char *start;
    Expr none;
    unsigned depth, fact_count;
    Fact facts[MAX_TERM_INPUTS];
    TermBuilder builder;
} Reader;

static Integer read_expression(Reader *reader);

/* ---- Types ---- */

static Integer promoted(Expr bits, Signedness signedness)
{
    return bits.width < INT_BITS ? (Integer){resize(signedness, bits, INT_BITS), SIGNED}
                                 : (Integer){bits, signedness};
}

static Integer truth(Expr bit)
{
    return promoted(bit, UNSIGNED);
}

static Expr converted(Integer x, unsigned width)
{
    return resize(x.signedness, x.bits, width);
}

/* The usual arithmetic conversions. */
static void balance(Integer *x, Integer *y)
{
    unsigned width = MAX(x->bits.width, y->bits.width);
    bool is_unsigned = (x->bits.width == width && x->signedness == UNSIGNED) ||
                       (y->bits.width == width && y->signedness == UNSIGNED);
    *x = (Integer){converted(*x, width), is_unsigned ? UNSIGNED : SIGNED};
    *y = (Integer){converted(*y, width), x->signedness};
}

/* Stands for whatever could not be read. */
static Integer zero(const Reader *reader)
{
    return (Integer){constant(reader->none, INT_BITS, 0), SIGNED};
}

/* ---- Numbers ---- */

static bool strip_letter(Text *text, char letter)
{
    bool has_it = text->length && (text->start[text->length - 1] | ' ') == letter;
    text->length -= has_it;
    return has_it;
}

/* number: ("0x" | "0b")? digit+ "u"? "ll"? */
static Integer read_number(Reader *reader)
{
    Text token = lexer_take(reader->lexer), digits = token;
    bool is_long = strip_letter(&digits, 'l');
    strip_letter(&digits, 'l');
    bool is_unsigned = strip_letter(&digits, 'u');
    unsigned base = text_strip_prefix(&digits, TEXT("0x")) || text_strip_prefix(&digits, TEXT("0X"))
                        ? 16
                    : text_strip_prefix(&digits, TEXT("0b")) ? 2
                                                             : 10;
    const char *problem = digits.length ? NULL : "has no digits";
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length && !problem; i++) {
        unsigned digit = digit_value(digits.start[i]);
        if (digit >= base)
            problem = digits.start[i] == '.' ? "is a float, which must be a whole operand"
                                             : "is not a number";
        else if (__builtin_mul_overflow(value, base, &value) ||
                 __builtin_add_overflow(value, digit, &value))
            problem = "needs more than 64 bits";
        else if (base == 10 && i && *digits.start == '0')
            problem = "would be octal in C; drop the leading zero";
    }
    if (problem)
        lexer_fail(reader->lexer, token.start, "'%.*s' %s", TEXT_ARGS(token), problem);
    unsigned width =
        is_long || value > (base == 10 && !is_unsigned ? INT32_MAX : UINT32_MAX) ? 64 : INT_BITS;
    return (Integer){constant(reader->none, width, value),
                     is_unsigned || value >> (width - 1) ? UNSIGNED : SIGNED};
}

/* float: "-"? digit+ "." digit*
 * Both parts of the quotient are exact, so it is rounded correctly. */
static bool accept_float(Reader *reader, Type type, Expr *bits)
{
    enum { MOST_DIGITS = 15 };
    Lexer ahead = *reader->lexer;
    bool is_negative = lexer_accept(&ahead, "-");
    if (ahead.kind != TOKEN_NUMBER || !text_contains(ahead.token, TEXT(".")))
        return false;
    Text token = lexer_take(&ahead), fraction = token, whole = text_split(&fraction, '.');
    *reader->lexer = ahead;
    uint64_t units = 0, parts = 0, scale = 1;
    if (token.length > MOST_DIGITS + 1 || !text_to_unsigned(whole, &units) ||
        (fraction.length && !text_to_unsigned(fraction, &parts)))
        lexer_fail(reader->lexer, token.start,
                   "write a float as up to %d digits with a point, or give its bits", MOST_DIGITS);
    else if (type == TYPE_BF16 || type > TYPE_F64)
        lexer_fail(reader->lexer, token.start, "this place takes no float; give its bits");
    for (size_t i = 0; i < fraction.length && i < MOST_DIGITS; i++)
        scale *= 10;
    double value = (is_negative ? -1.0 : 1.0) * (double)(units * scale + parts) / (double)scale;
    uint64_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    *bits =
        fp_convert(ROUND_NEAREST_EVEN, constant(reader->none, 64, pattern), constant_bits(type));
    return true;
}

/* ---- Facts ---- */

static Expr ask(Reader *reader, FactKind kind, unsigned subject, unsigned width)
{
    unsigned number = 0;
    while (number < reader->fact_count &&
           (reader->facts[number].kind != kind || reader->facts[number].subject != subject))
        number++;
    if (number == MAX_TERM_INPUTS) {
        lexer_fail(reader->lexer, reader->start, "an expression may name at most %d things",
                   MAX_TERM_INPUTS);
        return constant(reader->none, width, 0);
    }
    reader->facts[number] = (Fact){(uint8_t)kind, (uint8_t)subject};
    reader->fact_count += number == reader->fact_count;
    reader->parser->pattern.depends_on_mode |= kind >= FACT_IEEE;
    return input(reader->none, width, number);
}

static Integer read_constant(Reader *reader)
{
    uint8_t variable = take_variable(reader->parser);
    if (variable == ABSENT)
        return zero(reader);
    unsigned width = constant_bits(reader->parser->variables[variable].type);
    return promoted(ask(reader, FACT_CONSTANT, variable, width), UNSIGNED);
}

static Integer read_fact_of_value(Reader *reader, FactKind kind)
{
    Lexer *lexer = reader->lexer;
    const char *at = lexer->token.start;
    uint8_t number = lexer->kind == TOKEN_VALUE ? take_variable(reader->parser) : ABSENT;
    if (number == ABSENT) {
        lexer_expected(lexer, "a value, such as %x");
        return zero(reader);
    }
    const Variable *variable = &reader->parser->variables[number];
    if (variable->statement != ABSENT && reader->parser->is_past_arrow &&
        variable->statement >= reader->parser->pattern.matched_count)
        lexer_fail(lexer, at, "nothing is known of a value that the rule has yet to make");
    if (kind == FACT_USES)
        return (Integer){ask(reader, kind, number, INT_BITS), UNSIGNED};
    if (variable->type >= TYPE_MASK)
        lexer_fail(lexer, at, "no bits are known of a lane mask or of SCC");
    return promoted(ask(reader, kind, number, constant_bits(variable->type)), UNSIGNED);
}

static Integer read_feature(Reader *reader)
{
    static const struct {
        const char *name;
        Feature feature;
    } features[] = {
        {"sdwa", FEATURE_SDWA},
        {"vop3_literal", FEATURE_VOP3_LITERAL},
        {"true16", FEATURE_TRUE16},
        {"gfx90a_insts", FEATURE_GFX90A},
        {"gfx940_insts", FEATURE_GFX940},
        {"gfx950_insts", FEATURE_GFX950},
        {"gfx10_3_insts", FEATURE_GFX10_3},
    };
    Suggestion meant = {.typed = reader->lexer->token};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (lexer_accept(reader->lexer, features[i].name))
            return truth(ask(reader, FACT_FEATURE, features[i].feature, 1));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        suggestion_offer(&meant, text_of(features[i].name));
    if (reader->lexer->kind == TOKEN_WORD)
        lexer_unknown(reader->lexer, "feature", meant, "one is vop3_literal");
    lexer_expected(reader->lexer, "a feature");
    return zero(reader);
}

/* ---- Words ---- */

typedef enum WordKind {
    WORD_OF_MACHINE,
    WORD_OF_VALUE,
    WORD_HAS,
    WORD_POPCOUNT,
    WORD_CLZ,
    WORD_CTZ,
    WORD_MIN,
    WORD_MAX,
} WordKind;

typedef struct Word {
    const char *name;
    WordKind kind;
    FactKind fact;
} Word;

static const Word words[] = {
    {"popcount", WORD_POPCOUNT},
    {"clz", WORD_CLZ},
    {"ctz", WORD_CTZ},
    {"min", WORD_MIN},
    {"max", WORD_MAX},
    {"known_zeros", WORD_OF_VALUE, FACT_KNOWN_ZEROS},
    {"known_ones", WORD_OF_VALUE, FACT_KNOWN_ONES},
    {"known_min", WORD_OF_VALUE, FACT_KNOWN_MIN},
    {"known_max", WORD_OF_VALUE, FACT_KNOWN_MAX},
    {"uses", WORD_OF_VALUE, FACT_USES},
    {"has", WORD_HAS},
    {"generation", WORD_OF_MACHINE, FACT_GENERATION},
    {"wave_size", WORD_OF_MACHINE, FACT_WAVE_SIZE},
    {"ieee", WORD_OF_MACHINE, FACT_IEEE},
    {"dx10_clamp", WORD_OF_MACHINE, FACT_DX10_CLAMP},
    {"f32_denormals", WORD_OF_MACHINE, FACT_F32_DENORMALS},
    {"f64_f16_denormals", WORD_OF_MACHINE, FACT_F64_F16_DENORMALS},
};

static Integer read_arguments(Reader *reader, const Word *word)
{
    if (word->kind == WORD_OF_VALUE)
        return read_fact_of_value(reader, word->fact);
    if (word->kind == WORD_HAS)
        return read_feature(reader);
    Integer x = read_expression(reader);
    if (word->kind == WORD_MIN || word->kind == WORD_MAX) {
        lexer_expect(reader->lexer, ",");
        Integer y = read_expression(reader);
        balance(&x, &y);
        Expr is_less = compare(x.signedness, RELATION_LESS, x.bits, y.bits);
        return (Integer){choose(word->kind == WORD_MIN ? is_less : not(is_less), x.bits, y.bits),
                         x.signedness};
    }
    Expr count = word->kind == WORD_POPCOUNT
                     ? popcount(x.bits)
                     : clz(word->kind == WORD_CLZ ? x.bits : reverse(x.bits));
    return (Integer){low_bits(count, INT_BITS), SIGNED};
}

bool is_constant_name(Text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.start[i] >= 'a' && word.start[i] <= 'z')
            return false;
    return word.length && *word.start >= 'A' && *word.start <= 'Z';
}

/* word: CONSTANT | fact | function "(" arguments ")" */
static Integer read_word(Reader *reader)
{
    Lexer *lexer = reader->lexer;
    if (is_constant_name(lexer->token))
        return read_constant(reader);
    for (const Word *word = words; word < words + COUNT_OF(words); word++) {
        if (!lexer_accept(lexer, word->name))
            continue;
        if (word->kind == WORD_OF_MACHINE)
            return (Integer){ask(reader, word->fact, 0, INT_BITS), SIGNED};
        lexer_expect(lexer, "(");
        Integer result = read_arguments(reader, word);
        lexer_expect(lexer, ")");
        return result;
    }
    Suggestion meant = {.typed = lexer->token};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        suggestion_offer(&meant, text_of(words[i].name));
    lexer_unknown(lexer, "name", meant, "a value starts with %, and a constant is in capitals");
    return zero(reader);
}

/* ---- Operators ---- */

/* type: "int8_t" | "uint8_t" | ... | "uint64_t" */
static bool accept_type(Lexer *lexer, unsigned *width, Signedness *signedness)
{
    Text name = lexer->token;
    uint64_t bits = 0;
    *signedness = text_strip_prefix(&name, TEXT("u")) ? UNSIGNED : SIGNED;
    if (!text_strip_prefix(&name, TEXT("int")) || !text_strip_suffix(&name, TEXT("_t")) ||
        !text_to_unsigned(name, &bits) || bits < 8 || bits > 64 || !is_power_of_two(bits))
        return false;
    *width = (unsigned)bits;
    return lexer_take(lexer).length;
}

static Integer read_unary(Reader *reader);

static Integer read_parenthesised(Reader *reader)
{
    unsigned width;
    Signedness signedness;
    if (accept_type(reader->lexer, &width, &signedness)) {
        lexer_expect(reader->lexer, ")");
        return promoted(converted(read_unary(reader), width), signedness);
    }
    Integer inner = read_expression(reader);
    lexer_expect(reader->lexer, ")");
    return inner;
}

static bool go_deeper(Reader *reader)
{
    return ++reader->depth <= DEEPEST_NESTING ||
           lexer_fail(reader->lexer, reader->lexer->token.start,
                      "an expression may be nested at most %d deep", DEEPEST_NESTING);
}

/* unary: ("-" | "~" | "!" | "(" type ")") unary | "(" expression ")" | number | word */
static Integer read_unary(Reader *reader)
{
    Lexer *lexer = reader->lexer;
    Integer x = zero(reader);
    go_deeper(reader);
    if (lexer_accept(lexer, "-")) {
        x = read_unary(reader);
        x.bits = sub(like(x.bits, 0), x.bits);
    } else if (lexer_accept(lexer, "~")) {
        x = read_unary(reader);
        x.bits = not(x.bits);
    } else if (lexer_accept(lexer, "!")) {
        x = truth(not(nonzero(read_unary(reader).bits)));
    } else if (lexer_accept(lexer, "(")) {
        x = read_parenthesised(reader);
    } else if (lexer->kind == TOKEN_NUMBER) {
        x = read_number(reader);
    } else if (lexer->kind == TOKEN_WORD) {
        x = read_word(reader);
    } else if (lexer->kind == TOKEN_VALUE) {
        lexer_fail(lexer, lexer->token.start,
                   "%.*s is no constant; give it a name in capitals, or ask for known_max(%.*s)",
                   TEXT_ARGS(lexer->token), TEXT_ARGS(lexer->token));
    } else {
        lexer_expected(lexer, "an operand");
    }
    reader->depth--;
    return x;
}

typedef enum OperatorKind { ARITHMETIC, LOGICAL, COMPARISON, SHIFT } OperatorKind;

typedef struct Operator {
    const char *symbol;
    unsigned precedence;
    OperatorKind kind;
    Expr (*build)(Expr x, Expr y);
    unsigned relations;
} Operator;

static const Operator operators[] = {
    {"||", 1, LOGICAL, or},
    {"&&", 2, LOGICAL, and},
    {"|", 3, ARITHMETIC, or},
    {"^", 4, ARITHMETIC, xor},
    {"&", 5, ARITHMETIC, and},
    {"==", 6, COMPARISON, NULL, RELATION_EQUAL},
    {"!=", 6, COMPARISON, NULL, RELATION_LESS | RELATION_GREATER},
    {"<", 7, COMPARISON, NULL, RELATION_LESS},
    {"<=", 7, COMPARISON, NULL, RELATION_LESS | RELATION_EQUAL},
    {">", 7, COMPARISON, NULL, RELATION_GREATER},
    {">=", 7, COMPARISON, NULL, RELATION_GREATER | RELATION_EQUAL},
    {"<<", 8, SHIFT, shl},
    {">>", 8, SHIFT, lshr},
    {"+", 9, ARITHMETIC, add},
    {"-", 9, ARITHMETIC, sub},
    {"*", 10, ARITHMETIC, mul},
};

static const Operator *next_operator(Lexer *lexer)
{
    if (lexer->kind != TOKEN_SYMBOL)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (lexer_is(lexer, operators[i].symbol))
            return &operators[i];
    if (lexer_is(lexer, "/") || lexer_is(lexer, "%"))
        lexer_fail(lexer, lexer->token.start, "there is no division; use a shift or a mask");
    if (lexer_is(lexer, "="))
        lexer_fail(lexer, lexer->token.start, "'=' assigns; did you mean '=='?");
    return NULL;
}

static Integer operate(const Operator *how, Integer x, Integer y)
{
    if (how->kind == LOGICAL)
        return truth(how->build(nonzero(x.bits), nonzero(y.bits)));
    if (how->kind == SHIFT) {
        bool keeps_sign = how->build == lshr && x.signedness == SIGNED;
        return (Integer){(keeps_sign ? ashr : how->build)(x.bits, y.bits), x.signedness};
    }
    balance(&x, &y);
    if (how->kind == COMPARISON)
        return truth(compare(x.signedness, how->relations, x.bits, y.bits));
    return (Integer){how->build(x.bits, y.bits), x.signedness};
}

/* binary: unary (operator unary)*, for the operators that bind more tightly than `outer` */
static Integer read_binary(Reader *reader, unsigned outer)
{
    Integer x = read_unary(reader);
    for (const Operator *how; (how = next_operator(reader->lexer)) && how->precedence > outer;) {
        lexer_take(reader->lexer);
        x = operate(how, x, read_binary(reader, how->precedence));
    }
    return x;
}

/* expression: binary ("?" expression ":" expression)? */
static Integer read_expression(Reader *reader)
{
    Integer test = read_binary(reader, 0);
    if (!lexer_accept(reader->lexer, "?") || !go_deeper(reader))
        return test;
    Integer x = read_expression(reader);
    lexer_expect(reader->lexer, ":");
    Integer y = read_expression(reader);
    reader->depth--;
    balance(&x, &y);
    return (Integer){choose(nonzero(test.bits), x.bits, y.bits), x.signedness};
}

/* ---- Whole expressions ---- */

static void begin(Reader *reader, RuleParser *parser)
{
    reader->parser = parser;
    reader->lexer = parser->lexer;
    reader->start = parser->lexer->token.start;
    reader->depth = reader->fact_count = 0;
    reader->none = term_begin(&reader->builder);
}

static bool finish(Reader *reader, Expr result, Expression *expression)
{
    Arena *arena = reader->parser->arena;
    if (reader->lexer->has_failed)
        return false;
    Fact *facts = ARENA_ARRAY(arena, Fact, reader->fact_count);
    memcpy(facts, reader->facts, reader->fact_count * sizeof *facts);
    *expression =
        (Expression){term_finish(&reader->builder, (Expr[MAX_TERM_RESULTS]){result}, arena), facts,
                     text_between(reader->start, reader->lexer->previous_end), reader->lexer->line};
    return expression->term ||
           lexer_fail(reader->lexer, reader->start,
                      "an expression may take at most %d steps; split it up", MAX_NODES - 1);
}

static bool add_condition(Reader *reader, Expr holds)
{
    RuleParser *parser = reader->parser;
    if (parser->pattern.condition_count == MAX_CONDITIONS)
        return lexer_fail(reader->lexer, reader->start, "a rule may have at most %d conditions",
                          MAX_CONDITIONS);
    return finish(reader, holds, &parser->conditions[parser->pattern.condition_count++]);
}

static void note_pin(const Reader *reader, Expr condition)
{
    const Node *nodes = reader->builder.nodes, *promotion = &nodes[condition.id];
    const Node *test = &nodes[promotion->args[0]];
    const Node *x = &nodes[test->args[0]], *y = &nodes[test->args[1]];
    if (promotion->primitive != PRIM_EXTEND || test->primitive != PRIM_COMPARE ||
        test->parameter != RELATION_EQUAL || x->primitive != PRIM_INPUT ||
        y->primitive != PRIM_CONSTANT || reader->facts[x->parameter].kind != FACT_CONSTANT)
        return;
    Variable *variable = &reader->parser->variables[reader->facts[x->parameter].subject];
    variable->is_pinned = true;
    variable->pin = y->parameter;
}

bool parse_condition(RuleParser *parser)
{
    Reader reader;
    begin(&reader, parser);
    Expr condition = read_expression(&reader).bits;
    note_pin(&reader, condition);
    return add_condition(&reader, nonzero(condition));
}

static bool is_number(Expr x, uint64_t *value)
{
    *value = x.builder->nodes[x.id].parameter;
    return x.id && x.builder->nodes[x.id].primitive == PRIM_CONSTANT;
}

static Expr read_for_place(Reader *reader, Type type)
{
    Expr bits;
    if (accept_float(reader, type, &bits))
        return bits;
    Integer x = read_expression(reader);
    unsigned width = constant_bits(type);
    uint64_t value;
    if (is_number(converted(x, 64), &value) && !fits_signed((int64_t)value, width) &&
        !fits_unsigned((int64_t)value, width))
        lexer_fail(reader->lexer, reader->start, "this does not fit in %u bits", width);
    return converted(x, width);
}

bool parse_constant(RuleParser *parser, Type type, Argument *argument)
{
    Reader reader;
    begin(&reader, parser);
    Expr bits = read_for_place(&reader, type);
    if (is_number(bits, &argument->number))
        return !parser->lexer->has_failed;
    if (parser->is_past_arrow) {
        Expression *expression = ARENA_NEW(parser->arena, Expression);
        argument->expression = expression;
        return finish(&reader, bits, expression);
    }
    argument->variable = add_variable(parser, constant_variable(TEXT(""), type));
    return add_condition(&reader,
                         equal(ask(&reader, FACT_CONSTANT, argument->variable, bits.width), bits));
}
