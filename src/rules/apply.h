/* Tries one pattern on one instruction. */
#ifndef GCNOPT_RULES_APPLY_H
#define GCNOPT_RULES_APPLY_H

#include "rewrite/rewrite.h"
#include "rules/pattern.h"

/* Commits a rewrite, or reports a query's match. Whether it did. */
bool pattern_apply(Rewrite *rw, const Pattern *pattern, const Inst *root);

/* If the instructions differ from the pattern's in just one way, records that as a refusal. */
void pattern_explain_miss(Rewrite *rw, const Pattern *pattern, const Inst *root);

#endif
