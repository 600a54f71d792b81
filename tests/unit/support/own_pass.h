/* Runs a pass, which a test supplies, through the library. */
#ifndef GCNOPT_TESTS_SUPPORT_OWN_PASS_H
#define GCNOPT_TESTS_SUPPORT_OWN_PASS_H

#include "api/session.h"

/* It runs alone, for gfx900, on a file named in.mir. */
GcnOptStatus run_own_pass(const Pass *pass, GcnOptOptions options, const char *mir, Buffer *log);

#endif
