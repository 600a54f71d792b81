/* The part of the lane check that sees to registers that are read in a new place. */
#ifndef GCNOPT_REWRITE_LANES_READS_H
#define GCNOPT_REWRITE_LANES_READS_H

#include "rewrite/lanes/sites.h"

/* That a lane which has left a loop goes on holding its value, as it would in a copy. */
bool require_kept_by_inactive_lanes(Rewrite *rw, Operand value);

typedef enum MovedRead { READ_IS_NEW, READ_MAY_MOVE, READ_REFUSED } MovedRead;

/* Finds what read `value` on the way to the results of `old`, which may be NULL: `old` itself, a
 * def that was looked through, or a def of one of their sources. If any did, checks that the read
 * can be made at `place`. */
MovedRead check_moved_read(Rewrite *rw, const Inst *old, Operand value, ExecRegion place);

/* That `value`, which `def` makes, can be read at `place` though nothing there depended on it. */
bool check_fresh_read(Rewrite *rw, Site def, Operand value, ExecRegion place);

/* Checks all that a draft reads. `old` is the instruction whose work it does, or NULL. */
bool check_reads(Rewrite *rw, Site draft, const Inst *old);

/* Checks a def that a matcher recorded. */
bool check_matched_def(Rewrite *rw, MatchedDef matched);

#endif
