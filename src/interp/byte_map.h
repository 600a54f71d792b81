/* A sparse array of bytes, which is read and written up to a word at a time, at any alignment. */
#ifndef GCNOPT_INTERP_BYTE_MAP_H
#define GCNOPT_INTERP_BYTE_MAP_H

#include "base/arena.h"
#include "base/bits.h"

typedef struct Address {
    uint64_t space; /* a hash; bytes of different spaces never overlap */
    uint64_t offset;
    bool is_32_bit; /* offsets wrap at 2^32 */
} Address;

static inline Address address_plus(Address address, uint64_t bytes)
{
    address.offset = (address.offset + bytes) & low_mask(address.is_32_bit ? 32 : 64);
    return address;
}

/* The same offset in one of many copies of the space. */
static inline Address address_in_copy(Address address, uint64_t copy)
{
    address.space = hash_mix(address.space, copy);
    return address;
}

/* Some of the four bytes from an address on. The others are 0 in all three. */
typedef struct Bytes {
    uint32_t value, undefined;
    uint32_t present; /* 0xff for each */
} Bytes;

static inline Bytes bytes_within(Bytes bytes, uint32_t mask)
{
    return (Bytes){bytes.value & mask, bytes.undefined & mask, bytes.present & mask};
}

/* All that `top` has, and from `bottom` the rest. */
static inline Bytes bytes_overlay(Bytes top, Bytes bottom)
{
    bottom = bytes_within(bottom, ~top.present);
    return (Bytes){top.value | bottom.value, top.undefined | bottom.undefined,
                   top.present | bottom.present};
}

typedef struct MapEntry MapEntry;

/* A zeroed one is empty. */
typedef struct ByteMap {
    MapEntry *entries;
    uint32_t count, capacity;
    uint32_t generation; /* entries of any other count as free */
} ByteMap;

void byte_map_clear(ByteMap *map);

/* Those of the wanted bytes that it has. */
Bytes byte_map_read(const ByteMap *map, Address address, uint32_t wanted);
void byte_map_write(Arena *arena, ByteMap *map, Address address, Bytes bytes);

#endif
