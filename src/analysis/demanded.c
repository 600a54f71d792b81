#include "analysis/demanded.h"

#include <sys/param.h>

/* Carries run upward, so the bits of a sum depend on none above them. */
static uint64_t up_to_highest(uint64_t bits)
{
    return low_mask(bit_length(bits));
}

/* For a node that is x shifted right by `count`, and extended beyond what that leaves of it. */
static uint64_t through_extension(const Node *node, unsigned count, uint64_t bits)
{
    uint64_t kept = low_mask(node->x_width - count);
    uint64_t sign = node->is_signed && bits & ~kept ? UINT64_C(1) << (node->x_width - 1) : 0;
    return (kept ? (bits & kept) << count : 0) | sign;
}

/* It may have bits beyond the argument's width. */
uint64_t demanded_of_argument(const Node *node, const ConstantNodes *constants, unsigned index,
                              uint64_t bits)
{
    NodeId other = node->args[!index], condition = node->args[2];
    bool is_constant = constants->is_constant[other];
    uint64_t k = is_constant ? constants->values[other] : 0;
    if (!bits)
        return 0;
    switch (node->primitive) {
    case PRIM_READ_LANE:
        return index ? UINT64_MAX : bits;
    case PRIM_UNDEFINE:
        return index ? bits : bits & ~k;
    case PRIM_EXTRACT:
        return bits << node->parameter;
    case PRIM_EXTEND:
        return through_extension(node, 0, bits);
    case PRIM_CONCAT:
        return index ? bits >> node->x_width : bits;
    case PRIM_REVERSE:
        node_fold(node, (uint64_t[MAX_ARGUMENTS]){bits}, &bits);
        return bits;
    case PRIM_AND:
        return is_constant ? bits & k : bits;
    case PRIM_OR:
        return bits & ~k;
    case PRIM_XOR:
        return bits;
    case PRIM_SHL:
        return index ? UINT64_MAX : !is_constant ? up_to_highest(bits) : k < 64 ? bits >> k : 0;
    case PRIM_SHR:
        if (index || !is_constant)
            return index ? UINT64_MAX : bits | -bits;
        return through_extension(node, (unsigned)MIN(k, node->width), bits);
    case PRIM_SELECT:
        if (index == 2)
            return 1;
        return constants->is_constant[condition] && constants->values[condition] == index ? 0
                                                                                          : bits;
    case PRIM_ADD:
    case PRIM_SUB:
    case PRIM_MUL:
        return up_to_highest(bits);
    default:
        return UINT64_MAX;
    }
}

uint64_t demanded_of_input(const Term *term, const ConstantSources *sources,
                           const uint64_t of_results[MAX_TERM_RESULTS], unsigned input)
{
    ConstantNodes constants;
    uint64_t demanded[MAX_NODES];
    find_constant_nodes(term, sources, &constants);
    memset(demanded, 0, term->count * sizeof *demanded);
    for (unsigned i = 0; i < MAX_TERM_RESULTS; i++)
        demanded[term->results[i]] |= of_results[i];

    for (unsigned id = term->count - 1; id != NO_NODE; id--) {
        const Node *node = &term->nodes[id];
        uint64_t bits = demanded[id] & low_mask(node->width);
        if (node->primitive == PRIM_INPUT && node->parameter == input)
            return bits;
        for (unsigned i = 0; bits && i < MAX_ARGUMENTS && node->args[i]; i++)
            demanded[node->args[i]] |= demanded_of_argument(node, &constants, i, bits);
    }
    return 0;
}
