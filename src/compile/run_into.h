/* gcnopt_run, with its output in memory. */
#ifndef GCNOPT_COMPILE_RUN_INTO_H
#define GCNOPT_COMPILE_RUN_INTO_H

#include "base/buffer.h"

#include <gcnopt/gcnopt.h>

/* If the buffer's arena runs out, it jumps only once the run and its threads have ended. */
GcnOptStatus run_into(const GcnOptOptions *options, GcnOptInput input, Buffer *out);

#endif
