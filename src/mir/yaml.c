#include "mir/yaml.h"

#include <strings.h>

Piece *yaml_cut(Parser *parser, Text dropped, Gap gap)
{
    if (!parser->kept_from)
        return NULL;
    Piece piece = {.text = text_between(parser->kept_from, dropped.start), .gap = gap};
    parser->kept_from = text_end(dropped);
    if (!piece.text.length && gap == GAP_NONE)
        return NULL;
    VECTOR_PUSH(parser->arena, parser->syntax->frame, piece);
    return &VECTOR_LAST(parser->syntax->frame);
}

/* ---- Between scalars ---- */

const char *yaml_skip_empty_lines(Parser *parser)
{
    Scanner *in = &parser->in;
    while (in->at != text_end(parser->document)) {
        const char *start = in->at, *first = skip_blanks(start);
        if (*first != '\n' && *first != '#')
            return first;
        scan_next_line(in);
        yaml_cut(parser, text_between(start, in->at), GAP_NONE);
    }
    return NULL;
}

static bool is_separator(char c)
{
    return is_blank(c) || c == '\n';
}

/* Passes what is left of a line: blanks and a comment. False if the field ends with it. */
static bool advance_line(Yaml *yaml)
{
    Parser *parser = yaml->parser;
    Scanner *in = &parser->in;
    const char *content_end = in->at;
    while (is_blank(content_end[-1]))
        content_end--;
    scan_next_line(in);
    if (content_end != in->at - 1)
        yaml_cut(parser, text_between(content_end, in->at - 1), GAP_NONE);
    const char *first = yaml_skip_empty_lines(parser), *start = in->at;
    if (!first)
        return false;

    in->at = first;
    if (!yaml->depth)
        yaml->indent = (unsigned)(in->at - start);
    return is_blank(*start) || (*start == '-' && is_separator(start[1])) ||
           (yaml->depth && (*start == ']' || *start == '}'));
}

static void open_bracket(Yaml *yaml)
{
    Scanner *in = &yaml->parser->in;
    yaml->items += *in->at == '{';
    if (!yaml->depth)
        yaml->opened = scan_location(in);
    if (++yaml->depth == DEEPEST_NESTING + 1)
        scan_error(in, in->at, "brackets may nest at most %d deep", DEEPEST_NESTING);
    in->at++;
}

static void close_bracket(Yaml *yaml)
{
    Scanner *in = &yaml->parser->in;
    if (yaml->depth)
        yaml->depth--;
    else
        scan_error(in, in->at, "this '%c' closes nothing", *in->at);
    in->at++;
}

bool yaml_skip_punctuation(Yaml *yaml)
{
    Scanner *in = &yaml->parser->in;
    for (;;) {
        char c = *in->at;
        if (c == '\n' || c == '#') {
            if (!advance_line(yaml))
                break;
        } else if (is_blank(c) || c == ',') {
            in->at = skip_blanks(in->at + 1);
        } else if (c == '{' || c == '[') {
            open_bracket(yaml);
        } else if (c == '}' || c == ']') {
            close_bracket(yaml);
        } else if (c == '-' && is_separator(in->at[1])) {
            yaml->items++;
            in->at++;
        } else {
            return true;
        }
    }
    if (yaml->depth)
        scan_error(&(Scanner){.line = yaml->opened.line, .diagnostics = in->diagnostics},
                   yaml->opened.at, "this '%c' is not closed", *yaml->opened.at);
    return false;
}

/* ---- Scalars ---- */

/* A quote is doubled between single quotes, and follows a backslash between double ones. */
static bool scan_quoted_scalar(Scanner *in, Text *scalar)
{
    const char *start = in->at, *at = start + 1;
    for (; *at != '\n'; at++) {
        if (*start == '"' ? *at == '\\' && at[1] != '\n' : *at == '\'' && at[1] == '\'')
            at++;
        else if (*at == *start)
            break;
    }
    *scalar = text_between(start + 1, at);
    in->at = at + (*at != '\n');
    return *at != '\n' || scan_error(in, start, "this quotation is not closed on its line");
}

static inline bool ends_plain_scalar(const Yaml *yaml, const char *at)
{
    return *at == '\n' || (*at == ':' && is_separator(at[1])) || (*at == '#' && is_blank(at[-1])) ||
           (yaml->depth && (*at == ',' || *at == ']' || *at == '}'));
}

/* Reads the scalar that starts here. Most are a single word. */
static bool scan_scalar(const Yaml *yaml, Text *scalar)
{
    Scanner *in = &yaml->parser->in;
    *scalar = scan_run(in, CHARS_OF_WORD);
    if (ends_plain_scalar(yaml, in->at) || *scalar->start == '{' || *scalar->start == '[')
        return true;
    if (*scalar->start == '\'' || *scalar->start == '"')
        return scan_quoted_scalar(in, scalar);
    do
        in->at++;
    while (!ends_plain_scalar(yaml, in->at));
    *scalar = trimmed(scalar->start, in->at);
    return true;
}

bool yaml_scalar(Yaml *yaml, Text *scalar)
{
    Scanner *in = &yaml->parser->in;
    in->at = skip_blanks(in->at + (*in->at == ' '));
    return scan_scalar(yaml, scalar);
}

bool yaml_entry(Yaml *yaml, Text *key, Text *scalar)
{
    Scanner *in = &yaml->parser->in;
    *key = (Text){in->at, 0};
    if (!scan_scalar(yaml, scalar))
        return false;
    if (!scan_accept(in, ":"))
        return true;
    *key = *scalar;
    return yaml_scalar(yaml, scalar);
}

bool yaml_boolean(const Yaml *yaml, Text scalar, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "n", "y"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (scalar.length == strlen(words[i]) &&
            strncasecmp(scalar.start, words[i], scalar.length) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return scan_error(&yaml->parser->in, scalar.start, "expected true or false");
}
