/* Text for people, on its way to a sink: colour, and messages in a compiler's style. */
#ifndef GCNOPT_REPORT_WRITER_H
#define GCNOPT_REPORT_WRITER_H

#include "mir/mir.h"

#include <time.h>

typedef struct Writer {
    Buffer text; /* what has not been flushed */
    MirSink sink;
    bool colour;
    bool has_progress; /* a line of progress is on show, for the next flush to clear */
    time_t shown;      /* when progress last was, or was first offered */
} Writer;

typedef enum Style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_REMARK,
    STYLE_REMOVED,
    STYLE_ADDED,
} Style;

/* Any control character but a tab or a newline becomes a question mark. */
void writer_format(Writer *writer, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same for texts, which need no formatting and so are much quicker. */
void writer_add(Writer *writer, Style style, const Text *pieces, size_t count);
#define WRITER_ADD(writer, style, ...) \
    writer_add(writer, style, (Text[]){__VA_ARGS__}, sizeof((Text[]){__VA_ARGS__}) / sizeof(Text))

/* For the user's text. It may hold anything, and a terminal would obey its control characters. */
void add_printable(Buffer *out, Text text);
void replace_controls(char *text, size_t length, const char *allowed);

/* False if the sink failed. */
bool writer_flush(Writer *writer);

/* Shows a line of progress until the next flush: once the work has taken a second, and then at most
 * once a second. */
void writer_show_progress(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Starts a message: "k.mir:12:5: error: ". A line of 0 is left out, and so is a NULL file. */
void writer_begin_message(Writer *writer, Severity severity, const char *file, uint32_t line,
                          uint32_t column);

/* The message, then its line with a caret under the column. */
void writer_diagnostic(Writer *writer, const Diagnostic *diagnostic);

#endif
