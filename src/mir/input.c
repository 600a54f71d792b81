#include "mir/input.h"

#include "mir/limits.h"

/* Pages of the window cost nothing until they are touched, so it starts large enough that a real
 * function is rarely moved. Reads are small enough to stay in the cache. */
enum { FIRST_WINDOW = 4 << 20, READ_SIZE = 64 << 10, READ_ROOM = READ_SIZE + INPUT_PADDING };

Input input_open(Arena *arena, MirSource source, Diagnostics *diagnostics)
{
    char *window = arena_take(arena, FIRST_WINDOW), *start = window + 1;
    window[0] = '\n';
    return (Input){.source = source,
                   .arena = arena,
                   .diagnostics = diagnostics,
                   .window = window,
                   .limit = window + FIRST_WINDOW,
                   .kept = start,
                   .next = start,
                   .end = start,
                   .line = 1};
}

static void give_up(Input *input, const char *problem)
{
    diagnose(input->diagnostics, SEVERITY_ERROR, (Location){0}, "line %u: %s", input->line,
             problem);
    input->at_end = input->failed = true;
    input->end = input->next;
}

/* Moves what is kept to the front of the window, or of a larger one, to make room for a read. */
static void slide_window(Input *input)
{
    size_t held = (size_t)(input->end - input->kept), size = (size_t)(input->limit - input->window);
    if (1 + held + READ_ROOM > size) {
        input->window = arena_take(input->arena, 4 * size);
        input->limit = input->window + 4 * size;
        input->window[0] = '\n';
    }
    char *start = input->window + 1;
    if (start != input->kept)
        memmove(start, input->kept, held);
    input->next = start + (input->next - input->kept);
    input->kept = start;
    input->end = start + held;
}

static void read_more(Input *input)
{
    slide_window(input);
    ptrdiff_t count = input->source.read(input->source.context, input->end, READ_SIZE);
    if (count < 0) {
        give_up(input, "the input cannot be read");
        return;
    }
    input->end += count;
    input->at_end = count == 0;
    if (input->at_end && input->end != input->next)
        *input->end++ = '\n';
    memset(input->end, 0, INPUT_PADDING);
}

static void drop_byte_order_mark(Input *input)
{
    const Text mark = TEXT("\xef\xbb\xbf");
    if (input->line != 1 || !text_starts_with(text_between(input->next, input->end), mark))
        return;
    input->kept = input->next += mark.length;
    input->next[-1] = '\n';
}

const char *input_complete_line(Input *input)
{
    while (!input->at_end) {
        size_t searched = (size_t)(input->end - input->next);
        read_more(input);
        if (input->failed)
            break;
        const char *from = input->next + searched;
        const char *newline = memchr(from, '\n', (size_t)(input->end - from));
        if ((newline ? newline : input->end) - input->next > LONGEST_LINE) {
            give_up(input, "the line is longer than 64 MiB");
        } else if (input->end - input->kept > LONGEST_DOCUMENT) {
            give_up(input, "the function is longer than 1 GiB");
        } else if (newline) {
            drop_byte_order_mark(input);
            return newline;
        }
    }
    return NULL;
}
