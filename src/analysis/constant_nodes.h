/* The nodes of a term that have one value, once some of its inputs do. */
#ifndef GCNOPT_ANALYSIS_CONSTANT_NODES_H
#define GCNOPT_ANALYSIS_CONSTANT_NODES_H

#include "isa/meaning.h"

typedef struct ConstantSources {
    unsigned which; /* a bit for each */
    uint64_t values[MAX_SOURCES];
} ConstantSources;

static inline void set_constant_source(ConstantSources *sources, unsigned index, uint64_t value)
{
    sources->which |= 1U << index;
    sources->values[index] = value;
}

/* Only as many are filled in as the term has nodes. */
typedef struct ConstantNodes {
    bool is_constant[MAX_NODES];
    uint64_t values[MAX_NODES];
} ConstantNodes;

/* Floats are left alone, since the mode may not be the one that the term was made for. */
void find_constant_nodes(const Term *term, const ConstantSources *sources, ConstantNodes *nodes);

#endif
