/* The cost model: whether what a rule has staged makes the final machine code better.
 *
 * A rule drafts what it means and leaves encoding to this step, which it calls last. A source that
 * a draft cannot encode (a literal, an SGPR too many) goes into a move, and the move is counted.
 * Against all that is staged stands all that it replaces, erases or leaves unused, so a rule need
 * not ask whether its producers have other users. Issue cycles decide, then bytes. */
#ifndef GCNOPT_REWRITE_COST_H
#define GCNOPT_REWRITE_COST_H

#include "rewrite/rewrite.h"

/* That the staged changes can be encoded, and cost less than the code that they replace. */
OUT_OF_LINE bool require_gain(Rewrite *rw);

/* The same, but a tie will do. The rule must move toward one canonical form, so that it settles. */
bool require_no_loss(Rewrite *rw);

/* rewrite_replace, then require_gain: the last line of most rules. */
bool replace_if_cheaper(Rewrite *rw, const Inst *inst, Inst *draft);

#endif
