#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

struct Chunk {
    Chunk *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* An arena of megabytes asks for huge pages, to have fewer faults. A small arena does not: in a
 * virtual machine, one huge page can take longer than a whole run. */
enum {
    PAGE = 4 << 10,
    HUGE_PAGE = 2 << 20,
    SHARED_CHUNK = 64 << 10,
    LARGEST_SHARER = SHARED_CHUNK / 4,
    MOST_IN_PAGES = 8 << 20,
};

/* Linux's MADV_POPULATE_WRITE, which glibc names only from 2.35. */
enum { POPULATE_WRITE = 23 };

static Chunk *checked(const Arena *arena, Chunk *chunk, size_t size)
{
    if (!chunk && arena->exhausted)
        longjmp(*arena->exhausted, 1);
    if (!chunk)
        abort();
    *chunk = (Chunk){.size = size - sizeof(Chunk)};
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
}

static Chunk *new_chunk(const Arena *arena, size_t size, bool is_huge)
{
    size += sizeof(Chunk);
    if (!is_huge)
        return checked(arena, malloc(size), size);
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    Chunk *chunk = aligned_alloc(HUGE_PAGE, size);
    if (chunk)
        madvise(chunk, size, MADV_HUGEPAGE); /* only a hint */
    return checked(arena, chunk, size);
}

static Chunk **link_after_current(Chunks *chunks)
{
    return chunks->current ? &chunks->current->next : &chunks->first;
}

/* A spare chunk that is too small goes, so the arena never outgrows its largest use by much. */
static void *take_own_chunk(Arena *arena, size_t size)
{
    Chunk **link = link_after_current(&arena->own);
    while (*link && (*link)->size < size) {
        Chunk *small = *link;
        *link = small->next;
        free(small);
    }
    if (!*link)
        *link = new_chunk(arena, size, size > MOST_IN_PAGES);
    arena->own.current = *link;
    return (*link)->bytes;
}

/* NULL if there is none. */
static Chunk *take_spare(Spares *spares)
{
    pthread_mutex_lock(&spares->lock);
    Chunk *chunk = spares->first;
    if (chunk) {
        spares->first = chunk->next;
        chunk->next = NULL;
    }
    pthread_mutex_unlock(&spares->lock);
    return chunk;
}

/* Moves all from this link on. */
static void leave_spares(Spares *spares, Chunk **link)
{
    Chunk *last = *link;
    if (!last)
        return;
    while (last->next)
        last = last->next;
    pthread_mutex_lock(&spares->lock);
    last->next = spares->first;
    spares->first = *link;
    pthread_mutex_unlock(&spares->lock);
    *link = NULL;
}

/* An arena that has filled one chunk will fill the next, and pages cost less all at once. */
static Chunk *new_shared_chunk(const Arena *arena)
{
    bool is_huge = arena->shared_count >= MOST_IN_PAGES / SHARED_CHUNK;
    Chunk *chunk = new_chunk(arena, SHARED_CHUNK, is_huge);
    char *first_page = (char *)chunk - (uintptr_t)chunk % PAGE;
    if (arena->shared_count)
        madvise(first_page, SHARED_CHUNK + PAGE, POPULATE_WRITE); /* only a hint */
    return chunk;
}

static Chunk *take_shared_chunk(Arena *arena)
{
    Chunk **link = link_after_current(&arena->shared);
    if (!*link && arena->spares)
        *link = take_spare(arena->spares);
    if (!*link)
        *link = new_shared_chunk(arena);
    arena->shared_count++;
    return arena->shared.current = *link;
}

void *arena_take_chunk(Arena *arena, size_t size)
{
    if (size > LARGEST_SHARER)
        return take_own_chunk(arena, size);
    Chunk *chunk = take_shared_chunk(arena);
    arena->next = chunk->bytes + size;
    arena->left = chunk->size - size;
    return chunk->bytes;
}

/* Most pools stay small, so a pool has whole chunks only from its second filling. */
void pool_refill(Pool *pool, Arena *arena)
{
    Chunk *chunk = pool->next ? take_shared_chunk(arena) : NULL;
    *pool = chunk ? (Pool){chunk->bytes, chunk->size}
                  : (Pool){arena_take(arena, LARGEST_SHARER), LARGEST_SHARER};
}

static void rewind_chunks(Chunks *chunks)
{
    for (Chunk *chunk = chunks->first; chunks->current; chunk = chunk->next) {
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        if (chunk == chunks->current)
            chunks->current = NULL;
    }
}

void arena_reset(Arena *arena)
{
    rewind_chunks(&arena->shared);
    rewind_chunks(&arena->own);
    arena->left = arena->shared_count = 0;
    if (arena->spares && arena->shared.first)
        leave_spares(arena->spares, &arena->shared.first->next);
}

static void free_chunks(Chunk *chunk)
{
    for (Chunk *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
}

void arena_free(Arena *arena)
{
    rewind_chunks(&arena->shared);
    if (arena->spares)
        leave_spares(arena->spares, &arena->shared.first);
    free_chunks(arena->shared.first);
    free_chunks(arena->own.first);
    *arena = (Arena){.exhausted = arena->exhausted, .spares = arena->spares};
}

void spares_free(Spares *spares)
{
    free_chunks(spares->first);
    pthread_mutex_destroy(&spares->lock);
}
