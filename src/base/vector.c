#include "base/vector.h"

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    size_t used = *capacity * item_size;
    *capacity = *capacity ? 2 * *capacity : 2;
    void *grown = arena_take(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}
