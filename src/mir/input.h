/* The source as lines, seen through one window that slides along it. */
#ifndef GCNOPT_MIR_INPUT_H
#define GCNOPT_MIR_INPUT_H

#include "mir/mir.h"

/* So many bytes can be read past the end of any line, which lets the parser compare several bytes
 * at once without first asking how many are left. */
enum { INPUT_PADDING = 32 };

typedef struct Input {
    MirSource source;
    Arena *arena;
    Diagnostics *diagnostics;
    char *window, *limit;
    char *kept;    /* the first byte that must stay in the window; a newline comes before it */
    char *next;    /* the start of the next line */
    char *end;     /* of what has been read */
    uint32_t line; /* the number of the next line */
    bool at_end, failed;
} Input;

Input input_open(Arena *arena, MirSource source, Diagnostics *diagnostics);

/* Reads on until the next line is whole, and gives its newline. NULL at the end, or on an error. */
const char *input_complete_line(Input *input);

/* The next line, without its newline, until the following call. False if there is none. */
static inline bool input_peek(Input *input, Text *line)
{
    const char *newline = memchr(input->next, '\n', (size_t)(input->end - input->next));
    if (!newline)
        newline = input_complete_line(input);
    if (newline)
        *line = text_between(input->next, newline);
    return newline;
}

static inline void input_skip(Input *input, Text line)
{
    input->next += line.length + 1;
    input->line++;
}

/* Lets go of all that comes before the next line. */
static inline void input_release(Input *input)
{
    input->kept = input->next;
}

/* The lines skipped since the last release. */
static inline Text input_kept(const Input *input)
{
    return text_between(input->kept, input->next);
}

#endif
