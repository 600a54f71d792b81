/* Terms: what a lane computes, as a flat array of primitives. Whatever must understand operations
 * is written once for each primitive, and knows no opcode.
 *
 * A value is a string of 1 to 64 bits. Every primitive is total, and depends on no GPU or mode. */
#ifndef GCNOPT_ISA_TERM_H
#define GCNOPT_ISA_TERM_H

#include "base/bits.h"
#include "isa/op.h"

/* x, y and z are a node's arguments, and k its parameter. An argument is as wide as the node unless
 * it is called "any", or has a width of its own here. "Signed" is as Node.is_signed says. */
typedef enum Primitive {
    PRIM_CONSTANT, /* k */
    PRIM_INPUT,    /* the low bits of input k. A term has at most one node for each input. */
    PRIM_LANE,     /* the number of this lane */

    PRIM_READ_LANE, /* x as it is in lane y (6 bits), whether or not that lane is active */
    PRIM_UNDEFINE,  /* x, but undefined in each bit that is set in y */
    PRIM_UNKNOWN,   /* function k of any x, y and z, about which nothing else is known */

    PRIM_EXTRACT, /* bits of any x, from bit k up, all of which x has */
    PRIM_EXTEND,  /* a narrower x, signed or not */
    PRIM_CONCAT,  /* any y above any x */
    PRIM_REVERSE, /* the bits of x in the other order */
    PRIM_AND,
    PRIM_OR,
    PRIM_XOR,
    PRIM_SHL,    /* x by any unsigned y. A count of the width or more shifts all of x out. */
    PRIM_SHR,    /* the same, of an x that is signed or not */
    PRIM_SELECT, /* z (1 bit) ? x : y */

    PRIM_ADD, /* these three wrap */
    PRIM_SUB,
    PRIM_MUL,
    PRIM_MIN, /* signed or not */
    PRIM_MAX,
    PRIM_COMPARE,  /* 1 bit: whether the Relation of any x to a y as wide, signed or not, is in k */
    PRIM_POPCOUNT, /* how many bits of x are set */
    PRIM_CLZ,      /* how many zeros are above the highest set bit of x; the width, for 0 */

    /* A float is IEEE 754's binary16, binary32 or binary64, as its width says. Denormals count, and
     * results are rounded to nearest even unless k is a Rounding. Each NaN that these make is the
     * positive quiet one with no payload. */
    PRIM_FLUSH, /* a zero of x's sign if x is denormal, and otherwise x to the bit */
    PRIM_FADD,
    PRIM_FMUL,
    PRIM_FMA,       /* x * y + z, rounded once */
    PRIM_FSCALE,    /* x * 2^y, for a signed y of 32 bits */
    PRIM_FMIN,      /* -0 is below +0. A NaN wins if its FpClass is in k, and loses if not. */
    PRIM_FMAX,      /* likewise */
    PRIM_FROUND,    /* x to a whole number, by Rounding k */
    PRIM_FCONVERT,  /* any float x to this width, by Rounding k */
    PRIM_FROM_INT,  /* any integer x, signed or not, as a float */
    PRIM_TO_INT,    /* any float x toward zero, saturated to this width, signed or not; NaN to 0 */
    PRIM_FEXPONENT, /* 32 bits: the n with 2^(n-1) <= |x| < 2^n, or else 0, for any float x */
    PRIM_FCOMPARE,  /* 1 bit: as PRIM_COMPARE, of floats. The two zeros are equal. */
    PRIM_FCLASS,    /* 1 bit: whether the FpClass of any float x is in any y */
} Primitive;

typedef enum Rounding { ROUND_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

/* The bits of a class test's mask. */
typedef enum FpClass {
    FLOAT_SIGNALING_NAN = 1 << 0,
    FLOAT_QUIET_NAN = 1 << 1,
    FLOAT_NAN = FLOAT_SIGNALING_NAN | FLOAT_QUIET_NAN,
    FLOAT_INFINITY = 1 << 2 | 1 << 9, /* the negative one, and the positive */
    FLOAT_ZERO = 1 << 5 | 1 << 6,
} FpClass;

/* In the parameter of PRIM_UNKNOWN: the result is read as a float. */
#define UNKNOWN_FLOAT (UINT64_C(1) << 63)

/* A node's place in its term. Node 0 is a constant 0 that stands for whatever is absent. */
typedef uint8_t NodeId;

enum {
    NO_NODE = 0,
    MAX_NODES = 256,
    MAX_ARGUMENTS = 3,
    MAX_TERM_INPUTS = 32,
    MAX_TERM_RESULTS = 3,
    NEEDED_BY_OTHER_LANES = 1 << MAX_TERM_RESULTS,
};

typedef struct Node {
    uint8_t primitive; /* Primitive */
    uint8_t width;
    uint8_t x_width;
    bool is_signed;
    NodeId args[MAX_ARGUMENTS]; /* each comes before this node */
    uint8_t needed_by;          /* a bit for each result, and NEEDED_BY_OTHER_LANES */
    uint64_t parameter;
} Node;

static inline bool node_is_float(const Node *node)
{
    return node->primitive >= PRIM_FLUSH;
}

/* It holds only nodes that some result needs, and no two alike. */
typedef struct Term {
    const Node *nodes;
    unsigned count;
    NodeId results[MAX_TERM_RESULTS];
    uint8_t input_widths[MAX_TERM_INPUTS]; /* 0 for those that it does not read */
    NodeId input_nodes[MAX_TERM_INPUTS];   /* NO_NODE for those */
    uint32_t inputs;                       /* a bit for each that it reads */
    uint64_t primitives;                   /* a bit for each Primitive that it has */
} Term;

static inline bool term_has(const Term *term, Primitive primitive)
{
    return term->primitives >> primitive & 1;
}

/* ---- Evaluation (term/evaluate.c) ---- */

/* A value, and which of its bits nothing may rely on. Those bits of `value` hold junk, as they do
 * in a real register, and `undefined` errs only toward too many. So a rewrite is wrong exactly when
 * it changes a bit of `value` that was defined before it. */
typedef struct Bits {
    uint64_t value, undefined;
} Bits;

/* Cheap work is done for a whole group of lanes, in a loop that the compiler can unroll and
 * vectorise. What it gives beyond the last lane means nothing. */
enum { MAX_LANES = 64, GROUP_LANES = 8 };

/* A value for each of some lanes. They lie together, each at its lane's rank among them. */
typedef struct Wave {
    unsigned last_rank; /* 0 if all have the same value, which then fills the first group */
    bool is_defined;    /* no bit is undefined, whatever `undefined` holds */
    uint64_t values[MAX_LANES], undefined[MAX_LANES];
} Wave;

/* Declares `first`, the rank that starts each group. */
#define FOR_EACH_GROUP(first, last_rank) \
    for (size_t first = 0, first##_end = (last_rank); first <= first##_end; first += GROUP_LANES)

static inline const uint64_t *wave_group(const Wave *wave, size_t first)
{
    return &wave->values[wave->last_rank ? first : 0];
}

static inline Bits wave_at(const Wave *wave, uint64_t rank)
{
    rank = wave->last_rank ? rank : 0;
    return (Bits){wave->values[rank], wave->is_defined ? 0 : wave->undefined[rank]};
}

/* A wave is filled in from rank 0 up. Until it has a second value, the first stands for all. */
static inline void wave_set(Wave *wave, uint64_t rank, Bits bits)
{
    wave->last_rank = (unsigned)rank;
    wave->is_defined = (!rank || wave->is_defined) && !bits.undefined;
    wave->values[rank] = bits.value;
    wave->undefined[rank] = bits.undefined;
    for (unsigned i = 0; rank % GROUP_LANES == 0 && i < GROUP_LANES; i++)
        wave->values[rank + i] = bits.value;
}

/* Declares `lane`, and `rank` as the number of lanes that came before it. */
#define FOR_EACH_RANKED_LANE(rank, lane, lanes)                                        \
    for (uint64_t lane##_rest = (lanes), lane = trailing_zeros(lane##_rest), rank = 0; \
         (void)lane, lane##_rest;                                                      \
         lane##_rest &= lane##_rest - 1, lane = trailing_zeros(lane##_rest), rank++)
#define FOR_EACH_LANE(lane, lanes) FOR_EACH_RANKED_LANE (lane##_rank, lane, lanes)

/* A wave of single bits, for these lanes, as a mask. Other lanes get 0. */
static inline Bits wave_gather_mask(const Wave *wave, uint64_t lanes)
{
    Bits mask = {0};
    FOR_EACH_RANKED_LANE (rank, lane, lanes) {
        mask.value |= wave_at(wave, rank).value << lane;
        mask.undefined |= wave_at(wave, rank).undefined << lane;
    }
    return mask;
}

/* What PRIM_READ_LANE reads: in every lane, the nodes that are NEEDED_BY_OTHER_LANES. They may be
 * the very ones that are being filled in. */
typedef struct WholeWave {
    const Wave *nodes;
    unsigned size;
} WholeWave;

/* Fills in the waves of the nodes that the `wanted` results need, a bit for each. The caller fills
 * those of the inputs, with no bits beyond their widths. */
void term_evaluate(const Term *term, uint64_t lanes, unsigned wanted, Wave nodes[],
                   WholeWave whole);

/* One result in lane 0, for these inputs. */
Bits term_evaluate_lane(const Term *term, unsigned result, const Bits inputs[]);

/* A node's value for these values of its arguments. False if that alone does not settle it. */
bool node_fold(const Node *node, const uint64_t args[MAX_ARGUMENTS], uint64_t *value);

#endif
