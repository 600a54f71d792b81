#include "mir/lines.h"

#include "base/sixteen.h"
#include "mir/limits.h"

#include <errno.h>
#include <sys/param.h>

/* Pages of the window cost nothing until they are touched, so it starts large; but under ASan all
 * of it must be poisoned. Reads are small enough to stay in the cache. */
#ifdef GCNOPT_ASAN
enum { FIRST_WINDOW = 4 << 10 };
#else
enum { FIRST_WINDOW = 3 << 20 };
#endif
enum { WINDOW_GROWTH = 8, READ_SIZE = 64 << 10, COPY_SIZE = 1 << 10 };

Lines lines_open(MirWindow *window, MirSource source, Diagnostics *diagnostics)
{
    return (Lines){.source = source, .diagnostics = diagnostics, .window = window, .line = 1};
}

static void fail(Lines *lines)
{
    lines->at_end = lines->failed = true;
    lines->end = lines->next;
}

static void give_up(Lines *lines, const char *problem)
{
    diagnose(lines->diagnostics, SEVERITY_ERROR, (Location){0}, "line %u: %s", lines->line,
             problem);
    fail(lines);
}

SELDOM static void report_failed_read(Lines *lines, int error)
{
    Diagnostics *diagnostics = lines->diagnostics;
    diagnose(diagnostics, SEVERITY_ERROR, (Location){0}, "cannot read %s%s%s",
             diagnostics->file ? diagnostics->file : "the input", error ? ": " : "",
             error ? strerror(error) : "");
    fail(lines);
}

/* Moves what is kept to the front of the window, which grows if that would fill it. */
static void slide_window(Lines *lines)
{
    MirWindow *window = lines->window;
    size_t held = (size_t)(lines->end - lines->kept), size = window->size;
    while (held + 1 >= size)
        size = size ? WINDOW_GROWTH * size : FIRST_WINDOW;
    if (size != window->size) {
        window->start = arena_take(window->arena, size + LINE_PADDING);
        window->size = size;
        window->start[0] = '\n';
    }
    char *start = window->start + 1;
    if (held && start != lines->kept)
        memmove(start, lines->kept, held);
    lines->next = start + (lines->next - lines->kept);
    lines->kept = start;
    lines->is_in_place = false;
    lines->end = start + held;
}

void lines_move_to(Lines *lines, MirWindow *window)
{
    bool must_move = window != lines->window && !lines->is_in_place;
    lines->window = window;
    if (!must_move)
        return;
    lines_release(lines);
    slide_window(lines);
    memset(lines->end, 0, LINE_PADDING);
}

#define BYTE_ORDER_MARK TEXT("\xef\xbb\xbf")

/* Text in memory is its own window, but for its two ends, which lack the newline before them and
 * may lack the padding after them. Nothing is written there. */
static bool read_in_place(Lines *lines)
{
    Text *unread = lines->source.unread;
    size_t held = (size_t)(lines->end - lines->kept);
    size_t padding = LINE_PADDING - MIN(LINE_PADDING, lines->source.slack);
    if (!unread || unread->length <= padding || lines->bytes_read - held <= BYTE_ORDER_MARK.length)
        return false;
    size_t size = MIN(unread->length - padding, READ_SIZE);
    char *kept = (char *)unread->start - held;
    lines->next = kept + (lines->next - lines->kept);
    lines->kept = kept;
    lines->is_in_place = true;
    lines->end = kept + held + size;
    lines->bytes_read += size;
    *unread = text_between(lines->end, text_end(*unread));
    return true;
}

static void read_more(Lines *lines)
{
    if (read_in_place(lines))
        return;
    slide_window(lines);
    MirWindow *window = lines->window;
    size_t held = (size_t)(lines->end - lines->kept),
           size = MIN(window->size - 1 - held, lines->source.unread ? COPY_SIZE : READ_SIZE);
    errno = 0;
    ptrdiff_t count = lines->source.read(lines->source.context, lines->end, size);
    if (count < 0) {
        report_failed_read(lines, errno);
        return;
    }
    lines->end += count;
    lines->bytes_read += (size_t)count;
    lines->at_end = count == 0;
    if (lines->at_end && lines->end != lines->next)
        *lines->end++ = '\n';
    memset(lines->end, 0, LINE_PADDING);
}

static void drop_byte_order_mark(Lines *lines)
{
    const Text mark = BYTE_ORDER_MARK;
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
