/* A hash table of aligned words. A 64-bit hash of its address stands for each. */
#include "interp/byte_map.h"

struct MapEntry {
    uint64_t key;
    Bytes bytes;
    uint32_t generation;
};

void byte_map_clear(ByteMap *map)
{
    map->generation++;
    map->count = 0;
}

static bool is_in_use(const ByteMap *map, const MapEntry *entry)
{
    return entry->bytes.present && entry->generation == map->generation;
}

/* Neighbouring words get neighbouring keys, and so mostly share a cache line. */
static uint64_t key_of(Address address)
{
    return hash_mix(address.space, address.offset / 16) + address.offset / 4 % 4;
}

/* The key's entry, or the free one where it would go. */
static MapEntry *find(const ByteMap *map, uint64_t key)
{
    for (uint64_t slot = key;; slot++) {
        MapEntry *entry = &map->entries[slot & (map->capacity - 1)];
        if (!is_in_use(map, entry) || entry->key == key)
            return entry;
    }
}

static void grow(Arena *arena, ByteMap *map)
{
    ByteMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 64;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (is_in_use(&old, &old.entries[i]))
            *find(map, old.entries[i].key) = old.entries[i];
}

static Bytes read_aligned(const ByteMap *map, Address address)
{
    const MapEntry *entry = find(map, key_of(address));
    return is_in_use(map, entry) ? entry->bytes : (Bytes){0};
}

static void write_aligned(Arena *arena, ByteMap *map, Address address, Bytes bytes)
{
    if (!bytes.present)
        return;
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    uint64_t key = key_of(address);
    MapEntry *entry = find(map, key);
    if (is_in_use(map, entry))
        bytes = bytes_overlay(bytes, entry->bytes);
    else
        map->count++;
    *entry = (MapEntry){key, bytes, map->generation};
}

static Bytes shift_up(Bytes bytes, unsigned bits)
{
    return (Bytes){bytes.value << bits, bytes.undefined << bits, bytes.present << bits};
}

static Bytes shift_down(Bytes bytes, unsigned bits)
{
    return (Bytes){bytes.value >> bits, bytes.undefined >> bits, bytes.present >> bits};
}

Bytes byte_map_read(const ByteMap *map, Address address, uint32_t wanted)
{
    if (!map->count)
        return (Bytes){0};
    unsigned skipped = 8 * (address.offset % 4);
    Bytes bytes = shift_down(read_aligned(map, address), skipped);
    if (skipped && wanted >> (32 - skipped))
        bytes = bytes_overlay(bytes,
                              shift_up(read_aligned(map, address_plus(address, 4)), 32 - skipped));
    return bytes_within(bytes, wanted);
}

void byte_map_write(Arena *arena, ByteMap *map, Address address, Bytes bytes)
{
    unsigned skipped = 8 * (address.offset % 4);
    write_aligned(arena, map, address, shift_up(bytes, skipped));
    if (skipped)
        write_aligned(arena, map, address_plus(address, 4), shift_down(bytes, 32 - skipped));
}
