/* Sources and sinks for text that is in memory. */
#include "mir/mir.h"

#include <sys/param.h>

static ptrdiff_t read_text(void *context, char *bytes, size_t size)
{
    Text *unread = context;
    size_t count = MIN(unread->length, size);
    if (count) {
        memcpy(bytes, unread->start, count);
        *unread = text_between(unread->start + count, text_end(*unread));
    }
    return (ptrdiff_t)count;
}

MirSource mir_source_of_text(Text *unread)
{
    return (MirSource){read_text, unread, unread};
}

static bool write_to_buffer(void *buffer, const char *bytes, size_t size)
{
    buffer_add(buffer, (Text){bytes, size});
    return true;
}

MirSink mir_sink_into(Buffer *buffer)
{
    return (MirSink){write_to_buffer, buffer};
}

Text mir_read_all(Arena *arena, MirSource source)
{
    enum { STEP = 1 << 20 };
    Buffer all = {.arena = arena};
    ptrdiff_t count;
    while ((count = source.read(source.context, buffer_room(&all, STEP), STEP)) > 0)
        all.length += (size_t)count;
    return count < 0 ? (Text){0} : buffer_text(&all);
}
