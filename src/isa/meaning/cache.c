/* Finding the term of a computation, which is expanded only when it is first met. */
#include "isa/meaning.h"

typedef struct CachedTerm {
    Computation computation;
    const Term *term; /* NULL in an empty slot */
} CachedTerm;

static CachedTerm *slot_for(const TermCache *cache, const Computation *computation)
{
    uint64_t words[(sizeof *computation + 7) / 8] = {0}, hash = 0;
    memcpy(words, computation, sizeof *computation);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = hash_mix(hash, words[i]);
    for (;; hash++) {
        CachedTerm *slot = &cache->slots[hash & (cache->capacity - 1)];
        if (!slot->term || !memcmp(&slot->computation, computation, sizeof *computation))
            return slot;
    }
}

SELDOM static void grow(TermCache *cache)
{
    enum { FIRST_CAPACITY = 32 };
    TermCache grown = *cache;
    grown.capacity = cache->capacity ? 2 * cache->capacity : FIRST_CAPACITY;
    grown.slots = ARENA_ARRAY(cache->arena, CachedTerm, grown.capacity);
    for (uint32_t i = 0; i < cache->capacity; i++)
        if (cache->slots[i].term)
            *slot_for(&grown, &cache->slots[i].computation) = cache->slots[i];
    *cache = grown;
}

const Term *meaning_of(TermCache *cache, const Computation *computation)
{
    if (2 * cache->count >= cache->capacity)
        grow(cache);
    CachedTerm *slot = slot_for(cache, computation);
    if (!slot->term) {
        *slot = (CachedTerm){*computation, meaning_expand(computation, cache->arena)};
        cache->count++;
    }
    return slot->term;
}
