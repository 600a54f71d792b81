/* The lane check. A rule reasons about one lane, as if all that it matched had just run for that
 * lane. Commit makes sure of that here, from the staged changes and the defs that the matchers
 * recorded, so that no rule asks about EXEC, divergent loops or whole-quad mode. */
#ifndef GCNOPT_REWRITE_LANES_CHECK_H
#define GCNOPT_REWRITE_LANES_CHECK_H

#include "rewrite/rewrite.h"

/* False after a refusal. */
bool check_lanes(Rewrite *rw);

#endif
