/* Memory that is handed out in order and given back all at once. */
#ifndef GCNOPT_BASE_ARENA_H
#define GCNOPT_BASE_ARENA_H

#include "base/inlining.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#ifdef GCNOPT_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

typedef struct Chunk Chunk;

/* Those after `current` are spare. */
typedef struct Chunks {
    Chunk *first, *current;
} Chunks;

/* Chunks that arenas have finished with, for any thread's to take. Fresh memory costs a fault for
 * each page, which is many times the cost of filling it. */
typedef struct Spares {
    pthread_mutex_t lock;
    Chunk *first;
    Chunk *slabs; /* that they are cut from, newest first */
    size_t slab_count;
    size_t uncut, unpopulated; /* where those parts of the newest start */
} Spares;

#define SPARES_START ((Spares){PTHREAD_MUTEX_INITIALIZER})

/* Adds a chunk whose pages are in place, if there is memory for one. */
void spares_stock(Spares *spares);

/* Once no arena uses them. */
void spares_free(Spares *spares);

/* Start one as (Arena){.exhausted = &jump}. No allocation returns NULL: when memory runs out the
 * arena jumps there, or aborts if there is nowhere to jump. Nothing else owns memory, so the jump
 * leaks nothing. */
typedef struct Arena {
    char *next;
    size_t left;
    Chunks shared, own; /* small allocations share a chunk; a large one has its own */
    jmp_buf *exhausted;
    Spares *spares; /* or NULL, and then it keeps its own */
} Arena;

enum { ARENA_ALIGNMENT = 8 };

/* For arena_take alone. */
OUT_OF_LINE void *arena_take_chunk(Arena *arena, size_t size);

/* Forgets every allocation but keeps the memory, or leaves it among the spares. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* Whether anything has been taken since it was last reset. */
static inline bool arena_is_used(const Arena *arena)
{
    return arena->shared.current || arena->own.current;
}

/* Uninitialised bytes. */
static inline void *arena_take(Arena *arena, size_t size)
{
    size_t padded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    char *start = arena->next;
    if (padded < arena->left) {
        arena->next += padded;
        arena->left -= padded;
    } else {
        start = arena_take_chunk(arena, padded);
    }
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

static inline void *arena_take_zeroed(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

/* Memory of an arena that is kept for small objects of one kind. A walk through them then reads
 * memory densely and in order, which the processor can fetch ahead. A zeroed pool is empty. */
typedef struct Pool {
    char *next;
    size_t left;
} Pool;

/* For pool_take_zeroed alone. */
OUT_OF_LINE void pool_refill(Pool *pool, Arena *arena);

static inline void *pool_take_zeroed(Pool *pool, Arena *arena, size_t size)
{
    if (pool->left < size)
        pool_refill(pool, arena);
    char *start = pool->next;
    pool->next += size;
    pool->left -= size;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return memset(start, 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_take_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_take_zeroed(arena, sizeof(Type) * (count)))

#endif
