#include "mir/scanner.h"

#include "mir/limits.h"

#include <sys/param.h>

enum {
    W = CHARS_OF_WORD | CHARS_INERT,
    R = W | CHARS_OF_REGISTER,
    BLANK = CHARS_BLANK | CHARS_OPENING_SPACE | CHARS_INERT,
    LONGEST_QUOTATION = 60,
};

/* clang-format off */
const uint8_t char_classes[256] = {
    [' '] = BLANK, ['\t'] = BLANK, ['\r'] = BLANK,
    [';'] = CHARS_OPENING_SPACE, ['/'] = CHARS_OPENING_SPACE,
    ['%'] = CHARS_INERT, ['!'] = CHARS_INERT, ['@'] = CHARS_INERT,
    ['$'] = R, ['-'] = R, ['.'] = W, ['_'] = R,
    ['0'] = R, R, R, R, R, R, R, R, R, R,
    ['A'] = R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R,
    ['a'] = R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R, R,
};
/* clang-format on */

void scan_spaces_and_comments(Scanner *in)
{
    for (in->at = skip_blanks(in->at); scan_sees(in, "/*"); in->at = skip_blanks(in->at)) {
        const char *end = in->at + 2;
        while (*end != '\n' && !(end[0] == '*' && end[1] == '/'))
            end++;
        if (*end == '\n')
            return; /* it is not closed, which the caller will not expect */
        in->at = end + 2;
    }
    if (*in->at == ';')
        in->at = end_of_line(in->at);
}

/* ---- Errors ---- */

bool scan_error(const Scanner *in, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (in->diagnostics->errors < MOST_ERRORS)
        vdiagnose(in->diagnostics, SEVERITY_ERROR, (Location){at, in->line}, format, arguments);
    else
        in->diagnostics->errors++;
    va_end(arguments);
    return false;
}

static Text shortened(Text text)
{
    return (Text){text.start, MIN(text.length, LONGEST_QUOTATION)};
}

bool scan_expected(const Scanner *in, const char *what)
{
    unsigned char next = (unsigned char)*in->at;
    if (*skip_blanks(in->at) == '\n')
        return scan_error(in, in->at, "expected %s, found the end of the line", what);
    if (next < ' ' || next > '~')
        return scan_error(in, in->at, "expected %s, found the byte 0x%02x", what, next);
    Scanner rest = {.at = in->at + 1};
    if (next == '%' || char_is(*in->at, CHARS_OF_WORD))
        scan_run(&rest, CHARS_OF_WORD);
    Text found = shortened(text_between(in->at, rest.at));
    return scan_error(in, in->at, "expected %s, found '%.*s'", what, TEXT_ARGS(found));
}

static bool report_unknown(const Scanner *in, const char *what, const Suggestion *suggestion,
                           bool may_be_newer)
{
    Text typed = shortened(suggestion->typed);
    if (!suggestion->best.length)
        return scan_error(in, typed.start, "unknown %s '%.*s'%s", what, TEXT_ARGS(typed),
                          may_be_newer ? "; " MAY_BE_NEWER : "");
    return scan_error(in, typed.start, "unknown %s '%.*s'; did you mean '%.*s'?%s", what,
                      TEXT_ARGS(typed), TEXT_ARGS(suggestion->best),
                      may_be_newer ? " If not, " MAY_BE_NEWER : "");
}

bool scan_unknown(const Scanner *in, const char *what, const Suggestion *suggestion)
{
    return report_unknown(in, what, suggestion, false);
}

bool scan_unknown_word(const Scanner *in, const char *what, const Suggestion *suggestion)
{
    return report_unknown(in, what, suggestion, true);
}

/* ---- Numbers ---- */

bool scan_number(Scanner *in, unsigned base, const char *what, uint64_t largest, uint64_t *number)
{
    const char *at = in->at;
    uint64_t value = 0;
    bool overflowed = false;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++) {
        overflowed |= __builtin_mul_overflow(value, base, &value);
        overflowed |= __builtin_add_overflow(value, digit, &value);
    }
    *number = value;
    if (at == in->at)
        return scan_expected(in, what);
    if (overflowed || value > largest)
        return scan_error(in, in->at, "%s may be at most %llu", what, (unsigned long long)largest);
    in->at = at;
    return true;
}

/* ---- Text that is kept as written ---- */

bool scan_quoted(Scanner *in, Text *inside)
{
    const char *end = in->at + 1;
    while (*end != *in->at && *end != '\n')
        end++;
    *inside = text_between(in->at + 1, end);
    if (*end == '\n')
        return scan_error(in, in->at, "this quotation is not closed on its line");
    in->at = end + 1;
    return true;
}

static const char *skip_inert(const char *at)
{
    while (char_is(*at, CHARS_INERT))
        at++;
    return at;
}

static bool ends_text(const Scanner *in, const char *stops)
{
    return *in->at == ';' || scan_sees(in, "/*") || (*in->at && strchr(stops, *in->at));
}

bool scan_balanced(Scanner *in, const char *stops, Text *text)
{
    const char *start = in->at, *outermost = NULL;
    unsigned depth = 0;
    for (;;) {
        in->at = skip_inert(in->at);
        if (*in->at == '\n' || (!depth && ends_text(in, stops)))
            break;
        char c = *in->at;
        if (c == '"' || c == '`') {
            if (!scan_quoted(in, text))
                return false;
            continue;
        }
        if (c == '(' || c == '<') {
            outermost = depth ? outermost : in->at;
            if (++depth > DEEPEST_NESTING)
                return scan_error(in, in->at, "brackets may nest at most %d deep", DEEPEST_NESTING);
        } else if ((c == ')' || c == '>') && !depth--) {
            return scan_error(in, in->at, "this '%c' closes nothing", c);
        }
        in->at++;
    }
    *text = trimmed(start, in->at);
    return !depth || scan_error(in, outermost, "this '%c' is not closed on its line", *outermost);
}
