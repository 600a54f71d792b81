/* What can be seen of a run from outside: its effects, what reaches them, and what it has stored
 * before each. The first function's run is recorded, and the second's is held against it. */
#ifndef GCNOPT_INTERP_TRACE_H
#define GCNOPT_INTERP_TRACE_H

#include "interp/machine.h"
#include "interp/memory.h"

typedef struct Argument {
    const Operand *operand;
    unsigned halves;     /* 0 for a constant, which is as wide as whatever it is compared with */
    uint32_t first;      /* in its Samples: 64 bits for each of its lanes, then the next 64 */
    uint32_t lane_count; /* the event's, or 1 if all lanes have the same value */
} Argument;

/* The values of some events. */
typedef struct Samples {
    VECTOR(Argument) arguments;
    VECTOR(Bits) bits;
} Samples;

/* One execution of an unmodelled instruction. */
typedef struct Event {
    const Inst *inst;
    uint64_t action; /* a hash of the opcode, the same for twins that do the same */
    uint64_t exec;
    uint64_t lanes; /* those that have samples: the active ones, or lane 0 alone */
    uint32_t first_argument, argument_count;
    uint32_t earlier_stores; /* how many of Memory.stores came before it */
    bool ends_epoch;
} Event;

typedef enum DifferenceKind {
    DIFFERENCE_NONE,
    DIFFERENCE_ACTION,
    DIFFERENCE_EXEC,
    DIFFERENCE_ARGUMENT,
    DIFFERENCE_STORED_VALUE,
    DIFFERENCE_LONE_STORE, /* to bytes that the other function leaves alone */
    DIFFERENCE_LONE_LOAD,  /* the second's, of bytes that the first does not load */
} DifferenceKind;

/* Where two runs part. */
typedef struct Difference {
    DifferenceKind kind;
    bool is_doubtful;       /* undefined bits may be its cause */
    const Inst *insts[2];   /* NULL for a run that does nothing of the kind */
    const Operand *operand; /* the first's */
    uint64_t address;
    unsigned lane, first_bit, bit_count;
    Bits values[2];
} Difference;

/* A point in a run, by how much of each came before it. */
typedef struct Progress {
    uint32_t events, stores;
} Progress;

/* Start one with its memories set up, and the rest zeroed. */
typedef struct Trace {
    VECTOR(Event) events;
    Samples recorded;
    Memory memories[2];
    bool is_complete; /* the first function ended, and was not cut short */
    Progress trusted; /* up to the first branch that depended on undefined bits */

    /* Of a replay. */
    uint32_t next;               /* the event that is expected */
    uint32_t compared_stores[2]; /* of each memory */
    bool has_observed;           /* something that matters has been compared */
    Difference difference;
} Trace;

static inline const Argument *event_argument(const Samples *samples, const Event *event, unsigned i)
{
    return &samples->arguments.items[event->first_argument + i];
}

/* Bits 64 * chunk and up of an argument, in the event's lane of this rank. */
static inline Bits argument_bits(const Samples *samples, const Argument *argument, unsigned chunk,
                                 uint64_t rank)
{
    rank = argument->lane_count > 1 ? rank : 0;
    return samples->bits.items[argument->first + chunk * argument->lane_count + rank];
}

void trace_clear(Trace *trace);

/* Nothing that the first function does from here on can be held against the second. */
void trace_distrust(Trace *trace);

/* Each of these holds a step of the second function against the recording. False if they do not
 * match: `difference` then says why, unless the recording just stops. */

/* An effect, or the function's end if `event` is NULL. */
bool trace_match_event(Trace *trace, const Samples *samples, const Event *event);

/* The unmatched_load of its memory. */
bool trace_match_unmatched_load(Trace *trace);

/* What it has stored, when it is cut short at the same point as the first was. */
bool trace_match_last_stores(Trace *trace);

#endif
