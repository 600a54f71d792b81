/* Asks whether two functions mean the same, by running both on the same inputs and comparing what
 * can be observed of them. This is testing, not proof. */
#ifndef GCNOPT_INTERP_EQUIV_H
#define GCNOPT_INTERP_EQUIV_H

#include "ir/ir.h"

typedef enum Verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NOT_JUDGED } Verdict;

/* What made the second function from the first. */
typedef enum Author {
    AUTHOR_OUR_PASSES,
    AUTHOR_ANY, /* such as llc, which analyses aliases and knows instructions that we do not */
} Author;

/* A zeroed one is the default. */
typedef struct EquivOptions {
    uint64_t seed; /* the same seed gives the same runs */
    unsigned runs; /* how many sets of inputs to try; 0 suits the number to the function */
    Author author;
    const struct Dictation *dictation; /* if so, there is one run, on these inputs */
} EquivOptions;

/* What one of the two functions did where they part. */
typedef struct Witness {
    const Inst *inst; /* NULL if the function had ended */
    Text value;       /* "0x0000ffff" */
} Witness;

/* Each text is one line, with no newline. */
typedef struct Comparison {
    Verdict verdict;
    Text reason;           /* what differs ("operand 1 differs in lane 3"), or why not judged */
    Witness before, after; /* of a difference */
    Text inputs;           /* of a difference: "$vgpr0 = 0x80000000, $exec = 0xf" */
    const bool *executed;  /* by Inst.id of `after`: whether it ran, with some lane active */
} Comparison;

/* `after` may define bits that `before` leaves undefined, but not the reverse. All working memory
 * and the result come from `arena`. */
Comparison equiv_compare(Arena *arena, const Function *before, const Function *after,
                         EquivOptions options);

#endif
