/* An SMT solver, as a separate program that answers one query after another. */
#ifndef GCNOPT_PROVE_SOLVER_H
#define GCNOPT_PROVE_SOLVER_H

#include "base/buffer.h"

#include <sys/types.h>

typedef enum Answer {
    ANSWER_UNSAT,
    ANSWER_SAT,
    ANSWER_TIMEOUT,
    ANSWER_NONE, /* it gave up, died or said something else */
} Answer;

/* Set the first three fields and zero the rest. It is started when it is first needed. */
typedef struct Solver {
    const char *program;
    unsigned milliseconds; /* for each query */
    Buffer reply;

    pid_t child;
    int socket;
    int start_error; /* an errno */
} Solver;

Answer solver_check(Solver *solver, Text query);

/* After ANSWER_SAT, the value of a bit vector in the model. False if the solver gives none. */
bool solver_value(Solver *solver, const char *expression, uint64_t *value);

/* After ANSWER_NONE, what went wrong. */
const char *solver_failure(Solver *solver, Arena *arena);

void solver_stop(Solver *solver);

#endif
