/* Proofs that new code refines old: every bit that was defined, and can be seen, is unchanged.
 *
 * A result is a Comparison. "Same" is proved, and "different" has been replayed in the interpreter.
 */
#ifndef GCNOPT_PROVE_PROVER_H
#define GCNOPT_PROVE_PROVER_H

#include "base/table.h"
#include "interp/equiv.h"
#include "mir/mir.h"
#include "prove/answers.h"
#include "rewrite/record.h"

/* One for each thread. Set the first four fields and zero the rest. */
typedef struct Prover {
    Arena *arena;
    Solver solver;
    MirSink transcript; /* of each query that the solver is asked; `write` may be NULL */
    Answers *answers;   /* NULL for answers of its own */

    bool transcript_failed;
    bool has_fixed_mode;       /* set by the caller, for each function whose rewrites are proved */
    Arena scratch, goal_arena; /* for one proof, and for one of its goals */
} Prover;

void prover_start(Prover *prover);

/* Asks the solver two questions whose answers are known. Returns what is wrong with it, or NULL. */
const char *prover_test_solver(Prover *prover);
void prover_stop(Prover *prover);

/* These last until the next proof. */
Comparison prove_rewrite(Prover *prover, const Attempt *attempt, const Change *changes,
                         size_t count);
Comparison prove_functions(Prover *prover, const Function *before, const Function *after,
                           EquivOptions options);

/* Whether the function's floating-point mode is the one that it declares, throughout. */
bool has_fixed_mode(const Function *function);

#endif
