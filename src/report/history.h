/* Which rule last made, changed, moved or erased each instruction of one function. */
#ifndef GCNOPT_REPORT_HISTORY_H
#define GCNOPT_REPORT_HISTORY_H

#include "rewrite/record.h"

typedef struct Past {
    const Rule *rule; /* NULL if none has touched it */
    bool moved;
} Past;

/* Start one as (History){.arena = arena}. */
typedef struct History {
    Arena *arena;
    VECTOR(Past) insts; /* by Inst.id */
    const Rule *latest; /* which made every instruction too new to be in `insts` */
} History;

void history_note(History *history, const Attempt *attempt, const Change *changes, size_t count);

static inline Past history_of(const History *history, const Inst *inst)
{
    return inst->id < history->insts.count ? history->insts.items[inst->id]
                                           : (Past){.rule = history->latest};
}

#endif
