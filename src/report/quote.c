#include "report/quote.h"

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
static size_t character_length(Text text)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.start;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > text.length)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

static bool is_control(unsigned code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f);
}

/* `add_character` is given each that is ASCII or a control. */
static void escape(Buffer *out, Text text, void (*add_character)(Buffer *out, unsigned c))
{
    while (text.length) {
        size_t length = character_length(text);
        if (length == 1)
            add_character(out, (unsigned char)*text.start);
        else if (length == 2 && (unsigned char)*text.start == 0xc2 &&
                 is_control((unsigned char)text.start[1]))
            add_character(out, (unsigned char)text.start[1]);
        else
            buffer_add(out, length ? (Text){text.start, length} : TEXT("?"));
        text = text_between(text.start + (length ? length : 1), text_end(text));
    }
}

static void add_json_character(Buffer *out, unsigned c)
{
    if (c == '"' || c == '\\')
        buffer_add_char(out, '\\');
    if (is_control(c))
        buffer_format(out, "\\u%04x", c);
    else
        buffer_add_char(out, (char)c);
}

void quote_json(Buffer *out, Text text)
{
    buffer_add_char(out, '"');
    escape(out, text, add_json_character);
    buffer_add_char(out, '"');
}

/* Graphviz reads HTML entities even in a plain label. */
static void add_dot_character(Buffer *out, unsigned c)
{
    if (c == '&')
        buffer_add_string(out, "&amp;");
    else
        add_json_character(out, is_control(c) ? ' ' : c);
}

void escape_dot(Buffer *out, Text text)
{
    escape(out, text, add_dot_character);
}
