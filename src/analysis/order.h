/* The order of the instructions in each block, as numbers. */
#ifndef GCNOPT_ANALYSIS_ORDER_H
#define GCNOPT_ANALYSIS_ORDER_H

#include "ir/ir.h"

typedef struct InstOrder InstOrder;

OUT_OF_LINE InstOrder *order_analyse(const Function *function, Arena *arena);

/* Keeps it true after `inst` was inserted, or moved in from another block. */
void order_note_arrival(InstOrder *order, const Inst *inst);

/* Whether `a` comes before `b` in one block. */
bool order_precedes(const InstOrder *order, const Inst *a, const Inst *b);

/* Roughly how many instructions on from `a` is `b`, which follows it in one block. */
uint32_t order_distance(const InstOrder *order, const Inst *a, const Inst *b);

#endif
