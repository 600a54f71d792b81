#include "prove/graph.h"

#include "isa/term/softfloat.h"

#include <assert.h>
#include <stddef.h>
#include <sys/param.h>

/* ---- Sharing ---- */

enum { IDENTITY_BYTES = offsetof(Vertex, is_uniform) };

static Ref *slot_for(const Graph *graph, const Vertex *vertex)
{
    for (uint64_t at = text_hash(0, (Text){(const char *)vertex, IDENTITY_BYTES});; at++) {
        Ref *slot = &graph->slots[at & (graph->slot_count - 1)];
        if (!*slot || !memcmp(vertex_at(graph, *slot), vertex, IDENTITY_BYTES))
            return slot;
    }
}

static void grow_slots(Graph *graph)
{
    graph->slot_count = graph->slot_count ? 4 * graph->slot_count : 256;
    graph->slots = ARENA_ARRAY(graph->arena, Ref, graph->slot_count);
    for (Ref ref = 1; ref < graph->vertices.count; ref++)
        *slot_for(graph, vertex_at(graph, ref)) = ref;
}

static bool is_logic(unsigned primitive)
{
    return primitive == PRIM_AND || primitive == PRIM_OR || primitive == PRIM_XOR ||
           primitive == PRIM_SELECT;
}

static void classify(const Graph *graph, Vertex *vertex)
{
    const Vertex *x = vertex_at(graph, vertex->args[0]), *y = vertex_at(graph, vertex->args[1]);
    unsigned primitive = vertex->primitive;
    vertex->is_mask =
        primitive == PRIM_BALLOT || (is_logic(primitive) && (x->is_mask || y->is_mask));
    if (primitive == PRIM_ADD || primitive == PRIM_SUB || primitive == PRIM_MUL)
        vertex->sum_depth = (uint8_t)MIN(MAX(x->sum_depth, y->sum_depth) + 1, UINT8_MAX);
    if (primitive == PRIM_INPUT || primitive == PRIM_LANE)
        vertex->is_uniform = primitive == PRIM_INPUT && !vertex->is_signed;
    else
        vertex->is_uniform =
            (x->is_uniform || primitive == PRIM_BALLOT || primitive == PRIM_READ_LANE) &&
            y->is_uniform && vertex_at(graph, vertex->args[2])->is_uniform;
}

static Ref intern(Graph *graph, Vertex vertex)
{
    assert(vertex.width >= 1 && vertex.width <= 64);
    if (2 * graph->vertices.count >= graph->slot_count)
        grow_slots(graph);
    Ref *slot = slot_for(graph, &vertex);
    if (!*slot) {
        classify(graph, &vertex);
        *slot = graph->vertices.count;
        VECTOR_PUSH(graph->arena, graph->vertices, vertex);
    }
    return *slot;
}

Graph *graph_new(Arena *arena, unsigned wave_size)
{
    Graph *graph = ARENA_NEW(arena, Graph);
    graph->arena = arena;
    graph->wave_size = wave_size;
    VECTOR_EXPECT(arena, graph->vertices, 128);
    VECTOR_PUSH(arena, graph->vertices, ((Vertex){.is_uniform = true}));
    graph_constant(graph, 1, 0);
    graph_constant(graph, 1, 1);
    return graph;
}

/* ---- Leaves ---- */

Ref graph_constant(Graph *graph, unsigned width, uint64_t value)
{
    return intern(graph, (Vertex){.parameter = value & low_mask(width), .width = (uint8_t)width});
}

Ref graph_lane(Graph *graph)
{
    return intern(graph, (Vertex){.primitive = PRIM_LANE, .width = 32});
}

Ref graph_find_unknown(const Graph *graph, Text key)
{
    const Ref *found = table_get(&graph->unknowns, key);
    return found ? *found : NO_REF;
}

Ref graph_unknown(Graph *graph, Text key, unsigned width, Spread spread)
{
    if (graph_find_unknown(graph, key))
        return graph_find_unknown(graph, key);
    Ref *made = ARENA_NEW(graph->arena, Ref);
    *made = intern(graph, (Vertex){.parameter = graph->unknowns.count,
                                   .primitive = PRIM_INPUT,
                                   .width = (uint8_t)width,
                                   .is_signed = spread == OWN_IN_EACH_LANE});
    table_put(graph->arena, &graph->unknowns, text_copy(graph->arena, key), made);
    return *made;
}

/* ---- Simplifying ----
 *
 * Little is done here, since the solver never sees it. Each returns NO_REF if it has nothing. */

static bool is_constant(const Graph *graph, Ref ref)
{
    return vertex_at(graph, ref)->primitive == PRIM_CONSTANT;
}

bool primitive_commutes(unsigned primitive)
{
    const uint64_t set = 1U << PRIM_AND | 1U << PRIM_OR | 1U << PRIM_XOR | 1U << PRIM_ADD |
                         1U << PRIM_MUL | 1U << PRIM_MIN | 1U << PRIM_MAX | 1U << PRIM_FADD |
                         1U << PRIM_FMUL | 1U << PRIM_FMA | 1U << PRIM_FMIN | 1U << PRIM_FMAX;
    return set >> primitive & 1;
}

/* NOLINTBEGIN(misc-no-recursion): each step goes to a lower vertex, and few rules take a step */

/* Meanings widen their arguments to catch a carry or a high half. The low bits need neither, and
 * must look alike however wide the work was. */
static Ref narrow_arithmetic(Graph *graph, Vertex wide, unsigned width)
{
    if (wide.sum_depth > 4) /* a long chain would be walked again at each link */
        return NO_REF;
    Ref x = graph_field(graph, wide.args[0], 0, width);
    return graph_binary(graph, wide.primitive, x, graph_field(graph, wide.args[1], 0, width));
}

static Ref simplify_field(Graph *graph, Ref whole, unsigned offset, unsigned width)
{
    Vertex inner = *vertex_at(graph, whole);
    unsigned low_width = width_of(graph, inner.args[0]);
    if (width == inner.width)
        return whole;
    switch (inner.primitive) {
    case PRIM_EXTRACT:
        return graph_field(graph, inner.args[0], offset + (unsigned)inner.parameter, width);
    case PRIM_CONCAT:
        if (offset >= low_width)
            return graph_field(graph, inner.args[1], offset - low_width, width);
        return offset + width <= low_width ? graph_field(graph, inner.args[0], offset, width)
                                           : NO_REF;
    case PRIM_EXTEND:
        if (offset >= low_width)
            return inner.is_signed ? NO_REF : graph_constant(graph, width, 0);
        if (offset + width <= low_width)
            return graph_field(graph, inner.args[0], offset, width);
        return offset ? NO_REF : graph_resize(graph, inner.is_signed, inner.args[0], width);
    case PRIM_ADD:
    case PRIM_SUB:
    case PRIM_MUL:
        return offset || width < 32 ? NO_REF : narrow_arithmetic(graph, inner, width);
    default:
        return NO_REF;
    }
}

/* Two fields that lie side by side are one. */
static Ref simplify_concat(Graph *graph, Ref high, Ref low)
{
    const Vertex *a = vertex_at(graph, high), *b = vertex_at(graph, low);
    unsigned width = (unsigned)a->width + b->width;
    if (is_number(graph, high, 0))
        return graph_resize(graph, UNSIGNED, low, width);
    if (a->primitive == PRIM_EXTRACT && b->primitive == PRIM_EXTRACT && a->args[0] == b->args[0] &&
        a->parameter == b->parameter + b->width)
        return graph_field(graph, b->args[0], (unsigned)b->parameter, width);
    return NO_REF;
}

/* Whether the only NaN that it can be is the one that arithmetic makes. */
static bool is_canonical(const Graph *graph, Ref ref, unsigned depth)
{
    const Vertex *vertex = vertex_at(graph, ref);
    switch (vertex->primitive) {
    case PRIM_CONSTANT:
        return !float_is_nan(vertex->width, vertex->parameter);
    case PRIM_READ_LANE:
        return depth && is_canonical(graph, vertex->args[0], depth - 1);
    case PRIM_SELECT:
        return depth && is_canonical(graph, vertex->args[0], depth - 1) &&
               is_canonical(graph, vertex->args[1], depth - 1);
    default:
        return vertex->primitive >= PRIM_FADD && vertex->primitive <= PRIM_FROM_INT;
    }
}

/* x + -0 is x, but for a NaN's bits, which arithmetic neither reads nor passes on. */
static Ref before_idle_sum(const Graph *graph, Ref ref)
{
    const Vertex *sum = vertex_at(graph, ref);
    return sum->primitive == PRIM_FADD && is_number(graph, sum->args[1], float_sign(sum->width))
               ? sum->args[0]
               : ref;
}

static bool is_widened_half(const Graph *graph, Ref ref)
{
    const Vertex *vertex = vertex_at(graph, ref);
    return vertex->primitive == PRIM_FCONVERT && width_of(graph, vertex->args[0]) == 16;
}

/* A multiply-add often stands for a sum, a product or a conversion, which a solver is slow to see.
 */
static Ref simplify_float(Graph *graph, const Vertex *vertex)
{
    Ref x = vertex->args[0], y = vertex->args[1], z = vertex->args[2];
    if (vertex->primitive == PRIM_FADD || vertex->primitive == PRIM_FMAX) {
        enum { DEEPEST = 6 };
        bool is_idle = vertex->primitive == PRIM_FMAX
                           ? x == y
                           : is_number(graph, y, float_sign(vertex->width));
        return is_idle && is_canonical(graph, x, DEEPEST) ? x : NO_REF;
    }
    if (vertex->primitive == PRIM_FCONVERT) {
        Node node = {PRIM_FCONVERT, vertex->width, .parameter = vertex->parameter};
        Ref plain = before_idle_sum(graph, x);
        return plain == x ? NO_REF : graph_apply(graph, &node, plain, NO_REF, NO_REF);
    }
    if (is_number(graph, y, float_one(vertex->width)))
        return graph_binary(graph, PRIM_FADD, x, z);
    if (is_number(graph, z, float_sign(vertex->width)))
        return graph_binary(graph, PRIM_FMUL, x, y);
    /* Two significands of 11 bits make one of 22, well within the range of f32. */
    return is_widened_half(graph, x) && is_widened_half(graph, y)
               ? graph_binary(graph, PRIM_FADD, graph_binary(graph, PRIM_FMUL, x, y), z)
               : NO_REF;
}

static Ref simplify(Graph *graph, const Vertex *vertex)
{
    Ref x = vertex->args[0], y = vertex->args[1], z = vertex->args[2];
    bool y_is_zero = y && is_number(graph, y, 0), y_is_ones = y && is_number(graph, y, UINT64_MAX);
    switch (vertex->primitive) {
    case PRIM_AND:
        return y_is_zero ? y : y_is_ones || x == y ? x : NO_REF;
    case PRIM_OR:
        return y_is_ones ? y : y_is_zero || x == y ? x : NO_REF;
    case PRIM_XOR:
    case PRIM_SUB:
        return x == y ? graph_constant(graph, vertex->width, 0) : y_is_zero ? x : NO_REF;
    case PRIM_ADD:
    case PRIM_SHL:
    case PRIM_SHR:
        return y_is_zero || (vertex->primitive != PRIM_ADD && is_number(graph, x, 0)) ? x : NO_REF;
    case PRIM_MUL:
        return y_is_zero ? y : is_number(graph, y, 1) ? x : NO_REF;
    case PRIM_SELECT:
        return z == REF_TRUE || x == y ? x : z == REF_FALSE ? y : NO_REF;
    case PRIM_COMPARE:
        return x != y ? NO_REF : vertex->parameter & RELATION_EQUAL ? REF_TRUE : REF_FALSE;
    case PRIM_FLUSH:
        return vertex_at(graph, x)->primitive == PRIM_FLUSH ? x : NO_REF;
    case PRIM_FADD:
    case PRIM_FMA:
    case PRIM_FMAX:
    case PRIM_FCONVERT:
        return simplify_float(graph, vertex);
    case PRIM_READ_LANE:
        return vertex_at(graph, x)->is_uniform ? x : NO_REF;
    case PRIM_EXTRACT:
        return simplify_field(graph, x, (unsigned)vertex->parameter, vertex->width);
    case PRIM_CONCAT:
        return simplify_concat(graph, y, x);
    default:
        return NO_REF;
    }
}

Ref graph_apply(Graph *graph, const Node *node, Ref x, Ref y, Ref z)
{
    Vertex vertex = {node->parameter, {x, y, z}, node->primitive, node->width, node->is_signed};
    if (is_constant(graph, x) && is_constant(graph, y) && is_constant(graph, z)) {
        Node sized = *node;
        sized.x_width = (uint8_t)width_of(graph, x);
        uint64_t value, args[] = {vertex_at(graph, x)->parameter, vertex_at(graph, y)->parameter,
                                  vertex_at(graph, z)->parameter};
        if (node_fold(&sized, args, &value))
            return graph_constant(graph, node->width, value);
    }
    if (primitive_commutes(node->primitive) && !is_constant(graph, y) &&
        (is_constant(graph, x) || y < x)) {
        vertex.args[0] = y;
        vertex.args[1] = x;
    }
    Ref simpler = simplify(graph, &vertex);
    return simpler ? simpler : intern(graph, vertex);
}

/* ---- The primitives, by name ---- */

#define APPLY(its_primitive, its_width, x, y, z, ...)          \
    graph_apply(graph,                                         \
                &(Node){.primitive = (uint8_t)(its_primitive), \
                        .width = (uint8_t)(its_width),         \
                        __VA_ARGS__},                          \
                x, y, z)

Ref graph_function(Graph *graph, uint64_t function, unsigned width, Ref x, Ref y)
{
    return APPLY(PRIM_UNKNOWN, width, x, y, NO_REF, .parameter = function);
}

Ref graph_binary(Graph *graph, Primitive primitive, Ref x, Ref y)
{
    return APPLY(primitive, width_of(graph, x), x, y, NO_REF, );
}

Ref graph_and(Graph *graph, Ref x, Ref y)
{
    return graph_binary(graph, PRIM_AND, x, y);
}

Ref graph_or(Graph *graph, Ref x, Ref y)
{
    return graph_binary(graph, PRIM_OR, x, y);
}

Ref graph_not(Graph *graph, Ref x)
{
    const Vertex *vertex = vertex_at(graph, x);
    if (vertex->primitive == PRIM_XOR && is_number(graph, vertex->args[1], UINT64_MAX))
        return vertex->args[0];
    return graph_binary(graph, PRIM_XOR, x, graph_constant(graph, vertex->width, UINT64_MAX));
}

Ref graph_select(Graph *graph, Ref condition, Ref if_set, Ref if_clear)
{
    return APPLY(PRIM_SELECT, width_of(graph, if_set), if_set, if_clear, condition, );
}

Ref graph_compare(Graph *graph, unsigned relations, Ref x, Ref y)
{
    return APPLY(PRIM_COMPARE, 1, x, y, NO_REF, .parameter = relations);
}

Ref graph_differ(Graph *graph, Ref x, Ref y)
{
    return graph_compare(graph, RELATION_LESS | RELATION_GREATER, x, y);
}

Ref graph_nonzero(Graph *graph, Ref x)
{
    unsigned width = width_of(graph, x);
    return width == 1 ? x : graph_differ(graph, x, graph_constant(graph, width, 0));
}

Ref graph_field(Graph *graph, Ref x, unsigned offset, unsigned width)
{
    assert(offset + width <= width_of(graph, x));
    return APPLY(PRIM_EXTRACT, width, x, NO_REF, NO_REF, .parameter = offset);
}

Ref graph_resize(Graph *graph, Signedness signedness, Ref x, unsigned width)
{
    if (width <= width_of(graph, x))
        return graph_field(graph, x, 0, width);
    return APPLY(PRIM_EXTEND, width, x, NO_REF, NO_REF, .is_signed = signedness);
}

Ref graph_concat(Graph *graph, Ref high, Ref low)
{
    return APPLY(PRIM_CONCAT, width_of(graph, high) + width_of(graph, low), low, high, NO_REF, );
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Lanes ---- */

/* The same formula, on what its unknowns are in another lane. NO_REF once the budget is spent. */
/* NOLINTNEXTLINE(misc-no-recursion): `budget` bounds it */
static Ref in_lane(Graph *graph, Ref x, Ref lane, unsigned *budget)
{
    Vertex vertex = *vertex_at(graph, x);
    if (vertex.is_uniform)
        return x;
    if (vertex.primitive == PRIM_LANE)
        return graph_resize(graph, UNSIGNED, lane, vertex.width);
    if (vertex.primitive == PRIM_INPUT || vertex.primitive == PRIM_READ_LANE)
        return APPLY(PRIM_READ_LANE, vertex.width, x, lane, NO_REF, );
    if (!*budget)
        return NO_REF;
    --*budget;
    Ref *args = vertex.args;
    for (unsigned i = 0; i < MAX_ARGUMENTS && args[i]; i++)
        if (!(args[i] = in_lane(graph, args[i], lane, budget)))
            return NO_REF;
    return APPLY(vertex.primitive, vertex.width, args[0], args[1], args[2],
                 .is_signed = vertex.is_signed, .parameter = vertex.parameter);
}

/* A small formula is spelled out, so that a query on one lane knows how the value was made. */
Ref graph_read_lane(Graph *graph, Ref x, Ref lane)
{
    enum { MOST_SPELLED_OUT = 32 };
    unsigned budget = MOST_SPELLED_OUT;
    lane = graph_resize(graph, UNSIGNED, lane, 6);
    Ref spelled = in_lane(graph, x, lane, &budget);
    return spelled ? spelled : APPLY(PRIM_READ_LANE, width_of(graph, x), x, lane, NO_REF, );
}

/* The mask that this is the lane's own bit of, or NO_REF. */
static Ref mask_around(Graph *graph, Ref bit)
{
    Ref lane = graph_lane(graph);
    const Vertex *field = vertex_at(graph, bit), *shift = vertex_at(graph, field->args[0]);
    const Vertex *mask = vertex_at(graph, shift->args[0]);
    return field->primitive == PRIM_EXTRACT && !field->parameter && shift->primitive == PRIM_SHR &&
                   shift->args[1] == lane && mask->is_uniform && mask->width == graph->wave_size
               ? shift->args[0]
               : NO_REF;
}

/* A compare of uniform values gives EXEC or nothing, which a query on one lane could not tell. */
Ref graph_ballot(Graph *graph, Ref bit)
{
    const Vertex vertex = *vertex_at(graph, bit);
    if (vertex.is_uniform)
        return graph_resize(graph, SIGNED, bit, graph->wave_size);
    for (unsigned i = 0; i < 2 && vertex.primitive == PRIM_AND; i++) {
        Ref mask = mask_around(graph, vertex.args[i]), other = vertex.args[!i];
        if (mask && vertex_at(graph, other)->is_uniform)
            return graph_select(graph, other, mask, graph_constant(graph, graph->wave_size, 0));
    }
    return intern(
        graph,
        (Vertex){.args = {bit}, .primitive = PRIM_BALLOT, .width = (uint8_t)graph->wave_size});
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static Ref own_bit(Graph *graph, Ref mask, unsigned depth)
{
    Vertex vertex = *vertex_at(graph, mask);
    Ref bit = vertex.own_bit;
    if (bit)
        return bit;
    if (vertex.primitive == PRIM_BALLOT) {
        bit = vertex.args[0];
    } else if (is_number(graph, mask, 0) || is_number(graph, mask, UINT64_MAX)) {
        bit = graph_field(graph, mask, 0, 1);
    } else if (is_logic(vertex.primitive) && depth) {
        Ref x = own_bit(graph, vertex.args[0], depth - 1);
        bit = APPLY(vertex.primitive, 1, x, own_bit(graph, vertex.args[1], depth - 1),
                    vertex.args[2], );
    } else {
        bit = graph_field(graph, graph_binary(graph, PRIM_SHR, mask, graph_lane(graph)), 0, 1);
    }
    return graph->vertices.items[mask].own_bit = bit;
}

Ref graph_own_bit(Graph *graph, Ref mask)
{
    enum { DEEPEST = 500 };
    return own_bit(graph, mask, DEEPEST);
}
