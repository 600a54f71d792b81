/* Writing into a buffer through a bare pointer. Each function takes the place to write at and
 * returns the place after it, so room is asked for once for many short pieces. */
#ifndef GCNOPT_MIR_PEN_H
#define GCNOPT_MIR_PEN_H

#include "base/buffer.h"

/* The short pieces that may be put before room must be asked for again. */
enum { PEN_ROOM = 512 };

static inline char *pen_down(Buffer *out)
{
    return buffer_room(out, PEN_ROOM);
}

/* Hands the buffer back, so that other code can add to it. */
static inline Buffer *pen_up(Buffer *out, const char *at)
{
    out->length = (size_t)(at - out->bytes);
    return out;
}

static inline char *pen_room(Buffer *out, char *at)
{
    return out->bytes + out->capacity - at > PEN_ROOM ? at : pen_down(pen_up(out, at));
}

ALWAYS_INLINE char *put(char *at, const char *literal)
{
    memcpy(at, literal, strlen(literal)); /* NOLINT(bugprone-not-null-terminated-result) */
    return at + strlen(literal);
}

/* Text of any length. It leaves fresh room. */
static inline char *put_text(Buffer *out, char *at, Text text)
{
    if ((size_t)(out->bytes + out->capacity - at) <= text.length + PEN_ROOM)
        at = buffer_room(pen_up(out, at), text.length + PEN_ROOM);
    memcpy(at, text.start, text.length);
    return at + text.length;
}

static inline char *put_padded(Buffer *out, char *at, Text text)
{
    if (text.length > PADDED_SIZE)
        return put_text(out, at, text);
    memcpy(at, text.start, PADDED_SIZE);
    return at + text.length;
}

#endif
