/* A test for LLVM's lit and FileCheck, in one file that needs no other. */
#ifndef GCNOPT_CLI_LIT_TEST_H
#define GCNOPT_CLI_LIT_TEST_H

#include "base/buffer.h"

#include <gcnopt/gcnopt.h>

/* The input, under a RUN line that repeats the options and CHECK lines for the body of each
 * function of the output. Its start is NULL after a complaint. */
Text lit_test(Arena *arena, const GcnOptOptions *options, Text input, Text output);

#endif
