#include "base/arena.h"

#include <stdlib.h>

struct Chunk {
    Chunk *next;
    size_t size;
    char bytes[];
};

enum { SMALLEST_CHUNK = 64 << 10, LARGEST_CHUNK = 1 << 20 };

static Chunk *new_chunk(const Arena *arena, size_t at_least)
{
    size_t size = arena->current ? 2 * arena->current->size : SMALLEST_CHUNK;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    if (size < at_least)
        size = at_least;
    Chunk *chunk = malloc(sizeof(Chunk) + size);
    if (!chunk && arena->exhausted)
        longjmp(*arena->exhausted, 1);
    if (!chunk)
        abort();
    *chunk = (Chunk){.size = size};
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

void arena_add_chunk(Arena *arena, size_t size)
{
    Chunk **link = arena->current ? &arena->current->next : &arena->first;
    /* A spare chunk that is too small goes, so the arena never outgrows its largest use by much. */
    while (*link && (*link)->size < size) {
        Chunk *spare = *link;
        *link = spare->next;
        free(spare);
    }
    if (!*link)
        *link = new_chunk(arena, size);
    arena->current = *link;
    arena->next = arena->current->bytes;
    arena->left = arena->current->size;
}

void arena_reset(Arena *arena)
{
    for (Chunk *chunk = arena->first; arena->current && chunk != arena->current->next;
         chunk = chunk->next)
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    *arena = (Arena){.first = arena->first, .exhausted = arena->exhausted};
}

void arena_free(Arena *arena)
{
    while (arena->first) {
        Chunk *chunk = arena->first;
        arena->first = chunk->next;
        free(chunk);
    }
    *arena = (Arena){.exhausted = arena->exhausted};
}
