/* Which NaNs an f32 may be, from a short walk over what made it. */
#ifndef GCNOPT_PASSES_COMBINE_NANS_H
#define GCNOPT_PASSES_COMBINE_NANS_H

#include "isa/term.h"
#include "rewrite/rewrite.h"

/* FLOAT_NAN if it may be any; FLOAT_QUIET_NAN if only one that arithmetic makes; else 0. */
unsigned possible_nans(Rewrite *rw, Operand source);

#endif
