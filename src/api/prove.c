/* -prove: the solver's start, and what is done with each proof. */
#include "api/session.h"

void proofs_start(Worker *worker)
{
    enum { USUAL_MILLISECONDS = 2000 };
    const GcnOptOptions *options = &worker->opt->options;
    worker->prover = (Prover){
        .arena = &worker->arena,
        .solver = {options->solver && *options->solver ? options->solver : "z3",
                   options->prove_timeout ? options->prove_timeout : USUAL_MILLISECONDS,
                   {.arena = &worker->arena}},
        .transcript = {options->prove_queries.write, options->prove_queries.context},
        .answers = worker->opt->answers,
    };
    prover_start(&worker->prover);
}

bool proofs_test_solver(Worker *worker)
{
    const char *problem = prover_test_solver(&worker->prover);
    if (problem)
        diagnose(&worker->opt->complaints, SEVERITY_ERROR, (Location){0},
                 "-prove needs an SMT solver, but %s; install z3, or set GCNOPT_SOLVER", problem);
    return !problem;
}

static void tell(GcnOpt *opt, const GcnOptProof *proof)
{
    if (opt->options.on_proof)
        opt->options.on_proof(opt->options.on_proof_context, proof);
    if (opt->options.shows_progress)
        writer_show_progress(&opt->log, "proving: %zu proved, %zu refuted, %zu not proved so far",
                             opt->proofs.same, opt->proofs.different, opt->proofs.not_judged);
}

static const char *string_of(Arena *arena, Text text)
{
    return text.length ? text_copy(arena, text).start : "";
}

static GcnOptProof with_outcome(GcnOptProof subject, const Comparison *proof, Arena *arena)
{
    static const GcnOptOutcome outcomes[] = {[VERDICT_SAME] = GCNOPT_PROVED,
                                             [VERDICT_DIFFERENT] = GCNOPT_REFUTED,
                                             [VERDICT_NOT_JUDGED] = GCNOPT_NOT_PROVED};
    subject.outcome = outcomes[proof->verdict];
    subject.reason = string_of(arena, proof->reason);
    subject.inputs = string_of(arena, proof->inputs);
    subject.before = string_of(arena, proof->before.value);
    subject.after = string_of(arena, proof->after.value);
    return subject;
}

void proofs_tell(Worker *worker, const Comparison *proof, GcnOptProof subject)
{
    subject = with_outcome(subject, proof, &worker->prover.scratch);
    tell(worker->opt, &subject);
}

/* Of one rewrite, which is numbered within its function. It outlasts the function. */
typedef struct Outcome {
    GcnOptProof proof;
    Verdict verdict;
    Location location; /* nowhere, if it is proved */
} Outcome;

static void note_outcome(GcnOpt *opt, Input *input, const void *data, size_t size)
{
    (void)size;
    Outcome outcome = *(const Outcome *)data;
    GcnOptProof *proof = &outcome.proof;
    proof->rewrite += opt->total.rewrites;
    verdicts_add_rewrite(&opt->proofs, &(Comparison){outcome.verdict, text_of(proof->reason)},
                         proof->rewrite, proof->rule, outcome.location, &input->diagnostics);
    tell(opt, proof);
}

Verdict prove_current_rewrite(Worker *worker, const Attempt *attempt, const Change *changes,
                              size_t count)
{
    Current *current = &worker->current;
    const Function *function = attempt->function;
    Comparison proof = prove_rewrite(&worker->prover, attempt, changes, count);
    Arena *arena = batch_arena(worker);
    if (!current->name)
        current->name = string_of(arena, function->name);
    Location place = attempt->anchor ? attempt->anchor->location : function->location;
    GcnOptProof subject = {.function = current->name,
                           .rule = attempt->rule->name,
                           .rewrite = current->tally.rewrites,
                           .line = place.line};
    Outcome outcome = {with_outcome(subject, &proof, arena), proof.verdict,
                       proof.verdict == VERDICT_SAME ? (Location){0} : location_keep(arena, place)};
    in_turn(worker, note_outcome, &outcome, sizeof outcome);
    if (proof.verdict != VERDICT_DIFFERENT)
        return proof.verdict;
    current->is_refuted = true;
    verdicts_show_difference(&proof, (Side){function, "before", &worker->diagnostics, NULL},
                             (Side){function, "after", &worker->diagnostics, NULL});
    if (!worker->opt->options.explain)
        explain_rewrite(&current->explainer, subject.rewrite, attempt, changes, count);
    return proof.verdict;
}
