#include "base/arena.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Chunk {
    Chunk *next;
    size_t size;
    bool is_borrowed;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* Fresh memory costs a page fault for each 4 KB, which is many times the cost of filling it. So an
 * arena that outgrows its first chunk asks for huge pages, of which one costs about 30 faults. */
#ifdef GCNOPT_ASAN
enum { FIRST_CHUNK = 16 << 10, HUGE_PAGE = 64 << 10 }; /* all of a chunk must be poisoned */
#else
enum { FIRST_CHUNK = 96 << 10, HUGE_PAGE = 2 << 20 };
#endif
enum { BORROWED_CHUNK = HUGE_PAGE / 8 - 1024 };

static Chunk *allocate_chunk(const Arena *arena, size_t at_least)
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
    return chunk;
}

/* Borrowed chunks are all of one size, so that they can always be used again. An arena's first is
 * its own: a small input then needs no huge page. */
static Chunk *new_chunk(const Arena *arena, size_t at_least)
{
    Chunk *chunk;
    if (arena->lender && arena->current && at_least <= BORROWED_CHUNK) {
        chunk = arena_take(arena->lender, sizeof(Chunk) + BORROWED_CHUNK);
        *chunk = (Chunk){.size = BORROWED_CHUNK, .is_borrowed = true};
    } else {
        chunk = allocate_chunk(arena, at_least);
    }
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
}

void arena_add_chunk(Arena *arena, size_t size)
{
    Chunk **link = arena->current ? &arena->current->next : &arena->first;
    /* A spare chunk that is too small goes, so the arena never outgrows its largest use by much. */
    Chunk **spare = link;
    while (*spare && (*spare)->size < size) {
        Chunk *small = *spare;
        if (small->is_borrowed) {
            spare = &small->next;
        } else {
            *spare = small->next;
            free(small);
        }
    }
    Chunk *chunk = *spare ? *spare : new_chunk(arena, size);
    *spare = chunk->next;
    chunk->next = *link;
    *link = chunk;
    arena->current = *link;
    arena->next = arena->current->bytes;
    arena->left = arena->current->size;
}

void arena_reset(Arena *arena)
{
    for (Chunk *chunk = arena->first; arena->current && chunk != arena->current->next;
         chunk = chunk->next)
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    *arena = (Arena){.first = arena->first, .exhausted = arena->exhausted, .lender = arena->lender};
}

void arena_free(Arena *arena)
{
    while (arena->first) {
        Chunk *chunk = arena->first;
        arena->first = chunk->next;
        if (!chunk->is_borrowed)
            free(chunk);
    }
    *arena = (Arena){.exhausted = arena->exhausted, .lender = arena->lender};
}
