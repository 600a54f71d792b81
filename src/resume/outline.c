#include "resume/outline.h"

#include "mir/scanner.h"

/* What follows an "@", less any quotes. */
static Text name_at(const char *start)
{
    if (*start == '"')
        return (Text){start + 1, strcspn(start + 1, "\"\n")};
    return scan_run(&(Scanner){.at = start}, CHARS_OF_WORD);
}

static const char *start_of_line(Text text, const char *at)
{
    while (at != text.start && at[-1] != '\n')
        at--;
    return at;
}

/* `header` is the line of "define", and `end` follows that of "}". */
static Definition read_definition(Text module, Text header, const char *end)
{
    const char *above = start_of_line(module, header.start - 1);
    bool has_comment = text_starts_with(text_between(above, end), TEXT("  ; Function Attrs:"));
    Text before_name = text_before(header, TEXT("@"));
    Text linkage = name_at(header.start + strlen("  define "));
    bool is_local = text_is(linkage, "internal") || text_is(linkage, "private");
    return (Definition){
        .text = text_between(has_comment ? above : header.start, end),
        .name = name_at(text_end(before_name) + 1),
        .local_linkage = is_local ? linkage : (Text){0},
        .body = text_between(text_end(header), end),
        .is_kernel = text_contains(before_name, TEXT("_kernel ")),
        .is_callable_shader = text_contains(before_name, TEXT(" amdgpu_cs_chain")) ||
                              text_contains(before_name, TEXT(" amdgpu_gfx")),
    };
}

static void find_definitions(Arena *arena, Outline *outline)
{
    const Text opening = TEXT("\n  define "), closing = TEXT("\n  }\n");
    for (Text rest = text_from(outline->text, opening); rest.length;) {
        Text header = text_between(rest.start + 1, end_of_line(rest.start + 1));
        Text next = text_from(text_between(header.start, text_end(rest)), opening);
        Text last = text_from(text_between(header.start, next.start), TEXT("\n  }"));
        if (!text_starts_with(text_between(last.start, text_end(rest)), closing) ||
            !text_contains(header, TEXT("@"))) {
            outline->definitions.count = 0;
            return;
        }
        VECTOR_PUSH(arena, outline->definitions,
                    read_definition(outline->text, header, last.start + closing.length));
        rest = next;
    }
}

/* It is external, and has no size. */
static void find_dynamic_lds(Arena *arena, Outline *outline, Text globals)
{
    while (globals.length) {
        Text line = text_split(&globals, '\n');
        Text type = text_from(text_from(line, TEXT(" = external ")), TEXT(" addrspace(3) "));
        if (text_starts_with(line, TEXT("  @")) &&
            (text_contains(type, TEXT("[0 x ")) || text_contains(type, TEXT("{}"))))
            table_put(arena, &outline->dynamic_lds, name_at(line.start + strlen("  @")), outline);
    }
}

static void note_references(Outline *outline, Definition *definition)
{
    Text rest = definition->body;
    for (text_split(&rest, '@'); rest.length; text_split(&rest, '@')) {
        Text name = name_at(rest.start);
        Definition *callee = table_get(&outline->by_name, name);
        if (callee)
            outline->has_calls = callee->is_referenced = true;
        definition->names_dynamic_lds |= table_get(&outline->dynamic_lds, name) != NULL;
    }
}

Outline outline_module(Arena *arena, Text text)
{
    Outline outline = {.text = text};
    find_definitions(arena, &outline);
    Definition *definitions = outline.definitions.items;
    if (outline.definitions.count)
        find_dynamic_lds(arena, &outline, text_between(text.start, definitions->text.start));
    for (uint32_t i = 0; i < outline.definitions.count; i++) {
        table_put(arena, &outline.by_name, definitions[i].name, &definitions[i]);
        outline.has_locals |= definitions[i].local_linkage.length > 0;
    }
    for (uint32_t i = 0; i < outline.definitions.count; i++)
        note_references(&outline, &definitions[i]);
    return outline;
}
