/* Runs passes over functions. */
#ifndef GCNOPT_REWRITE_DRIVER_H
#define GCNOPT_REWRITE_DRIVER_H

#include "rewrite/record.h"

typedef struct DriverOptions {
    bool as_llc;
    const Rule *const *disabled; /* ends in NULL; or NULL */
} DriverOptions;

/* The rules of rule files. There may be any number, so they have an index of their own. */
typedef struct FileRules {
    void (*begin_function)(void *context, Rewrite *rw);
    bool (*rewrite_at)(void *context, Rewrite *rw, const Inst *inst); /* whether one committed */
    void *context;
} FileRules;

typedef struct Plan Plan;

/* One for a whole run. Set the first six fields and zero the rest. */
typedef struct Driver {
    Arena *arena; /* lasts as long as the driver */
    Diagnostics *diagnostics;
    DriverOptions options;
    Observer observer;
    uint64_t rewrite_limit; /* no rule fires once `rewrites` reaches it; UINT64_MAX for none */
    FileRules file_rules;

    uint64_t rewrites; /* so far, over all functions */
    Arena pass_arena, draft_arena;
    VECTOR(Plan *) plans;
} Driver;

/* Whether the options leave the rule switched on. */
bool driver_allows(const Driver *driver, const Rule *rule);

/* False, after a diagnostic, if the rules do not settle. */
bool driver_run(Driver *driver, const Pass *pass, Function *function);

void driver_free(Driver *driver);

#endif
