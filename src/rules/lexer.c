#include "rules/lexer.h"

#include <stdio.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_part(char c)
{
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '#';
}

static size_t symbol_length(const char *at)
{
    bool is_doubled = at[0] == at[1] && at[0] && strchr("<>&|=", at[0]);
    bool is_compare = at[1] == '=' && at[0] && strchr("<>!", at[0]);
    return is_doubled || is_compare || (at[0] == '=' && at[1] == '>') ? 2 : 1;
}

static void scan(Lexer *lexer, const char *at)
{
    lexer->previous_end = at;
    while (is_space(*at))
        at++;
    const char *end = at + 1;
    if (ends_line(*at) || lexer->has_failed) {
        lexer->kind = TOKEN_END;
        end = at;
    } else if (is_word_part(*at) || ((*at == '%' || *at == '$') && is_word_part(at[1]))) {
        lexer->kind = is_digit(*at) ? TOKEN_NUMBER : is_word_part(*at) ? TOKEN_WORD : TOKEN_VALUE;
        while (is_word_part(*end) || (*end == '.' && lexer->kind == TOKEN_NUMBER))
            end++;
    } else {
        lexer->kind = TOKEN_SYMBOL;
        end = at + symbol_length(at);
    }
    lexer->token = text_between(at, end);
}

Lexer lexer_start(Location place, const char *end, Diagnostics *diagnostics)
{
    Lexer lexer = {.diagnostics = diagnostics, .end = end, .line = place.line};
    scan(&lexer, place.at);
    return lexer;
}

Text lexer_take(Lexer *lexer)
{
    Text token = lexer->token;
    if (lexer->kind != TOKEN_END)
        scan(lexer, text_end(token));
    return token;
}

Text lexer_take_name(Lexer *lexer)
{
    const char *start = lexer->token.start, *end = start;
    while (!is_space(*end) && !ends_line(*end))
        end++;
    scan(lexer, end);
    return text_between(start, end);
}

bool lexer_next_line(Lexer *lexer)
{
    const char *at = lexer->token.start;
    const char *newline = memchr(at, '\n', (size_t)(lexer->end - at));
    if (newline + 1 == lexer->end) {
        scan(lexer, newline);
        return false;
    }
    lexer->line++;
    scan(lexer, newline + 1);
    return true;
}

bool lexer_accept(Lexer *lexer, const char *token)
{
    return lexer_is(lexer, token) && lexer_take(lexer).length;
}

bool lexer_fail(Lexer *lexer, const char *at, const char *format, ...)
{
    if (lexer->has_failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vdiagnose(lexer->diagnostics, SEVERITY_ERROR, (Location){at, lexer->line}, format, arguments);
    va_end(arguments);
    lexer->has_failed = true;
    scan(lexer, lexer->token.start);
    return false;
}

bool lexer_expected(Lexer *lexer, const char *wanted)
{
    Text found = lexer->token;
    if (lexer->kind == TOKEN_END)
        return lexer_fail(lexer, lexer->previous_end, "expected %s before the end of the line",
                          wanted);
    unsigned char first = (unsigned char)*found.start;
    if (first < ' ' || first > '~')
        return lexer_fail(lexer, found.start,
                          "expected %s, not the byte 0x%02x; outside comments, rules are ASCII",
                          wanted, first);
    return lexer_fail(lexer, found.start, "expected %s, not '%.*s'", wanted, TEXT_ARGS(found));
}

bool lexer_unknown(Lexer *lexer, const char *what, Suggestion meant, const char *advice)
{
    if (meant.best.length)
        return lexer_fail(lexer, meant.typed.start, "unknown %s '%.*s'; did you mean '%.*s'?", what,
                          TEXT_ARGS(meant.typed), TEXT_ARGS(meant.best));
    return lexer_fail(lexer, meant.typed.start, "unknown %s '%.*s'; %s", what,
                      TEXT_ARGS(meant.typed), advice);
}

bool lexer_expect(Lexer *lexer, const char *token)
{
    if (lexer_accept(lexer, token))
        return true;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", token);
    return lexer_expected(lexer, quoted);
}
