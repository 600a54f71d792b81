/* Puts a difference between two runs into words. */
#ifndef GCNOPT_INTERP_WITNESS_H
#define GCNOPT_INTERP_WITNESS_H

#include "interp/equiv.h"
#include "interp/run.h"

/* The difference that is in the trace of `first`, which is run again up to that point. */
Comparison witness_difference(Runner *first);

#endif
