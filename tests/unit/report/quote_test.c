/* Any bytes must come out as a valid string of JSON or DOT. */
#include "report/quote.h"
#include "support/unit.h"

static void assert_escaped(void (*escape)(Buffer *, Text), Text text, const char *expected)
{
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    escape(&out, text);
    assert_string_equal(buffer_text(&out).start, expected);
    arena_free(&arena);
}

static void escapes_what_each_language_reserves(void **state)
{
    (void)state;
    assert_escaped(quote_json, TEXT("a\"b\\c\n\0&"), "\"a\\\"b\\\\c\\u000a\\u0000&\"");
    assert_escaped(escape_dot, TEXT("a\"b\\N\n&lt;"), "a\\\"b\\\\N &amp;lt;");
}

static void keeps_utf8(void **state)
{
    (void)state;
    assert_escaped(escape_dot, TEXT("\u00e9\u20ac\U0001f600"), "\u00e9\u20ac\U0001f600");
}

static void replaces_other_bytes(void **state)
{
    (void)state;
    assert_escaped(escape_dot, TEXT("\xe9t\xe9"), "?t?");         /* Latin-1 */
    assert_escaped(escape_dot, TEXT("\xc0\x80"), "??");           /* too long a form */
    assert_escaped(escape_dot, TEXT("\xed\xa0\x80"), "???");      /* a surrogate */
    assert_escaped(escape_dot, TEXT("\xf4\x90\x80\x80"), "????"); /* past the last character */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_what_each_language_reserves),
        cmocka_unit_test(keeps_utf8),
        cmocka_unit_test(replaces_other_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
