#include "base/buffer.h"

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

void buffer_add_digits(Buffer *buffer, uint64_t number)
{
    size_t length = 1U + (number > 9) + (number > 99) + (number > 999);
    for (uint64_t rest = number; rest > 9999; rest /= 10)
        length++;
    char *digits = buffer_room(buffer, length);
    buffer->length += length;
    for (; length > 0; number /= 10)
        digits[--length] = (char)('0' + number % 10);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(buffer_room(buffer, length), length + 1, format, arguments);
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
