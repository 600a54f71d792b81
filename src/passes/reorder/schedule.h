/* Finds an order for a run of instructions that keeps few values alive at once. */
#ifndef GCNOPT_PASSES_REORDER_SCHEDULE_H
#define GCNOPT_PASSES_REORDER_SCHEDULE_H

#include "ir/ir.h"

typedef enum Constraint {
    CONSTRAINT_NONE,    /* it may go anywhere after its operands */
    CONSTRAINT_LOAD,    /* it must also stay between the same two stores */
    CONSTRAINT_ORDERED, /* it keeps its order among the ordered ones */
    CONSTRAINT_STORE,   /* it is ordered, and loads may not pass it */
    CONSTRAINT_BARRIER, /* nothing may pass it, so it ends a run */
} Constraint;

/* Instructions that move as one: those that VCC or SCC links, and debug instructions after them. */
typedef struct SchedUnit {
    const Inst *first, *end;
    Constraint constraint;
} SchedUnit;

#define FOR_EACH_MEMBER(inst, unit) \
    for (const Inst *inst = (unit)->first; inst != (unit)->end; inst = inst->next)

typedef struct RegisterCount {
    int sgprs, vgprs;
} RegisterCount;

/* The load on the registers, as a walk over the function goes on. A value dies at the last of its
 * uses that the walk meets. */
typedef struct PressureTracker {
    uint32_t *uses_met; /* by register index */
    RegisterCount load, peak;
} PressureTracker;

/* Starts from the values that come into the block to be read there, not those that pass through. */
void tracker_start_block(PressureTracker *tracker, const Block *block);

void tracker_add(PressureTracker *tracker, const SchedUnit *unit);

/* Forgets the uses of a unit, but not its load. */
void tracker_take_back(PressureTracker *tracker, const SchedUnit *unit);

typedef struct Scheduler Scheduler;

Scheduler *scheduler_new(const Function *function, PressureTracker *tracker, Arena *arena);

typedef struct Schedule {
    const uint32_t *order;
    VECTOR(const Reg *) watched_early; /* by a debug instruction that is now above their def */
} Schedule;

/* Orders the indices of `units`, and adds the units to the pressure tracker in that order. */
Schedule schedule(Scheduler *scheduler, const SchedUnit *units, uint32_t count, Arena *scratch);

#endif
