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

void proofs_tell(Worker *worker, const Comparison *proof, GcnOptProof subject)
{
    static const GcnOptOutcome outcomes[] = {[VERDICT_SAME] = GCNOPT_PROVED,
                                             [VERDICT_DIFFERENT] = GCNOPT_REFUTED,
                                             [VERDICT_NOT_JUDGED] = GCNOPT_NOT_PROVED};
    Arena *arena = &worker->prover.scratch;
    subject.outcome = outcomes[proof->verdict];
    subject.reason = text_copy(arena, proof->reason).start;
    subject.inputs = text_copy(arena, proof->inputs).start;
    subject.before = text_copy(arena, proof->before.value).start;
    subject.after = text_copy(arena, proof->after.value).start;
    tell(worker->opt, &subject);
}

static void note_proved(GcnOpt *opt, Input *input, const void *subject, size_t size)
{
    (void)input, (void)size;
    GcnOptProof proof = *(const GcnOptProof *)subject;
    proof.rewrite += opt->total.rewrites;
    proof.reason = proof.inputs = proof.before = proof.after = "";
    opt->proofs.same++;
    tell(opt, &proof);
}

/* Nearly all are proved, and need no words. For any other, the worker waits for its turn. */
Verdict prove_current_rewrite(Worker *worker, const Attempt *attempt, const Change *changes,
                              size_t count)
{
    GcnOpt *opt = worker->opt;
    Current *current = &worker->current;
    Comparison proof = prove_rewrite(&worker->prover, attempt, changes, count);
    if (!current->name)
        current->name = text_copy(batch_arena(worker), attempt->function->name).start;
    Location place = attempt->anchor ? attempt->anchor->location : attempt->function->location;
    GcnOptProof subject = {GCNOPT_PROVED, current->name, attempt->rule->name,
                           current->tally.rewrites, place.line};
    if (proof.verdict == VERDICT_SAME) {
        in_turn(worker, note_proved, &subject, sizeof subject);
    } else if (await_turn(worker)) {
        subject.rewrite += opt->total.rewrites;
        verdicts_add_rewrite(&opt->proofs, &proof, subject.rewrite, attempt, &worker->diagnostics);
        if (proof.verdict == VERDICT_DIFFERENT && !opt->options.explain)
            explain_rewrite(&current->explainer, current->tally.rewrites, attempt, changes, count);
        proofs_tell(worker, &proof, subject);
    }
    current->is_refuted |= proof.verdict == VERDICT_DIFFERENT;
    return proof.verdict;
}
