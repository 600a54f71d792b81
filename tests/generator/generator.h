/* The generator of valid functions. */
#ifndef GCNOPT_TESTS_GENERATOR_H
#define GCNOPT_TESTS_GENERATOR_H

#include "models.h"

typedef struct Generator {
    Models models;
    VECTOR(const char *) gpus;
    /* If `cpu` is set, every function is for this GPU and has no IR module, so that many can
     * share a file. */
    const char *cpu, *features;
} Generator;

typedef struct Generated {
    Program program;
    const Model *model; /* the one that it owes most to */
} Generated;

/* False if the folder has no models. */
bool generator_start(Generator *generator, Arena *arena, const char *folder);

/* The same models and random state give the same function. It is named after `number`. */
Generated generate(const Generator *generator, Random *random, uint64_t number, Arena *arena);

#endif
