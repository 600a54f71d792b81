/* Lane masks: the compares that make them, and the scalar logic that joins them. */
#ifndef GCNOPT_PASSES_COMBINE_MASKS_H
#define GCNOPT_PASSES_COMBINE_MASKS_H

#include "passes/combine/combine.h"

/* A VALU compare, with any constant on the right. */
typedef struct Compare {
    Predicate how;
    Operand left, right; /* with their modifiers */
    bool is_constant;    /* the right one is, and is `constant` */
    uint64_t constant;
} Compare;

bool as_compare(const Inst *inst, Compare *compare);

/* The compare that made `mask`, in the anchor's block. */
bool match_compare(Rewrite *rw, Operand mask, Compare *compare);

/* The 32-bit numbers from `first` to `last`, wrapping past the greatest. Never empty. */
typedef struct Range {
    uint32_t first, last;
} Range;

/* The values of the left side for which a 32-bit integer compare with a constant holds. False if
 * it is no such compare, or holds for all or none. */
bool compare_range(const Compare *compare, Range *range);

static inline Range range_complement(Range range)
{
    return (Range){range.last + 1, range.first - 1};
}

static inline bool range_within(Range inner, Range outer)
{
    uint32_t start = inner.first - outer.first, end = inner.last - outer.first;
    return start <= end && end <= outer.last - outer.first;
}

typedef enum Logic { LOGIC_AND, LOGIC_OR, LOGIC_XOR, LOGIC_AND_NOT, LOGIC_COUNT } Logic;

/* Scalar logic as wide as the wave, into VCC or a register of one def. Its SCC may be read. */
bool as_logic(const Rewrite *rw, const Inst *inst, Logic *logic);
Inst *draft_logic(Rewrite *rw, Logic logic, Operand a, Operand b);

/* Each replaces a compare with logic on EXEC, which drop-and-with-exec may then remove. */
bool replace_with_truth(Rewrite *rw, const Inst *compare, bool truth);
bool replace_with_mask(Rewrite *rw, const Inst *compare, Operand mask, bool inverted);

#endif
