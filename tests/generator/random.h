/* Seeded random choices, and the constants that tend to find faults. */
#ifndef GCNOPT_TESTS_RANDOM_H
#define GCNOPT_TESTS_RANDOM_H

#include "base/bits.h"
#include "base/vector.h"
#include "isa/op.h"

typedef struct Random {
    uint64_t state;
} Random;

static inline Random random_seeded(uint64_t seed)
{
    return (Random){hash_mix(hash_mix(1, seed), 0)};
}

static inline uint64_t random_bits(Random *random)
{
    return hash_mix(hash_mix(0, ++random->state), 0);
}

static inline unsigned random_below(Random *random, size_t limit)
{
    return (unsigned)((random_bits(random) >> 32) * limit >> 32);
}

static inline bool chance(Random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

#define ONE_OF(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* An immediate for an operand of this type, as MIR would write it. */
int64_t random_constant(Random *random, Type type);

/* One that a rule might mistake for `value`. */
int64_t random_neighbour(Random *random, int64_t value);

#endif
