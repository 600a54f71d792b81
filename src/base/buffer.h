/* Text under construction. Start one as (Buffer){.arena = arena}. */
#ifndef GCNOPT_BASE_BUFFER_H
#define GCNOPT_BASE_BUFFER_H

#include "base/text.h"

#include <stdarg.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct Buffer {
    char *bytes;
    size_t length, capacity;
    Arena *arena;
} Buffer;

OUT_OF_LINE void buffer_grow(Buffer *buffer, size_t extra);

/* Where up to `size` more bytes may be written. The caller then adds to `length`. */
ALWAYS_INLINE char *buffer_room(Buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->length <= size)
        buffer_grow(buffer, size);
    return buffer->bytes + buffer->length;
}

ALWAYS_INLINE void buffer_add(Buffer *buffer, Text text)
{
    if (!text.length)
        return;
    char *room = buffer_room(buffer, text.length);
    buffer->length += text.length;
    memcpy(room, text.start, text.length);
}

ALWAYS_INLINE void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

ALWAYS_INLINE void buffer_add_char(Buffer *buffer, char c)
{
    buffer_add(buffer, (Text){&c, 1});
}

enum { LONGEST_NUMBER = 20 };

char *write_long_number(char *at, int64_t number);

/* Writes decimal digits where there is room for the longest number, and returns their end. */
ALWAYS_INLINE char *write_number(char *at, int64_t number)
{
    if ((uint64_t)number > 9)
        return write_long_number(at, number);
    *at = (char)('0' + number);
    return at + 1;
}

void buffer_add_number(Buffer *buffer, int64_t number);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* What the buffer holds so far, ending in NUL. */
Text buffer_text(Buffer *buffer);

/* A new string. */
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
