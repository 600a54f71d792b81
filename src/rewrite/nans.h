/* Which NaNs an f32 may be, from a short walk over what made it. */
#ifndef GCNOPT_REWRITE_NANS_H
#define GCNOPT_REWRITE_NANS_H

#include "isa/term.h"
#include "rewrite/rewrite.h"

/* FLOAT_NAN if it may be any; FLOAT_QUIET_NAN if only one that arithmetic makes; else 0. */
unsigned possible_nans(Rewrite *rw, Operand source);

/* That max(x, x) would leave it as it is. */
bool require_canonical(Rewrite *rw, Operand x);

#endif
