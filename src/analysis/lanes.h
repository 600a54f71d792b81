/* Which lanes an instruction runs for, compared with those of the blocks that it dominates. */
#ifndef GCNOPT_ANALYSIS_LANES_H
#define GCNOPT_ANALYSIS_LANES_H

#include "analysis/timeline.h"

/* Whether EXEC is written only by SI_IF and its family, each region ending where its branch leads.
 * A lane is then active in a block only if it came along a path of the control-flow graph, and so
 * through each of the block's dominators. */
bool lanes_follow_edges(const Function *function, const Timeline *timeline);

/* Whether `inst` runs for every lane that leaves its block, which lanes may join partway. */
bool runs_for_all_leaving(const Timeline *timeline, const Inst *inst);

/* Whether `first` runs for every lane that `later`, which it dominates, does. Across blocks the
 * answer holds only if lanes follow edges. */
bool runs_for_lanes_of(const Timeline *timeline, const Inst *first, const Inst *later);

/* Whether each use of a lane mask reads only the bits of the lanes that are active there. */
bool is_read_by_lane(const Reg *mask);

#endif
