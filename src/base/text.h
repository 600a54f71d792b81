/* A run of bytes that someone else owns. It need not end in NUL. */
#ifndef GCNOPT_BASE_TEXT_H
#define GCNOPT_BASE_TEXT_H

#include "base/arena.h"
#include "base/bits.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Text {
    const char *start;
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})

/* The same, in a static initialiser. */
#define STATIC_TEXT(literal) {"" literal, sizeof(literal) - 1}

/* A padded text lies in at least this many bytes, so a short one is copied in one fixed move. */
enum { PADDED_SIZE = 32 };
#define STATIC_PADDED_TEXT(literal) \
    {(const char[sizeof(literal) + PADDED_SIZE]){literal}, sizeof(literal) - 1}

/* The arguments of a "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).start

ALWAYS_INLINE Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text)
{
    return text.start + text.length;
}

/* The 8 bytes at `at`, which need not be aligned. */
ALWAYS_INLINE uint64_t eight_bytes_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* A text's last 8 bytes, or all of a shorter one, from loads that may overlap. */
ALWAYS_INLINE uint64_t text_last_bytes(Text text)
{
    uint32_t low, high;
    if (text.length >= 8)
        return eight_bytes_at(text_end(text) - 8);
    if (text.length >= 4) {
        memcpy(&low, text.start, 4);
        memcpy(&high, text_end(text) - 4, 4);
        return (uint64_t)high << 32 | low;
    }
    uint64_t word = 0;
    for (size_t i = 0; i < text.length; i++)
        word = word << 8 | (unsigned char)text.start[i];
    return word;
}

/* Stirs the text into a running hash. */
static inline uint64_t text_hash(uint64_t hash, Text text)
{
    hash += text.length;
    for (size_t done = 0; done + 8 < text.length; done += 8)
        hash = hash_mix(hash, eight_bytes_at(text.start + done));
    return hash_mix(hash, text_last_bytes(text));
}

/* Names are so short that this is done before a call to memcmp would have begun. */
ALWAYS_INLINE bool text_starts_with(Text text, Text prefix)
{
    if (text.length < prefix.length)
        return false;
    for (size_t done = 0; done + 8 < prefix.length; done += 8)
        if (eight_bytes_at(text.start + done) != eight_bytes_at(prefix.start + done))
            return false;
    return text_last_bytes((Text){text.start, prefix.length}) == text_last_bytes(prefix);
}

ALWAYS_INLINE bool text_equal(Text a, Text b)
{
    return a.length == b.length && text_starts_with(a, b);
}

ALWAYS_INLINE bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

bool text_contains(Text text, Text part);

/* From the first `part` on; if there is none, empty and at the end of `text`. */
Text text_from(Text text, Text part);

/* Up to the first `part`; if there is none, all. */
Text text_before(Text text, Text part);

/* Removes `suffix` from the end of `text`, if it is there. */
bool text_strip_suffix(Text *text, Text suffix);

bool text_strip_prefix(Text *text, Text prefix);

/* Of a decimal or hexadecimal digit; 16 for any other character. */
static inline unsigned digit_value(char c)
{
    char letter = (char)(c | ' ');
    return c >= '0' && c <= '9'             ? (unsigned)(c - '0')
           : letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a' + 10)
                                            : 16;
}

/* False unless it is a decimal number of at most 18 digits, and nothing else. */
bool text_to_unsigned(Text text, uint64_t *number);

/* Takes what comes before the first `separator` (or all) out of `rest`, with the separator. */
Text text_split(Text *rest, char separator);

/* The copy ends in NUL. */
Text text_copy(Arena *arena, Text text);
Text text_copy_padded(Arena *arena, Text text);

/* Finds the likeliest intended spelling of `typed`: offer every candidate, then read `best`, which
 * stays empty if none is close. */
typedef struct Suggestion {
    Text typed, best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Text candidate);

#endif
