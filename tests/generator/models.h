/* Models: the functions that the lit suite runs under %gcn-opt-checked. Each rule has its
 * cases there, so quoting and mutating them reaches every rule and each of its conditions. */
#ifndef GCNOPT_TESTS_MODELS_H
#define GCNOPT_TESTS_MODELS_H

#include "random.h"
#include "reduce/program.h"

typedef struct Model {
    Program program;
    Function *function;
    const char *passes; /* of its RUN line; NULL for the default pipeline */
    bool as_llc;
} Model;

/* The models of one RUN line, or those on which one rule fires. */
typedef VECTOR(Model) ModelGroup;

typedef struct Models {
    VECTOR(ModelGroup) groups;
} Models;

/* Reads every .mir file under the folder. False if there is no model. */
bool models_load(Models *models, Arena *arena, const char *folder);

/* Each group is as likely as any other, however many functions it has. */
static inline const Model *models_pick(const Models *models, Random *random)
{
    const ModelGroup *group = &models->groups.items[random_below(random, models->groups.count)];
    return &group->items[random_below(random, group->count)];
}

#endif
