#include "mir/lines.h"

#include "mir/limits.h"
#include "mir/sixteen.h"

#include <sys/param.h>

/* Pages of the window cost nothing until they are touched, so it starts large; but under ASan all
 * of it must be poisoned. Reads are small enough to stay in the cache. */
#ifdef GCNOPT_ASAN
enum { FIRST_WINDOW = 4 << 10 };
#else
enum { FIRST_WINDOW = 3 << 20 };
#endif
enum { WINDOW_GROWTH = 8, READ_SIZE = 64 << 10 };

Lines lines_open(Arena *arena, MirSource source, Diagnostics *diagnostics)
{
    char *window = arena_take(arena, FIRST_WINDOW + LINE_PADDING), *start = window + 1;
    window[0] = '\n';
    return (Lines){.source = source,
                   .arena = arena,
                   .diagnostics = diagnostics,
                   .window = window,
                   .limit = window + FIRST_WINDOW,
                   .kept = start,
                   .next = start,
                   .end = start,
                   .line = 1};
}

static void give_up(Lines *lines, const char *problem)
{
    diagnose(lines->diagnostics, SEVERITY_ERROR, (Location){0}, "line %u: %s", lines->line,
             problem);
    lines->at_end = lines->failed = true;
    lines->end = lines->next;
}

/* Moves what is kept to the front of the window, or of a larger one if this one is full. */
static void slide_window(Lines *lines)
{
    size_t held = (size_t)(lines->end - lines->kept), size = (size_t)(lines->limit - lines->window);
    if (lines->end == lines->limit) {
        lines->window = arena_take(lines->arena, WINDOW_GROWTH * size + LINE_PADDING);
        lines->limit = lines->window + WINDOW_GROWTH * size;
        lines->window[0] = '\n';
    }
    char *start = lines->window + 1;
    if (start != lines->kept)
        memmove(start, lines->kept, held);
    lines->next = start + (lines->next - lines->kept);
    lines->kept = start;
    lines->end = start + held;
}

static void read_more(Lines *lines)
{
    slide_window(lines);
    size_t size = MIN((size_t)(lines->limit - lines->end), READ_SIZE);
    size_t held = (size_t)(lines->end - lines->kept);
    if (held > lines->most_held + READ_SIZE / 2) {
        arena_will_fill(lines->end, size);
        lines->most_held = held;
    }
    ptrdiff_t count = lines->source.read(lines->source.context, lines->end, size);
    if (count < 0) {
        give_up(lines, "the input cannot be read");
        return;
    }
    lines->end += count;
    lines->at_end = count == 0;
    if (lines->at_end && lines->end != lines->next)
        *lines->end++ = '\n';
    memset(lines->end, 0, LINE_PADDING);
}

static void drop_byte_order_mark(Lines *lines)
{
    const Text mark = TEXT("\xef\xbb\xbf");
    if (lines->line != 1 || !text_starts_with(text_between(lines->next, lines->end), mark))
        return;
    lines->kept = lines->next += mark.length;
    lines->next[-1] = '\n';
}

const char *lines_complete_line(Lines *lines)
{
    while (!lines->at_end) {
        size_t searched = (size_t)(lines->end - lines->next);
        read_more(lines);
        if (lines->failed)
            break;
        const char *from = lines->next + searched;
        const char *newline = memchr(from, '\n', (size_t)(lines->end - from));
        if ((newline ? newline : lines->end) - lines->next > LONGEST_LINE) {
            give_up(lines, "the line is longer than 64 MiB");
        } else if (lines->end - lines->kept > LONGEST_DOCUMENT) {
            give_up(lines, "the function is longer than 1 GiB");
        } else if (newline) {
            drop_byte_order_mark(lines);
            return newline;
        }
    }
    return NULL;
}

/* Wherever a marker lies, two of its three bytes make a pair. */
void lines_skip_towards_marker(Lines *lines)
{
    enum { STRIDE = 8 * sizeof(Sixteen) };
    char *at = lines->next;
    uint32_t count = 0;
    for (; lines->end - at > STRIDE; at += STRIDE) {
        Sixteen newlines = {0}, markers = {0};
        for (size_t i = 0; i < STRIDE; i += sizeof(Sixteen)) {
            Sixteen bytes = sixteen_at(at + i);
            newlines -= (Sixteen)(bytes == '\n');
            markers |= sixteen_pairs_of(bytes, '-') | sixteen_pairs_of(bytes, '.');
        }
        if (sixteen_any(markers))
            break;
        count += sixteen_sum(newlines);
    }
    if (count) {
        lines->next = (char *)memrchr(lines->next, '\n', (size_t)(at - lines->next)) + 1;
        lines->line += count;
    }
}
