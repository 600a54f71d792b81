/* Running the passes on the current function, with whichever reports and checks are asked for. */
#include "api/session.h"

/* ---- Observing ---- */

bool is_explained(const GcnOpt *opt, const Rule *rule)
{
    for (const Rule *const *each = opt->explained; each && *each; each++)
        if (*each == rule)
            return true;
    return !opt->explained;
}

static bool needs_history(const GcnOptOptions *options)
{
    return options->check || options->format != GCNOPT_MIR;
}

static void on_rewrite(void *context, const Attempt *attempt, const Change *changes, size_t count)
{
    GcnOpt *opt = context;
    opt->rewrites_seen++;
    if (opt->options.explain && is_explained(opt, attempt->rule))
        explain_rewrite(&opt->current.explainer, opt->rewrites_seen, attempt, changes, count);
    Verdict verdict = opt->options.prove ? prove_current_rewrite(opt, attempt, changes, count)
                                         : VERDICT_NOT_JUDGED;
    if (opt->options.stats)
        stats_note(&opt->stats, attempt, changes, count, verdict);
    if (needs_history(&opt->options))
        history_note(&opt->current.history, attempt, changes, count);
}

static void on_refusal(void *context, const Attempt *attempt, const Inst *culprit,
                       const char *reason)
{
    GcnOpt *opt = context;
    if (is_explained(opt, attempt->rule))
        explain_refusal(&opt->current.explainer, attempt, culprit, reason);
}

static void on_match(void *context, const Attempt *attempt)
{
    GcnOpt *opt = context;
    if (opt->options.explain && is_explained(opt, attempt->rule))
        explain_match(&opt->current.explainer, attempt);
    if (opt->options.stats)
        stats_note(&opt->stats, attempt, NULL, 0, VERDICT_NOT_JUDGED);
}

Observer observer_for(GcnOpt *opt)
{
    const GcnOptOptions *options = &opt->options;
    bool wants_rewrites =
        options->explain || options->stats || options->prove || needs_history(options);
    return (Observer){.rewrite = wants_rewrites ? on_rewrite : NULL,
                      .refusal = options->explain ? on_refusal : NULL,
                      .match = options->explain || options->stats ? on_match : NULL,
                      .context = opt};
}

/* ---- Running ---- */

/* These stop the run, since every other function would only give the same error. */
static bool require_usable_gpu(GcnOpt *opt, const Function *function)
{
    Diagnostics *diagnostics = &opt->source.diagnostics;
    if (!function->target.name && !opt->options.as_llc)
        diagnose(diagnostics, SEVERITY_ERROR, function->location,
                 "passes need a GPU, and '%.*s' names none; give -mcpu, such as -mcpu=gfx900",
                 TEXT_ARGS(function->name));
    else if (target_has(&function->target, FEATURE_UNSUPPORTED))
        diagnose(diagnostics, SEVERITY_ERROR, function->location,
                 "no pass supports %s; -run-pass=none reads and prints its MIR",
                 function->target.name);
    else
        return true;
    return session_stop(opt);
}

/* A pass that is asked for by name runs in any phase. The default pipeline does not. */
static bool suits_default_pipeline(GcnOpt *opt, const Function *function)
{
    static const char *const obstacles[PHASE_COUNT] = {
        [PHASE_ALLOCATING] = "has virtual registers but is not in SSA form",
        [PHASE_FINAL] = "is final code, with its waits in place",
    };
    Phase phase = phase_of(function);
    if (obstacles[phase] && !opt->warned_of[phase])
        diagnose(&opt->source.diagnostics, SEVERITY_WARNING, function->location,
                 "'%.*s' %s, so the default pipeline leaves it and any like it alone",
                 TEXT_ARGS(function->name), obstacles[phase]);
    opt->warned_of[phase] = true;
    return !obstacles[phase];
}

static bool write_printably(void *log, const char *bytes, size_t size)
{
    writer_format(log, STYLE_PLAIN, "%.*s", (int)size, bytes);
    return writer_flush(log);
}

static void print_after(GcnOpt *opt, const Pass *pass, const Function *function)
{
    writer_format(&opt->log, STYLE_BOLD, "# *** IR Dump After %s on %.*s ***\n", pass->name,
                  TEXT_ARGS(function->name));
    writer_flush(&opt->log);
    mir_print_function(opt->source.reader, function, (MirSink){write_printably, &opt->log});
}

static bool run_pass(GcnOpt *opt, const Pass *pass, Function *function, bool trusts_dead_flags)
{
    if (!driver_run(&opt->driver, pass, function))
        return false;
    if (opt->options.print_after_all)
        print_after(opt, pass, function);
    return !opt->options.verify_machineinstrs ||
           session_verify(opt, &opt->source, function, (Occasion){pass->name, trusts_dead_flags});
}

static bool run_pipeline(GcnOpt *opt, Function *function)
{
    if (opt->pipeline.count && !require_usable_gpu(opt, function))
        return false;
    if (function->optnone) {
        if (opt->options.explain == GCNOPT_EXPLAIN_AS_TEXT)
            diagnose(&opt->source.diagnostics, SEVERITY_REMARK, function->location,
                     "no pass runs on '%.*s', which is optnone", TEXT_ARGS(function->name));
        return true;
    }
    if (!opt->options.passes && !suits_default_pipeline(opt, function))
        return true;
    bool trusts_dead_flags = opt->options.verify_machineinstrs && !has_stale_dead_flags(function);
    for (uint32_t i = 0; i < opt->pipeline.count; i++)
        if (!run_pass(opt, opt->pipeline.items[i], function, trusts_dead_flags))
            return false;
    return true;
}

static bool optimise(GcnOpt *opt, void *unused)
{
    (void)unused;
    Current *current = &opt->current;
    Function *function = current->function;
    if (!function || !current->selected || current->optimised)
        return function;
    current->optimised = true;

    if (opt->options.format == GCNOPT_DIFF)
        current->snapshot = diff_snapshot(&opt->function_arena, function);
    if (opt->options.stats)
        size_add_function(&opt->stats.before, function);
    size_t refuted = opt->proofs.different;
    opt->prover.has_fixed_mode = opt->options.prove && has_fixed_mode(function);
    if (!run_pipeline(opt, function))
        return false;
    if (opt->options.stats)
        size_add_function(&opt->stats.after, function);
    return (!opt->options.check || check_current(opt)) && opt->proofs.different == refuted;
}

bool gcnopt_run_passes(GcnOpt *opt)
{
    return session_try(opt, optimise, NULL);
}
