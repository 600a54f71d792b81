#include "compile/summary.h"

#include "report/quote.h"

#include <inttypes.h>

static void add_note(Writer *log, const char *file, const FinalFunction *function,
                     const char *objection)
{
    writer_begin_message(log, SEVERITY_NOTE, file, 0, 0);
    if (function) {
        buffer_add_char(&log->text, '\'');
        add_printable(&log->text, function->name);
    }
    buffer_add_string(&log->text,
                      function ? "' keeps llc's code: " : "the module keeps llc's code: ");
    add_printable(&log->text, text_of(objection));
    buffer_add_char(&log->text, '\n');
}

void summary_print_notes(Writer *log, const char *file, const Listing *own, const Choice *choice)
{
    if (choice->objection)
        add_note(log, file, NULL, choice->objection);
    for (uint32_t i = 0; !choice->objection && i < own->functions.count; i++)
        if (choice->objections[i])
            add_note(log, file, &own->functions.items[i], choice->objections[i]);
    writer_flush(log);
}

static const char *const figure_names[FIGURE_COUNT] = {
    "instructions", "cycles", "bytes", "VGPRs", "SGPRs", "scratch", "occupancy"};

static const FinalFunction *given_function(const Listings *listings, const Choice *choice,
                                           uint32_t index)
{
    return &(chooses_ours(choice, index) ? &listings->ours : &listings->own)
                ->functions.items[index];
}

static void add_row(Buffer *out, const char *name, int64_t theirs, int64_t ours)
{
    if (theirs == UNKNOWN_FIGURE || ours == UNKNOWN_FIGURE)
        return;
    buffer_format(out, "  %-14s%10" PRId64 "%10" PRId64, name, theirs, ours);
    if (theirs && ours != theirs)
        buffer_format(out, "%+9.1f%%", 100.0 * (double)(ours - theirs) / (double)theirs);
    buffer_add_char(out, '\n');
}

void summary_print_tables(Writer *log, const Listings *listings, const Choice *choice)
{
    for (uint32_t i = 0; i < listings->own.functions.count; i++) {
        const FinalFunction *own = &listings->own.functions.items[i];
        const FinalFunction *given = given_function(listings, choice, i);
        writer_format(log, STYLE_BOLD, "\n%s ", own->is_kernel ? "kernel" : "function");
        add_printable(&log->text, own->name);
        buffer_format(&log->text, "%s\n%26s%10s\n", given == own ? ", which keeps llc's code" : "",
                      "llc", "ours");
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            add_row(&log->text, figure_names[figure], own->figures[figure], given->figures[figure]);
        writer_flush(log);
    }
}

static void add_figures(Buffer *out, const char *key, const FinalFunction *function)
{
    buffer_format(out, ",\"%s\":{", key);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        buffer_format(out, "%s\"%s\":", figure ? "," : "", figure_names[figure]);
        if (function->figures[figure] == UNKNOWN_FIGURE)
            buffer_add_string(out, "null");
        else
            buffer_add_number(out, function->figures[figure]);
    }
    buffer_add_char(out, '}');
}

void summary_add_json(Buffer *stats, const Listings *listings, const Choice *choice)
{
    if (stats->length)
        stats->length -= strlen("}\n");
    buffer_add_string(stats, stats->length ? ",\"functions\":[" : "{\"functions\":[");
    for (uint32_t i = 0; i < listings->own.functions.count; i++) {
        const FinalFunction *own = &listings->own.functions.items[i];
        buffer_add_string(stats, i ? ",{\"name\":" : "{\"name\":");
        quote_json(stats, own->name);
        buffer_format(stats, ",\"kernel\":%s", own->is_kernel ? "true" : "false");
        if (!chooses_ours(choice, i)) {
            buffer_add_string(stats, ",\"keeps_llc_code\":");
            quote_json(stats,
                       text_of(choice->objection ? choice->objection : choice->objections[i]));
        }
        add_figures(stats, "llc", own);
        add_figures(stats, "ours", given_function(listings, choice, i));
        buffer_add_char(stats, '}');
    }
    buffer_add_string(stats, "]}\n");
}
