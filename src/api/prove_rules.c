/* gcnopt_prove_rules: a session on no input, which proves the rules that it has loaded. */
#include "api/session.h"
#include "prove/pattern.h"

/* A query has nothing to prove, and is counted only if it can never match. */
static void report(Worker *worker, const Pattern *pattern, const Comparison *proof)
{
    GcnOpt *opt = worker->opt;
    if (pattern_is_query(pattern) && proof->verdict != VERDICT_DIFFERENT)
        return;
    Diagnostics diagnostics = opt->complaints;
    diagnostics.file = pattern->file;
    verdicts_add_rule(&opt->proofs, proof, pattern->rule, pattern->location, &diagnostics);
    proofs_tell(
        worker, proof,
        (GcnOptProof){.function = "", .rule = pattern->rule->name, .line = pattern->location.line});
}

static bool prove_rules(Worker *worker, void *unused)
{
    (void)unused;
    const GcnOpt *opt = worker->opt;
    const GcnOptOptions *options = &opt->options;
    Target target;
    bool is_named = options->mcpu && target_find(text_of(options->mcpu), &target);
    if (is_named && options->mattr)
        target_apply_features(&target, text_of(options->mattr));
    const Entry *first = opt->book.entries.items;
    for (uint32_t left = opt->book.entries.count, count; left; first += count, left -= count) {
        for (count = 1; count < left && first[count].variant;)
            count++;
        if (!driver_allows(&worker->driver, first->pattern.rule))
            continue;
        Comparison proof = prove_pattern(&worker->prover, first, count, is_named ? &target : NULL);
        report(worker, &first->pattern, &proof);
    }
    return true;
}

GcnOptStatus gcnopt_prove_rules(const GcnOptOptions *options)
{
    GcnOptOptions proving = *options;
    proving.prove = true;
    proving.passes = "none";
    proving.format = GCNOPT_MIR;
    proving.stats = proving.check = proving.resumable = false;
    GcnOpt *opt = session_open(&proving, (GcnOptOutput){0});
    session_try(opt, prove_rules, NULL);
    return gcnopt_close(opt);
}
