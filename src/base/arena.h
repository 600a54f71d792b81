/* Memory that is handed out in order and given back all at once. */
#ifndef GCNOPT_BASE_ARENA_H
#define GCNOPT_BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <string.h>

#ifdef GCNOPT_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

typedef struct Chunk Chunk;

/* Start one as (Arena){.exhausted = &jump}. No allocation returns NULL: when memory runs out the
 * arena jumps there, or aborts if there is nowhere to jump. Nothing else owns memory, so the jump
 * leaks nothing. */
typedef struct Arena {
    char *next;
    size_t left;
    Chunk *first, *current;
    jmp_buf *exhausted;
    struct Arena *lender; /* or NULL; see arena_within */
} Arena;

enum { ARENA_ALIGNMENT = 8 };

/* An empty arena that borrows its chunks from a longer-lived one, which must never be reset. The
 * two then fill one huge page between them. */
static inline Arena arena_within(Arena *lender)
{
    return (Arena){.exhausted = lender->exhausted, .lender = lender};
}

void arena_add_chunk(Arena *arena, size_t size);

/* Forgets every allocation but keeps the memory, whose pages are already mapped. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* Uninitialised bytes. */
static inline void *arena_take(Arena *arena, size_t size)
{
    size_t padded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (padded >= arena->left)
        arena_add_chunk(arena, padded);
    char *start = arena->next;
    arena->next += padded;
    arena->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    return start;
}

static inline void *arena_take_zeroed(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_take_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_take_zeroed(arena, sizeof(Type) * (count)))

#endif
