#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { CACHE_LINE = 64, PAGE = 4 << 10, HUGE_PAGE = 2 << 20 };

struct Chunk {
    Chunk *next;
    size_t size;
    _Alignas(CACHE_LINE) char bytes[];
};

/* Memory of many megabytes is asked for in huge pages, to have fewer faults. Less is not: in a
 * virtual machine, one huge page can take longer than a whole run. */
enum {
    SHARED_CHUNK = HUGE_PAGE / 64 - CACHE_LINE, /* with its header */
    SMALL_SLAB = 16 * SHARED_CHUNK,
    FIRST_POOL = 8 << 10,
    MOST_IN_PAGES = 16 << 20,
};

/* Linux's MADV_POPULATE_WRITE, which glibc names only from 2.35. */
enum { POPULATE_WRITE = 23 };

static Chunk *checked(const Arena *arena, Chunk *chunk)
{
    if (!chunk && arena->exhausted)
        longjmp(*arena->exhausted, 1);
    if (!chunk)
        abort();
    return chunk;
}

static Chunk *chunk_at(void *memory, size_t size)
{
    Chunk *chunk = memory;
    ASAN_UNPOISON_MEMORY_REGION(chunk, sizeof *chunk);
    *chunk = (Chunk){.size = size - sizeof *chunk};
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
}

/* NULL if there is no memory. */
static Chunk *new_chunk(size_t size, bool is_huge)
{
    size_t alignment = is_huge ? HUGE_PAGE : CACHE_LINE;
    size = roundup(sizeof(Chunk) + size, alignment);
    void *memory = aligned_alloc(alignment, size);
    if (memory && is_huge)
        madvise(memory, size, MADV_HUGEPAGE); /* only a hint */
    return memory ? chunk_at(memory, size) : NULL;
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
        *link = checked(arena, new_chunk(size, size > MOST_IN_PAGES));
    arena->own.current = *link;
    return (*link)->bytes;
}

static bool add_slab(Spares *spares)
{
    bool is_huge = spares->slab_count >= MOST_IN_PAGES / SMALL_SLAB;
    Chunk *slab = new_chunk(is_huge ? HUGE_PAGE - sizeof *slab : SMALL_SLAB, is_huge);
    if (slab) {
        slab->next = spares->slabs;
        spares->slabs = slab;
        spares->slab_count++;
        spares->uncut = spares->unpopulated = 0;
    }
    return slab;
}

/* How many bytes to fault in, from the next chunk on. The steps grow with the memory in use. */
static size_t next_population(Spares *spares)
{
    if (spares->uncut < spares->unpopulated)
        return 0;
    size_t size = MIN(spares->slab_count * SHARED_CHUNK, SMALL_SLAB / 2);
    spares->unpopulated = MIN(spares->uncut + size, spares->slabs->size);
    return spares->unpopulated - spares->uncut;
}

/* NULL if there is no memory. Pages cost less all at once, if they will all be used. */
static Chunk *cut_chunk(Spares *spares, bool will_fill)
{
    pthread_mutex_lock(&spares->lock);
    bool has_room =
        (spares->slabs && spares->uncut + SHARED_CHUNK <= spares->slabs->size) || add_slab(spares);
    char *start = has_room ? spares->slabs->bytes + spares->uncut : NULL;
    size_t population = has_room && will_fill ? next_population(spares) : 0;
    spares->uncut += has_room ? SHARED_CHUNK : 0;
    pthread_mutex_unlock(&spares->lock);
    size_t offset = (uintptr_t)start % PAGE;
    if (population) /* only a hint */
        madvise(start - offset, offset + population, POPULATE_WRITE);
    return start ? chunk_at(start, SHARED_CHUNK) : NULL;
}

/* NULL if there is no memory. */
static Chunk *take_spare(Spares *spares, bool will_fill)
{
    pthread_mutex_lock(&spares->lock);
    Chunk *chunk = spares->first;
    if (chunk) {
        spares->first = chunk->next;
        chunk->next = NULL;
    }
    pthread_mutex_unlock(&spares->lock);
    return chunk ? chunk : cut_chunk(spares, will_fill);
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

void spares_stock(Spares *spares)
{
    Chunk *chunk = cut_chunk(spares, true);
    leave_spares(spares, &chunk);
}

/* An arena that has filled one chunk is likely to fill the next. */
static Chunk *take_shared_chunk(Arena *arena)
{
    Chunk **link = link_after_current(&arena->shared);
    if (!*link)
        *link = checked(arena, arena->spares ? take_spare(arena->spares, arena->shared.first)
                                             : new_chunk(SHARED_CHUNK - sizeof(Chunk), false));
    return arena->shared.current = *link;
}

void *arena_take_chunk(Arena *arena, size_t size)
{
    if (size > SHARED_CHUNK - sizeof(Chunk))
        return take_own_chunk(arena, size);
    Chunk *chunk = take_shared_chunk(arena);
    if (chunk->size - size > arena->left) {
        arena->next = chunk->bytes + size;
        arena->left = chunk->size - size;
    }
    return chunk->bytes;
}

/* Most pools stay small, so a pool has whole chunks only from its second filling. */
void pool_refill(Pool *pool, Arena *arena)
{
    Chunk *chunk = pool->next ? take_shared_chunk(arena) : NULL;
    *pool = chunk ? (Pool){chunk->bytes, chunk->size}
                  : (Pool){arena_take(arena, FIRST_POOL), FIRST_POOL};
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
    arena->left = 0;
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
    free_chunks(spares->slabs);
    pthread_mutex_destroy(&spares->lock);
}
