/* Arithmetic on bit patterns. */
#ifndef GCNOPT_BASE_BITS_H
#define GCNOPT_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* The low `width` bits set, for a width of 0 to 64. */
static inline uint64_t low_mask(unsigned width)
{
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

static inline unsigned count_ones(uint64_t value)
{
    return (unsigned)__builtin_popcountll(value);
}

static inline unsigned trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

/* The bits needed to write `value`: 0 for 0, 8 for 255. */
static inline unsigned bit_length(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* The low `width` bits as a signed number, for a width of 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)(((value & low_mask(width)) ^ sign) - sign);
}

static inline bool fits_signed(int64_t value, unsigned width)
{
    return sign_extend((uint64_t)value, width) == value;
}

static inline bool fits_unsigned(int64_t value, unsigned width)
{
    return (uint64_t)value <= low_mask(width);
}

static inline uint32_t reverse_bits(uint32_t value)
{
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

/* Stirs `value` into a running hash. The multiplier is 2^64 over the golden ratio. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
