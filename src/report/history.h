/* Which rule last made, changed or erased each instruction of one function. */
#ifndef GCNOPT_REPORT_HISTORY_H
#define GCNOPT_REPORT_HISTORY_H

#include "rewrite/record.h"

/* Start one as (History){.arena = arena}. */
typedef struct History {
    Arena *arena;
    VECTOR(const Rule *) rules; /* by Inst.id */
    const Rule *latest;         /* which made every instruction too new to be in `rules` */
} History;

void history_note(History *history, const Attempt *attempt, const Change *changes, size_t count);

/* NULL if no rule has touched it. */
static inline const Rule *history_rule(const History *history, const Inst *inst)
{
    return inst->id < history->rules.count ? history->rules.items[inst->id] : history->latest;
}

#endif
