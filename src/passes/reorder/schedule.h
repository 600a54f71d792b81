/* Finds an order for a run of instructions that keeps few values alive at once. */
#ifndef GCNOPT_PASSES_REORDER_SCHEDULE_H
#define GCNOPT_PASSES_REORDER_SCHEDULE_H

#include "ir/ir.h"

typedef enum Freedom {
    FREEDOM_FULL,  /* it may go anywhere after its operands */
    FREEDOM_LOAD,  /* it must also stay between the same two stores */
    FREEDOM_FIXED, /* it keeps its order among the fixed ones */
    FREEDOM_STORE, /* it is fixed, and loads may not pass it */
    FREEDOM_NONE,  /* nothing may pass it, so it ends a run */
} Freedom;

/* Instructions that move as one: those that VCC or SCC links, and debug instructions after them. */
typedef struct Unit {
    const Inst *first, *end;
    Freedom freedom;
} Unit;

#define FOR_EACH_MEMBER(inst, unit) \
    for (const Inst *inst = (unit)->first; inst != (unit)->end; inst = inst->next)

typedef struct Load {
    int sgprs, vgprs;
} Load;

/* The load on the registers, as a walk over the function goes on. A value dies at the last of its
 * uses that the walk meets. */
typedef struct Tally {
    uint32_t *uses_met; /* by register index */
    Load load, peak;
} Tally;

/* Starts from the values that come into the block to be read there, not those that pass through. */
void tally_start_block(Tally *tally, const Block *block);

void tally_add(Tally *tally, const Unit *unit);

/* Forgets the uses of a unit, but not its load. */
void tally_take_back(Tally *tally, const Unit *unit);

typedef struct Scheduler Scheduler;

Scheduler *scheduler_new(const Function *function, Tally *tally, Arena *arena);

typedef struct Schedule {
    const uint32_t *order;
    VECTOR(const Reg *) watched_early; /* by a debug instruction that is now above their def */
} Schedule;

/* Orders the indices of `units`, and adds the units to the tally in that order. */
Schedule schedule(Scheduler *scheduler, const Unit *units, uint32_t count, Arena *scratch);

#endif
