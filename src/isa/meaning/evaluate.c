/* Evaluates an operation for one lane: finds its meaning, applies it to each half of packed
 * operands, and works out which bits of the result depend on undefined ones. */
#include "isa/meaning/access.h"

// NOLINTBEGIN(readability-redundant-declaration): many rows share a meaning
#define OP(name, signature, encodings, needs, swapped, cycles, meaning) \
    extern const Meaning meaning_##meaning;
#include "isa/ops.def"
#undef OP
// NOLINTEND(readability-redundant-declaration)

static const Meaning *const meanings[OP_COUNT] = {
    &meaning_unknown,
#define OP(name, signature, encodings, needs, swapped, cycles, meaning) &meaning_##meaning,
#include "isa/ops.def"
#undef OP
};

static bool is_one_float(Type type)
{
    return type_is_float(type) && !half_type(type);
}

static uint64_t hash_of_call(Op op, uint64_t a, uint64_t b, uint64_t c)
{
    return hash_mix(hash_mix(hash_mix(hash_mix(1, op), a), b), c);
}

/* A hash that is the same for the swapped form. A float result lies near 1, where omod and clamp
 * show. */
static uint64_t unknown(Lane *lane, uint64_t a, uint64_t b, uint64_t c)
{
    Op op = (Op)lane->computation->form.op;
    uint64_t hash = hash_of_call(op, a, b, c);
    if (operations[op].swapped)
        hash = hash_mix(hash + hash_of_call((Op)operations[op].swapped, b, a, c), 0);
    set_flag(lane, hash >> 63);
    if (!is_one_float(lane->type))
        return hash;
    return rounded(lane, real_scale(real_of_integer(sign_extend(hash, 54)), -52));
}

OF_BITS(unknown, INEXACT, unknown(lane, a, b, c));

static bool has_nan(const Lane *lane, uint64_t result)
{
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (is_one_float(lane->src_type[i]) && real_is_nan(float_source(lane, i)))
            return true;
    return is_one_float(lane->type) &&
           real_is_nan(real_unpack(format_of(lane, lane->type), result));
}

/* The results for the values in lane->src, taken to be defined. */
static Results compute(const Meaning *meaning, Lane *lane)
{
    uint64_t all = low_mask(lane->width);
    lane->undefined = 0;
    Bits result = {meaning->compute(lane) & all, 0};
    result.undefined = lane->undefined;
    if (lane->computation->no_nans && has_nan(lane, result.value))
        result.undefined = all;
    if (is_one_float(lane->type)) {
        result.value = modify_result(lane, result.value);
        uint64_t sign = UINT64_C(1) << (lane->width - 1);
        if (lane->computation->no_signed_zeros && !(result.value & ~sign))
            result.undefined |= sign;
    }
    return (Results){{result, {lane->sets_flag ? lane->flag : result.value != 0, 0}}};
}

/* Tries each source's undefined bits all clear and all set. That finds every result bit that they
 * reach, if it depends on no more than one of each source. */
static void try_extremes(const Meaning *meaning, Lane *lane, const Bits sources[], Results *results)
{
    unsigned doubtful = 0;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        doubtful |= (unsigned)(sources[i].undefined != 0) << i;

    for (unsigned set = 0; set < 1U << MAX_SOURCES; set++) {
        if (set & ~doubtful)
            continue;
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            lane->src[i] = set >> i & 1 ? sources[i].value | sources[i].undefined
                                        : sources[i].value & ~sources[i].undefined;
        Results other = compute(meaning, lane);
        for (unsigned i = 0; i < MAX_RESULTS; i++)
            results->dst[i].undefined |=
                other.dst[i].undefined | (other.dst[i].value ^ results->dst[i].value);
    }
}

/* The results, with every bit marked that an undefined source bit may reach. */
static Results compute_with_doubts(const Meaning *meaning, Lane *lane, const Bits sources[])
{
    uint64_t undefined = 0;
    bool several = false;                    /* some source has more than one undefined bit */
    bool steered = lane->computation->clamp; /* saturation, too, lets any bit reach every other */
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        lane->src[i] = sources[i].value;
        undefined |= sources[i].undefined;
        several |= (sources[i].undefined & (sources[i].undefined - 1)) != 0;
        steered |= sources[i].undefined && meaning->nature & (unsigned)BY_A << i;
    }
    Results results = compute(meaning, lane);
    if (!undefined)
        return results;

    unsigned nature = steered ? TANGLED : meaning->nature;
    if (!several || nature & ROUTED) {
        try_extremes(meaning, lane, sources, &results);
        results.dst[1].undefined |= several && results.dst[0].undefined;
    } else {
        uint64_t reached = nature & UPWARD ? undefined | -undefined : UINT64_MAX;
        results.dst[0].undefined = reached & low_mask(lane->width);
        results.dst[1].undefined = 1;
    }
    return results;
}

static Results compute_by_halves(const Meaning *meaning, Lane *lane, const Bits sources[])
{
    lane->type = half_type(lane->type);
    lane->width /= 2;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        lane->src_type[i] = half_type(lane->src_type[i]);

    Results results = {0};
    for (unsigned offset = 0; offset <= lane->width; offset += lane->width) {
        Bits halves[MAX_SOURCES];
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            halves[i] = bits_field(sources[i], offset, lane->width);
        Bits half = compute_with_doubts(meaning, lane, halves).dst[0];
        results.dst[0] = bits_insert(results.dst[0], half, offset, lane->width);
    }
    return results;
}

static Type source_type(const Computation *computation, unsigned index)
{
    const Operation *operation = &operations[computation->form.op];
    Type type = (Type)operation->signature.src[index];
    if (operation->signature.src_slot[index] == SLOT_SIMM16)
        return TYPE_B16;
    if (meanings[computation->form.op]->nature & MIXED &&
        computation->src[index].modifiers & MODIFIER_OP_SEL_HI)
        return TYPE_F16;
    /* A dot product that accumulates in place has no op_sel to choose its halves. */
    return half_type(type) && operation->traits & TRAIT_TIED ? TYPE_B32 : type;
}

Results meaning_evaluate(const Computation *computation, const Bits sources[MAX_SOURCES],
                         Bits preserved)
{
    const Meaning *meaning = meanings[computation->form.op];
    const Signature *signature = &operations[computation->form.op].signature;
    Lane lane = {.computation = computation, .type = (Type)signature->dst[0]};
    lane.width = lane_bits(lane.type);

    Bits read[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < signature->src_count; i++) {
        lane.src_type[i] = source_type(computation, i);
        read[i] = read_source(computation->src[i], lane.src_type[i], sources[i]);
    }

    bool splits =
        half_type(lane.type) && half_type(lane.src_type[0]) && !(meaning->nature & UNSPLIT);
    Results results = splits ? compute_by_halves(meaning, &lane, read)
                             : compute_with_doubts(meaning, &lane, read);
    results.dst[0] = write_result(computation, results.dst[0], preserved);
    if (meaning->nature & PASSES_B)
        results.dst[1] = read[1];
    return results;
}

bool meaning_is_exact(Op op)
{
    return !(meanings[op]->nature & INEXACT);
}

uint64_t meaning_of_immediate(Type type, int64_t immediate)
{
    uint64_t low = (uint32_t)immediate;
    if (lane_bits(type) < 64 && type != TYPE_MASK)
        return low;
    /* Both halves of a packed pair read a 32-bit constant. */
    bool is_word = fits_signed(immediate, 32) || fits_unsigned(immediate, 32);
    return half_type(type) && is_word ? low << 32 | low : (uint64_t)immediate;
}

bool meaning_fold(const Target *target, Op op, const uint64_t sources[MAX_SOURCES],
                  uint64_t *result)
{
    const Signature *signature = &operations[op].signature;
    if (!meaning_is_exact(op) || type_is_float((Type)signature->dst[0]))
        return false;

    Computation computation = {.target = target, .form.op = (uint16_t)op};
    Bits bits[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < signature->src_count; i++) {
        if (type_is_float((Type)signature->src[i]))
            return false;
        bits[i].value = sources[i];
        computation.src[i].modifiers = MODIFIER_OP_SEL_HI;
    }
    *result = meaning_evaluate(&computation, bits, (Bits){0}).dst[0].value &
              low_mask(lane_bits((Type)signature->dst[0]));
    return true;
}
