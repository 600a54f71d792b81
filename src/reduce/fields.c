/* Reductions of the fields round a body. An entry is a line of YAML with all that is indented under
 * it. */
#include "reduce/reductions.h"

static size_t indentation(Text line)
{
    size_t count = 0;
    while (count < line.length && line.start[count] == ' ')
        count++;
    return count;
}

static Text unindented(Text line)
{
    return text_between(line.start + indentation(line), text_end(line));
}

static bool is_item(Text line)
{
    return text_starts_with(unindented(line), TEXT("- "));
}

/* Takes the next entry out of `rest`. A list may be indented no further than its key. */
static Text take_entry(Text *rest)
{
    const char *start = rest->start;
    Text first = text_split(rest, '\n');
    size_t depth = indentation(first);
    while (rest->length && (indentation(*rest) > depth || *rest->start == '\n' ||
                            (indentation(*rest) == depth && is_item(*rest) && !is_item(first))))
        text_split(rest, '\n');
    return text_between(start, rest->start);
}

static Text key_of(Text entry)
{
    return text_before(unindented(entry), TEXT(":"));
}

static bool is_stack(Text key)
{
    return text_is(key, "stack") || text_is(key, "fixedStack");
}

/* ---- What llc needs, and our verifier does not look for ---- */

typedef struct Fields {
    Buffer out;
    Choice *choice;
    Text body;
    bool tracks_liveness;
} Fields;

/* A field, and what in the body depends on it. */
static const struct {
    const char *key, *mention;
} dependences[] = {
    {"tracksRegLiveness", "= PHI "}, {"stack", "%stack."},
    {"fixedStack", "%fixed-stack."}, {"constants", "%const."},
    {"jumpTable", "%jump-table."},   {"machineMetadataNodes", "!"},
    {"frameInfo", "ADJCALLSTACK"},   {"adjustsStack", "ADJCALLSTACK"},
    {"failsVerification", ""},
};

/* These fields reserve a register, which may then be read though nothing defines it. */
static bool reserves_register(Text entry, Text body)
{
    while ((entry = text_from(entry, TEXT("Reg:"))).length) {
        Text name = text_from(text_split(&entry, '\n'), TEXT("$"));
        if (name.length && text_contains(body, text_before(name, TEXT("'"))))
            return true;
    }
    return false;
}

/* Each setting is true unless the text says otherwise. */
static bool changes_float_mode(Text entry)
{
    while (entry.length) {
        Text line = text_split(&entry, '\n'), key = key_of(line);
        if (text_contains(line, TEXT("false")) &&
            (text_is(key, "ieee") || text_is(key, "dx10-clamp") ||
             text_strip_suffix(&key, TEXT("-denormals"))))
            return true;
    }
    return false;
}

static bool is_needed(const Fields *fields, Text entry, Text parent)
{
    Text key = key_of(entry);
    for (size_t i = 0; i < COUNT_OF(dependences); i++) {
        if (!text_is(is_item(entry) ? parent : key, dependences[i].key))
            continue;
        Buffer mention = {.arena = fields->out.arena};
        buffer_add_string(&mention, dependences[i].mention);
        Text id = text_before(text_from(entry, TEXT("id: ")), TEXT(","));
        if (is_item(entry) && is_stack(parent) && text_strip_prefix(&id, TEXT("id: ")))
            buffer_add(&mention, id);
        return !mention.length || text_contains(fields->body, buffer_text(&mention));
    }
    return text_is(key, "name") || text_is(key, "body") || changes_float_mode(entry) ||
           (fields->tracks_liveness && reserves_register(entry, fields->body));
}

/* ---- Dropping ---- */

/* An entry whose first line is a bare key has entries of its own. If all of them go, so does it. */
static void add_entries(Fields *fields, Text entries, Text parent)
{
    enum { DEEPEST = 8 };
    while (entries.length) {
        Text entry = take_entry(&entries), children = entry;
        Text first = text_split(&children, '\n');
        bool is_dropped = !is_needed(fields, entry, parent) && is_chosen(fields->choice);
        size_t start = fields->out.length;
        if (children.length && text_strip_suffix(&first, TEXT(":")) && !is_item(first) &&
            indentation(first) < DEEPEST) {
            buffer_add(&fields->out, text_between(entry.start, children.start));
            size_t after_key = fields->out.length;
            add_entries(fields, children, key_of(entry));
            is_dropped |= fields->out.length == after_key;
        } else {
            buffer_add(&fields->out, entry);
        }
        if (is_dropped)
            fields->out.length = start;
    }
}

Text drop_fields(Arena *arena, Text functions, Choice *choice)
{
    const Text start = TEXT("---\n"), end = TEXT("\n...\n");
    Fields fields = {.out = {.arena = arena}, .choice = choice};
    while (text_strip_prefix(&functions, start)) {
        Text entries = text_before(functions, end);
        entries.length++; /* its last newline */
        fields.body = text_from(entries, TEXT("body:"));
        fields.tracks_liveness = text_contains(entries, TEXT("tracksRegLiveness:"));
        buffer_add(&fields.out, start);
        add_entries(&fields, entries, TEXT(""));
        buffer_add_string(&fields.out, "...\n");
        functions = text_from(functions, end);
        text_strip_prefix(&functions, end);
    }
    buffer_add(&fields.out, functions);
    return buffer_text(&fields.out);
}

/* ---- The float mode ---- */

Text join_mode_lines(Arena *arena, Text functions)
{
    const Text key = TEXT("\n  mode:\n");
    Buffer out = {.arena = arena};
    for (Text found; (found = text_from(functions, key)).length;) {
        buffer_add(&out, text_between(functions.start, found.start));
        functions = text_between(found.start + 1, text_end(found));
        Text settings = take_entry(&functions);
        buffer_add_char(&out, '\n');
        buffer_add(&out, text_split(&settings, '\n'));
        for (const char *separator = " { "; settings.length; separator = ", ") {
            buffer_add_string(&out, separator);
            buffer_add(&out, unindented(text_split(&settings, '\n')));
        }
        buffer_add_string(&out, " }\n");
    }
    buffer_add(&out, functions);
    return buffer_text(&out);
}

/* ---- Stack objects ---- */

static void add_stack_object(Buffer *out, Text entry)
{
    static const char *const kept[] = {"id", "type", "offset", "size", "alignment", "stack-id"};
    Text pairs = text_before(text_from(entry, TEXT("{")), TEXT("}"));
    if (!text_strip_prefix(&pairs, TEXT("{"))) {
        buffer_add(out, entry);
        return;
    }
    buffer_add(out, text_between(entry.start, pairs.start));
    for (const char *separator = " "; pairs.length;) {
        Text pair = unindented(text_split(&pairs, ','));
        text_strip_prefix(&pair, TEXT("\n"));
        pair = unindented(pair);
        text_strip_suffix(&pair, TEXT(" "));
        for (size_t i = 0; i < COUNT_OF(kept); i++) {
            if (text_is(key_of(pair), kept[i]) && !text_contains(pair, TEXT("default"))) {
                buffer_format(out, "%s%.*s", separator, TEXT_ARGS(pair));
                separator = ", ";
            }
        }
    }
    buffer_add_string(out, " }\n");
}

/* Each keeps its place and size, and loses its ties to the IR. */
Text shorten_stack_objects(Arena *arena, Text functions)
{
    Buffer out = {.arena = arena};
    while (functions.length) {
        Text entry = take_entry(&functions), objects = entry;
        text_split(&objects, '\n');
        if (!is_stack(key_of(entry)) || !is_item(objects)) {
            buffer_add(&out, entry);
            continue;
        }
        buffer_add(&out, text_between(entry.start, objects.start));
        while (objects.length)
            add_stack_object(&out, take_entry(&objects));
    }
    return buffer_text(&out);
}
