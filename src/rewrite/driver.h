/* Runs passes over functions. */
#ifndef GCNOPT_REWRITE_DRIVER_H
#define GCNOPT_REWRITE_DRIVER_H

#include "rewrite/record.h"

typedef struct DriverOptions {
    bool as_llc;
    const Rule *const *disabled; /* ends in NULL; or NULL */
} DriverOptions;

typedef struct Plan Plan;

/* One for a whole run. Set the first five fields and zero the rest. */
typedef struct Driver {
    Arena *arena; /* lasts as long as the driver */
    Diagnostics *diagnostics;
    DriverOptions options;
    Observer observer;
    uint64_t rewrite_limit; /* no rule fires once `rewrites` reaches it; UINT64_MAX for none */

    uint64_t rewrites; /* so far, over all functions */
    Arena pass_arena, draft_arena;
    VECTOR(Plan *) plans;
} Driver;

/* False, after a diagnostic, if the rules do not settle: a fault of ours. */
bool driver_run(Driver *driver, const Pass *pass, Function *function);

void driver_free(Driver *driver);

#endif
