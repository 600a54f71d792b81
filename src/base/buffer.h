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

void buffer_grow(Buffer *buffer, size_t extra);

/* Where up to `size` more bytes may be written. The caller then adds to `length`. */
static inline char *buffer_room(Buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->length <= size)
        buffer_grow(buffer, size);
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(Buffer *buffer, Text text)
{
    if (!text.length)
        return;
    memcpy(buffer_room(buffer, text.length), text.start, text.length);
    buffer->length += text.length;
}

static inline void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

static inline void buffer_add_char(Buffer *buffer, char c)
{
    *buffer_room(buffer, 1) = c;
    buffer->length++;
}

void buffer_add_number(Buffer *buffer, int64_t number);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* What the buffer holds so far, ending in NUL. */
Text buffer_text(Buffer *buffer);

#endif
