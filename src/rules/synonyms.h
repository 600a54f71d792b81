/* The operations that one line of a rule stands for: commuted, reversed, or with a second result
 * that nobody reads. */
#ifndef GCNOPT_RULES_SYNONYMS_H
#define GCNOPT_RULES_SYNONYMS_H

#include "rules/pattern.h"

/* The same for any two operations that one statement may match. */
Op op_family(Op op);

/* Source n of a statement is source source_orders[order][n] of the instruction. */
enum { ORDER_COUNT = 6 };
extern const uint8_t source_orders[ORDER_COUNT][MAX_SOURCES];

/* The orders in which `op` does what the statement does, a bit for each. */
unsigned orders_matching(const Statement *statement, Op op);

/* What this GPU would use for the statement, and in which order; UNMODELLED if it has nothing. */
Op op_on_target(const Target *target, const Statement *statement, unsigned *order);

#endif
