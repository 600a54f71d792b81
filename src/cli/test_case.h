/* -reduce, -reduce-while and -as-test: the output is the input, made smaller or made a test. */
#ifndef GCNOPT_CLI_TEST_CASE_H
#define GCNOPT_CLI_TEST_CASE_H

#include "flags.h"

GcnOptStatus write_test_case(const Command *command, GcnOptInput input, GcnOptOutput output);

#endif
