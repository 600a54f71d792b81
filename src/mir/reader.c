/* Cuts the input into YAML documents. */
#include "mir/module.h"
#include "mir/parser.h"

enum { MODULE_PIECE = 16 << 10 };

/* Without a module, names are kept only to catch a repeated one. Past this many they are not, so
 * that a stream of any length runs in fixed memory. */
enum { MOST_REMEMBERED_NAMES = 1 << 15 };

struct MirReader {
    Arena *arena;
    MirOptions options;
    Diagnostics *diagnostics;
    MirWindow own_window;
    MirCodec *own_codec; /* NULL until it is needed */
    Lines lines;
    Module module;
    Buffer piece;     /* of the module */
    Table name_lines; /* where each function so far is named */
    bool in_module, past_first_document;
};

MirReader *mir_open(Arena *arena, MirSource source, const MirOptions *options,
                    Diagnostics *diagnostics)
{
    MirReader *reader = ARENA_NEW(arena, MirReader);
    reader->arena = reader->own_window.arena = reader->piece.arena = arena;
    reader->options = *options;
    reader->diagnostics = diagnostics;
    reader->module = module_start(arena, &reader->options, diagnostics);
    reader->lines = lines_open(&reader->own_window, source, diagnostics);
    return reader;
}

void mir_use_window(MirReader *reader, MirWindow *window)
{
    lines_move_to(&reader->lines, window);
}

Function *mir_parse_function(MirReader *reader, const Document *document, Arena *arena)
{
    if (!reader->own_codec)
        reader->own_codec = mir_new_codec(reader->arena, &reader->options);
    return mir_parse_with(reader->own_codec, document, arena, reader->diagnostics);
}

/* marker = ("---" | "...") (blank | end of line) */
static bool is_marker(Text line)
{
    const Scanner in = {.at = line.start};
    return (scan_sees(&in, "---") || scan_sees(&in, "...")) &&
           (line.length == 3 || is_blank(line.start[3]));
}

static bool is_empty_or_comment(Text line)
{
    const char *first = skip_blanks(line.start);
    return *first == '\n' || *first == '#';
}

static bool is_llvm_ir(Text line)
{
    const Scanner in = {.at = line.start};
    return scan_sees(&in, ";") || scan_sees(&in, "define ") || scan_sees(&in, "declare ") ||
           scan_sees(&in, "target ") || scan_sees(&in, "source_filename") ||
           scan_sees(&in, "BC\xc0");
}

/* Why a file that has this line before its first document is not MIR at all, or NULL. */
static const char *foreign_format(Text line)
{
    Text content = trimmed(line.start, text_end(line));
    if (is_llvm_ir(line))
        return "this is LLVM IR, not MIR; compile it with -filetype=asm, or make MIR with llc "
               "-stop-before=si-peephole-sdwa";
    if (memchr(content.start, '\0', content.length))
        return "this is not ASCII or UTF-8 text";
    if (memchr(content.start, '\r', content.length))
        return "lines must end in LF or CRLF, not in CR alone";
    return *line.start == '\033' ? "the text has a terminal's colour codes in it" : NULL;
}

static DocumentKind end_with_error(MirReader *reader, const char *at, const char *problem)
{
    diagnose(reader->diagnostics, SEVERITY_ERROR, (Location){at, reader->lines.line}, "%s",
             problem);
    return DOCUMENT_END;
}

/* Skips markers and comments, up to the first line that says something. */
static DocumentKind find_document(MirReader *reader)
{
    Lines *lines = &reader->lines;
    Text line;
    for (lines_release(lines); lines_peek(lines, &line); lines_release(lines)) {
        const char *problem = reader->past_first_document ? NULL : foreign_format(line);
        if (problem)
            return end_with_error(reader, line.start, problem);
        if (!is_marker(line) && !is_empty_or_comment(line))
            return DOCUMENT_FUNCTION;
        const char *rest = is_marker(line) ? skip_blanks(line.start + 3) : "\n";
        if (*rest == '|' && *line.start == '-')
            return reader->past_first_document
                       ? end_with_error(reader, rest, "only the first document may be an IR module")
                       : DOCUMENT_MODULE;
        if (*rest != '\n' && *rest != '#')
            return end_with_error(reader, rest, "expected the end of the line");
        lines_skip(lines, line);
    }
    return DOCUMENT_END;
}

/* llc keeps no comment but writes some of its own. An echoed CHECK line would match itself. */
static bool is_users_comment(Text line)
{
    const Scanner in = {.at = skip_blanks(line.start)};
    return *line.start == '#' || (*in.at == ';' && !scan_sees(&in, "; ModuleID =") &&
                                  !scan_sees(&in, "; Function Attrs:"));
}

/* A blank line of the module is indented, and any other has no blanks at its end. */
static Text as_printed(Text line)
{
    line = trimmed(line.start, text_end(line));
    return line.length ? line : TEXT("  ");
}

/* Gathers some of the module, ready to be printed. Returns whether more follows. Lines that need no
 * change are kept in the window, to be added all at once. */
static bool read_module_piece(MirReader *reader, Buffer *piece)
{
    Lines *lines = &reader->lines;
    Text line;
    if (!reader->in_module && lines_peek(lines, &line)) {
        buffer_add_string(piece, "--- |\n");
        lines_skip(lines, line);
        lines_release(lines);
    }
    bool more;
    while ((more = lines_peek(lines, &line) && !is_marker(line)) &&
           piece->length + lines_kept(lines).length < MODULE_PIECE &&
           reader->diagnostics->errors < MOST_ERRORS) {
        module_read_line(&reader->module, (Location){line.start, lines->line});
        lines_skip(lines, line);
        Text printed = as_printed(line);
        if (!is_users_comment(line) && (text_is(line, "  ") || text_end(printed) == text_end(line)))
            continue;
        buffer_add(piece, text_between(lines->kept, line.start));
        lines_release(lines);
        if (!is_users_comment(line)) {
            buffer_add(piece, printed);
            buffer_add_char(piece, '\n');
        }
    }
    buffer_add(piece, lines_kept(lines));
    if (!more)
        buffer_add_string(piece, "...\n");
    return more;
}

/* Returns whether a marker ends it, and not the end of the text. */
static bool read_function(Lines *lines)
{
    Text line;
    while (lines_peek(lines, &line)) {
        if (is_marker(line))
            return true;
        lines_skip(lines, line);
        lines_skip_towards_marker(lines);
    }
    return false;
}

/* Returns the line of an earlier function with this one's name, or 0. */
static uint32_t claim_name(MirReader *reader, const Document *document)
{
    Diagnostics unheard = {0}; /* the parser will say what is wrong */
    FunctionName name = find_name(document, &unheard);
    const uint32_t *earlier = table_get(&reader->name_lines, name.text);
    if (earlier)
        return *earlier;
    if (name.is_valid &&
        (reader->module.is_present || reader->name_lines.count < MOST_REMEMBERED_NAMES)) {
        uint32_t *line = ARENA_NEW(reader->arena, uint32_t);
        *line = name.line;
        table_put(reader->arena, &reader->name_lines, text_copy(reader->arena, name.text), line);
    }
    return 0;
}

/* Of the lines that have been kept. */
static Document function_document(MirReader *reader, uint32_t first_line)
{
    Document document = {DOCUMENT_FUNCTION, lines_kept(&reader->lines), first_line,
                         .module = &reader->module};
    document.namesake_line = claim_name(reader, &document);
    return document;
}

HOT_PATH Document mir_next_document(MirReader *reader)
{
    Lines *lines = &reader->lines;
    if (reader->diagnostics->errors >= MOST_ERRORS)
        return (Document){.kind = DOCUMENT_END};
    lines_release(lines);
    Document document = {.kind = reader->in_module ? DOCUMENT_MODULE : find_document(reader)};
    document.first_line = lines->line;
    if (document.kind == DOCUMENT_MODULE) {
        reader->piece.length = 0;
        reader->in_module = read_module_piece(reader, &reader->piece);
        document.text = buffer_text(&reader->piece);
    } else if (document.kind == DOCUMENT_FUNCTION) {
        read_function(lines);
        document = lines->failed ? document : function_document(reader, document.first_line);
    }
    reader->past_first_document = true;
    return lines->failed ? (Document){.kind = DOCUMENT_END} : document;
}

Document mir_next_in_window(MirReader *reader)
{
    Lines ahead = reader->lines;
    ahead.at_end = true;
    Text line;
    while (lines_peek(&ahead, &line) &&
           (is_empty_or_comment(line) || (is_marker(line) && line.length == strlen("---"))))
        lines_skip(&ahead, line);
    lines_release(&ahead);
    uint32_t first_line = ahead.line;
    if (!read_function(&ahead) || ahead.line == first_line)
        return (Document){.kind = DOCUMENT_END};
    ahead.at_end = reader->lines.at_end;
    reader->lines = ahead;
    return function_document(reader, first_line);
}

Document mir_keep_document(Arena *arena, const Document *document)
{
    char *bytes = arena_take_zeroed(arena, 1 + document->text.length + LINE_PADDING);
    memcpy(bytes, document->text.start - 1, 1 + document->text.length);
    Document copy = *document;
    copy.text.start = bytes + 1;
    return copy;
}
