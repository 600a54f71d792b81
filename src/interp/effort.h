/* How many runs a function gets, and with how many lanes. A run costs about as much as sixteen more
 * lanes in it would, and most of the time goes to the few functions that are long. */
#ifndef GCNOPT_INTERP_EFFORT_H
#define GCNOPT_INTERP_EFFORT_H

#include "ir/ir.h"

typedef struct Effort {
    /* First come so many runs on fresh inputs, and more until they have taken so many steps. */
    unsigned runs;
    uint64_t fewest_steps;

    /* Then comes a search, for the blocks that fewer than `visits` runs have tested. */
    uint32_t visits;
    uint64_t search_steps;
    uint64_t unobserved_steps; /* its limit instead, while there has been nothing to compare */

    uint64_t run_steps; /* one run is cut short after these */
    unsigned lanes;
    bool wants_whole_wave; /* it reads other lanes, which are seldom among a few active ones */
} Effort;

/* `runs` is what the user asked for, or 0. `words` is the size of all of its registers. */
Effort effort_for(const Function *function, unsigned runs, uint32_t words);

unsigned effort_lanes(const Effort *effort, unsigned run, unsigned wave_size);

#endif
