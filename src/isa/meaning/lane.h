/* How a meaning is written. Each row of the operation table names one, and each is an expression of
 * the sources a, b and c, already selected and modified, and of `lane`, which holds the rest. A
 * source that the operation lacks is zero.
 *
 * One meaning serves every width: the result is cut to its type, and a packed operation is
 * evaluated once for each half. */
#ifndef GCNOPT_ISA_MEANING_LANE_H
#define GCNOPT_ISA_MEANING_LANE_H

#include "isa/meaning.h"
#include "isa/meaning/real.h"

typedef struct Lane {
    const Computation *computation;
    uint64_t src[MAX_SOURCES];  /* zero-extended from their types */
    Type src_type[MAX_SOURCES]; /* of one half, if the operation is evaluated by halves */
    Type type;
    unsigned width;     /* of the result */
    uint64_t undefined; /* the result's bits that the meaning does not vouch for */
    /* dst[1]. Unless the meaning sets it, it is whether the result is nonzero, like most SCCs. */
    bool flag, sets_flag;
} Lane;

/* Chiefly, which result bits an undefined source bit can reach. With none of these, all of them. */
typedef enum Nature {
    TANGLED = 0,
    UPWARD = 1 << 0, /* only those at or above it, as in a sum */
    ROUTED = 1 << 1, /* each depends on at most one bit of each source, as in a shift or an AND */
    /* UPWARD or ROUTED holds only while this source, such as a shift count, is defined. */
    BY_A = 1 << 2,
    BY_B = 1 << 3,
    BY_C = 1 << 4,
    UNSPLIT = 1 << 5,  /* it is packed, but takes both halves at once */
    MIXED = 1 << 6,    /* op_sel_hi makes a source an f16 */
    PASSES_B = 1 << 7, /* the second result is b */
    INEXACT = 1 << 8,
} Nature;

typedef struct Meaning {
    uint64_t (*compute)(Lane *lane);
    unsigned nature; /* Nature bits */
} Meaning;

#define DEFINE_MEANING(name, nature, Source, read, result)              \
    static uint64_t compute_##name(Lane *lane)                          \
    {                                                                   \
        Source a = read(lane, 0), b = read(lane, 1), c = read(lane, 2); \
        (void)a, (void)b, (void)c;                                      \
        return (uint64_t)(result);                                      \
    }                                                                   \
    const Meaning meaning_##name = {compute_##name, nature}

/* The sources are bit patterns, signed numbers or floats, and the result is a bit pattern. */
#define OF_BITS(name, nature, result) DEFINE_MEANING(name, nature, uint64_t, bits_source, result)
#define OF_SIGNED(name, nature, result) DEFINE_MEANING(name, nature, int64_t, signed_source, result)
#define OF_FLOATS(name, nature, result) DEFINE_MEANING(name, nature, Real, float_source, result)

/* The format of a float type that is not packed, under the function's denormal mode. */
static inline FloatFormat format_of(const Lane *lane, Type type)
{
    const FpMode *mode = &lane->computation->mode;
    if (type == TYPE_BF16)
        return (FloatFormat){16, 7, false, false};
    if (type == TYPE_F32)
        return (FloatFormat){32, 23, !mode->f32_input_denormals, !mode->f32_output_denormals};
    return (FloatFormat){type == TYPE_F64 ? 64 : 16, type == TYPE_F64 ? 52 : 10,
                         !mode->f64_f16_input_denormals, !mode->f64_f16_output_denormals};
}

static inline uint64_t bits_source(const Lane *lane, unsigned index)
{
    return lane->src[index];
}

static inline int64_t signed_source(const Lane *lane, unsigned index)
{
    unsigned bits = lane_bits(lane->src_type[index]);
    return bits ? sign_extend(lane->src[index], bits) : 0;
}

static inline Real float_source(const Lane *lane, unsigned index)
{
    Type type = lane->src_type[index];
    return type_is_float(type) ? real_unpack(format_of(lane, type), lane->src[index]) : (Real){0};
}

static inline uint64_t rounded(const Lane *lane, Real result)
{
    return real_pack(format_of(lane, lane->type), result, ROUND_NEAREST_EVEN);
}

static inline void set_flag(Lane *lane, bool flag)
{
    lane->flag = flag;
    lane->sets_flag = true;
}

static inline bool from_generation(const Lane *lane, Generation first)
{
    return lane->computation->target->generation >= first;
}

/* The low halves of two values, side by side. */
static inline uint64_t pack_words(uint64_t low, uint64_t high)
{
    return (low & 0xffff) | high << 16;
}

#endif
