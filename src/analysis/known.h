/* What is known of a value: some of its bits, and its range as an unsigned and as a signed number.
 * Each of the three sharpens the others. A long sum of bytes is far below what its bits suggest. */
#ifndef GCNOPT_ANALYSIS_KNOWN_H
#define GCNOPT_ANALYSIS_KNOWN_H

#include "isa/term.h"

typedef struct Known {
    unsigned width;
    uint64_t zeros, ones; /* within the width */
    uint64_t min, max;
    int64_t signed_min, signed_max;
} Known;

Known known_nothing(unsigned width);
Known known_constant(unsigned width, uint64_t value);

/* Of a value that has these zeros, and is at most `max`. */
Known known_bounded(unsigned width, uint64_t zeros, uint64_t max);

static inline bool known_is_constant(Known known)
{
    return known.min == known.max;
}

static inline bool known_is_nothing(const Known *known)
{
    uint64_t all = low_mask(known->width);
    return !(known->zeros | known->ones) && known->max - known->min == all &&
           (uint64_t)known->signed_max - (uint64_t)known->signed_min == all;
}

/* Of a value that is one or the other. */
Known known_join(Known a, Known b);

Known known_field(Known whole, unsigned offset, unsigned width);
Known known_extend(Known narrow, unsigned width, bool is_signed);
Known known_concat(Known high, Known low);

/* The transfer function of each primitive but PRIM_INPUT. */
Known known_of_node(const Node *node, const Known *x, const Known *y, const Known *z);

/* The inputs that can tell anything about a term's first result, a bit for each. */
uint32_t known_inputs_needed(const Term *term);

/* Of its first result. Those inputs must be filled in, each as wide as the term reads it. */
Known known_of_term(const Term *term, const Known inputs[]);

#endif
