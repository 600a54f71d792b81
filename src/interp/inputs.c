/* Seeded values, biased toward those that take branches and show mistakes. */
#include "interp/inputs.h"

typedef enum Kind {
    KIND_RANDOM,
    KIND_EDGE_BYTES,
    KIND_SMALL,
    KIND_FLOAT,
    KIND_MENTIONED,
    KIND_HALVES,
    KIND_SPECIAL,
    KIND_TINY,
    KIND_COUNTER,
    KIND_ANY_LENGTH,
    KIND_SHARED, /* the same in all of a lane's inputs, so that tests for equality pass */
    KIND_COUNT
} Kind;

/* Zeros, ones, infinities, NaNs and the ends of the denormals: f32, then the high word of f64. The
 * sign is added at random. */
static const uint32_t special_words[] = {
    0,          0,          1,          0x007fffff, 0x00800000, 0x3f000000, 0x3f800000, 0x7f7fffff,
    0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff, 0x000fffff, 0x3ff00000, 0x7ff00000, 0x7ff80000,
};
static const uint16_t special_halves[] = {0, 1, 0x03ff, 0x3800, 0x3c00, 0x7bff, 0x7c00, 0x7e00};
static const uint8_t edge_bytes[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};

/* A supply of random bits. */
typedef struct Dice {
    uint64_t state;
} Dice;

static uint32_t roll_word(Dice *dice)
{
    dice->state = hash_mix(dice->state, 1);
    return (uint32_t)(dice->state >> 32);
}

/* A number below `sides`. */
static uint32_t roll(Dice *dice, size_t sides)
{
    return (uint32_t)((uint64_t)roll_word(dice) * sides >> 32);
}

static uint32_t roll_edge_bytes(Dice *dice)
{
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; i++)
        word = word << 8 | edge_bytes[roll(dice, COUNT_OF(edge_bytes))];
    return word;
}

/* A float of either sign, within a factor of 2^6 of 1. Often it is a round number. */
static uint32_t roll_float(Dice *dice, unsigned exponent_bits, unsigned fraction_bits)
{
    uint32_t exponent = (1U << (exponent_bits - 1)) - 7 + roll(dice, 13);
    uint32_t fraction = roll(dice, 1U << fraction_bits);
    if (!roll(dice, 4))
        fraction &= 7U << (fraction_bits - 3);
    return (roll(dice, 2) << exponent_bits | exponent) << fraction_bits | fraction;
}

static uint32_t roll_half(Dice *dice)
{
    if (roll(dice, 4))
        return roll_float(dice, 5, 10);
    uint32_t magnitude = special_halves[roll(dice, COUNT_OF(special_halves))];
    return roll(dice, 2) << 15 | magnitude;
}

/* One of the function's constants, or a neighbour. */
static uint32_t roll_mentioned(Dice *dice, const Inputs *inputs)
{
    static const uint32_t steps[] = {0, 0, 0, 0, 1, UINT32_MAX, 0x80000000, 0x00400000};
    if (!inputs->constants.count)
        return 0;
    uint32_t constant = inputs->constants.items[roll(dice, inputs->constants.count)];
    return constant + steps[roll(dice, COUNT_OF(steps))];
}

static uint32_t roll_kind(Dice *dice, const Inputs *inputs, Kind kind, unsigned lane)
{
    uint32_t word = roll_word(dice);
    switch (kind) {
    case KIND_EDGE_BYTES:
        return roll_edge_bytes(dice);
    case KIND_SMALL:
        return word % 65;
    case KIND_FLOAT:
        return roll_float(dice, 8, 23);
    case KIND_MENTIONED:
        return roll_mentioned(dice, inputs);
    case KIND_HALVES:
        word = roll_half(dice);
        return word << 16 | roll_half(dice);
    case KIND_SPECIAL:
        return word << 31 | special_words[roll(dice, COUNT_OF(special_words))];
    case KIND_TINY:
        return word % 4;
    case KIND_COUNTER:
        return 1 + word % (roll(dice, 3) ? 2 : 32);
    case KIND_ANY_LENGTH:
        word >>= roll(dice, 32);
        return roll(dice, 4) ? word : ~word;
    case KIND_SHARED: /* and half of the lanes share it with each other */
        return (uint32_t)hash_mix(~inputs->seed, lane & 2 ? lane : 0);
    default: /* KIND_RANDOM */
        return word;
    }
}

uint32_t inputs_word(const Inputs *inputs, Origin origin, InputKey key, unsigned lane)
{
    bool is_scalar = origin == ORIGIN_SCALAR_REGISTER || origin == ORIGIN_SCALAR_RESULT;
    lane = is_scalar ? 0 : lane;
    Style style = inputs->styles[origin];
    Dice dice = {hash_mix(hash_mix(style.seed, key), lane)};
    Kind kind = roll(&dice, 256) < style.exceptions ? roll(&dice, KIND_COUNT) : style.usual_kind;
    uint32_t word = roll_kind(&dice, inputs, kind, lane);

    for (unsigned i = 0; i < inputs->nudges.count; i++) {
        Nudge nudge = inputs->nudges.items[i];
        if (nudge.key == key && (is_scalar || nudge.lane == lane))
            return word + nudge.amount;
    }
    return word;
}

bool nudges_add(Nudges *nudges, Nudge nudge)
{
    for (unsigned i = 0; i < nudges->count; i++)
        if (nudges->items[i].key == nudge.key && nudges->items[i].lane == nudge.lane)
            return false;
    if (nudges->count == MAX_NUDGES)
        return false;
    nudges->items[nudges->count++] = nudge;
    return true;
}

Inputs inputs_for(Arena *arena, const Function *function)
{
    Inputs inputs = {.wave_size = target_wave_size(&function->target)};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (!has_trait(inst, TRAIT_VALU | TRAIT_SALU))
                continue;
            FOR_EACH_SOURCE (source, inst) {
                if (!is_immediate(*source) || !source->value)
                    continue;
                VECTOR_PUSH(arena, inputs.constants, (uint32_t)source->value);
                if (!fits_signed(source->value, 33))
                    VECTOR_PUSH(arena, inputs.constants, (uint32_t)((uint64_t)source->value >> 32));
            }
        }
    }
    return inputs;
}

/* Neighbouring lanes, often at an end of the wave or across its middle. */
static void choose_lanes(Inputs *inputs, Dice *dice, unsigned lanes)
{
    unsigned wave_size = inputs->wave_size;
    const unsigned starts[] = {0, (wave_size - lanes) / 2, wave_size - 1, roll(dice, wave_size)};
    unsigned start = starts[roll(dice, COUNT_OF(starts))];
    uint64_t run = low_mask(lanes);
    inputs->first_lane = start;
    inputs->lane_count = lanes;
    inputs->exec = (run << start | run >> (wave_size - start) % wave_size) & low_mask(wave_size);
}

static bool is_vector_data(Origin origin)
{
    return origin == ORIGIN_VECTOR_RESULT || origin == ORIGIN_MEMORY;
}

/* The kinds take turns at being the data. Sizes and positions are often small, or else few kernels
 * would get past their bounds checks or out of their loops. */
static Style roll_style(Dice *dice, Origin origin, unsigned run)
{
    static const uint16_t rare[] = {0, 32};
    static const uint16_t common[] = {32, 128, 256};
    uint64_t seed = roll_word(dice);
    if ((origin == ORIGIN_SCALAR_RESULT && roll(dice, 3)) ||
        (origin == ORIGIN_MEMORY && !roll(dice, 6)))
        return (Style){seed, KIND_COUNTER, rare[roll(dice, COUNT_OF(rare))]};
    if (!is_vector_data(origin) && !roll(dice, 3))
        return (Style){seed, KIND_TINY, rare[roll(dice, COUNT_OF(rare))]};
    return (Style){seed, (uint8_t)(run % KIND_COUNT), common[roll(dice, COUNT_OF(common))]};
}

void inputs_choose(Inputs *inputs, uint64_t seed, unsigned run, unsigned lanes)
{
    inputs->seed = hash_mix(hash_mix(seed, 1), run);
    Dice dice = {inputs->seed};
    choose_lanes(inputs, &dice, lanes);
    inputs->nudges.count = 0;
    for (Origin origin = 0; origin < ORIGIN_COUNT; origin++)
        inputs->styles[origin] = roll_style(&dice, origin, run);
}

void inputs_vary(Inputs *inputs, unsigned run)
{
    Dice dice = {hash_mix(inputs->seed, run)};
    for (Origin origin = ORIGIN_VECTOR_REGISTER; origin < ORIGIN_COUNT; origin++) {
        if (is_vector_data(origin) && roll(&dice, 2))
            inputs->styles[origin] = roll_style(&dice, origin, run);
        else if (origin != ORIGIN_SCALAR_RESULT)
            inputs->styles[origin].seed = roll_word(&dice);
    }
    inputs->nudges.count = roll(&dice, inputs->nudges.count + 1);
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
    if (text_contains(relocation, TEXT("abs32-hi")))
        return address >> 32;
    return text_contains(relocation, TEXT("abs32-lo")) ? (uint32_t)address : address;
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
