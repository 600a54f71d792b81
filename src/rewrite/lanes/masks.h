/* The part of the lane check that sees to the bits of a lane mask for lanes that are not active. A
 * compare clears them, and a ballot reads them. */
#ifndef GCNOPT_REWRITE_LANES_MASKS_H
#define GCNOPT_REWRITE_LANES_MASKS_H

#include "rewrite/lanes/sites.h"

/* Checks that `mask`, a result of `old`, may be made at `maker` instead. The rule has seen to the
 * bits of the lanes that `old` ran for. Any other kind of result passes. */
bool check_mask(Rewrite *rw, const Inst *old, Operand mask, Site maker);

/* Checks that a mask may gain users, for whose sake llc may make it for more lanes. */
bool check_shared_mask(Rewrite *rw, Site maker, Operand mask);

bool is_and_with_exec(const Rewrite *rw, const Inst *inst);

#endif
