/* cmocka, and what tests of several layers need beside it. */
#ifndef GCNOPT_TESTS_SUPPORT_UNIT_H
#define GCNOPT_TESTS_SUPPORT_UNIT_H

#include "isa/meaning.h"

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void assert_contains(const char *text, const char *part);

/* It fails the test if there is no such GPU. */
Target gpu_named(const char *name);

/* A result of the computation in lane 0. `inputs` has as many as its term reads. */
Bits evaluate_computation(const Computation *computation, unsigned result, const Bits inputs[]);

#endif
