/* The legality check, applied to drafts as they will be once all that is staged is done. */
#ifndef GCNOPT_REWRITE_LEGALITY_H
#define GCNOPT_REWRITE_LEGALITY_H

#include "rewrite/rewrite.h"

/* Checks the draft of a change. False after a refusal. */
bool check_legality(Rewrite *rw, const Change *change);

#endif
