/* One question for the solver: can this bit be set? */
#ifndef GCNOPT_PROVE_GOAL_H
#define GCNOPT_PROVE_GOAL_H

#include "prove/prover.h"
#include "prove/smtlib.h"

/* From the loosest kind of query to the exact one. */
enum { PRECISIONS = 4 };

/* Whether the solver's model is a real counterexample. */
typedef bool Replay(void *context, Solver *solver, const Query *query);

typedef struct Goal {
    const Graph *graph;
    Ref fails;
    unsigned precisions; /* how many to try */
    Cuts cuts;
    Replay *replay; /* or NULL */
    void *context;
} Goal;

typedef struct Decision {
    Verdict verdict;
    const char *obstacle; /* if not judged: why no other query is worth trying; or NULL */
} Decision;

Decision prover_decide(Prover *prover, const Goal *goal);

/* 0 if the query lacks the vertex, which then does not matter. */
uint64_t model_value(Solver *solver, const Query *query, Ref ref, unsigned lane);
unsigned model_lane(Solver *solver);

static inline Comparison not_proved(const char *reason)
{
    return (Comparison){.verdict = VERDICT_NOT_JUDGED, .reason = text_of(reason)};
}

#define UNKNOWN_MODE "the floating-point mode is not known"
#define UNCONFIRMED "the solver's counterexample does not replay, since something is not modelled"

#endif
