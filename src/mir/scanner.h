/* Words, numbers and punctuation. Every line ends in a newline and nothing here passes one, except
 * scan_next_line, so no loop needs to look for the end of the text. */
#ifndef GCNOPT_MIR_SCANNER_H
#define GCNOPT_MIR_SCANNER_H

#include "base/diagnostics.h"
#include "mir/lines.h"

typedef struct Scanner {
    const char *at;
    uint32_t line;
    Diagnostics *diagnostics;
} Scanner;

typedef enum CharClass {
    CHARS_OF_REGISTER = 1, /* letters, digits and "_-$" */
    CHARS_OF_WORD = 2,     /* those, and "." */
    CHARS_BLANK = 4,
    CHARS_OPENING_SPACE = 8, /* a blank, or the first character of a comment */
    CHARS_INERT = 16,        /* those that never end or nest text that is kept as written */
} CharClass;

extern const uint8_t char_classes[256];

ALWAYS_INLINE bool char_is(char c, CharClass class)
{
    return char_classes[(unsigned char)c] & class;
}

ALWAYS_INLINE bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

ALWAYS_INLINE bool is_blank(char c)
{
    return char_is(c, CHARS_BLANK);
}

ALWAYS_INLINE const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at += memcmp(at, "    ", 4) == 0 ? 4 : 1;
    return at;
}

/* The text from `start` to `end`, less any blanks at its end. */
static inline Text trimmed(const char *start, const char *end)
{
    while (end != start && is_blank(end[-1]))
        end--;
    return text_between(start, end);
}

static inline Location scan_location(const Scanner *in)
{
    return (Location){in->at, in->line};
}

static inline const char *end_of_line(const char *at)
{
    while (*at != '\n')
        at++;
    return at;
}

static inline void scan_next_line(Scanner *in)
{
    in->at = end_of_line(in->at) + 1;
    in->line++;
}

ALWAYS_INLINE bool scan_sees(const Scanner *in, const char *literal)
{
    return memcmp(in->at, literal, strlen(literal)) == 0;
}

/* Passes `literal` if it comes next. It may be no longer than the input's padding. */
ALWAYS_INLINE bool scan_accept(Scanner *in, const char *literal)
{
    if (!scan_sees(in, literal))
        return false;
    in->at += strlen(literal);
    return true;
}

/* The same, unless it is only the start of a longer word. */
ALWAYS_INLINE bool scan_accept_word(Scanner *in, const char *word)
{
    if (!scan_sees(in, word) || char_is(in->at[strlen(word)], CHARS_OF_WORD))
        return false;
    in->at += strlen(word);
    return true;
}

/* A run of CHARS_OF_REGISTER or of CHARS_OF_WORD. It may be empty. */
ALWAYS_INLINE Text scan_run(Scanner *in, CharClass class)
{
    const char *start = in->at, *end = start;
    while (char_is(*end, class))
        end++;
    in->at = end;
    return text_between(start, end);
}

OUT_OF_LINE void scan_spaces_and_comments(Scanner *in);

/* Passes blanks and the comments of a body. */
ALWAYS_INLINE void scan_spaces(Scanner *in)
{
    if (!char_is(*in->at, CHARS_OPENING_SPACE))
        return;
    if (*in->at == ' ' && !char_is(in->at[1], CHARS_OPENING_SPACE))
        in->at++;
    else
        scan_spaces_and_comments(in);
}

/* Passes a punctuation mark, if it comes next, and the spaces after it. */
ALWAYS_INLINE bool scan_mark(Scanner *in, char mark)
{
    if (*in->at != mark)
        return false;
    in->at++;
    scan_spaces(in);
    return true;
}

/* The same for a comma, after any spaces. */
ALWAYS_INLINE bool scan_comma(Scanner *in)
{
    if (!scan_accept(in, ", ")) {
        scan_spaces(in);
        if (!scan_accept(in, ","))
            return false;
    }
    scan_spaces(in);
    return true;
}

/* The functions below return false after diagnosing an error. */

/* `at` is on the current line. */
SELDOM bool scan_error(const Scanner *in, const char *at, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* "expected WHAT, found ..." */
SELDOM bool scan_expected(const Scanner *in, const char *what);

/* Passes spaces, `mark` and the spaces after it. */
ALWAYS_INLINE bool scan_expect_mark(Scanner *in, char mark)
{
    scan_spaces(in);
    return scan_mark(in, mark) || scan_expected(in, (const char[]){'\'', mark, '\'', '\0'});
}

/* "unknown WHAT 'typed'", with the suggestion if there is one. */
SELDOM bool scan_unknown(const Scanner *in, const char *what, const Suggestion *suggestion);

#define MAY_BE_NEWER "it may be from an LLVM newer than 22"

/* The same, for a kind of word that LLVM goes on adding to. */
SELDOM bool scan_unknown_word(const Scanner *in, const char *what, const Suggestion *suggestion);

/* Digits in base 10 or 16. `what` names the number in an error. */
OUT_OF_LINE bool scan_number(Scanner *in, unsigned base, const char *what, uint64_t largest,
                             uint64_t *number);

/* Passes decimal digits, if any come next. The value wraps round. */
ALWAYS_INLINE uint64_t scan_digits(Scanner *in)
{
    const char *at = in->at;
    uint64_t value = 0;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++)
        value = value * 10 + digit;
    in->at = at;
    return value;
}

/* Only a number that may be too long or too large needs each step checked. */
ALWAYS_INLINE bool scan_decimal(Scanner *in, const char *what, uint64_t largest, uint64_t *number)
{
    enum { SAFE_DIGITS = 19 };
    const char *start = in->at;
    *number = scan_digits(in);
    if (in->at != start && in->at - start <= SAFE_DIGITS && *number <= largest)
        return true;
    in->at = start;
    return scan_number(in, 10, what, largest, number);
}

static inline bool scan_decimal_or_hex(Scanner *in, const char *what, uint64_t largest,
                                       uint64_t *number)
{
    return scan_number(in, scan_accept(in, "0x") ? 16 : 10, what, largest, number);
}

/* From the quotation mark that comes next to the same mark again; `inside` is what lies between. */
bool scan_quoted(Scanner *in, Text *inside);

/* Text that is kept as written: up to a comment, the end of the line or one of `stops`, except
 * inside quotes or brackets. */
OUT_OF_LINE bool scan_balanced(Scanner *in, const char *stops, Text *text);

#endif
