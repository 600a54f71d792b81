/* The source as lines, seen through one window that slides along it. */
#ifndef GCNOPT_MIR_LINES_H
#define GCNOPT_MIR_LINES_H

#include "mir/mir.h"

/* So many bytes can be read past the end of any line, which lets the parser compare several bytes
 * at once without first asking how many are left. */
enum { LINE_PADDING = 64 };

typedef struct Lines {
    MirSource source;
    Diagnostics *diagnostics;
    MirWindow *window; /* the padding lies beyond its size */
    char *kept;        /* the first byte that must stay in the window; a newline comes before it */
    char *next;        /* the start of the next line */
    char *end;         /* of what has been read */
    size_t bytes_read;
    uint32_t line;    /* the number of the next line */
    bool is_in_place; /* they point into the source's own memory, and not into the window */
    bool at_end, failed;
} Lines;

Lines lines_open(MirWindow *window, MirSource source, Diagnostics *diagnostics);

/* Goes on in this window, with all from the next line on. It leaves the last window as it is. */
void lines_move_to(Lines *lines, MirWindow *window);

/* Reads on until the next line is whole, and gives its newline. NULL at the end, or on an error. */
const char *lines_complete_line(Lines *lines);

/* The next line, without its newline, until the following call. False if there is none. */
static inline bool lines_peek(Lines *lines, Text *line)
{
    size_t left = (size_t)(lines->end - lines->next);
    const char *newline = left ? memchr(lines->next, '\n', left) : NULL;
    if (!newline)
        newline = lines_complete_line(lines);
    if (newline)
        *line = text_between(lines->next, newline);
    return newline;
}

static inline void lines_skip(Lines *lines, Text line)
{
    lines->next += line.length + 1;
    lines->line++;
}

/* Skips lines, many at a time, but none that starts with "---" or "...". It may stop sooner. */
void lines_skip_towards_marker(Lines *lines);

/* Lets go of all that comes before the next line. */
static inline void lines_release(Lines *lines)
{
    lines->kept = lines->next;
}

/* The lines skipped since the last release. */
static inline Text lines_kept(const Lines *lines)
{
    return text_between(lines->kept, lines->next);
}

#endif
