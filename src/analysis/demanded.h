/* Which bits of a term's inputs some bits of its results depend on. */
#ifndef GCNOPT_ANALYSIS_DEMANDED_H
#define GCNOPT_ANALYSIS_DEMANDED_H

#include "analysis/constant_nodes.h"

/* The transfer function of each primitive: the bits of one argument that these bits of the node
 * depend on, given those of the other arguments that are constants. */
uint64_t demanded_of_argument(const Node *node, const ConstantNodes *constants, unsigned index,
                              uint64_t bits);

uint64_t demanded_of_input(const Term *term, const ConstantSources *sources,
                           const uint64_t of_results[MAX_TERM_RESULTS], unsigned input);

#endif
