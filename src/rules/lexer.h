/* The tokens of a rule file, a line at a time. After a mistake the rest of the line reads as empty,
 * and nothing more is reported until `has_failed` is cleared. */
#ifndef GCNOPT_RULES_LEXER_H
#define GCNOPT_RULES_LEXER_H

#include "base/diagnostics.h"

typedef enum TokenKind {
    TOKEN_END, /* of the line, or the start of its comment */
    TOKEN_WORD,
    TOKEN_VALUE, /* %x or $scc */
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
} TokenKind;

typedef struct Lexer {
    Diagnostics *diagnostics;
    const char *end; /* of the text, which has a newline before it and ends in one */
    uint32_t line;
    TokenKind kind;
    Text token;
    const char *previous_end; /* of the token before */
    bool has_failed;
} Lexer;

/* At the first token from `place` on. */
Lexer lexer_start(Location place, const char *end, Diagnostics *diagnostics);

/* Gives the current token, and moves to the next on its line. */
Text lexer_take(Lexer *lexer);

/* All up to the next space or comment, whatever its characters. */
Text lexer_take_name(Lexer *lexer);

/* Moves to the start of the next line. False if there is none. */
bool lexer_next_line(Lexer *lexer);

static inline bool lexer_is(const Lexer *lexer, const char *token)
{
    return text_is(lexer->token, token);
}

bool lexer_accept(Lexer *lexer, const char *token);

/* These report a mistake on the current line, and give false. */
bool lexer_fail(Lexer *lexer, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool lexer_expected(Lexer *lexer, const char *wanted);
bool lexer_unknown(Lexer *lexer, const char *what, Suggestion meant, const char *advice);

/* Accepts the token, or reports that it is missing. */
bool lexer_expect(Lexer *lexer, const char *token);

#endif
