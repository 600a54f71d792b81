/* Seeded values, biased toward those that take branches and show mistakes. */
#include "interp/inputs.h"

#include <limits.h>

typedef enum ValueKind {
    KIND_RANDOM,
    KIND_EDGE_BYTES,
    KIND_SMALL,
    KIND_MENTIONED,
    KIND_SPECIAL,
    KIND_TINY,
    KIND_COUNTER,
    KIND_WIDE_COUNTER, /* every other word is 0, as in a small number of 64 bits */
    KIND_ANY_LENGTH,
    KIND_SHARED, /* the same in all of a lane's inputs, so that tests for equality pass */
    KIND_F16,
    KIND_F32,
    KIND_F64,         /* its high word */
    KIND_LANE_BY_LANE /* each lane takes one of the others */
} ValueKind;

/* Zeros, ones, infinities, NaNs and the ends of the denormals: f32, then the high word of f64. The
 * sign is added at random. */
static const uint32_t special_words[] = {
    0,          0,          1,          0x007fffff, 0x00800000, 0x3f000000, 0x3f800000, 0x7f7fffff,
    0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff, 0x000fffff, 0x3ff00000, 0x7ff00000, 0x7ff80000,
};
static const uint16_t special_halves[] = {0, 1, 0x03ff, 0x3800, 0x3c00, 0x7bff, 0x7c00, 0x7e00};
static const uint8_t edge_bytes[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};

/* A supply of random bits. */
typedef struct Random {
    uint64_t state;
} Random;

static uint32_t random_word(Random *random)
{
    random->state = hash_mix(random->state, 1);
    return (uint32_t)(random->state >> 32);
}

/* A number below `sides`. */
static uint32_t random_below(Random *random, size_t sides)
{
    return (uint32_t)((uint64_t)random_word(random) * sides >> 32);
}

static uint32_t random_edge_bytes(Random *random)
{
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; i++)
        word = word << 8 | edge_bytes[random_below(random, COUNT_OF(edge_bytes))];
    return word;
}

/* A float of either sign, and most often near 1. Often it is a round number. */
static uint32_t random_float(Random *random, unsigned exponent_bits, unsigned fraction_bits)
{
    static const uint8_t reaches[] = {1, 2, 6, 6, 14, 60};
    uint32_t reach = reaches[random_below(random, COUNT_OF(reaches) - (exponent_bits < 8))];
    uint32_t exponent =
        (1U << (exponent_bits - 1)) - 1 - reach + random_below(random, 2 * reach + 1);
    uint32_t fraction = random_below(random, 1U << fraction_bits);
    if (!random_below(random, 4))
        fraction &= 7U << (fraction_bits - 3);
    return (random_below(random, 2) << exponent_bits | exponent) << fraction_bits | fraction;
}

static uint32_t random_half(Random *random)
{
    if (random_below(random, 4))
        return random_float(random, 5, 10);
    uint32_t magnitude = special_halves[random_below(random, COUNT_OF(special_halves))];
    return random_below(random, 2) << 15 | magnitude;
}

/* One of the function's constants, or a neighbour. */
static uint32_t random_mentioned(Random *random, const Inputs *inputs)
{
    static const uint32_t steps[] = {0, 0, 0, 0, 1, UINT32_MAX, 0x80000000, 0x00400000};
    if (!inputs->constants.count)
        return 0;
    uint32_t constant = inputs->constants.items[random_below(random, inputs->constants.count)];
    return constant + steps[random_below(random, COUNT_OF(steps))];
}

static uint32_t random_kind(Random *random, const Inputs *inputs, ValueKind kind, InputKey key,
                            unsigned lane)
{
    uint32_t word = random_word(random);
    switch (kind) {
    case KIND_EDGE_BYTES:
        return random_edge_bytes(random);
    case KIND_SMALL:
        return word % 65;
    case KIND_F64:
        return random_float(random, 11, 20);
    case KIND_F32:
        return random_float(random, 8, 23);
    case KIND_MENTIONED:
        return random_mentioned(random, inputs);
    case KIND_F16:
        word = random_half(random);
        return word << 16 | random_half(random);
    case KIND_SPECIAL:
        return word << 31 | special_words[random_below(random, COUNT_OF(special_words))];
    case KIND_TINY:
        return word % 4;
    case KIND_WIDE_COUNTER:
        return (key ^ (inputs->seed % 4 == 0)) & 1 ? 0 : word % (random_below(random, 2) ? 4 : 32);
    case KIND_COUNTER:
        return 1 + word % (random_below(random, 3) ? 2 : 32);
    case KIND_ANY_LENGTH:
        word >>= random_below(random, 32);
        return random_below(random, 4) ? word : ~word;
    case KIND_SHARED: /* and half of the lanes share it with each other */
        return (uint32_t)hash_mix(~inputs->seed, lane & 2 ? lane : 0);
    default: /* KIND_RANDOM */
        return word;
    }
}

static ValueKind weighted_kind(const Inputs *inputs, Random *random)
{
    return inputs->kinds[random_below(random, inputs->kind_count)];
}

static ValueKind kind_for(Type type)
{
    if (!type_is_float(type))
        return KIND_ANY_LENGTH;
    return type == TYPE_F64                          ? KIND_F64
           : type == TYPE_F32 || type == TYPE_PK_F32 ? KIND_F32
                                                     : KIND_F16;
}

enum { MOST_TYPED_INPUTS = 64 };

struct TypedInputs {
    InputKey keys[MOST_TYPED_INPUTS];
    uint8_t kinds[MOST_TYPED_INPUTS];
    unsigned count;
    uint64_t filter; /* a bit for each key, to spare most searches */
};

/* Its index among the first `count`, or else `count`. With none, `typed` may be NULL. */
static unsigned find_typed(const TypedInputs *typed, unsigned count, InputKey key)
{
    unsigned i = count && typed->filter >> key % 64 & 1 ? 0 : count;
    while (i < count && typed->keys[i] != key)
        i++;
    return i;
}

void inputs_note_type(const Inputs *inputs, InputKey key, Type type)
{
    TypedInputs *typed = inputs->typed;
    if (!key || typed->count == MOST_TYPED_INPUTS ||
        find_typed(typed, typed->count, key) < typed->count)
        return;
    typed->filter |= UINT64_C(1) << key % 64;
    typed->keys[typed->count] = key;
    typed->kinds[typed->count++] = (uint8_t)(type == TYPE_B64 ? KIND_RANDOM : kind_for(type));
}

uint32_t inputs_word(const Inputs *inputs, Origin origin, InputKey key, unsigned lane)
{
    bool is_scalar = origin == ORIGIN_SCALAR_REGISTER || origin == ORIGIN_SCALAR_RESULT;
    lane = is_scalar ? 0 : lane;
    uint32_t word;
    if (inputs->dictation &&
        inputs->dictation->choose(inputs->dictation->context, key, lane, &word))
        return word;
    Distribution distribution = inputs->distributions[origin];
    Random random = {hash_mix(hash_mix(distribution.seed, key), lane)};
    if (is_scalar && inputs->variation && hash_mix(inputs->variation, key) % 4 == 0)
        random.state += inputs->variation;
    ValueKind kind = distribution.usual_kind;
    unsigned typed = is_scalar ? find_typed(inputs->typed, inputs->typed_count, key) : UINT_MAX;
    if (typed < inputs->typed_count)
        kind = inputs->typed->kinds[typed];
    else if (random_below(&random, 256) < distribution.exceptions)
        kind = weighted_kind(inputs, &random);
    else if (kind == KIND_LANE_BY_LANE)
        kind = weighted_kind(inputs, &(Random){distribution.seed + lane});
    word = random_kind(&random, inputs, kind, key, lane);

    for (unsigned i = 0; i < inputs->patch_count; i++) {
        Patch patch = inputs->patches[i];
        if (patch.key == key && (is_scalar || patch.lane == lane))
            word = (word ^ patch.flipped) + patch.added;
    }
    return word;
}

static void note_constants(Arena *arena, Inputs *inputs, const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst) {
        if (!is_immediate(*source) || !source->value)
            continue;
        VECTOR_PUSH(arena, inputs->constants, (uint32_t)source->value);
        if (!fits_signed(source->value, 33))
            VECTOR_PUSH(arena, inputs->constants, (uint32_t)((uint64_t)source->value >> 32));
    }
}

/* Every kind has some weight, and those that the function's instructions read have more. */
Inputs inputs_for(Arena *arena, const Function *function)
{
    enum { SHARES = 8 };
    Inputs inputs = {.wave_size = target_wave_size(&function->target),
                     .typed = ARENA_NEW(arena, TypedInputs)};
    uint32_t read = 0; /* a bit for each kind */
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (!has_trait(inst, TRAIT_VALU | TRAIT_SALU))
                continue;
            note_constants(arena, &inputs, inst);
            read |= 1U << kind_for(type_of_source(inst, 0));
        }
    }
    if (read >> KIND_F16)
        read &= ~(1U << KIND_ANY_LENGTH);
    for (ValueKind kind = 0; kind < KIND_LANE_BY_LANE; kind++)
        for (unsigned i = 0; i <= (read >> kind & 1 ? SHARES / count_ones(read) : 0); i++)
            inputs.kinds[inputs.kind_count++] = (uint8_t)kind;
    return inputs;
}

/* Neighbouring lanes, often at an end of the wave or across its middle. */
static void choose_lanes(Inputs *inputs, Random *random, unsigned lanes)
{
    unsigned wave_size = inputs->wave_size;
    const unsigned starts[] = {0, (wave_size - lanes) / 2, wave_size - 1,
                               random_below(random, wave_size)};
    unsigned start = starts[random_below(random, COUNT_OF(starts))];
    uint64_t run = low_mask(lanes);
    inputs->exec = (run << start | run >> (wave_size - start) % wave_size) & low_mask(wave_size);
}

static bool is_vector_data(Origin origin)
{
    return origin == ORIGIN_VECTOR_RESULT || origin == ORIGIN_MEMORY;
}

/* Sizes and positions are often small, or else few kernels would get past their bounds checks or
 * out of their loops. */
static Distribution random_distribution(const Inputs *inputs, Random *random, Origin origin)
{
    static const uint16_t rare[] = {0, 32};
    static const uint16_t common[] = {0, 16, 32, 128, 256};
    uint64_t seed = random_word(random);
    uint16_t seldom = rare[random_below(random, COUNT_OF(rare))];
    if ((origin == ORIGIN_SCALAR_RESULT && random_below(random, 3)) ||
        (origin == ORIGIN_MEMORY && !random_below(random, 6)))
        return (Distribution){seed, random_below(random, 4) ? KIND_COUNTER : KIND_WIDE_COUNTER,
                              seldom};
    if (!is_vector_data(origin) && !random_below(random, 3))
        return (Distribution){seed, random_below(random, 3) ? KIND_TINY : KIND_WIDE_COUNTER,
                              seldom};
    ValueKind kind = origin == ORIGIN_SCALAR_REGISTER || origin == ORIGIN_SCALAR_RESULT ||
                             !random_below(random, 3)
                         ? weighted_kind(inputs, random)
                         : KIND_LANE_BY_LANE;
    return (Distribution){seed, (uint8_t)kind, common[random_below(random, COUNT_OF(common))]};
}

void inputs_choose(Inputs *inputs, uint64_t seed, unsigned run, unsigned lanes)
{
    inputs->seed = hash_mix(hash_mix(seed, 1), run);
    Random random = {inputs->seed};
    choose_lanes(inputs, &random, lanes);
    inputs->variation = inputs->patch_count = 0;
    /* Without their type, pointers are small and overlap, which tests the order of accesses. */
    inputs->typed_count = random_below(&random, 4) ? inputs->typed->count : 0;
    for (Origin origin = 0; origin < ORIGIN_COUNT; origin++)
        inputs->distributions[origin] = random_distribution(inputs, &random, origin);
}

void inputs_vary(Inputs *inputs, unsigned run)
{
    Random random = {hash_mix(inputs->seed, run)};
    for (Origin origin = ORIGIN_VECTOR_REGISTER; origin < ORIGIN_COUNT; origin++) {
        if (is_vector_data(origin) && random_below(&random, 2))
            inputs->distributions[origin] = random_distribution(inputs, &random, origin);
        else if (origin != ORIGIN_SCALAR_RESULT)
            inputs->distributions[origin].seed = random_word(&random);
    }
    inputs->variation = random_word(&random);
    inputs->typed_count = inputs->typed->count;
    if (random_below(&random, 2))
        inputs->patch_count = random_below(&random, inputs->patch_count + 1);
}

/* %stack.0 and %stack.0.buffer are the same object. */
static uint64_t frame_address(const Inputs *inputs, Text text)
{
    uint64_t hash = text_hash(inputs->seed, text_split(&text, '.'));
    return text_hash(hash, text_split(&text, '.')) & 0xffff0;
}

/* Takes the " + 4" or " - 4" off the end of a symbol. */
static uint64_t take_offset(Text *symbol)
{
    uint64_t offset = 0;
    uint64_t scale = 1;
    Text rest = *symbol;
    for (; rest.length && (unsigned)(text_end(rest)[-1] - '0') < 10; rest.length--, scale *= 10)
        offset += scale * (uint64_t)(text_end(rest)[-1] - '0');
    bool negative = text_strip_suffix(&rest, TEXT(" - "));
    if (!negative && !text_strip_suffix(&rest, TEXT(" + ")))
        return 0;
    *symbol = rest;
    return negative ? -offset : offset;
}

/* The absolute relocations are parts of one address. Each other kind is a number of its own. */
static uint64_t global_address(const Inputs *inputs, Text symbol)
{
    Text relocation = {0};
    if (text_starts_with(symbol, TEXT("target-flags(amdgpu-abs")))
        relocation = text_split(&symbol, ' ');
    uint64_t offset = take_offset(&symbol);
    uint64_t address = text_hash(inputs->seed, symbol) + offset;
    if (text_starts_with(relocation, TEXT("target-flags(amdgpu-abs32-hi")))
        return address >> 32;
    return text_starts_with(relocation, TEXT("target-flags(amdgpu-abs32-lo")) ? (uint32_t)address
                                                                              : address;
}

uint64_t inputs_constant(const Inputs *inputs, Operand operand)
{
    switch (operand.kind) {
    case OPERAND_IMMEDIATE:
        return (uint64_t)operand.value;
    case OPERAND_FRAME_INDEX:
        return frame_address(inputs, *operand.text);
    case OPERAND_GLOBAL:
        return global_address(inputs, *operand.text);
    case OPERAND_BLOCK:
        return operand.block->index;
    case OPERAND_SUBREG_INDEX:
        return subreg_number(operand.sub);
    case OPERAND_REGISTER_MASK:
    case OPERAND_OTHER: /* llc renumbers metadata */
        return text_starts_with(*operand.text, TEXT("!")) ? 0 : text_hash(0, *operand.text);
    default:
        return 0;
    }
}
