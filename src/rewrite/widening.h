/* llc's si-wqm runs after us. It switches more lanes on for whatever feeds a texture sample or a
 * whole-wave operation, so two instructions under one EXEC in our input may not stay so. */
#ifndef GCNOPT_REWRITE_WIDENING_H
#define GCNOPT_REWRITE_WIDENING_H

#include "rewrite/rewrite.h"

/* That nothing in the function asks for this, and each instruction will run for just the lanes
 * that its EXEC shows. */
bool require_written_lanes(Rewrite *rw);

#endif
