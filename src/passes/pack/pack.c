/* pack-halves: two 16-bit values that end in one register are computed in it together. */
#include "passes/pack/pack.h"

#include "passes/passes.h"

const Pass pack_pass = {
    .name = "pack-halves",
    .summary = "compute the two halves of a register together",
    .sets = SETS(&pack_conversion_rules, &pack_tree_rules),
    .walk = WALK_DOMINATORS,
    .settles = true,
    .erases_dead = true,
};
