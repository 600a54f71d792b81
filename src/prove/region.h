/* Blocks that can be run in order, each once: they are entered at the first, and have no loop. */
#ifndef GCNOPT_PROVE_REGION_H
#define GCNOPT_PROVE_REGION_H

#include "rewrite/record.h"

typedef struct Region {
    VECTOR(const Block *) blocks; /* in reverse postorder */
    bool *contains;               /* by Block.index */
    bool is_whole;                /* nothing comes before it or after it */
    const char *obstacle;         /* why there is no such region; or NULL */
} Region;

Region region_of_function(Arena *arena, const Function *function);

/* One that holds these changes, and each place where a changed branch's lanes part or meet. */
Region region_of_changes(Arena *arena, const Attempt *attempt, const Change *changes, size_t count);

/* Whether an edge from one of its blocks leads on within it. */
static inline bool region_continues_at(const Region *region, const Block *block)
{
    return region->contains[block->index] && block != region->blocks.items[0];
}

/* Whether it gives the register its value. The PHIs of its first block have theirs beforehand. */
static inline bool region_defines(const Region *region, const Reg *reg)
{
    const Inst *def = reg->def;
    if (region->is_whole || !reg->def_count)
        return true;
    return def && (op_of(def) == PHI ? region_continues_at(region, def->block)
                                     : region->contains[def->block->index]);
}

#endif
