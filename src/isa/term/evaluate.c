/* Evaluates a term node by node, with all the lanes at each. */
#include "base/inlining.h"
#include "isa/term/softfloat.h"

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

/* A node's values, in the order of the lanes in hand. One that is the same in all is kept once. */
typedef struct NodeValues {
    uint64_t *values;
    const uint64_t *undefined;
    unsigned index_mask; /* 0 if it is kept once */
} NodeValues;

static const uint64_t all_defined[MAX_LANES];

static Bits bits_at(const NodeValues *node, uint64_t index)
{
    index &= node->index_mask;
    return (Bits){node->values[index], node->undefined[index]};
}

/* The state of one evaluation. Each node has room for `count` values, and then their undefined
 * bits.
 */
typedef struct Evaluator {
    const Evaluation *evaluation;
    unsigned count; /* of the lanes in hand */
    NodeValues *nodes;
} Evaluator;

static NodeValues values_of_input(const Wave *input)
{
    return (NodeValues){(uint64_t *)input->values,
                        input->is_defined ? all_defined : input->undefined, input->rank_mask};
}

static void fill_lane_numbers(const Evaluator *evaluator, NodeValues *out)
{
    uint64_t *next = out->values;
    FOR_EACH_LANE (lane, evaluator->evaluation->lanes)
        *next++ = lane;
    out->index_mask = MAX_LANES - 1;
}

static void fill_from_other_lanes(const Evaluator *evaluator, const Node *node, NodeValues *out)
{
    const NodeValues *x = &evaluator->nodes[node->args[0]], *y = &evaluator->nodes[node->args[1]];
    uint64_t *undefined = out->values + evaluator->count;
    out->index_mask = y->index_mask;
    out->undefined = undefined;
    for (unsigned i = 0; i < (y->index_mask ? evaluator->count : 1); i++) {
        Bits lane = bits_at(y, i);
        bool exists = lane.value < evaluator->count;
        Bits bits = bits_at(x, exists ? lane.value : 0);
        out->values[i] = bits.value;
        undefined[i] = exists && !lane.undefined ? bits.undefined : low_mask(node->width);
    }
}

ALWAYS_INLINE void fill_values(Primitive primitive, Node node, const NodeValues *nodes,
                               unsigned count, uint64_t *restrict values)
{
    NodeValues x = nodes[node.args[0]], y = nodes[node.args[1]], z = nodes[node.args[2]];
    uint64_t mask = low_mask(node.width);
    for (unsigned i = 0; i < count; i++)
        values[i] = mask & apply(primitive, &node, x.values[i & x.index_mask],
                                 y.values[i & y.index_mask], z.values[i & z.index_mask]);
}

static void fill_computed(const Evaluator *evaluator, const Node *node, NodeValues *out)
{
    const NodeValues *nodes = evaluator->nodes;
    const NodeValues *x = &nodes[node->args[0]], *y = &nodes[node->args[1]],
                     *z = &nodes[node->args[2]];
    out->index_mask = x->index_mask | y->index_mask | z->index_mask;
    unsigned count = out->index_mask ? evaluator->count : 1;

    /* The cheap primitives each get a loop of their own, with no switch inside it. */
#define OWN_LOOP(primitive)                                       \
    case primitive:                                               \
        fill_values(primitive, *node, nodes, count, out->values); \
        break;
    switch (node->primitive) {
        // clang-format off
    OWN_LOOP(PRIM_EXTRACT) OWN_LOOP(PRIM_EXTEND) OWN_LOOP(PRIM_CONCAT)  OWN_LOOP(PRIM_SELECT)
    OWN_LOOP(PRIM_AND)     OWN_LOOP(PRIM_OR)     OWN_LOOP(PRIM_XOR)     OWN_LOOP(PRIM_COMPARE)
    OWN_LOOP(PRIM_SHL)     OWN_LOOP(PRIM_SHR)    OWN_LOOP(PRIM_ADD)     OWN_LOOP(PRIM_SUB)
    OWN_LOOP(PRIM_MUL)     OWN_LOOP(PRIM_FLUSH)
            // clang-format on
            default : fill_values(node->primitive, *node, nodes, count, out->values);
    }
#undef OWN_LOOP

    if (x->undefined == all_defined && y->undefined == all_defined && z->undefined == all_defined &&
        node->primitive != PRIM_UNDEFINE)
        return;
    uint64_t *undefined = out->values + evaluator->count, any_undefined = 0;
    for (unsigned i = 0; i < count; i++)
        any_undefined |= undefined[i] =
            undefined_bits(node, bits_at(x, i), bits_at(y, i), bits_at(z, i)) &
            low_mask(node->width);
    out->undefined = any_undefined ? undefined : all_defined;
}

static void fill_node(const Evaluator *evaluator, const Node *node, NodeValues *out)
{
    if (node->primitive == PRIM_INPUT)
        *out = values_of_input(&evaluator->evaluation->inputs[node->parameter]);
    else if (node->primitive == PRIM_CONSTANT)
        out->values[0] = node->parameter;
    else if (node->primitive == PRIM_LANE)
        fill_lane_numbers(evaluator, out);
    else if (node->primitive == PRIM_READ_LANE)
        fill_from_other_lanes(evaluator, node, out);
    else
        fill_computed(evaluator, node, out);
}

/* ---- Terms ---- */

HOT_PATH void term_evaluate(const Term *term, const Evaluation *evaluation, Wave results[])
{
    unsigned count = count_ones(evaluation->lanes);
    if (!count)
        return;
    NodeValues nodes[term->count];
    uint64_t room[term->count][2 * count];
    Evaluator evaluator = {evaluation, count, nodes};
    for (unsigned id = 0; id < term->count; id++) {
        nodes[id] = (NodeValues){room[id], all_defined, 0};
        if (id == NO_NODE || term->nodes[id].needed_by & evaluation->wanted)
            fill_node(&evaluator, &term->nodes[id], &nodes[id]);
    }
    for (unsigned result = 0; evaluation->wanted >> result; result++) {
        NodeValues out = nodes[term->results[result]];
        Wave *wave = &results[result];
        if (!(evaluation->wanted >> result & 1))
            continue;
        wave->rank_mask = out.index_mask;
        wave->is_defined = out.undefined == all_defined;
        for (unsigned i = 0; i < (out.index_mask ? count : 1); i++) {
            wave->values[i] = out.values[i];
            wave->undefined[i] = out.undefined[i];
        }
    }
}

Bits term_evaluate_lane(const Term *term, unsigned result, const Bits inputs[])
{
    Wave waves[bit_length(term->inputs) + 1], results[MAX_TERM_RESULTS];
    for (unsigned i = 0; i < bit_length(term->inputs); i++) {
        uint64_t mask = low_mask(term->input_widths[i]);
        wave_set(&waves[i], 0,
                 mask ? (Bits){inputs[i].value & mask, inputs[i].undefined & mask} : (Bits){0});
    }
    term_evaluate(term, &(Evaluation){.lanes = 1, .inputs = waves, .wanted = 1U << result},
                  results);
    return wave_at(&results[result], 0);
}
