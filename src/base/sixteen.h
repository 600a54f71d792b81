/* Sixteen bytes, compared all at once. A comparison gives 0xff in each place where it holds. */
#ifndef GCNOPT_BASE_SIXTEEN_H
#define GCNOPT_BASE_SIXTEEN_H

#include "base/text.h"

typedef uint8_t Sixteen __attribute__((vector_size(16)));
typedef uint16_t EightPairs __attribute__((vector_size(16)));
typedef uint64_t TwoWords __attribute__((vector_size(16)));

ALWAYS_INLINE Sixteen sixteen_at(const char *at)
{
    Sixteen bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Where both bytes of a pair, counting from the first, are `c`. */
ALWAYS_INLINE Sixteen sixteen_pairs_of(Sixteen bytes, char c)
{
    return (Sixteen)((EightPairs)bytes == (uint16_t)(c * 0x101));
}

ALWAYS_INLINE bool sixteen_any(Sixteen bytes)
{
    return ((TwoWords)bytes)[0] | ((TwoWords)bytes)[1];
}

/* The sum of the bytes, which must be below 256. */
ALWAYS_INLINE unsigned sixteen_sum(Sixteen bytes)
{
    uint64_t sums = ((TwoWords)bytes)[0] + ((TwoWords)bytes)[1];
    return (unsigned)(sums * UINT64_C(0x0101010101010101) >> 56);
}

#endif
