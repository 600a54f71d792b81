/* Checks on what an instruction writes beside its named results. Each is false after a refusal. */
#ifndef GCNOPT_REWRITE_IMPLICIT_DEFS_H
#define GCNOPT_REWRITE_IMPLICIT_DEFS_H

#include "rewrite/rewrite.h"

/* That the change disturbs no live VCC or SCC, and reads neither anew, unless the rule vouches. */
bool check_states(Rewrite *rw, const Change *change);

/* That replacing or erasing an instruction loses no implicit def that is needed. */
bool check_side_defs(Rewrite *rw, const Change *removal);

#endif
