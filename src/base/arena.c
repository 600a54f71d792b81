#include "base/arena.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Chunk {
    Chunk *next;
    size_t size;
    char bytes[];
};

/* Fresh memory costs a page fault for each 4 KB, which is many times the cost of filling it. So an
 * arena that outgrows its first chunk asks for huge pages, of which one costs about 30 faults. */
#ifdef GCNOPT_ASAN
enum { FIRST_CHUNK = 16 << 10, HUGE_PAGE = 64 << 10 }; /* all of a chunk must be poisoned */
#else
enum { FIRST_CHUNK = 96 << 10, HUGE_PAGE = 2 << 20 };
#endif

static Chunk *new_chunk(const Arena *arena, size_t at_least)
{
    bool is_huge = arena->current || at_least > FIRST_CHUNK;
    size_t pages = (sizeof(Chunk) + at_least + HUGE_PAGE - 1) / HUGE_PAGE;
    size_t size = is_huge ? pages * HUGE_PAGE - sizeof(Chunk) : FIRST_CHUNK;
    Chunk *chunk =
        is_huge ? aligned_alloc(HUGE_PAGE, sizeof(Chunk) + size) : malloc(sizeof(Chunk) + size);
    if (!chunk && arena->exhausted)
        longjmp(*arena->exhausted, 1);
    if (!chunk)
        abort();
    if (is_huge)
        madvise(chunk, sizeof(Chunk) + size, MADV_HUGEPAGE); /* only a hint */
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
