/* A question about a graph, as SMT-LIB: can this bit be set? */
#ifndef GCNOPT_PROVE_SMTLIB_H
#define GCNOPT_PROVE_SMTLIB_H

#include "base/buffer.h"
#include "prove/graph.h"

/* What a query may say loosely, which makes it easier. It then allows more than can happen, so
 * "unsat" still proves, but "sat" may be no counterexample. */
typedef enum Looseness {
    LOOSE_ARITHMETIC = 1 << 0, /* products and rounded results are unknown functions */
    LOOSE_LANES = 1 << 1,      /* nothing is known of the other lanes */
} Looseness;

typedef struct Query {
    Text text;         /* it has no name of the user's, so like questions have the same text */
    unsigned loosened; /* the Looseness bits that made a difference */
    const Graph *graph;
    Table numbers; /* of the vertices that it has */
    bool has_all_lanes;
} Query;

/* The vertices that become unknowns, so that what they are made from is left out. A zeroed one has
 * none. */
typedef struct Cuts {
    unsigned depth; /* those that are so many steps from the goal */
    Table refs;     /* and these */
} Cuts;

Query smtlib_query(const Graph *graph, Ref goal, unsigned looseness, const Cuts *cuts);

/* The expression for a vertex's value in a lane. False if the query lacks that vertex. */
bool smtlib_name(const Query *query, Ref ref, unsigned lane, Buffer *out);

/* The name of the lane that the goal is about. */
#define SMTLIB_LANE "lane"

#endif
