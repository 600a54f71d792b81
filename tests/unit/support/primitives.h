/* Terms of one primitive each, and a solver to ask about them. */
#ifndef GCNOPT_TESTS_SUPPORT_PRIMITIVES_H
#define GCNOPT_TESTS_SUPPORT_PRIMITIVES_H

#include "prove/smtlib.h"
#include "prove/solver.h"
#include "prove/symbolic.h"
#include "support/unit.h"

uint64_t random_word(uint64_t *state);

/* Small numbers, runs of ones and their neighbours, floats at their edges, or anything. */
uint64_t edge_value(uint64_t *state, unsigned width);

/* Node 1 + i is input i, and the last applies the primitive to them. It has a random parameter and
 * signedness. `width` is 16, 32 or 64 for a float, and even otherwise. */
const Term *term_of_primitive(Arena *arena, uint64_t *random, Primitive primitive, unsigned width);

static inline const Node *last_node(const Term *term)
{
    return &term->nodes[term->count - 1];
}

Symbolic symbolic_result(Graph *graph, const Term *term, const Symbolic inputs[]);

/* A value that no earlier call has given. */
Ref fresh_unknown(Graph *graph, unsigned width);

/* These fail the test unless the solver says yes or no. */
bool is_satisfiable(Solver *solver, Text query);
bool can_be_set(Solver *solver, const Graph *graph, Ref bit, unsigned looseness);

#endif
