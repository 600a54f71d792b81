/* What can be seen of a run from outside: the unmodelled instructions that it executes, and what
 * reaches them. The first function's run is recorded, and the second's is held against it. */
#ifndef GCNOPT_INTERP_TRACE_H
#define GCNOPT_INTERP_TRACE_H

#include "interp/machine.h"

typedef struct Argument {
    const Operand *operand;
    unsigned halves; /* 0 for a constant, which is as wide as whatever it is compared with */
    uint32_t first;  /* in its Samples: 64 bits for each of the event's lanes, then the next 64 */
} Argument;

/* The values of some events. */
typedef struct Samples {
    VECTOR(Argument) arguments;
    VECTOR(Bits) bits;
} Samples;

/* One execution of an unmodelled instruction. */
typedef struct Event {
    const Inst *inst;
    uint64_t action;   /* a hash of the opcode, the same for twins that do the same */
    bool is_effect;    /* else it is a load, which the second function may leave out or move */
    bool is_invariant; /* a load that no effect changes, and so may move past them */
    uint64_t exec;
    uint64_t lanes; /* those that have samples: the active ones, or lane 0 alone */
    uint32_t first_argument, argument_count;
} Event;

typedef enum Aspect { ASPECT_NONE, ASPECT_ACTION, ASPECT_EXEC, ASPECT_ARGUMENT } Aspect;

/* Where two runs part. */
typedef struct Difference {
    Aspect aspect;
    const Inst *insts[2];    /* NULL for a run that does nothing of the kind */
    const Operand *operand;  /* the first's */
    uint32_t last_candidate; /* the last recorded event that might have matched */
    unsigned lane, first_bit, bit_count;
    Bits values[2];
} Difference;

/* A zeroed one is ready for trace_clear. */
typedef struct Trace {
    VECTOR(Event) events;
    Samples recorded;
    bool is_complete; /* the first function ended, and was not cut short */
    uint32_t trusted; /* how many events came before a branch that depended on undefined bits */

    /* In a replay: the first event since the last effect, and the one that is expected next. */
    uint32_t window, next;
    Difference difference;
} Trace;

static inline const Argument *event_argument(const Samples *samples, const Event *event, unsigned i)
{
    return &samples->arguments.items[event->first_argument + i];
}

/* Bits 64 * chunk and up of an argument, in one of the event's lanes. */
static inline Bits *argument_bits(const Samples *samples, const Event *event,
                                  const Argument *argument, unsigned chunk, uint64_t lane)
{
    unsigned rank = count_ones(event->lanes & low_mask((unsigned)lane));
    return &samples->bits.items[argument->first + chunk * count_ones(event->lanes) + rank];
}

void trace_clear(Trace *trace);

/* Finds the recorded event that matches one of the second function's, or its end if `event` is
 * NULL. False if there is none: `difference` then says why, unless the recording just stops. */
bool trace_replay(Trace *trace, const Samples *samples, const Event *event);

#endif
