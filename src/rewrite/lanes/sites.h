/* Where instructions will run once the staged changes are made, and how their lanes compare. */
#ifndef GCNOPT_REWRITE_LANES_SITES_H
#define GCNOPT_REWRITE_LANES_SITES_H

#include "analysis/lanes.h"
#include "rewrite/rewrite.h"

/* An instruction or a draft, and the region that it runs in. */
typedef struct Site {
    const Inst *inst;
    ExecRegion region;
} Site;

/* Of an instruction as it stands. A PHI has a value for every lane that joins its block. */
Site site_of(Rewrite *rw, const Inst *inst);

/* Of the draft of a replacement or an insertion. */
Site site_of_draft(Rewrite *rw, const Change *change);

/* Of what will define a register. Its `inst` is NULL if there is no one such instruction. */
Site site_of_staged_def(Rewrite *rw, Operand value);

/* The arms of a branch that the rule takes away will run for the lanes of its fork. */
static inline bool is_if_conversion(const Rewrite *rw)
{
    return rw->vouched & STATE_EXEC;
}

/* Whether its results depend on which lanes are active. */
bool works_by_lane(const Inst *inst);

/* Whether `first` runs for every lane that is active in `later`, which it dominates, as far as
 * their own blocks show. */
bool site_covers(Site first, ExecRegion later);

/* The same, whatever the rest of the function does to EXEC. */
bool covers(Rewrite *rw, Site first, ExecRegion later);
bool require_covers(Rewrite *rw, Site first, ExecRegion later);

/* Whether lanes may leave a loop at different times on the way from one block to the other. */
bool leaves_divergent_loop(Rewrite *rw, const Block *from, const Block *to);

bool require_same_region(Rewrite *rw, const Inst *inst, ExecRegion region);

/* That llc will run each instruction for just the lanes that its EXEC shows. */
bool require_no_wqm_or_wwm(Rewrite *rw);

#endif
