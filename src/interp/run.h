/* Runs a function once, from its first block to its end or to a limit. */
#ifndef GCNOPT_INTERP_RUN_H
#define GCNOPT_INTERP_RUN_H

#include "interp/compare_log.h"
#include "interp/opaque.h"

typedef enum Ending {
    ENDING_NONE,
    ENDING_RETURNED,
    ENDING_CUT_SHORT,
    ENDING_LEFT_TRACE /* it did something that the trace does not have */
} Ending;

/* When a run is cut short. Steps are instructions, and are looked at only on a back edge. */
typedef struct Limits {
    uint64_t steps, back_edges;
    uint32_t events; /* that may be recorded */
} Limits;

typedef struct BlockSummary BlockSummary;

/* What is kept of one function from run to run, and the state of the latest. */
typedef struct Runner {
    Machine machine;
    Trace *trace;
    Memory *memory;    /* its own, of the trace's two */
    bool is_recording; /* else it replays the trace */
    Author author;
    const BlockSummary *summaries; /* by Block.index */
    Opaque **opaques;              /* by Inst.id, once executed */
    Samples scratch;
    CompareLog *compares; /* or NULL */

    Limits limits;
    Ending ending;
    uint64_t steps, back_edges;
    uint64_t bytes_beyond_lds; /* that it has stored */
    uint32_t runs, effects;
    VECTOR(const Inst *) sources; /* the loads and calls that gave the recording its inputs */
    VECTOR(const Block *) path;   /* the blocks that it has finished with some lane active */
    uint32_t confirmed;           /* how many of them came before the last thing that matched */
    uint32_t before_last_store;   /* and before its last store */
} Runner;

/* `side` is 0 for the first function, and 1 for the second. */
Runner runner_for(Machine machine, Trace *trace, unsigned side, Author author);

void runner_run(Runner *runner, Limits limits);

/* Whether llc will bring the waiting lanes back at the top of the block, once it lowers this. That
 * is the first half of an SI_ELSE, and all of an SI_END_CF. */
bool wakes_lanes_at_top(const Inst *inst, const Block *block);

#endif
