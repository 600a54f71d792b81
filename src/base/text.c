#include "base/text.h"

#include "base/sixteen.h"

#include <ctype.h>
#include <sys/param.h>

/* The first place from `at` to `last` where `part` starts, or NULL. */
static const char *find_between(const char *at, const char *last, Text part)
{
    for (; at <= last; at++)
        if (*at == *part.start && text_equal((Text){at, part.length}, part))
            return at;
    return NULL;
}

/* It looks for two of the part's bytes in many places at once, which for parts as short as ours is
 * several times as fast as memmem. A space would be found too often. */
static const char *find(Text text, Text part)
{
    enum { STRIDE = 2 * sizeof(Sixteen) };
    if (!part.length || text.length < part.length)
        return part.length ? NULL : text.start;
    size_t far = part.length - 1;
    while (far && part.start[far] == ' ')
        far--;
    const uint8_t first = (uint8_t)part.start[0], other = (uint8_t)part.start[far];
    const char *at = text.start, *last = text_end(text) - part.length, *found;
    for (; last - at >= STRIDE; at += STRIDE) {
        Sixteen hits = {0};
        for (size_t i = 0; i < STRIDE; i += sizeof(Sixteen))
            hits |= (Sixteen)((sixteen_at(at + i) == first) & (sixteen_at(at + i + far) == other));
        if (sixteen_any(hits) && (found = find_between(at, at + STRIDE - 1, part)))
            return found;
    }
    return find_between(at, last, part);
}

bool text_contains(Text text, Text part)
{
    return text.length && find(text, part);
}

Text text_from(Text text, Text part)
{
    if (!text.length)
        return text;
    const char *found = find(text, part);
    return text_between(found ? found : text_end(text), text_end(text));
}

Text text_before(Text text, Text part)
{
    return (Text){text.start, text.length - text_from(text, part).length};
}

bool text_strip_suffix(Text *text, Text suffix)
{
    if (text->length < suffix.length ||
        memcmp(text_end(*text) - suffix.length, suffix.start, suffix.length) != 0)
        return false;
    text->length -= suffix.length;
    return true;
}

bool text_strip_prefix(Text *text, Text prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = text_between(text->start + prefix.length, text_end(*text));
    return true;
}

bool text_to_unsigned(Text text, uint64_t *number)
{
    enum { MOST_DIGITS = 18 };
    *number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (i == MOST_DIGITS || text.start[i] < '0' || text.start[i] > '9')
            return false;
        *number = 10 * *number + (unsigned)(text.start[i] - '0');
    }
    return text.length;
}

Text text_split(Text *rest, char separator)
{
    if (!rest->length)
        return *rest;
    const char *end = text_end(*rest);
    const char *found = memchr(rest->start, separator, rest->length);
    Text head = text_between(rest->start, found ? found : end);
    *rest = text_between(found ? found + 1 : end, end);
    return head;
}

Text text_copy(Arena *arena, Text text)
{
    char *copy = arena_take(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    return (Text){copy, text.length};
}

Text text_copy_padded(Arena *arena, Text text)
{
    char *copy = arena_take_zeroed(arena, text.length + PADDED_SIZE);
    return (Text){memcpy(copy, text.start, text.length), text.length};
}

enum { LONGEST_SUGGESTION = 64 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static size_t edit_distance(Text a, Text b)
{
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            size_t by_gap = MIN(above[j], row[j - 1]) + 1;
            size_t by_pair = above[j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]);
            row[j] = MIN(by_gap, by_pair);
            if (i > 1 && j > 1 && same_letter(a.start[i - 1], b.start[j - 2]) &&
                same_letter(a.start[i - 2], b.start[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

/* A set with one bit for each letter or digit, ignoring case. */
static uint64_t letters_of(Text text)
{
    uint64_t letters = 0;
    for (size_t i = 0; i < text.length; i++)
        letters |= UINT64_C(1) << (text.start[i] & (text.start[i] > '@' ? 31 : 63));
    return letters;
}

void suggestion_offer(Suggestion *suggestion, Text candidate)
{
    if (suggestion->typed.length > LONGEST_SUGGESTION || candidate.length > LONGEST_SUGGESTION)
        return;
    size_t bound = MIN(2 + suggestion->typed.length / 4,
                       suggestion->best.length ? suggestion->distance : SIZE_MAX);
    /* Each letter that only one of the two has takes an edit, which rules most candidates out. */
    uint64_t typed = letters_of(suggestion->typed), offered = letters_of(candidate);
    if (count_ones(typed & ~offered) >= bound || count_ones(offered & ~typed) >= bound)
        return;
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (distance < bound) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
