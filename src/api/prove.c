/* -prove: the solver's start, and what is done with each proof. */
#include "api/session.h"

#include <time.h>

bool proofs_start(GcnOpt *opt)
{
    enum { USUAL_MILLISECONDS = 2000 };
    const GcnOptOptions *options = &opt->options;
    opt->proofs.are_proofs = true;
    opt->proofs_shown = time(NULL);
    opt->prover = (Prover){
        .arena = &opt->arena,
        .solver = {options->solver && *options->solver ? options->solver : "z3",
                   options->prove_timeout ? options->prove_timeout : USUAL_MILLISECONDS,
                   {.arena = &opt->arena}},
        .transcript = {options->prove_queries.write, options->prove_queries.context},
    };
    const char *problem = prover_start(&opt->prover);
    if (problem)
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0},
                 "-prove needs an SMT solver, but %s; install z3, or set GCNOPT_SOLVER", problem);
    return !problem;
}

static void show_progress(GcnOpt *opt)
{
    if (!opt->options.shows_progress || time(NULL) <= opt->proofs_shown + !opt->log.has_progress)
        return;
    opt->proofs_shown = time(NULL);
    writer_format(&opt->log, STYLE_PLAIN, "proving: %zu proved, %zu refuted, %zu not proved so far",
                  opt->proofs.same, opt->proofs.different, opt->proofs.not_judged);
    writer_show_progress(&opt->log);
}

void proofs_tell(GcnOpt *opt, const Comparison *proof, GcnOptProof subject)
{
    static const GcnOptOutcome outcomes[] = {[VERDICT_SAME] = GCNOPT_PROVED,
                                             [VERDICT_DIFFERENT] = GCNOPT_REFUTED,
                                             [VERDICT_NOT_JUDGED] = GCNOPT_NOT_PROVED};
    Arena *arena = &opt->prover.scratch;
    if (opt->options.on_proof) {
        subject.outcome = outcomes[proof->verdict];
        subject.reason = text_copy(arena, proof->reason).start;
        subject.inputs = text_copy(arena, proof->inputs).start;
        subject.before = text_copy(arena, proof->before.value).start;
        subject.after = text_copy(arena, proof->after.value).start;
        opt->options.on_proof(opt->options.on_proof_context, &subject);
    }
    show_progress(opt);
}

void proofs_report(GcnOpt *opt, const Comparison *proof, const Function *function,
                   const Attempt *attempt)
{
    Location place = attempt && attempt->anchor ? attempt->anchor->location : function->location;
    proofs_tell(opt, proof,
                (GcnOptProof){.function = text_copy(&opt->prover.scratch, function->name).start,
                              .rule = attempt ? attempt->rule->name : NULL,
                              .rewrite = attempt ? opt->rewrites_seen : 0,
                              .line = place.line});
}

Verdict prove_current_rewrite(GcnOpt *opt, const Attempt *attempt, const Change *changes,
                              size_t count)
{
    Comparison proof = prove_rewrite(&opt->prover, attempt, changes, count);
    verdicts_add_rewrite(&opt->proofs, &proof, opt->rewrites_seen, attempt,
                         &opt->source.diagnostics);
    if (proof.verdict == VERDICT_DIFFERENT && !opt->options.explain)
        explain_rewrite(&opt->current.explainer, opt->rewrites_seen, attempt, changes, count);
    proofs_report(opt, &proof, attempt->function, attempt);
    return proof.verdict;
}
