/* Arrays that grow inside an arena. A zeroed vector is empty. */
#ifndef GCNOPT_BASE_VECTOR_H
#define GCNOPT_BASE_VECTOR_H

#include "base/arena.h"

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define VECTOR(Type)              \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

OUT_OF_LINE void *vector_grow(Arena *arena, const void *items, uint32_t *capacity,
                              size_t item_size);

#define VECTOR_PUSH(arena, vector, item)                                                        \
    do {                                                                                        \
        if ((vector).count == (vector).capacity)                                                \
            (vector).items =                                                                    \
                vector_grow(arena, (vector).items, &(vector).capacity, sizeof *(vector).items); \
        (vector).items[(vector).count] = (item);                                                \
        (vector).count++;                                                                       \
    } while (0)

/* Gives an empty vector room that it is expected to need, so that it does not grow step by step. */
#define VECTOR_EXPECT(arena, vector, room)                                              \
    do {                                                                                \
        if ((vector).capacity >= (room))                                                \
            break;                                                                      \
        (vector).capacity = (room);                                                     \
        (vector).items = arena_take(arena, (vector).capacity * sizeof *(vector).items); \
    } while (0)

#define VECTOR_LAST(vector) ((vector).items[(vector).count - 1])
#define VECTOR_POP(vector) ((vector).items[--(vector).count])

#endif
