/* A hash table whose chains only grow at the front, so it needs no lock. */
#include "prove/answers.h"

#include <stdatomic.h>

enum { CHAINS = 1 << 14, MOST_BYTES = 256 << 20 };

typedef struct Known {
    const struct Known *next;
    Text query;
    Answer answer;
} Known;

typedef _Atomic(const Known *) Chain;

struct Answers {
    Chain chains[CHAINS];
    atomic_size_t bytes;
};

Answers *answers_new(Arena *arena)
{
    return ARENA_NEW(arena, Answers);
}

static Chain *chain_of(Answers *answers, Text query)
{
    return &answers->chains[text_hash(0, query) % CHAINS];
}

Answer answers_find(Answers *answers, Text query)
{
    for (const Known *known = *chain_of(answers, query); known; known = known->next)
        if (text_equal(known->query, query))
            return known->answer;
    return ANSWER_NONE;
}

void answers_add(Answers *answers, Arena *arena, Text query, Answer answer)
{
    if (atomic_fetch_add(&answers->bytes, query.length) > MOST_BYTES)
        return;
    Known *known = ARENA_NEW(arena, Known);
    *known = (Known){NULL, text_copy(arena, query), answer};
    Chain *chain = chain_of(answers, query);
    while (!atomic_compare_exchange_weak(chain, &known->next, known))
        continue;
}
