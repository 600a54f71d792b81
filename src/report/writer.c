#include "report/writer.h"

#include <ctype.h>
#include <sys/param.h>

/* A terminal obeys the controls from U+0080 to U+009F too. */
void replace_controls(char *text, size_t length, const char *allowed)
{
    unsigned char *bytes = (unsigned char *)text;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] >= ' ' && bytes[i] <= '~')
            continue;
        if (iscntrl(bytes[i]) && !(bytes[i] && strchr(allowed, bytes[i])))
            bytes[i] = '?';
        else if (i && bytes[i - 1] == 0xc2 && bytes[i] >= 0x80 && bytes[i] <= 0x9f)
            bytes[i - 1] = bytes[i] = '?';
    }
}

static void make_printable(Buffer *text, size_t start, const char *allowed)
{
    if (text->length > start)
        replace_controls(text->bytes + start, text->length - start, allowed);
}

/* Returns where the styled text starts. */
static size_t begin_style(Writer *writer, Style style)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",       [STYLE_FAINT] = "2",   [STYLE_ERROR] = "1;31",
        [STYLE_WARNING] = "1;35", [STYLE_NOTE] = "1;36", [STYLE_REMARK] = "1;34",
        [STYLE_REMOVED] = "31",   [STYLE_ADDED] = "32",
    };
    if (writer->colour && style != STYLE_PLAIN)
        buffer_format(&writer->text, "\033[%sm", codes[style]);
    return writer->text.length;
}

static void end_style(Writer *writer, Style style, size_t start)
{
    make_printable(&writer->text, start, "\t\n");
    if (writer->colour && style != STYLE_PLAIN)
        buffer_add_string(&writer->text, "\033[0m");
}

void writer_format(Writer *writer, Style style, const char *format, ...)
{
    size_t start = begin_style(writer, style);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&writer->text, format, arguments);
    va_end(arguments);
    end_style(writer, style, start);
}

void writer_add(Writer *writer, Style style, const Text *pieces, size_t count)
{
    size_t start = begin_style(writer, style);
    for (size_t i = 0; i < count; i++)
        buffer_add(&writer->text, pieces[i]);
    end_style(writer, style, start);
}

bool writer_flush(Writer *writer)
{
    size_t length = writer->text.length;
    writer->text.length = 0;
    if (writer->has_progress) {
        writer->sink.write(writer->sink.context, "\033[K", strlen("\033[K"));
        writer->has_progress = false;
    }
    return !length || writer->sink.write(writer->sink.context, writer->text.bytes, length);
}

void writer_show_progress(Writer *writer, const char *format, ...)
{
    time_t now = time(NULL);
    writer->shown = writer->shown ? writer->shown : now;
    if (now <= writer->shown + !writer->has_progress)
        return;
    writer->shown = now;
    va_list arguments;
    va_start(arguments, format);
    size_t start = writer->text.length;
    buffer_vformat(&writer->text, format, arguments);
    va_end(arguments);
    make_printable(&writer->text, start, "");
    buffer_add_char(&writer->text, '\r');
    writer_flush(writer);
    writer->has_progress = true;
}

void writer_begin_message(Writer *writer, Severity severity, const char *file, uint32_t line,
                          uint32_t column)
{
    static const struct {
        const char *word;
        Style style;
    } labels[] = {
        [SEVERITY_ERROR] = {"error", STYLE_ERROR},
        [SEVERITY_WARNING] = {"warning", STYLE_WARNING},
        [SEVERITY_NOTE] = {"note", STYLE_NOTE},
        [SEVERITY_REMARK] = {"remark", STYLE_REMARK},
    };
    Buffer *out = &writer->text;
    size_t start = begin_style(writer, STYLE_BOLD);
    buffer_add_string(out, file ? file : "gcn-opt");
    if (line) {
        buffer_add_char(out, ':');
        buffer_add_number(out, line);
        buffer_add_char(out, ':');
        buffer_add_number(out, column);
    }
    buffer_add_string(out, ": ");
    end_style(writer, STYLE_BOLD, start);
    WRITER_ADD(writer, labels[severity].style, text_of(labels[severity].word), TEXT(": "));
}

void add_printable(Buffer *out, Text text)
{
    size_t start = out->length;
    buffer_add(out, text);
    make_printable(out, start, "\t");
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Of a very long line, only the part round the column is shown. */
static void show_line(Writer *writer, Text line, size_t column)
{
    enum { REACH = 200 };
    size_t at = MIN(column - 1, line.length);
    const char *caret = line.start + at;
    const char *start = at > REACH ? caret - REACH : line.start;
    const char *end = line.length - at > REACH ? caret + REACH : text_end(line);
    add_printable(&writer->text, text_between(start, end));
    buffer_add_char(&writer->text, '\n');
    for (const char *c = start; c < caret; c++)
        if (!continues_character(*c))
            buffer_add_char(&writer->text, *c == '\t' ? '\t' : ' ');
    writer_format(writer, STYLE_ADDED, "^");
    buffer_add_char(&writer->text, '\n');
}

void writer_diagnostic(Writer *writer, const Diagnostic *diagnostic)
{
    writer_begin_message(writer, diagnostic->severity, diagnostic->file, diagnostic->line,
                         diagnostic->column);
    add_printable(&writer->text, text_of(diagnostic->message));
    buffer_add_char(&writer->text, '\n');
    if (diagnostic->line)
        show_line(writer, diagnostic->source_line, diagnostic->column);
    writer_flush(writer);
}
