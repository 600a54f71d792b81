/* Finds the ways in which a pattern's instructions lie in the code. It records and changes nothing,
 * so it can go back and try another order of sources. */
#ifndef GCNOPT_RULES_MATCHER_H
#define GCNOPT_RULES_MATCHER_H

#include "rules/pattern.h"

typedef enum MissKind {
    MISS_NONE,
    MISS_OPERATION, /* the source is not made by the operation that the pattern has */
    MISS_CONSTANT,  /* it is no constant */
    MISS_NUMBER,    /* it is another constant */
    MISS_VALUE,     /* it is not what the same name stood for elsewhere */
    MISS_MODIFIERS, /* the instruction has other modifiers, a selection or an extra operand */
} MissKind;

/* The one difference in a near miss. */
typedef struct Miss {
    MissKind kind;
    const Statement *statement;
    const Inst *inst;
    const Argument *argument;
    Operand source;
} Miss;

typedef struct Match Match;

struct Match {
    const Pattern *pattern;
    unsigned tolerated;           /* a bit for each MissKind of which one may be passed over */
    bool (*accept)(Match *match); /* is given each way in turn, until it returns true */
    void *context;

    /* For `accept`. After a miss, some instructions may be NULL. */
    Miss miss;
    const Inst *insts[MAX_STATEMENTS];
    uint8_t orders[MAX_STATEMENTS];  /* see source_orders */
    Operand operands[MAX_VARIABLES]; /* of values */
    uint64_t constants[MAX_VARIABLES];

    unsigned steps_left;
};

/* Set the first four fields. Whether any way was accepted. */
bool match_pattern(Match *match, const Inst *root);

/* The operand that a source of a matched statement lies on. */
Operand matched_source(const Match *match, unsigned statement, unsigned index);

#endif
