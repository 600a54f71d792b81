/* The scalar loads of a kernel's arguments. */
#ifndef GCNOPT_PASSES_ARGUMENTS_LOADS_H
#define GCNOPT_PASSES_ARGUMENTS_LOADS_H

#include "rewrite/rewrite.h"

enum { WIDEST_LOAD = 16 };

/* Places are in words, from the start of the arguments. */
typedef struct ArgumentLoad {
    const Inst *inst;
    Operand pointer; /* to the start of the arguments */
    unsigned start, words;
    unsigned first, end; /* the words that are read */
} ArgumentLoad;

/* False unless it loads whole words, of which some are read, from a fixed place. */
bool match_argument_load(const Inst *inst, ArgumentLoad *load);

/* Whether each part that is read would be an aligned register, in a tuple loaded from `start`. */
bool stays_aligned(const ArgumentLoad *load, unsigned start);

#endif
