/* The text that a generated function starts from: its header, its inputs and its control flow. */
#ifndef GCNOPT_TESTS_SKELETON_H
#define GCNOPT_TESTS_SKELETON_H

#include "random.h"

/* A machineFunctionInfo key with a random floating-point mode. */
void skeleton_add_mode(Buffer *out, Random *random);

/* All of a function but its name: in SSA form, or after register allocation. */
void skeleton_add_ssa(Buffer *out, Random *random, const Target *target);
void skeleton_add_allocated(Buffer *out, Random *random, const Target *target);

#endif
