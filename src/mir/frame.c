#include "mir/frame.h"

#include "mir/scanner.h"
#include "mir/syntax.h"

static Text value_at(const char *start)
{
    bool is_quoted = *start == '\'' || *start == '"';
    const char *ends = *start == '{' ? "}\n" : is_quoted ? "'\"\n" : ",} \t\r\n";
    return (Text){start + is_quoted, strcspn(start + is_quoted, ends)};
}

static Text find_in(Text text, Text key)
{
    for (; (text = text_from(text, key)).length; text.start++, text.length--)
        if (!char_is(text.start[-1], CHARS_OF_WORD) && text.start[key.length] == ':')
            return value_at(skip_blanks(text.start + key.length + 1));
    return (Text){0};
}

/* The index of the first piece that reaches this place. */
static uint32_t piece_at(const FunctionSyntax *syntax, const char *place)
{
    uint32_t low = 0, high = syntax->frame.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (text_end(syntax->frame.items[middle].text) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Text frame_find(const Function *function, Text key, const char *from)
{
    const FunctionSyntax *syntax = function->syntax;
    Text value = {0};
    for (uint32_t i = from ? piece_at(syntax, from) : 0; !value.start && i < syntax->frame.count;
         i++) {
        Text text = syntax->frame.items[i].text;
        value = find_in(from && from > text.start ? text_between(from, text_end(text)) : text, key);
    }
    return value;
}

void frame_replace(Function *function, Text value, Text text)
{
    FunctionSyntax *syntax = function->syntax;
    uint32_t index = piece_at(syntax, text_end(value));
    VECTOR_PUSH(function->arena, syntax->frame, (Piece){0});
    Piece *piece = &syntax->frame.items[index];
    memmove(piece + 1, piece, (syntax->frame.count - 1 - index) * sizeof *piece);
    piece[1].text = text_between(text_end(value), text_end(piece->text));
    *piece = (Piece){
        .text = text_between(piece->text.start, value.start), .gap = GAP_TEXT, .new_text = text};
}
