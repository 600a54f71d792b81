#include "analysis/provenance.h"

#include <sys/param.h>

/* NOLINTBEGIN(misc-no-recursion): a node's arguments come before it */

typedef struct Tracing {
    const Term *term;
    const ConstantNodes *constants;
    Provenance *provenance;
} Tracing;

/* On the way down from the result, a BitCopy speaks of the bits of the node in hand. These give the
 * part of one that comes from some of those bits, and the same for a node whose bits lie elsewhere.
 */
static BitCopy from_bits(BitCopy copy, uint64_t bits)
{
    if (copy.is_sign)
        copy.mask = bits >> copy.shift & 1 ? copy.mask : 0;
    else
        copy.mask &= copy.shift < 0 ? bits << -copy.shift : bits >> copy.shift;
    return copy;
}

static BitCopy from_higher(BitCopy copy, int distance)
{
    copy.shift += distance;
    return copy;
}

static bool trace(const Tracing *tracing, NodeId id, BitCopy copy);

/* For a node that is x shifted right by `count`, and extended beyond what that leaves of it. */
static bool trace_extended(const Tracing *tracing, const Node *node, unsigned count, BitCopy copy)
{
    uint64_t kept = low_mask(node->x_width - count);
    BitCopy sign = {from_bits(copy, ~kept).mask, node->x_width - 1, .is_sign = true};
    return trace(tracing, node->args[0], from_higher(from_bits(copy, kept), (int)count)) &&
           (!node->is_signed || trace(tracing, node->args[0], sign));
}

/* For the value at `id` when it is shifted left by `count`. */
static bool trace_raised(const Tracing *tracing, NodeId id, unsigned count, BitCopy copy)
{
    return trace(tracing, id, from_higher(from_bits(copy, ~low_mask(count)), -(int)count));
}

static bool add_copy(Provenance *provenance, const Node *input, BitCopy copy)
{
    if (provenance->count == MAX_BIT_COPIES)
        return false;
    copy.input = (uint8_t)input->parameter;
    provenance->copies[provenance->count++] = copy;
    return true;
}

/* What a constant leaves open: for AND the bits that it has, and for OR those that it lacks. */
static BitCopy left_open(const Tracing *tracing, const Node *node, NodeId other, BitCopy copy)
{
    if (!tracing->constants->is_constant[other])
        return copy;
    uint64_t value = tracing->constants->values[other];
    return from_bits(copy, node->primitive == PRIM_AND ? value : ~value);
}

static bool trace(const Tracing *tracing, NodeId id, BitCopy copy)
{
    const Node *node = &tracing->term->nodes[id];
    const bool *is_constant = tracing->constants->is_constant;
    const uint64_t *values = tracing->constants->values;
    NodeId x = node->args[0], y = node->args[1], z = node->args[2];
    if (!copy.mask)
        return true;
    if (is_constant[id]) {
        tracing->provenance->ones |= from_bits(copy, values[id]).mask;
        return true;
    }
    switch (node->primitive) {
    case PRIM_INPUT:
        return add_copy(tracing->provenance, node, copy);
    case PRIM_UNDEFINE:
        tracing->provenance->undefined |= is_constant[y] ? from_bits(copy, values[y]).mask : 0;
        return is_constant[y] && trace(tracing, x, from_bits(copy, ~values[y]));
    case PRIM_EXTRACT:
        return trace(tracing, x, from_higher(copy, (int)node->parameter));
    case PRIM_EXTEND:
        return trace_extended(tracing, node, 0, copy);
    case PRIM_CONCAT:
        return trace_extended(tracing, node, 0, copy) &&
               trace_raised(tracing, y, node->x_width, copy);
    case PRIM_AND:
        if (is_constant[x])
            return trace(tracing, y, left_open(tracing, node, x, copy));
        return is_constant[y] && trace(tracing, x, left_open(tracing, node, y, copy));
    case PRIM_OR:
        return trace(tracing, x, left_open(tracing, node, y, copy)) &&
               trace(tracing, y, left_open(tracing, node, x, copy));
    case PRIM_SHL:
        return is_constant[y] && trace_raised(tracing, x, (unsigned)MIN(values[y], 64), copy);
    case PRIM_SHR:
        return is_constant[y] &&
               trace_extended(tracing, node, (unsigned)MIN(values[y], node->width), copy);
    case PRIM_SELECT:
        return is_constant[z] && trace(tracing, values[z] ? x : y, copy);
    default:
        return false;
    }
}

bool provenance_of(const Term *term, const ConstantSources *sources, uint64_t wanted,
                   Provenance *provenance)
{
    ConstantNodes constants;
    find_constant_nodes(term, sources, &constants);
    provenance->ones = provenance->undefined = provenance->count = 0;
    NodeId result = term->results[0];
    return trace(&(Tracing){term, &constants, provenance}, result,
                 (BitCopy){.mask = wanted & low_mask(term->nodes[result].width)});
}

static bool may_copy_into(const Term *term, NodeId id)
{
    const Node *node = &term->nodes[id];
    switch (node->primitive) {
    case PRIM_INPUT:
        return true;
    case PRIM_EXTRACT:
    case PRIM_EXTEND:
    case PRIM_SHL:
    case PRIM_SHR:
        return may_copy_into(term, node->args[0]);
    case PRIM_SELECT: /* an input of one bit is a lane mask, or SCC */
        if (term->nodes[node->args[2]].primitive == PRIM_INPUT)
            return false;
        /* fall through */
    case PRIM_CONCAT:
    case PRIM_AND:
    case PRIM_OR:
        return may_copy_into(term, node->args[0]) || may_copy_into(term, node->args[1]);
    default:
        return false;
    }
}

bool may_copy_bits(const Term *term)
{
    return may_copy_into(term, term->results[0]);
}
/* NOLINTEND(misc-no-recursion) */
