#include "base/buffer.h"

#include <endian.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra)
{
    size_t capacity = 2 * buffer->capacity + extra + 64;
    char *bytes = arena_take(buffer->arena, capacity);
    if (buffer->length)
        memcpy(bytes, buffer->bytes, buffer->length);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
}

/* Writes a number below 10,000, without its first `skipped` digits of four. */
static inline char *write_group(char *at, uint32_t group, unsigned skipped)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    uint16_t high, low;
    memcpy(&high, &pairs[2 * (size_t)(group / 100)], sizeof high);
    memcpy(&low, &pairs[2 * (size_t)(group % 100)], sizeof low);
    uint32_t digits = htole32(((uint32_t)le16toh(low) << 16 | le16toh(high)) >> 8 * skipped);
    memcpy(at, &digits, sizeof digits);
    return at + sizeof digits - skipped;
}

static inline char *write_first_group(char *at, uint32_t group)
{
    return write_group(at, group, 0U + (group < 10) + (group < 100) + (group < 1000));
}

char *write_long_number(char *at, int64_t number)
{
    if ((uint64_t)number <= 9999)
        return write_first_group(at, (uint32_t)number);
    uint64_t rest = (uint64_t)number;
    if (number < 0) {
        *at++ = '-';
        rest = -rest;
    }
    uint16_t groups[LONGEST_NUMBER / 4];
    size_t count = 0;
    for (; rest > 9999; rest /= 10000)
        groups[count++] = (uint16_t)(rest % 10000);
    at = write_first_group(at, (uint32_t)rest);
    while (count)
        at = write_group(at, groups[--count], 0);
    return at;
}

void buffer_add_number(Buffer *buffer, int64_t number)
{
    const char *end = write_number(buffer_room(buffer, LONGEST_NUMBER), number);
    buffer->length = (size_t)(end - buffer->bytes);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    enum { USUAL_LENGTH = 96 };
    char *room = buffer_room(buffer, USUAL_LENGTH);
    size_t size = buffer->capacity - buffer->length;
    size_t length = (size_t)vsnprintf(room, size, format, arguments);
    if (length >= size)
        vsnprintf(buffer_room(buffer, length), length + 1, format, again);
    va_end(again);
    buffer->length += length;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

Text buffer_text(Buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return (Text){buffer->bytes, buffer->length};
}

const char *arena_format(Arena *arena, const char *format, ...)
{
    Buffer buffer = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&buffer, format, arguments);
    va_end(arguments);
    return buffer.bytes;
}
