/* Runs a function once, from its first block to its end or to a limit. */
#ifndef GCNOPT_INTERP_RUN_H
#define GCNOPT_INTERP_RUN_H

#include "interp/opaque.h"
#include "interp/steer.h"

typedef enum Ending {
    ENDING_NONE,
    ENDING_RETURNED,
    ENDING_CUT_SHORT,
    ENDING_LEFT_TRACE /* it did something that the trace does not have */
} Ending;

/* When a run is cut short. Steps are instructions, and are looked at only between blocks. */
typedef struct Limits {
    uint64_t steps;
    uint32_t events; /* that may be recorded */
} Limits;

/* What is kept of one function from run to run, and the state of the latest. */
typedef struct Runner {
    Machine machine;
    Trace *trace;
    bool is_recording; /* else it replays the trace */
    Opaque **opaques;  /* by Inst.id, once executed */
    Samples scratch;
    Steering *steering; /* or NULL */

    Limits limits;
    Ending ending;
    uint64_t steps;
    uint32_t effects;
    VECTOR(const Block *) path; /* the blocks that it has finished with some lane active */
    uint32_t confirmed;         /* how many of them came before the last effect that matched */
} Runner;

Runner runner_for(Arena *arena, const Function *function, const Inputs *inputs, Trace *trace);

void runner_run(Runner *runner, Limits limits);

#endif
