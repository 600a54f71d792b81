/* Where llc 22 gives up a scan, -as-llc gives up the rewrite. The rule table holds the limits. */
#ifndef GCNOPT_REWRITE_SCAN_LIMITS_H
#define GCNOPT_REWRITE_SCAN_LIMITS_H

#include "rewrite/rewrite.h"

/* That llc would have looked far enough to make the staged rewrite. `inst` is what the rule was
 * tried on: for an at_use rule, the def. */
OUT_OF_LINE bool require_within_llc_scans(Rewrite *rw, const Inst *inst);

#endif
