#include "report/explain.h"

#include "report/describe.h"
#include "report/quote.h"

/* ---- Phrases. Each lasts until the next. ---- */

static Buffer *new_phrase(Explainer *explainer)
{
    explainer->phrase.length = 0;
    return &explainer->phrase;
}

static Text inst_phrase(Explainer *explainer, const Inst *inst)
{
    describe_inst(new_phrase(explainer), inst);
    return buffer_text(&explainer->phrase);
}

static Text move_phrase(Explainer *explainer, const Change *change)
{
    Buffer *phrase = new_phrase(explainer);
    buffer_format(phrase, "line %u moves ", change->inst->location.line);
    if (change->place)
        buffer_format(phrase, "before line %u", change->place->location.line);
    else if (change->block == change->inst->block)
        buffer_add_string(phrase, "to the end of its block");
    else
        buffer_format(phrase, "to the end of bb.%u", change->block->number);
    return buffer_text(phrase);
}

static Text register_phrase(Explainer *explainer, const Change *change)
{
    Buffer *phrase = new_phrase(explainer);
    mir_print_operand(phrase, virtual_register(change->reg));
    if (change->kind == CHANGE_CLASS) {
        buffer_format(phrase, " takes class %.*s", TEXT_ARGS(change->class->name));
    } else {
        buffer_add_string(phrase, change->kind == CHANGE_HINT ? " prefers " : " gives way to ");
        mir_print_operand(phrase, change->value);
    }
    return buffer_text(phrase);
}

/* A rewrite is shown as what goes, then what comes, then all else. */
typedef enum Part { PART_REMOVED, PART_ADDED, PART_OTHER, PART_COUNT } Part;

static const struct {
    const char *key;
    char sign;
    Style style;
} parts[PART_COUNT] = {
    {"removed", '-', STYLE_REMOVED}, {"added", '+', STYLE_ADDED}, {"other", '~', STYLE_PLAIN}};

/* Empty if the change has no such part. */
static Text change_phrase(Explainer *explainer, const Change *change, Part part)
{
    ChangeKind kind = change->kind;
    if (part == PART_REMOVED && change_removes(change))
        return inst_phrase(explainer, change->inst);
    if (part == PART_ADDED && change->draft)
        return inst_phrase(explainer, change->draft);
    if (part == PART_OTHER && kind == CHANGE_MOVE)
        return move_phrase(explainer, change);
    if (part == PART_OTHER &&
        (kind == CHANGE_FORWARD || kind == CHANGE_CLASS || kind == CHANGE_HINT))
        return register_phrase(explainer, change);
    return TEXT("");
}

static uint32_t column_of(Location location)
{
    return location.at ? location_column(location) : 0;
}

static Location place_of(const Attempt *attempt)
{
    return attempt->anchor ? attempt->anchor->location : attempt->function->location;
}

/* ---- As text ---- */

static void begin_remark(Explainer *explainer, Severity severity, Location place)
{
    writer_begin_message(explainer->log, severity, explainer->file, place.line, column_of(place));
}

static void begin_with_rule(Explainer *explainer, const Attempt *attempt)
{
    begin_remark(explainer, SEVERITY_REMARK, place_of(attempt));
    WRITER_ADD(explainer->log, STYLE_BOLD, text_of(attempt->rule->name));
}

static void show_phrase(Explainer *explainer, Style style, char sign, Text phrase)
{
    WRITER_ADD(explainer->log, style, TEXT("  "), {&sign, 1}, TEXT(" "), phrase);
    buffer_add_char(&explainer->log->text, '\n');
}

static void rewrite_as_text(Explainer *explainer, uint64_t number, const Attempt *attempt,
                            const Change *changes, size_t count)
{
    begin_with_rule(explainer, attempt);
    buffer_add_string(&explainer->log->text, " applied (rewrite ");
    explainer->add_number(explainer->context, number);
    WRITER_ADD(explainer->log, STYLE_PLAIN, TEXT(", "), text_of(attempt->pass->name), TEXT(")\n"));
    for (Part part = 0; part < PART_COUNT; part++) {
        for (size_t i = 0; i < count; i++) {
            Text phrase = change_phrase(explainer, &changes[i], part);
            if (phrase.length)
                show_phrase(explainer, parts[part].style, parts[part].sign, phrase);
        }
    }
}

static void match_as_text(Explainer *explainer, const Attempt *attempt)
{
    begin_with_rule(explainer, attempt);
    writer_format(explainer->log, STYLE_PLAIN, " matches in %.*s\n",
                  TEXT_ARGS(attempt->function->name));
    for (size_t i = 0; i < attempt->matched_count; i++)
        show_phrase(explainer, STYLE_PLAIN, ' ', inst_phrase(explainer, attempt->matched[i].def));
    show_phrase(explainer, STYLE_PLAIN, ' ', inst_phrase(explainer, attempt->anchor));
}

static void refusal_as_text(Explainer *explainer, const Attempt *attempt, const Inst *culprit,
                            const char *reason)
{
    begin_with_rule(explainer, attempt);
    WRITER_ADD(explainer->log, STYLE_PLAIN,
               attempt->rule->is_query ? TEXT(" does not match: ") : TEXT(" not applied: "),
               text_of(reason), TEXT("\n"));
    if (attempt->anchor)
        show_phrase(explainer, STYLE_PLAIN, ' ', inst_phrase(explainer, attempt->anchor));
    if (!culprit || culprit == attempt->anchor)
        return;
    begin_remark(explainer, SEVERITY_NOTE, culprit->location);
    buffer_add_string(&explainer->log->text, "because of this\n");
    show_phrase(explainer, STYLE_PLAIN, ' ', inst_phrase(explainer, culprit));
}

/* ---- As JSON ---- */

static void add_field(Buffer *out, const char *key, Text value)
{
    buffer_format(out, ",\"%s\":", key);
    quote_json(out, value);
}

static void add_place(Buffer *out, Location place)
{
    buffer_format(out, "\"line\":%u,\"column\":%u", place.line, column_of(place));
}

static Buffer *begin_object(Explainer *explainer, const char *kind, const Attempt *attempt)
{
    Buffer *out = &explainer->log->text;
    buffer_format(out, "{\"kind\":\"%s\"", kind);
    add_field(out, "file", text_of(explainer->file));
    buffer_add_char(out, ',');
    add_place(out, place_of(attempt));
    add_field(out, "function", attempt->function->name);
    add_field(out, "pass", text_of(attempt->pass->name));
    add_field(out, "rule", text_of(attempt->rule->name));
    return out;
}

static void rewrite_as_json(Explainer *explainer, uint64_t number, const Attempt *attempt,
                            const Change *changes, size_t count)
{
    Buffer *out = begin_object(explainer, "applied", attempt);
    buffer_add_string(out, ",\"rewrite\":");
    explainer->add_number(explainer->context, number);
    for (Part part = 0; part < PART_COUNT; part++) {
        buffer_format(out, ",\"%s\":[", parts[part].key);
        const char *separator = "";
        for (size_t i = 0; i < count; i++) {
            Text phrase = change_phrase(explainer, &changes[i], part);
            if (!phrase.length)
                continue;
            buffer_add_string(out, separator);
            quote_json(out, phrase);
            separator = ",";
        }
        buffer_add_char(out, ']');
    }
    buffer_add_string(out, "}\n");
}

static void match_as_json(Explainer *explainer, const Attempt *attempt)
{
    Buffer *out = begin_object(explainer, "matched", attempt);
    buffer_add_string(out, ",\"instructions\":[");
    for (size_t i = 0; i < attempt->matched_count; i++) {
        quote_json(out, inst_phrase(explainer, attempt->matched[i].def));
        buffer_add_char(out, ',');
    }
    quote_json(out, inst_phrase(explainer, attempt->anchor));
    buffer_add_string(out, "]}\n");
}

static void refusal_as_json(Explainer *explainer, const Attempt *attempt, const Inst *culprit,
                            const char *reason)
{
    Buffer *out = begin_object(explainer, "refused", attempt);
    add_field(out, "reason", text_of(reason));
    if (attempt->anchor)
        add_field(out, "instruction", inst_phrase(explainer, attempt->anchor));
    if (culprit) {
        buffer_add_string(out, ",\"culprit\":{");
        add_place(out, culprit->location);
        add_field(out, "instruction", inst_phrase(explainer, culprit));
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "}\n");
}

/* ---- Either ---- */

void explain_rewrite(Explainer *explainer, uint64_t number, const Attempt *attempt,
                     const Change *changes, size_t count)
{
    if (explainer->as_json)
        rewrite_as_json(explainer, number, attempt, changes, count);
    else
        rewrite_as_text(explainer, number, attempt, changes, count);
    writer_flush(explainer->log);
}

void explain_match(Explainer *explainer, const Attempt *attempt)
{
    if (explainer->as_json)
        match_as_json(explainer, attempt);
    else
        match_as_text(explainer, attempt);
    writer_flush(explainer->log);
}

static bool is_new_refusal(Explainer *explainer, const Attempt *attempt, const char *reason)
{
    Buffer *key = new_phrase(explainer);
    buffer_add_number(key, place_of(attempt).line);
    buffer_add_char(key, ' ');
    buffer_add_string(key, attempt->rule->name);
    buffer_add_char(key, ' ');
    buffer_add_string(key, reason);
    if (table_get(&explainer->refusals, buffer_text(key)))
        return false;
    table_put(key->arena, &explainer->refusals, text_copy(key->arena, buffer_text(key)), explainer);
    return true;
}

void explain_refusal(Explainer *explainer, const Attempt *attempt, const Inst *culprit,
                     const char *reason)
{
    if (!is_new_refusal(explainer, attempt, reason))
        return;
    if (explainer->as_json)
        refusal_as_json(explainer, attempt, culprit, reason);
    else
        refusal_as_text(explainer, attempt, culprit, reason);
    writer_flush(explainer->log);
}
