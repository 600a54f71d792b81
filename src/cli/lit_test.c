#include "lit_test.h"

#include "base/vector.h"
#include "complain.h"

#include <ctype.h>
#include <inttypes.h>

#define RULE_MARK "RULE: "

static Text stripped(Text line)
{
    while (line.length && isspace((unsigned char)*line.start))
        line = text_between(line.start + 1, text_end(line));
    while (line.length && isspace((unsigned char)text_end(line)[-1]))
        line.length--;
    return line;
}

/* ---- The input ---- */

/* A comment such as "# RUN: ..." or "; GFX9-NEXT: ...", from a test that the input already was. */
static bool is_directive(Text line)
{
    line = stripped(line);
    if (!text_strip_prefix(&line, TEXT("#")) && !text_strip_prefix(&line, TEXT(";")))
        return false;
    Text rest = stripped(line), word = text_before(rest, TEXT(":"));
    bool has_colon = word.length < rest.length;
    text_strip_suffix(&word, TEXT("{LITERAL}"));
    for (size_t i = 0; i < word.length; i++)
        if (!isupper((unsigned char)word.start[i]) && !strchr("0123456789-_", word.start[i]))
            return text_is(rest, "END.");
    return has_colon && word.length && !text_is(word, "TODO") && !text_is(word, "FIXME");
}

static Text without_byte_order_mark(Text text)
{
    text_strip_prefix(&text, TEXT("\xef\xbb\xbf"));
    return text;
}

/* The rule files become comments, which the RUN line turns back into one file. */
static void add_rules(Buffer *out, const GcnOptOptions *options)
{
    for (size_t i = 0; i < options->rule_file_count; i++) {
        const GcnOptRuleFile *file = &options->rule_files[i];
        for (Text rest = without_byte_order_mark((Text){file->text, file->length}); rest.length;) {
            Text line = text_split(&rest, '\n'), content = stripped(line);
            if (content.length && !(i && text_starts_with(content, TEXT("format"))))
                buffer_format(out, "# " RULE_MARK "%.*s\n",
                              TEXT_ARGS(text_between(line.start, text_end(content))));
        }
    }
    buffer_add_string(out, out->length ? "\n" : "");
}

static Text rules_and_input(Arena *arena, const GcnOptOptions *options, Text input)
{
    Buffer out = {.arena = arena};
    add_rules(&out, options);
    size_t start = out.length;
    input = without_byte_order_mark(input);
    while (input.length) {
        Text line = text_split(&input, '\n');
        if (is_directive(line) || (out.length == start && !stripped(line).length))
            continue;
        buffer_add(&out, line);
        buffer_add_char(&out, '\n');
    }
    return buffer_text(&out);
}

/* lit finds these anywhere in a line, up to an "END.". */
static bool has_lit_keyword(Text text)
{
    static const char *const keywords[] = {
        "RUN:", "XFAIL:", "REQUIRES:", "DEFINE:", "UNSUPPORTED:", "ALLOW_RETRIES:", "END."};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text_contains(text, text_of(keywords[i])))
            return true;
    return false;
}

/* ---- The RUN line ---- */

/* lit expands % even between quotes. */
static void add_flag(Buffer *out, const char *name, const char *value)
{
    if (!value)
        return;
    bool is_plain = true;
    for (const char *at = value; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("+,-./_", *at);
    buffer_format(out, " -%s=%s", name, is_plain ? "" : "'");
    for (const char *at = value; *at; at++)
        buffer_add(out, *at == '\'' ? TEXT("'\"'\"'") : *at == '%' ? TEXT("%%") : (Text){at, 1});
    buffer_add_string(out, is_plain ? "" : "'");
}

static Text command_for(Arena *arena, const GcnOptOptions *options)
{
    Buffer out = {.arena = arena};
    buffer_add_string(&out, options->rule_file_count ? "sed -n 's/^# " RULE_MARK
                                                       "//p' %s | gcn-opt -rules=/dev/stdin"
                                                     : "gcn-opt");
    add_flag(&out, "mtriple", options->mtriple);
    add_flag(&out, "mcpu", options->mcpu);
    add_flag(&out, "mattr", options->mattr);
    if (options->llvm_version)
        buffer_format(&out, " -llvm-version=%u", options->llvm_version);
    add_flag(&out, "run-pass", options->passes);
    add_flag(&out, "only-function", options->only_function);
    add_flag(&out, "disable-rule", options->disable_rules);
    if (options->limit_rewrites)
        buffer_format(&out, " -rewrite-limit=%" PRIu64, options->rewrite_limit);
    buffer_add_string(&out, options->as_llc ? " -as-llc" : "");
    buffer_add_string(&out, options->simplify_mir ? " -simplify-mir" : "");
    buffer_add_string(&out, options->verify_machineinstrs ? " -verify-machineinstrs" : "");
    buffer_add_string(&out, options->check ? " -check" : "");
    return buffer_text(&out);
}

/* ---- The CHECK lines ---- */

static void add_check(Buffer *out, const char *prefix, const char *kind, Text line)
{
    bool looks_like_pattern = text_contains(line, TEXT("{{")) || text_contains(line, TEXT("[["));
    buffer_format(out, "# %s%s%s: ", prefix, kind, looks_like_pattern ? "{LITERAL}" : "");
    buffer_add(out, line.length ? line : TEXT("{{ $}}"));
    buffer_add_char(out, '\n');
}

static void add_checks(Buffer *out, const char *prefix, Text output)
{
    bool in_body = false;
    while (output.length) {
        Text line = text_split(&output, '\n'), name = line;
        if (in_body)
            add_check(out, prefix, "-NEXT", stripped(line));
        else if (text_strip_prefix(&name, TEXT("name:")))
            add_check(out, prefix, "-LABEL",
                      text_of(arena_format(out->arena, "name: %.*s", TEXT_ARGS(stripped(name)))));
        else if (text_starts_with(line, TEXT("body:")))
            add_check(out, prefix, "", TEXT("body: |"));
        in_body = (in_body || text_starts_with(line, TEXT("body:"))) && !text_is(line, "...");
    }
}

/* FileCheck, too, finds its directives anywhere in a line. */
static const char *free_prefix(Arena *arena, Text command, Text input)
{
    const char *prefix = "CHECK";
    for (unsigned i = 2;
         text_contains(input, text_of(prefix)) || text_contains(command, text_of(prefix)); i++)
        prefix = arena_format(arena, "EXPECT%u", i);
    return prefix;
}

Text lit_test(Arena *arena, const GcnOptOptions *options, Text input, Text output)
{
    Text command = command_for(arena, options);
    bool has_function = text_contains(output, TEXT("\nname:"));
    if (!has_function || strpbrk(command.start, "\r\n")) {
        complain(has_function ? "a RUN line cannot hold a flag with a line break in it"
                              : "there is no function to make a test of");
        return (Text){0};
    }
    input = rules_and_input(arena, options, input);
    const char *prefix = free_prefix(arena, command, input);
    Buffer out = {.arena = arena};
    buffer_format(&out, "# RUN: %s %%s | FileCheck --match-full-lines", command.start);
    if (strcmp(prefix, "CHECK") != 0)
        buffer_format(&out, " --check-prefix=%s", prefix);
    buffer_add_string(&out, has_lit_keyword(input) ? " %s\n# END.\n\n" : " %s\n\n");
    add_checks(&out, prefix, output);
    buffer_add_char(&out, '\n');
    buffer_add(&out, input);
    return buffer_text(&out);
}
