/* Symbolic values with their undefined bits, which spread as they do in isa/term/evaluate.c. */
#ifndef GCNOPT_PROVE_SYMBOLIC_H
#define GCNOPT_PROVE_SYMBOLIC_H

#include "prove/graph.h"

typedef struct Symbolic {
    Ref value, undefined;
} Symbolic;

Symbolic symbolic_defined(Graph *graph, Ref value);
Symbolic symbolic_undefined(Graph *graph, unsigned width);

Symbolic symbolic_apply(Graph *graph, const Node *node, Symbolic x, Symbolic y, Symbolic z);

// clang-format off
Symbolic symbolic_field(Graph *graph, Symbolic x, unsigned offset, unsigned width);
Symbolic symbolic_extend(Graph *graph, Signedness signedness, Symbolic x, unsigned width);
Symbolic symbolic_concat(Graph *graph, Symbolic high, Symbolic low);
Symbolic symbolic_logic(Graph *graph, Primitive primitive, Symbolic x, Symbolic y);
Symbolic symbolic_select(Graph *graph, Ref condition, Symbolic if_set, Symbolic if_clear);
Symbolic symbolic_own_bit(Graph *graph, Symbolic mask);
// clang-format on

/* The term's results for these inputs, each as wide as the term reads it. */
void symbolic_evaluate(Graph *graph, const Term *term, const Symbolic inputs[],
                       Symbolic results[MAX_TERM_RESULTS]);

/* 1 bit: `after` changes, or leaves undefined, a bit of `demanded` that `before` defines. */
Ref fails_to_refine(Graph *graph, Symbolic before, Symbolic after, uint64_t demanded);

#endif
