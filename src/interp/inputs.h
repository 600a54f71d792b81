/* Invents whatever a function takes from outside: its registers on entry, what it loads and what
 * its calls return. A value depends only on the run and a key, so both functions get the same. */
#ifndef GCNOPT_INTERP_INPUTS_H
#define GCNOPT_INTERP_INPUTS_H

#include "base/bits.h"
#include "ir/ir.h"

/* Real code uses these differently, as sizes, lane numbers and data, so each has its own
 * distribution. */
typedef enum Origin {
    ORIGIN_SCALAR_REGISTER,
    ORIGIN_VECTOR_REGISTER,
    ORIGIN_SCALAR_RESULT,
    ORIGIN_VECTOR_RESULT,
    ORIGIN_MEMORY, /* what vector loads find */
    ORIGIN_COUNT
} Origin;

typedef struct Distribution {
    uint64_t seed;
    uint8_t usual_kind;
    uint16_t exceptions; /* out of 256 values, how many are of some other kind */
} Distribution;

/* Names an input: a register, or one word of what a load or a call gives. Its low bit tells
 * an odd word from an even one. */
typedef uint32_t InputKey;

static inline InputKey input_key_of_register(uint64_t word)
{
    return (InputKey)word + 2;
}

/* Inputs that someone else has chosen. `choose` is false for one that is still to be invented. */
typedef struct Dictation {
    uint64_t exec;
    bool (*choose)(void *context, InputKey key, unsigned lane, uint32_t *word);
    void *context;
} Dictation;

/* A change to one input, in one lane. A scalar gets it in every lane. */
typedef struct Patch {
    InputKey key;
    uint32_t lane;
    uint32_t flipped, added;
} Patch;

enum { MAX_PATCHES = 64 };

enum { MOST_WEIGHTED_KINDS = 32 };

/* The scalar inputs whose type has shown in how they are used. */
typedef struct TypedInputs TypedInputs;

typedef struct Inputs {
    uint8_t kinds[MOST_WEIGHTED_KINDS]; /* of value, each as often as it suits the function */
    unsigned kind_count;
    VECTOR(uint32_t) constants; /* the function's own, on which its branches depend */
    TypedInputs *typed;

    /* Of one run. */
    uint64_t seed;
    uint64_t variation;   /* unless 0, some scalars take their value from this */
    unsigned typed_count; /* how many of those get a value of their type */
    Distribution distributions[ORIGIN_COUNT];
    unsigned wave_size;
    uint64_t exec;              /* the lanes that start active */
    Patch patches[MAX_PATCHES]; /* applied in order */
    unsigned patch_count;
    const Dictation *dictation; /* or NULL */
} Inputs;

Inputs inputs_for(Arena *arena, const Function *function);

/* Picks the inputs of the `run`th run, with this many of the wave's lanes active. */
void inputs_choose(Inputs *inputs, uint64_t seed, unsigned run, unsigned lanes);

/* Changes the data, but keeps the scalars, which decide much of the path. */
void inputs_vary(Inputs *inputs, unsigned run);

uint32_t inputs_word(const Inputs *inputs, Origin origin, InputKey key, unsigned lane);

/* Notes that a scalar input is read as a float, or with TYPE_B64 as the high word of a pointer. It
 * takes effect from the next inputs_choose. */
void inputs_note_type(const Inputs *inputs, InputKey key, Type type);

/* What an undefined word holds. */
static inline uint32_t inputs_junk(const Inputs *inputs, unsigned lane)
{
    return (uint32_t)hash_mix(inputs->seed, lane);
}

/* The number that an operand stands for if it is no register: an immediate's own, a made-up address
 * for a frame index or global, and a hash of anything else. */
uint64_t inputs_constant(const Inputs *inputs, Operand operand);

#endif
