/* A depth-first search for inputs that reach more of a function. */
#ifndef GCNOPT_INTERP_SEARCH_H
#define GCNOPT_INTERP_SEARCH_H

#include "interp/compare_log.h"

typedef struct Seed Seed;

/* Start one as (Search){.arena = arena}. */
typedef struct Search {
    Arena *arena;
    VECTOR(Seed) stack;
} Search;

/* Keeps the inputs of the latest run, to be tried again with the patches that it asked for. */
void search_add(Search *search, const Inputs *inputs, const CompareLog *log);

/* Sets the inputs of the next run. False if nothing is left to try. */
bool search_next(Search *search, CompareLog *log, Inputs *inputs);

#endif
