/* Evaluates a term node by node, with all the lanes at each. */
#include "base/inlining.h"
#include "isa/term/softfloat.h"

#include <sys/param.h>

/* ---- One node in one lane ---- */

static Relation integer_relation(const Node *node, uint64_t x, uint64_t y)
{
    uint64_t bias = (uint64_t)node->is_signed << (node->x_width - 1);
    return (x ^ bias) < (y ^ bias) ? RELATION_LESS : x == y ? RELATION_EQUAL : RELATION_GREATER;
}

static uint64_t extended(const Node *node, uint64_t x)
{
    return node->is_signed ? (uint64_t)sign_extend(x, node->x_width) : x;
}

static uint64_t shifted_right(const Node *node, uint64_t x, uint64_t count)
{
    if (node->is_signed)
        return (uint64_t)(sign_extend(x, node->width) >> (count < 63 ? count : 63));
    return count < 64 ? x >> count : 0;
}

static uint64_t reversed(const Node *node, uint64_t x)
{
    uint64_t all = (uint64_t)reverse_bits((uint32_t)x) << 32 | reverse_bits((uint32_t)(x >> 32));
    return all >> (64 - node->width);
}

/* A hash stands in for the function. A float lies between 1/8 and 2, where omod and clamp show. */
static uint64_t unknown(const Node *node, uint64_t x, uint64_t y, uint64_t z)
{
    uint64_t hash = hash_mix(hash_mix(hash_mix(hash_mix(1, node->parameter), x), y), z);
    if (!(node->parameter & UNKNOWN_FLOAT))
        return hash;
    unsigned width = node->width;
    return (hash & (float_sign(width) | low_mask(float_fraction_bits(width) + 2))) ^
           float_one(width);
}

/* It may have bits beyond the node's width. */
ALWAYS_INLINE uint64_t apply(Primitive primitive, const Node *node, uint64_t x, uint64_t y,
                             uint64_t z)
{
    unsigned width = node->width, x_width = node->x_width;
    uint64_t k = node->parameter;
    // clang-format off
    switch (primitive) {
    case PRIM_CONSTANT:  return k;
    case PRIM_UNDEFINE:  return x;
    case PRIM_UNKNOWN:   return unknown(node, x, y, z);
    case PRIM_EXTRACT:   return x >> k;
    case PRIM_EXTEND:    return extended(node, x);
    case PRIM_CONCAT:    return x | y << x_width;
    case PRIM_REVERSE:   return reversed(node, x);
    case PRIM_AND:       return x & y;
    case PRIM_OR:        return x | y;
    case PRIM_XOR:       return x ^ y;
    case PRIM_SHL:       return y < 64 ? x << y : 0;
    case PRIM_SHR:       return shifted_right(node, x, y);
    case PRIM_SELECT:    return z ? x : y;
    case PRIM_ADD:       return x + y;
    case PRIM_SUB:       return x - y;
    case PRIM_MUL:       return x * y;
    case PRIM_MIN:       return integer_relation(node, x, y) == RELATION_LESS ? x : y;
    case PRIM_MAX:       return integer_relation(node, x, y) == RELATION_LESS ? y : x;
    case PRIM_COMPARE:   return (integer_relation(node, x, y) & k) != 0;
    case PRIM_POPCOUNT:  return count_ones(x);
    case PRIM_CLZ:       return width - bit_length(x);
    case PRIM_FLUSH:     return softfloat_flush(width, x);
    case PRIM_FADD:      return softfloat_add(width, x, y);
    case PRIM_FMUL:      return softfloat_multiply(width, x, y);
    case PRIM_FMA:       return softfloat_fma(width, x, y, z);
    case PRIM_FSCALE:    return softfloat_scale(width, x, sign_extend(y, 32));
    case PRIM_FMIN:      return softfloat_extremum(width, x, y, RELATION_LESS, (unsigned)k);
    case PRIM_FMAX:      return softfloat_extremum(width, x, y, RELATION_GREATER, (unsigned)k);
    case PRIM_FROUND:    return softfloat_round(width, x, (Rounding)k);
    case PRIM_FCONVERT:  return softfloat_convert(x_width, width, x, (Rounding)k);
    case PRIM_FROM_INT:  return softfloat_from_integer(x_width, width, x, node->is_signed);
    case PRIM_TO_INT:    return softfloat_to_integer(x_width, width, x, node->is_signed);
    case PRIM_FEXPONENT: return (uint64_t)softfloat_exponent(x_width, x);
    case PRIM_FCOMPARE:  return (softfloat_relation(x_width, x, y) & k) != 0;
    case PRIM_FCLASS:    return (softfloat_class(x_width, x) & y) != 0;
    case PRIM_INPUT:
    case PRIM_LANE:
    case PRIM_READ_LANE: break;
    }
    // clang-format on
    return 0;
}

OUT_OF_LINE static uint64_t value_of(const Node *node, uint64_t x, uint64_t y, uint64_t z)
{
    return apply(node->primitive, node, x, y, z) & low_mask(node->width);
}

bool node_fold(const Node *node, const uint64_t args[MAX_ARGUMENTS], uint64_t *value)
{
    Primitive primitive = node->primitive;
    if (primitive == PRIM_INPUT || primitive == PRIM_LANE || primitive == PRIM_READ_LANE ||
        primitive == PRIM_UNKNOWN || (primitive == PRIM_UNDEFINE && args[1]))
        return false;
    *value = value_of(node, args[0], args[1], args[2]);
    return true;
}

/* ---- Undefined bits ---- */

static bool has_several_undefined(Bits bits)
{
    return bits.undefined & (bits.undefined - 1);
}

/* Tries every value, where no argument has more than one undefined bit. That is how the sign of a
 * zero under nsz gets no further than it must. */
static uint64_t undefined_by_trial(const Node *node, Bits x, Bits y, Bits z)
{
    uint64_t value = value_of(node, x.value, y.value, z.value), differing = 0;
    unsigned open = (x.undefined ? 1U : 0) | (y.undefined ? 2U : 0) | (z.undefined ? 4U : 0);
    for (unsigned flips = open; flips; flips = (flips - 1) & open)
        differing |= value ^ value_of(node, x.value ^ (flips & 1 ? x.undefined : 0),
                                      y.value ^ (flips & 2 ? y.undefined : 0),
                                      z.value ^ (flips & 4 ? z.undefined : 0));
    return differing;
}

/* It may have bits beyond the node's width. */
static uint64_t undefined_bits(const Node *node, Bits x, Bits y, Bits z)
{
    uint64_t either = x.undefined | y.undefined, reachable = UINT64_MAX;
    switch (node->primitive) {
    case PRIM_UNDEFINE:
        return either | y.value;
    case PRIM_EXTRACT:
    case PRIM_EXTEND:
    case PRIM_CONCAT:
    case PRIM_REVERSE:
        return value_of(node, x.undefined, y.undefined, 0);
    case PRIM_AND:
        return either & (x.value | x.undefined) & (y.value | y.undefined);
    case PRIM_OR:
        return either & (~x.value | x.undefined) & (~y.value | y.undefined);
    case PRIM_XOR:
        return either;
    case PRIM_SHL:
    case PRIM_SHR:
        if (!y.undefined)
            return value_of(node, x.undefined, y.value, 0);
        break;
    case PRIM_SELECT:
        return z.undefined ? either | (x.value ^ y.value) : z.value ? x.undefined : y.undefined;
    case PRIM_ADD:
    case PRIM_SUB:
    case PRIM_MUL:
        reachable = either | -either;
        break;
    default:
        break;
    }
    if (has_several_undefined(x) || has_several_undefined(y) || has_several_undefined(z))
        return reachable;
    return either | z.undefined ? undefined_by_trial(node, x, y, z) : 0;
}

/* ---- One node in all lanes ---- */

static void fill_lane_numbers(uint64_t lanes, Wave *out)
{
    FOR_EACH_RANKED_LANE (rank, lane, lanes)
        wave_set(out, rank, (Bits){lane, 0});
}

static void fill_from_other_lanes(const Node *node, const Wave *y, WholeWave whole, Wave *out)
{
    const Wave *x = &whole.nodes[node->args[0]];
    for (unsigned rank = 0; rank <= y->last_rank; rank++) {
        Bits lane = wave_at(y, rank);
        bool exists = lane.value < whole.size;
        Bits bits = wave_at(x, exists ? lane.value : 0);
        if (!exists || lane.undefined)
            bits.undefined = low_mask(node->width);
        wave_set(out, rank, bits);
    }
}

/* Works out the first `count` values of a group. */
ALWAYS_INLINE void fill_group(Primitive primitive, const Node *node, const uint64_t *x,
                              const uint64_t *y, const uint64_t *z, size_t count,
                              uint64_t *restrict values)
{
    uint64_t mask = UINT64_MAX >> (64 - node->width);
    for (size_t i = 0; i < count; i++)
        values[i] = mask & apply(primitive, node, x[i], y[i], z[i]);
}

/* A cheap primitive is applied to whole groups, and any other only where it must be. */
ALWAYS_INLINE void fill_values(Primitive primitive, bool is_cheap, const Node *node, const Wave *x,
                               const Wave *y, const Wave *z, Wave *out)
{
    FOR_EACH_GROUP (first, out->last_rank)
        fill_group(primitive, node, wave_group(x, first), wave_group(y, first),
                   wave_group(z, first),
                   is_cheap ? GROUP_LANES : MIN(GROUP_LANES, out->last_rank + 1 - first),
                   &out->values[first]);
    if (!is_cheap && !out->last_rank)
        wave_set(out, 0, (Bits){out->values[0], 0});
}

OUT_OF_LINE static void fill_costly_values(const Node *node, const Wave *x, const Wave *y,
                                           const Wave *z, Wave *out)
{
    fill_values(node->primitive, false, node, x, y, z, out);
}

OUT_OF_LINE static void fill_undefined(const Node *node, const Wave *x, const Wave *y,
                                       const Wave *z, Wave *out)
{
    uint64_t any = 0;
    for (unsigned rank = 0; rank <= out->last_rank; rank++)
        any |= out->undefined[rank] =
            undefined_bits(node, wave_at(x, rank), wave_at(y, rank), wave_at(z, rank)) &
            low_mask(node->width);
    out->is_defined = !any;
}

static void fill_node(const Node *node, const Wave nodes[], uint64_t lanes, WholeWave whole,
                      Wave *out)
{
    const Wave *x = &nodes[node->args[0]], *y = &nodes[node->args[1]], *z = &nodes[node->args[2]];
    out->last_rank = x->last_rank | y->last_rank | z->last_rank;
    out->is_defined = true;

    /* The cheap primitives each get a loop of their own, with no switch inside it. */
#define OWN_LOOP(primitive)                               \
    case primitive:                                       \
        fill_values(primitive, true, node, x, y, z, out); \
        break;
    switch (node->primitive) {
        // clang-format off
    OWN_LOOP(PRIM_EXTRACT) OWN_LOOP(PRIM_EXTEND) OWN_LOOP(PRIM_CONCAT)  OWN_LOOP(PRIM_SELECT)
    OWN_LOOP(PRIM_AND)     OWN_LOOP(PRIM_OR)     OWN_LOOP(PRIM_XOR)     OWN_LOOP(PRIM_COMPARE)
    OWN_LOOP(PRIM_SHL)     OWN_LOOP(PRIM_SHR)    OWN_LOOP(PRIM_ADD)     OWN_LOOP(PRIM_SUB)
    OWN_LOOP(PRIM_MUL)     OWN_LOOP(PRIM_FLUSH)  OWN_LOOP(PRIM_CONSTANT)
        // clang-format on
        case PRIM_LANE:
        fill_lane_numbers(lanes, out);
        return;
    case PRIM_READ_LANE:
        fill_from_other_lanes(node, y, whole, out);
        return;
    default:
        fill_costly_values(node, x, y, z, out);
    }
#undef OWN_LOOP
    if (!(x->is_defined & y->is_defined & z->is_defined) || node->primitive == PRIM_UNDEFINE)
        fill_undefined(node, x, y, z, out);
}

/* ---- Terms ---- */

HOT_PATH void term_evaluate(const Term *term, uint64_t lanes, unsigned wanted, Wave nodes[],
                            WholeWave whole)
{
    wave_set(&nodes[NO_NODE], 0, (Bits){0});
    Wave *out = &nodes[1];
    for (const Node *node = &term->nodes[1], *end = &term->nodes[term->count]; node < end;
         node++, out++)
        if (node->primitive != PRIM_INPUT && node->needed_by & wanted)
            fill_node(node, nodes, lanes, whole, out);
}

Bits term_evaluate_lane(const Term *term, unsigned result, const Bits inputs[])
{
    Wave nodes[term->count];
    for (uint32_t rest = term->inputs; rest; rest &= rest - 1) {
        unsigned i = trailing_zeros(rest);
        uint64_t mask = low_mask(term->input_widths[i]);
        wave_set(&nodes[term->input_nodes[i]], 0,
                 (Bits){inputs[i].value & mask, inputs[i].undefined & mask});
    }
    term_evaluate(term, 1, 1U << result, nodes, (WholeWave){nodes, 1});
    return wave_at(&nodes[term->results[result]], 0);
}
