/* Finds where one instruction can do the work of two. Commit checks the result like any other. */
#ifndef GCNOPT_REWRITE_HOIST_H
#define GCNOPT_REWRITE_HOIST_H

#include "rewrite/rewrite.h"

/* A place for a draft, near the end of a block. */
typedef struct HoistPoint {
    const Inst *before;    /* NULL at the very end */
    const Inst *neighbour; /* `before`, or else the block's last instruction */
} HoistPoint;

/* Whether `first` can stay where it is and serve for `second`, which follows it in reverse
 * postorder. */
bool can_serve_in_place(Rewrite *rw, const Inst *first, const Inst *second);

/* Climbs from `block` to one whose end serves both, and is in no loop that either is outside. False
 * after a refusal. */
bool find_hoist_point(Rewrite *rw, const Block *block, const Inst *first, const Inst *second,
                      HoistPoint *point);

#endif
