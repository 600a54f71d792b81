/* Sixteen bytes, compared all at once. A comparison gives 0xff in each place where it holds. */
#ifndef GCNOPT_MIR_SIXTEEN_H
#define GCNOPT_MIR_SIXTEEN_H

#include "base/bits.h"
#include "base/text.h"

#include <endian.h>

typedef uint8_t Sixteen __attribute__((vector_size(16)));
typedef int8_t SignedSixteen __attribute__((vector_size(16)));
typedef uint16_t EightPairs __attribute__((vector_size(16)));
typedef uint64_t TwoWords __attribute__((vector_size(16)));

ALWAYS_INLINE Sixteen sixteen_at(const char *at)
{
    Sixteen bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Moving the range to the bottom of the signed bytes makes this a single comparison. */
ALWAYS_INLINE Sixteen sixteen_outside(Sixteen bytes, char first, char last)
{
    SignedSixteen moved = (SignedSixteen)(bytes + (uint8_t)(INT8_MIN - first));
    return (Sixteen)(moved > (int8_t)(INT8_MIN + last - first));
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

/* The place of the first byte that is not zero; 16 if there is none. */
ALWAYS_INLINE unsigned sixteen_first(Sixteen bytes)
{
    uint64_t first = le64toh(((TwoWords)bytes)[0]), second = le64toh(((TwoWords)bytes)[1]);
    return (first ? trailing_zeros(first) : 64 + trailing_zeros(second)) / 8;
}

/* The sum of the bytes, which must be below 256. */
ALWAYS_INLINE unsigned sixteen_sum(Sixteen bytes)
{
    uint64_t sums = ((TwoWords)bytes)[0] + ((TwoWords)bytes)[1];
    return (unsigned)(sums * UINT64_C(0x0101010101010101) >> 56);
}

#endif
