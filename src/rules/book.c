#include "rules/book.h"

#include "rules/parser.h"
#include "rules/synonyms.h"

#include <assert.h>
#include <gcnopt/gcnopt.h>

/* A release that changes what any valid file means takes the next number, and still reads these. */
enum { FORMAT = 1 };

enum { MOST_PATTERNS = 1 << 16, LONGEST_NAME = 64, MOST_ERRORS = 20 };

/* ---- The user's files ---- */

static Text trimmed(Text text)
{
    while (text.length && (*text.start == ' ' || *text.start == '\t' || *text.start == '#'))
        text = text_between(text.start + 1, text_end(text));
    while (text.length && (unsigned char)text.start[text.length - 1] <= ' ')
        text.length--;
    return text;
}

/* The first line of the comment that stands just above a line. */
static Text summary_above(Location place)
{
    Text summary = TEXT("");
    while (place.line > 1) {
        place = (Location){location_line(place).start - 1, place.line - 1};
        Text line = location_line(place);
        if (line.start[strspn(line.start, " \t")] != '#')
            break;
        summary = trimmed(line);
    }
    return summary;
}

static bool is_rule_name(Text name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    return name.length && name.length <= LONGEST_NAME && strspn(name.start, allowed) == name.length;
}

static const Rule *rule_named(RuleBook *book, Text name, const Pattern *pattern)
{
    Rule *rule = table_get(&book->loaded_by_name, name);
    if (rule)
        return rule;
    rule = ARENA_NEW(book->arena, Rule);
    *rule = (Rule){text_copy(book->arena, name).start,
                   text_copy(book->arena, summary_above(pattern->location)).start,
                   .is_loaded = true, .is_query = pattern_is_query(pattern)};
    book->has_queries |= rule->is_query;
    table_put(book->arena, &book->loaded_by_name, name, rule);
    VECTOR_PUSH(book->arena, book->loaded, rule);
    return rule;
}

/* rule: "rule" name line* */
static bool load_rule(RuleBook *book, Lexer *lexer)
{
    Location place = {lexer_take(lexer).start, lexer->line};
    Text name = lexer_take_name(lexer);
    if (!is_rule_name(name))
        return lexer_fail(lexer, name.start,
                          "a rule needs a name, of up to %d letters, digits, '-', '_' and '.'",
                          LONGEST_NAME);
    const Lexer body = *lexer;
    for (unsigned variant = 0, count = 1; variant < count; variant++) {
        Pattern pattern = {.file = lexer->diagnostics->file, .location = place};
        *lexer = body;
        if (book->entries.count == MOST_PATTERNS)
            return lexer_fail(lexer, name.start, "at most %d rules can be loaded", MOST_PATTERNS);
        count = parse_pattern(lexer, variant, book->arena, &pattern);
        if (!count)
            return false;
        pattern.rule = rule_named(book, name, &pattern);
        if (pattern.rule->is_query != pattern_is_query(&pattern)) {
            diagnose(lexer->diagnostics, SEVERITY_ERROR, place,
                     "'%s' names both a query and a rewrite; is a => missing?", pattern.rule->name);
            return false;
        }
        VECTOR_PUSH(book->arena, book->entries,
                    ((Entry){pattern, op_family(pattern_root(&pattern)->op), variant}));
    }
    return true;
}

static void skip_blank_lines(Lexer *lexer)
{
    while (lexer->kind == TOKEN_END && lexer_next_line(lexer))
        continue;
}

/* header: ("format" number)? */
static bool read_header(Lexer *lexer)
{
    skip_blank_lines(lexer);
    if (!lexer_accept(lexer, "format"))
        return true;
    uint64_t format = 0;
    if (!text_to_unsigned(lexer->token, &format) || !format)
        return lexer_expected(lexer, "the format's number");
    if (format > FORMAT)
        return lexer_fail(lexer, lexer->token.start,
                          "this file needs a later gcn-opt; this one reads up to format %d",
                          FORMAT);
    lexer_take(lexer);
    if (lexer->kind != TOKEN_END)
        return lexer_expected(lexer, "the end of the line");
    skip_blank_lines(lexer);
    return true;
}

/* Goes on to the next rule after a mistake, which may have been found on that rule's own line. */
static void recover(Lexer *lexer)
{
    lexer->has_failed = false;
    while (!lexer_is(lexer, "rule") && lexer_next_line(lexer))
        continue;
}

/* file: header rule* */
bool book_load(RuleBook *book, Text text, Diagnostics *diagnostics)
{
    if (text.length > GCNOPT_LARGEST_RULE_FILE) {
        diagnose(diagnostics, SEVERITY_ERROR, (Location){0}, "a rule file may have at most %d MiB",
                 GCNOPT_LARGEST_RULE_FILE >> 20);
        return false;
    }
    text_strip_prefix(&text, TEXT("\xef\xbb\xbf"));
    Buffer copy = {.arena = book->arena};
    buffer_add_char(&copy, '\n');
    buffer_add(&copy, text);
    buffer_add_char(&copy, '\n');
    text = buffer_text(&copy);
    /* A CR by itself ends a line too, or one comment would swallow such a file. */
    for (char *at = copy.bytes; at < copy.bytes + copy.length; at++)
        if (at[0] == '\r' && at[1] != '\n')
            *at = '\n';

    Lexer lexer = lexer_start((Location){text.start + 1, 1}, text_end(text), diagnostics);
    if (!read_header(&lexer))
        return false;
    while (lexer.kind != TOKEN_END && diagnostics->errors < MOST_ERRORS)
        if (!(lexer_is(&lexer, "rule") ? load_rule(book, &lexer)
                                       : lexer_expected(&lexer, "'rule' and a name")))
            recover(&lexer);
    return !diagnostics->errors;
}

/* The entries move to the new arena when one is added. Until then none changes. */
RuleBook book_copy(const RuleBook *loaded, Arena *arena)
{
    RuleBook book = *loaded;
    book.arena = arena;
    book.entries.capacity = book.entries.count;
    return book;
}

/* ---- Built-in files ----
 *
 * The tests read these as a user's too, so they have no mistakes. Their layout is regular. */

static const Rule *embedded_rule(const EmbeddedRules *embedded, Text name)
{
    const Rule *rule = embedded->rules.rules;
    while (!text_is(name, rule->name)) {
        rule++;
        assert(rule < embedded->rules.rules + embedded->rules.count);
    }
    return rule;
}

/* A rule whose root is the same in each variant still needs an entry for each. */
static void add_variants(RuleBook *book, const Pattern *pattern, Text roots, unsigned count)
{
    Op root = UNMODELLED;
    for (unsigned variant = 0; variant < count; variant++) {
        root = roots.length ? op_find(text_split(&roots, '/')) : root;
        VECTOR_PUSH(book->arena, book->entries,
                    ((Entry){*pattern, op_family(root), variant, true}));
    }
}

static unsigned count_variants(Text operations_listed)
{
    unsigned count = 0;
    for (; operations_listed.length; count++)
        text_split(&operations_listed, '/');
    return count;
}

void book_add_embedded(RuleBook *book, const EmbeddedRules *embedded)
{
    book->embedded = embedded;
    Pattern pattern = {0};
    Text roots = {0};
    unsigned variants = 1;
    for (Text rest = embedded->text; rest.length;) {
        Text line = text_split(&rest, '\n');
        if (text_strip_prefix(&line, TEXT("rule "))) {
            pattern = (Pattern){embedded_rule(embedded, line), .location = {text_end(line)}};
            variants = 1;
        } else if (text_starts_with(line, TEXT("  %"))) {
            text_split(&line, '=');
            text_split(&line, ' ');
            roots = text_split(&line, ' ');
            variants = variants > 1 ? variants : count_variants(roots);
        } else if (text_is(line, "=>")) {
            add_variants(book, &pattern, roots, variants);
        }
    }
}

const Pattern *book_pattern(RuleBook *book, uint32_t entry)
{
    Pattern *pattern = &book->entries.items[entry].pattern;
    if (!pattern->statements) {
        Diagnostics diagnostics = {0};
        Lexer lexer = lexer_start(pattern->location, text_end(book->embedded->text), &diagnostics);
        parse_pattern(&lexer, book->entries.items[entry].variant, book->arena, pattern);
        assert(!diagnostics.errors);
    }
    return pattern;
}
