#include "analysis/constant_nodes.h"

static bool is_constant(const Node *node, const ConstantSources *sources,
                        const ConstantNodes *nodes, uint64_t *value)
{
    const NodeId *args = node->args;
    if (node->primitive == PRIM_INPUT) {
        if (!(sources->which >> node->parameter & 1))
            return false;
        *value = sources->values[node->parameter] & low_mask(node->width);
        return true;
    }
    if (node_is_float(node) || !nodes->is_constant[args[0]] || !nodes->is_constant[args[1]] ||
        !nodes->is_constant[args[2]])
        return false;
    const uint64_t *values = nodes->values;
    return node_fold(node, (uint64_t[]){values[args[0]], values[args[1]], values[args[2]]}, value);
}

void find_constant_nodes(const Term *term, const ConstantSources *sources, ConstantNodes *nodes)
{
    nodes->is_constant[NO_NODE] = true;
    nodes->values[NO_NODE] = 0;
    for (unsigned id = 1; id < term->count; id++)
        nodes->is_constant[id] = is_constant(&term->nodes[id], sources, nodes, &nodes->values[id]);
}
