/* Symbolic values: the primitives of isa/term.h over unknowns, with like nodes shared.
 *
 * A value is that of one lane, whose number is itself unknown. What is proved of it therefore holds
 * in every lane. */
#ifndef GCNOPT_PROVE_GRAPH_H
#define GCNOPT_PROVE_GRAPH_H

#include "base/table.h"
#include "base/vector.h"
#include "isa/term/build.h"

/* A vertex's place in its graph. Its arguments come before it. */
typedef uint32_t Ref;

enum { NO_REF, REF_FALSE, REF_TRUE };

/* The one primitive that terms lack: the mask whose bit n is x (1 bit) as it is in lane n. */
enum { PRIM_BALLOT = 63 };

typedef struct Vertex {
    /* These identify it. A PRIM_INPUT is an unknown, and is signed if it differs between lanes. */
    uint64_t parameter;
    Ref args[MAX_ARGUMENTS];
    uint8_t primitive, width;
    bool is_signed;
    uint8_t padding;

    bool is_uniform;
    bool is_mask;      /* it is made from a ballot by logic alone */
    uint8_t sum_depth; /* of sums and products of one another, up to a limit */
    Ref own_bit;       /* see graph_own_bit; NO_REF until that is asked */
} Vertex;

typedef struct Graph {
    Arena *arena;
    unsigned wave_size;
    VECTOR(Vertex) vertices;
    Ref *slots; /* a hash table of the vertices */
    uint32_t slot_count;
    Table unknowns; /* by the key that they were made with */
} Graph;

Graph *graph_new(Arena *arena, unsigned wave_size);

static inline const Vertex *vertex_at(const Graph *graph, Ref ref)
{
    return &graph->vertices.items[ref];
}

static inline unsigned width_of(const Graph *graph, Ref ref)
{
    return vertex_at(graph, ref)->width;
}

static inline bool is_number(const Graph *graph, Ref ref, uint64_t value)
{
    const Vertex *vertex = vertex_at(graph, ref);
    return vertex->primitive == PRIM_CONSTANT &&
           vertex->parameter == (value & low_mask(vertex->width));
}

typedef enum Spread { SAME_IN_ALL_LANES, OWN_IN_EACH_LANE } Spread;

/* The same bytes of key give the same unknown. */
Ref graph_unknown(Graph *graph, Text key, unsigned width, Spread spread);

/* NO_REF if none has been made with this key. */
Ref graph_find_unknown(const Graph *graph, Text key);

#define KEY_OF(object) ((Text){(const char *)&(object), sizeof(object)})

/* In its first two arguments. */
bool primitive_commutes(unsigned primitive);

/* The node on other arguments. It folds constants, and leaves out what changes nothing. */
Ref graph_apply(Graph *graph, const Node *node, Ref x, Ref y, Ref z);

// clang-format off
Ref graph_constant(Graph *graph, unsigned width, uint64_t value);
Ref graph_lane(Graph *graph); /* 32 bits */
Ref graph_function(Graph *graph, uint64_t function, unsigned width, Ref x, Ref y);
Ref graph_binary(Graph *graph, Primitive primitive, Ref x, Ref y); /* as wide as x, and unsigned */
Ref graph_and(Graph *graph, Ref x, Ref y);
Ref graph_or(Graph *graph, Ref x, Ref y);
Ref graph_not(Graph *graph, Ref x);
Ref graph_select(Graph *graph, Ref condition, Ref if_set, Ref if_clear);
Ref graph_compare(Graph *graph, unsigned relations, Ref x, Ref y); /* unsigned */
Ref graph_differ(Graph *graph, Ref x, Ref y);
Ref graph_nonzero(Graph *graph, Ref x);
Ref graph_field(Graph *graph, Ref x, unsigned offset, unsigned width);
Ref graph_resize(Graph *graph, Signedness signedness, Ref x, unsigned width);
Ref graph_concat(Graph *graph, Ref high, Ref low);
Ref graph_read_lane(Graph *graph, Ref x, Ref lane);
Ref graph_ballot(Graph *graph, Ref bit);
// clang-format on

/* This lane's bit of a mask. Of a ballot, that is its argument. */
Ref graph_own_bit(Graph *graph, Ref mask);

#endif
