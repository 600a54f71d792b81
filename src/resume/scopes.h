/* A fence in MIR holds the number of its scope. LLVM numbers scopes in the order in which it first
 * meets their names, so the module that comes with the MIR may give the numbers other meanings. */
#ifndef GCNOPT_RESUME_SCOPES_H
#define GCNOPT_RESUME_SCOPES_H

#include "ir/ir.h"

enum { FIRST_NAMED_SCOPE = 2 /* after "singlethread" and the system's */, MOST_SCOPES = 256 };

/* The name that each number had when the MIR was written; empty if no fence has shown it. */
typedef struct Scopes {
    Text names[MOST_SCOPES];
} Scopes;

bool has_scoped_fence(Text ir);

/* A fence in MIR, and the name of its scope; that is empty if the IR does not show it. */
typedef struct ScopedFence {
    size_t number;
    Text name;
    Location location;
} ScopedFence;

typedef VECTOR(ScopedFence) ScopedFences;

/* Holds the function's fences against those of its IR. The result outlasts the function. */
ScopedFences scopes_find(Arena *arena, const Function *function, Text ir);

/* Returns a fence whose scope stays in doubt, or NULL. */
const ScopedFence *scopes_learn(Scopes *scopes, ScopedFences fences);

/* Whether an LLVM that reads these pieces of a module gives each name its old number. */
bool scopes_survive(const Scopes *scopes, const Text *pieces, size_t count);

/* Adds a function that is never compiled, and that names the scopes in their old order. */
void scopes_pin(const Scopes *scopes, Buffer *module);

#endif
