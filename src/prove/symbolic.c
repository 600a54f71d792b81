#include "prove/symbolic.h"

Symbolic symbolic_defined(Graph *graph, Ref value)
{
    return (Symbolic){value, graph_constant(graph, width_of(graph, value), 0)};
}

Symbolic symbolic_undefined(Graph *graph, unsigned width)
{
    return (Symbolic){graph_constant(graph, width, 0), graph_constant(graph, width, UINT64_MAX)};
}

/* ---- Undefined bits ---- */

static bool is_wholly_defined(const Graph *graph, Symbolic x)
{
    return !x.value || is_number(graph, x.undefined, 0);
}

static Ref ones_if(Graph *graph, Ref condition, unsigned width)
{
    return graph_resize(graph, SIGNED, condition, width);
}

static Ref sign_of(Graph *graph, Ref x)
{
    return graph_constant(graph, width_of(graph, x), UINT64_C(1) << (width_of(graph, x) - 1));
}

/* Tries both values of an undefined sign, which is all that nsz leaves open. Any other undefined
 * bit spoils the whole result. */
static Ref undefined_by_trial(Graph *graph, const Node *node, const Symbolic args[], Ref value)
{
    unsigned open = 0;
    Ref is_spoilt = REF_FALSE, flipped[MAX_ARGUMENTS];
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
        if (is_wholly_defined(graph, args[i]))
            continue;
        open |= 1U << i;
        Ref sign = sign_of(graph, args[i].value);
        Ref others = graph_and(graph, args[i].undefined, graph_not(graph, sign));
        is_spoilt = graph_or(graph, is_spoilt, graph_nonzero(graph, others));
        flipped[i] =
            graph_binary(graph, PRIM_XOR, args[i].value, graph_and(graph, args[i].undefined, sign));
    }
    Ref differing = ones_if(graph, is_spoilt, node->width);
    for (unsigned flips = open; flips && is_spoilt != REF_TRUE; flips = (flips - 1) & open) {
        Ref other = graph_apply(graph, node, flips & 1 ? flipped[0] : args[0].value,
                                flips & 2 ? flipped[1] : args[1].value,
                                flips & 4 ? flipped[2] : args[2].value);
        differing = graph_or(graph, differing, graph_binary(graph, PRIM_XOR, value, other));
    }
    return differing;
}

/* The bits of x that may be set, or with `inverted` may be clear. */
static Ref possibly(Graph *graph, Symbolic x, bool inverted)
{
    return graph_or(graph, inverted ? graph_not(graph, x.value) : x.value, x.undefined);
}

static Ref undefined_of_logic(Graph *graph, Primitive primitive, Symbolic x, Symbolic y)
{
    Ref either = graph_or(graph, x.undefined, y.undefined);
    if (primitive == PRIM_XOR)
        return either;
    Ref open = possibly(graph, x, primitive == PRIM_OR);
    return graph_and(graph, either,
                     graph_and(graph, open, possibly(graph, y, primitive == PRIM_OR)));
}

static Ref undefined_of_select(Graph *graph, Symbolic x, Symbolic y, Symbolic z)
{
    Ref chosen = graph_select(graph, z.value, x.undefined, y.undefined);
    if (z.undefined == REF_FALSE)
        return chosen;
    Ref either = graph_or(graph, x.undefined, y.undefined);
    return graph_select(graph, z.undefined,
                        graph_or(graph, either, graph_binary(graph, PRIM_XOR, x.value, y.value)),
                        chosen);
}

static Ref undefined_bits(Graph *graph, const Node *node, const Symbolic args[], Ref value)
{
    Symbolic x = args[0], y = args[1];
    switch (node->primitive) {
    case PRIM_EXTRACT:
    case PRIM_EXTEND:
    case PRIM_CONCAT:
    case PRIM_REVERSE:
        return graph_apply(graph, node, x.undefined, y.undefined, NO_REF);
    case PRIM_AND:
    case PRIM_OR:
    case PRIM_XOR:
        return undefined_of_logic(graph, node->primitive, x, y);
    case PRIM_SHL:
    case PRIM_SHR:
    case PRIM_READ_LANE: {
        Ref moved = graph_apply(graph, node, x.undefined, y.value, NO_REF);
        return graph_or(graph, moved,
                        ones_if(graph, graph_nonzero(graph, y.undefined), node->width));
    }
    case PRIM_SELECT:
        return undefined_of_select(graph, x, y, args[2]);
    case PRIM_ADD:
    case PRIM_SUB:
    case PRIM_MUL: {
        Ref either = graph_or(graph, x.undefined, y.undefined);
        Ref zero = graph_constant(graph, node->width, 0);
        return graph_or(graph, either, graph_binary(graph, PRIM_SUB, zero, either));
    }
    default:
        return undefined_by_trial(graph, node, args, value);
    }
}

/* ---- Nodes ---- */

Symbolic symbolic_apply(Graph *graph, const Node *node, Symbolic x, Symbolic y, Symbolic z)
{
    Symbolic result = x;
    if (node->primitive == PRIM_UNDEFINE) {
        result.undefined = graph_or(graph, graph_or(graph, x.undefined, y.undefined), y.value);
    } else {
        result = symbolic_defined(graph, graph_apply(graph, node, x.value, y.value, z.value));
        if (!is_wholly_defined(graph, x) || !is_wholly_defined(graph, y) ||
            !is_wholly_defined(graph, z))
            result.undefined = undefined_bits(graph, node, (Symbolic[]){x, y, z}, result.value);
    }
    return is_number(graph, result.undefined, UINT64_MAX) ? symbolic_undefined(graph, node->width)
                                                          : result;
}

static const Symbolic none = {NO_REF, NO_REF};

Symbolic symbolic_field(Graph *graph, Symbolic x, unsigned offset, unsigned width)
{
    return (Symbolic){graph_field(graph, x.value, offset, width),
                      graph_field(graph, x.undefined, offset, width)};
}

Symbolic symbolic_extend(Graph *graph, Signedness signedness, Symbolic x, unsigned width)
{
    return (Symbolic){graph_resize(graph, signedness, x.value, width),
                      graph_resize(graph, signedness, x.undefined, width)};
}

Symbolic symbolic_concat(Graph *graph, Symbolic high, Symbolic low)
{
    return (Symbolic){graph_concat(graph, high.value, low.value),
                      graph_concat(graph, high.undefined, low.undefined)};
}

Symbolic symbolic_logic(Graph *graph, Primitive primitive, Symbolic x, Symbolic y)
{
    Node node = {.primitive = (uint8_t)primitive, .width = (uint8_t)width_of(graph, x.value)};
    return symbolic_apply(graph, &node, x, y, none);
}

Symbolic symbolic_select(Graph *graph, Ref condition, Symbolic if_set, Symbolic if_clear)
{
    return (Symbolic){graph_select(graph, condition, if_set.value, if_clear.value),
                      graph_select(graph, condition, if_set.undefined, if_clear.undefined)};
}

Symbolic symbolic_own_bit(Graph *graph, Symbolic mask)
{
    return (Symbolic){graph_own_bit(graph, mask.value), graph_own_bit(graph, mask.undefined)};
}

void symbolic_evaluate(Graph *graph, const Term *term, const Symbolic inputs[],
                       Symbolic results[MAX_TERM_RESULTS])
{
    Symbolic values[MAX_NODES];
    values[NO_NODE] = none;
    for (unsigned id = 1; id < term->count; id++) {
        const Node *node = &term->nodes[id];
        if (node->primitive == PRIM_INPUT)
            values[id] = inputs[node->parameter];
        else if (node->primitive == PRIM_LANE)
            values[id] = symbolic_defined(graph, graph_lane(graph));
        else
            values[id] = symbolic_apply(graph, node, values[node->args[0]], values[node->args[1]],
                                        values[node->args[2]]);
    }
    for (unsigned i = 0; i < MAX_TERM_RESULTS; i++)
        results[i] = values[term->results[i]];
}

/* ---- Refinement ---- */

static bool is_mask(const Graph *graph, Symbolic x)
{
    return vertex_at(graph, x.value)->is_mask || vertex_at(graph, x.undefined)->is_mask;
}

static bool is_uniform(const Graph *graph, Symbolic x)
{
    return vertex_at(graph, x.value)->is_uniform && vertex_at(graph, x.undefined)->is_uniform;
}

/* Two masks are alike if they are in the bit of any one lane, which takes no other lane's values.
 */
Ref fails_to_refine(Graph *graph, Symbolic before, Symbolic after, uint64_t demanded)
{
    if (before.value == after.value && before.undefined == after.undefined)
        return REF_FALSE;
    Ref cared = graph_constant(graph, width_of(graph, before.value), demanded);
    if ((is_mask(graph, before) || is_mask(graph, after)) && is_uniform(graph, before) &&
        is_uniform(graph, after)) {
        before = symbolic_own_bit(graph, before);
        after = symbolic_own_bit(graph, after);
        cared = graph_own_bit(graph, cared);
    }
    cared = graph_and(graph, cared, graph_not(graph, before.undefined));
    Ref old = graph_and(graph, before.value, cared);
    Ref changes = graph_differ(graph, old, graph_and(graph, after.value, cared));
    return graph_or(graph, changes, graph_nonzero(graph, graph_and(graph, after.undefined, cared)));
}
