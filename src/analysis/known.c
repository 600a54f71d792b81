#include "analysis/known.h"

#include "base/inlining.h"

#include <sys/param.h>

typedef __int128 Wide;

/* ---- Bits and ranges ---- */

static uint64_t sign_of(unsigned width)
{
    return UINT64_C(1) << (width - 1);
}

static uint64_t possible_ones(Known known)
{
    return ~known.zeros & low_mask(known.width);
}

/* With the ranges that follow from these bits. */
static Known of_bits(unsigned width, uint64_t zeros, uint64_t ones)
{
    uint64_t all = low_mask(width), sign = sign_of(width), possible = ~zeros & all;
    ones &= all;
    return (Known){.width = width,
                   .zeros = zeros & all,
                   .ones = ones,
                   .min = ones,
                   .max = possible,
                   .signed_min = sign_extend(ones | (possible & sign), width),
                   .signed_max = sign_extend((possible & ~sign) | (ones & sign), width)};
}

/* Narrows the ranges to the values from `low` up to `high`, which may wrap around once. The bits
 * that the ends of the range then share are known too. */
static Known narrowed(Known known, uint64_t low, uint64_t high)
{
    unsigned width = known.width;
    uint64_t all = low_mask(width);
    int64_t signed_low = sign_extend(low, width);
    int64_t signed_high = sign_extend(high, width);
    if (signed_low <= signed_high) {
        known.signed_min = MAX(known.signed_min, signed_low);
        known.signed_max = MIN(known.signed_max, signed_high);
    }
    if ((low & all) <= (high & all)) {
        known.min = MAX(known.min, low & all);
        known.max = MIN(known.max, high & all);
    }
    if ((known.signed_min < 0) == (known.signed_max < 0)) {
        known.min = MAX(known.min, (uint64_t)known.signed_min & all);
        known.max = MIN(known.max, (uint64_t)known.signed_max & all);
    }
    if (!((known.min ^ known.max) & sign_of(width))) {
        known.signed_min = MAX(known.signed_min, sign_extend(known.min, width));
        known.signed_max = MIN(known.signed_max, sign_extend(known.max, width));
    }
    uint64_t shared = all & ~low_mask(bit_length(known.min ^ known.max));
    known.zeros |= shared & ~known.min;
    known.ones |= shared & known.min;
    return known;
}

/* Given that the value is some integer from `low` to `high`, cut to its width. */
ALWAYS_INLINE Known within(Known known, Wide low, Wide high)
{
    bool says_nothing = high - low >= low_mask(known.width);
    return says_nothing ? known : narrowed(known, (uint64_t)low, (uint64_t)high);
}

/* The ends of its range, as a signed number or not. */
static Wide least(const Known *known, bool is_signed)
{
    return is_signed ? (Wide)known->signed_min : (Wide)known->min;
}

static Wide greatest(const Known *known, bool is_signed)
{
    return is_signed ? (Wide)known->signed_max : (Wide)known->max;
}

Known known_nothing(unsigned width)
{
    return of_bits(width, 0, 0);
}

Known known_constant(unsigned width, uint64_t value)
{
    return of_bits(width, ~value, value);
}

Known known_bounded(unsigned width, uint64_t zeros, uint64_t max)
{
    return within(of_bits(width, zeros, 0), 0, max);
}

Known known_join(Known a, Known b)
{
    return (Known){a.width,
                   a.zeros & b.zeros,
                   a.ones & b.ones,
                   MIN(a.min, b.min),
                   MAX(a.max, b.max),
                   MIN(a.signed_min, b.signed_min),
                   MAX(a.signed_max, b.signed_max)};
}

/* ---- Moving bits ---- */

Known known_field(Known whole, unsigned offset, unsigned width)
{
    if (width == whole.width)
        return whole;
    Known part = of_bits(width, whole.zeros >> offset, whole.ones >> offset);
    if (known_is_constant(part))
        return part;
    part = within(part, whole.min >> offset, whole.max >> offset);
    return within(part, whole.signed_min >> offset, whole.signed_max >> offset);
}

Known known_extend(Known narrow, unsigned width, bool is_signed)
{
    Known wide = is_signed ? of_bits(width, (uint64_t)sign_extend(narrow.zeros, narrow.width),
                                     (uint64_t)sign_extend(narrow.ones, narrow.width))
                           : of_bits(width, ~possible_ones(narrow), narrow.ones);
    return within(wide, least(&narrow, is_signed), greatest(&narrow, is_signed));
}

Known known_concat(Known high, Known low)
{
    Known both = of_bits(high.width + low.width, high.zeros << low.width | low.zeros,
                         high.ones << low.width | low.ones);
    return within(both, high.min << low.width | low.min, high.max << low.width | low.max);
}

/* What the node makes of a mask, with this for its second argument. */
static uint64_t moved(const Node *node, uint64_t mask, uint64_t y)
{
    uint64_t result = 0;
    node_fold(node, (uint64_t[MAX_ARGUMENTS]){mask, y}, &result);
    return result;
}

/* The bits of a shift, which are those that all its possible counts agree on. */
static Known shifted_bits(const Node *node, const Known *x, const Known *count)
{
    uint64_t possible = 0, ones = UINT64_MAX, last = MIN(count->max, node->width);
    for (uint64_t n = MIN(count->min, last); n <= last; n++) {
        if (n < last && (n & count->zeros || ~n & count->ones))
            continue;
        possible |= moved(node, possible_ones(*x), n);
        ones &= moved(node, x->ones, n);
    }
    return of_bits(node->width, ~possible, ones);
}

static Known shifted_right(const Node *node, const Known *x, const Known *count)
{
    Wide low = least(x, node->is_signed), high = greatest(x, node->is_signed);
    uint64_t fewest = MIN(count->min, 64), most = MIN(count->max, 64);
    return within(shifted_bits(node, x, count), low >> (low < 0 ? fewest : most),
                  high >> (high < 0 ? most : fewest));
}

/* ---- Arithmetic ---- */

/* Narrows the ranges of x * y. A product of two large unsigned numbers would not fit a Wide. */
static Known within_product(Known product, const Known *x, const Known *y)
{
    if (bit_length(x->max) + bit_length(y->max) < 127)
        product = within(product, (Wide)x->min * y->min, (Wide)x->max * y->max);
    Wide a = (Wide)x->signed_min * y->signed_min, b = (Wide)x->signed_min * y->signed_max;
    Wide c = (Wide)x->signed_max * y->signed_min, d = (Wide)x->signed_max * y->signed_max;
    return within(product, MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d)));
}

static Known shifted_left(const Node *node, const Known *x, const Known *count)
{
    Known shifted = shifted_bits(node, x, count);
    if (count->max >= 63)
        return shifted;
    Known factor = within(known_nothing(64), (Wide)1 << count->min, (Wide)1 << count->max);
    return within_product(shifted, x, &factor);
}

static Known product(const Known *x, const Known *y)
{
    unsigned low_zeros = trailing_zeros(~x->zeros) + trailing_zeros(~y->zeros);
    return within_product(of_bits(x->width, low_mask(low_zeros), 0), x, y);
}

/* A carry is known where the least and the greatest operands agree on it. */
static Known bits_of_sum(const Known *x, uint64_t y_zeros, uint64_t y_ones, uint64_t carry_in)
{
    uint64_t low = x->ones + y_ones + carry_in, high = ~x->zeros + ~y_zeros + carry_in;
    uint64_t open_carries = (low ^ x->ones ^ y_ones) ^ (high ^ x->zeros ^ y_zeros);
    uint64_t settled = (x->zeros | x->ones) & (y_zeros | y_ones) & ~open_carries;
    return of_bits(x->width, ~low & settled, low & settled);
}

static Known sum(const Known *x, const Known *y)
{
    Known known = bits_of_sum(x, y->zeros, y->ones, 0);
    known = within(known, (Wide)x->min + y->min, (Wide)x->max + y->max);
    return within(known, (Wide)x->signed_min + y->signed_min, (Wide)x->signed_max + y->signed_max);
}

static Known difference(const Known *x, const Known *y)
{
    Known known = bits_of_sum(x, y->ones, y->zeros, 1);
    known = within(known, (Wide)x->min - y->max, (Wide)x->max - y->min);
    return within(known, (Wide)x->signed_min - y->signed_max, (Wide)x->signed_max - y->signed_min);
}

/* ---- Order ---- */

/* The Relation bits that x may have to y. */
static unsigned possible_relations(const Known *x, const Known *y, bool is_signed)
{
    bool differ = (x->zeros & y->ones) || (x->ones & y->zeros) ||
                  greatest(x, is_signed) < least(y, is_signed) ||
                  least(x, is_signed) > greatest(y, is_signed);
    return (least(x, is_signed) < greatest(y, is_signed) ? RELATION_LESS : 0U) |
           (greatest(x, is_signed) > least(y, is_signed) ? RELATION_GREATER : 0U) |
           (differ ? 0U : RELATION_EQUAL);
}

static Known compared(const Node *node, const Known *x, const Known *y)
{
    uint64_t possible = possible_relations(x, y, node->is_signed);
    return of_bits(1, !(possible & node->parameter), !(possible & ~node->parameter));
}

static Known minimum(const Known *x, const Known *y, bool is_signed)
{
    Wide low = MIN(least(x, is_signed), least(y, is_signed));
    return within(known_join(*x, *y), low, MIN(greatest(x, is_signed), greatest(y, is_signed)));
}

static Known maximum(const Known *x, const Known *y, bool is_signed)
{
    Wide high = MAX(greatest(x, is_signed), greatest(y, is_signed));
    return within(known_join(*x, *y), MAX(least(x, is_signed), least(y, is_signed)), high);
}

/* ---- Nodes and terms ---- */

/* Whether what is known of its arguments says nothing of its value. An inactive lane holds junk. */
static bool is_opaque(const Node *node)
{
    return node_is_float(node) || node->primitive == PRIM_UNKNOWN ||
           node->primitive == PRIM_READ_LANE;
}

/* OR and XOR give no more than a sum does. */
static Known at_most_sum(Known known, Wide low, const Known *x, const Known *y)
{
    return within(known, low, MIN((Wide)x->max + y->max, (Wide)known.max));
}

Known known_of_node(const Node *node, const Known *x, const Known *y, const Known *z)
{
    unsigned width = node->width;
    uint64_t value;
    if (node->primitive == PRIM_CONSTANT)
        return known_constant(width, node->parameter);
    if (is_opaque(node))
        return known_nothing(width);
    if (known_is_constant(*x) && known_is_constant(*y) && known_is_constant(*z) &&
        node_fold(node, (uint64_t[]){x->min, y->min, z->min}, &value))
        return known_constant(width, value);

    switch (node->primitive) {
    case PRIM_LANE:
        return known_bounded(width, 0, MAX_LANES - 1);
    case PRIM_UNDEFINE:
        return of_bits(width, x->zeros & y->zeros, x->ones & y->zeros);
    case PRIM_EXTRACT:
        return known_field(*x, (unsigned)node->parameter, width);
    case PRIM_EXTEND:
        return known_extend(*x, width, node->is_signed);
    case PRIM_CONCAT:
        return known_concat(*y, *x);
    case PRIM_REVERSE:
        return of_bits(width, moved(node, x->zeros, 0), moved(node, x->ones, 0));
    case PRIM_AND:
        return within(of_bits(width, x->zeros | y->zeros, x->ones & y->ones), 0,
                      MIN(x->max, y->max));
    case PRIM_OR:
        return at_most_sum(of_bits(width, x->zeros & y->zeros, x->ones | y->ones),
                           MAX(x->min, y->min), x, y);
    case PRIM_XOR:
        return at_most_sum(of_bits(width, (x->zeros & y->zeros) | (x->ones & y->ones),
                                   (x->zeros & y->ones) | (x->ones & y->zeros)),
                           0, x, y);
    case PRIM_SHL:
        return shifted_left(node, x, y);
    case PRIM_SHR:
        return shifted_right(node, x, y);
    case PRIM_SELECT:
        return z->ones ? *x : z->zeros ? *y : known_join(*x, *y);
    case PRIM_ADD:
        return sum(x, y);
    case PRIM_SUB:
        return difference(x, y);
    case PRIM_MUL:
        return product(x, y);
    case PRIM_MIN:
        return minimum(x, y, node->is_signed);
    case PRIM_MAX:
        return maximum(x, y, node->is_signed);
    case PRIM_COMPARE:
        return compared(node, x, y);
    case PRIM_POPCOUNT:
        return within(known_nothing(width), count_ones(x->ones), count_ones(possible_ones(*x)));
    case PRIM_CLZ:
        return within(known_nothing(width), width - bit_length(x->max), width - bit_length(x->min));
    default:
        return known_nothing(width);
    }
}

/* Marks the nodes that can tell anything about the first result, and returns their inputs. */
static uint32_t mark_needed(const Term *term, bool needed[])
{
    uint32_t inputs = 0;
    memset(needed, false, term->count);
    needed[term->results[0]] = true;
    for (unsigned id = term->results[0]; id != NO_NODE; id--) {
        const Node *node = &term->nodes[id];
        if (!needed[id] || is_opaque(node))
            continue;
        inputs |= node->primitive == PRIM_INPUT ? UINT32_C(1) << node->parameter : 0;
        needed[node->args[0]] = needed[node->args[1]] = needed[node->args[2]] = true;
    }
    return inputs;
}

uint32_t known_inputs_needed(const Term *term)
{
    bool needed[MAX_NODES];
    return mark_needed(term, needed);
}

Known known_of_term(const Term *term, const Known inputs[])
{
    bool needed[MAX_NODES];
    Known known[MAX_NODES];
    mark_needed(term, needed);
    known[NO_NODE] = (Known){0};
    for (unsigned id = 1; id <= term->results[0]; id++) {
        const Node *node = &term->nodes[id];
        const NodeId *args = node->args;
        if (needed[id])
            known[id] =
                node->primitive == PRIM_INPUT
                    ? inputs[node->parameter]
                    : known_of_node(node, &known[args[0]], &known[args[1]], &known[args[2]]);
    }
    return known[term->results[0]];
}
