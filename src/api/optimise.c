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
    Worker *worker = context;
    const GcnOptOptions *options = &worker->opt->options;
    Current *current = &worker->current;
    uint64_t number = ++current->tally.rewrites;
    if (options->explain && is_explained(worker->opt, attempt->rule))
        explain_rewrite(&current->explainer, number, attempt, changes, count);
    Verdict verdict = options->prove ? prove_current_rewrite(worker, attempt, changes, count)
                                     : VERDICT_NOT_JUDGED;
    if (options->stats)
        stats_note(&current->tally.stats, attempt, changes, count, verdict);
    if (needs_history(options))
        history_note(&current->history, attempt, changes, count);
}

static void on_refusal(void *context, const Attempt *attempt, const Inst *culprit,
                       const char *reason)
{
    Worker *worker = context;
    if (is_explained(worker->opt, attempt->rule))
        explain_refusal(&worker->current.explainer, attempt, culprit, reason);
}

static void on_match(void *context, const Attempt *attempt)
{
    Worker *worker = context;
    if (worker->opt->options.explain && is_explained(worker->opt, attempt->rule))
        explain_match(&worker->current.explainer, attempt);
    if (worker->opt->options.stats)
        stats_note(&worker->current.tally.stats, attempt, NULL, 0, VERDICT_NOT_JUDGED);
}

Observer observer_for(Worker *worker)
{
    const GcnOptOptions *options = &worker->opt->options;
    bool wants_rewrites =
        options->explain || options->stats || options->prove || needs_history(options);
    return (Observer){.rewrite = wants_rewrites ? on_rewrite : NULL,
                      .refusal = options->explain ? on_refusal : NULL,
                      .match = options->explain || options->stats ? on_match : NULL,
                      .context = worker};
}

/* ---- Running ---- */

/* These stop the run, since every other function would only give the same error. */
static bool require_usable_gpu(Worker *worker, const Function *function)
{
    Diagnostics *diagnostics = &worker->diagnostics;
    if (!function->target.name && !worker->opt->options.as_llc)
        diagnose(diagnostics, SEVERITY_ERROR, function->location,
                 "passes need a GPU, and '%.*s' names none; give -mcpu, such as -mcpu=gfx900",
                 TEXT_ARGS(function->name));
    else
        return true;
    return worker_stop(worker);
}

/* A pass that is asked for by name runs in any phase. The default pipeline does not. */
static bool suits_default_pipeline(Worker *worker, const Function *function)
{
    static const char *const obstacles[PHASE_COUNT] = {
        [PHASE_ALLOCATING] = "has virtual registers but is not in SSA form",
        [PHASE_FINAL] = "is final code, with its waits in place",
    };
    Phase phase = phase_of(function);
    if (!obstacles[phase] || !await_turn(worker))
        return !obstacles[phase];
    if (!worker->opt->warned_of[phase])
        diagnose(&worker->diagnostics, SEVERITY_WARNING, function->location,
                 "'%.*s' %s, so the default pipeline leaves it and any like it alone",
                 TEXT_ARGS(function->name), obstacles[phase]);
    worker->opt->warned_of[phase] = true;
    return false;
}

static bool write_printably(void *log, const char *bytes, size_t size)
{
    writer_format(log, STYLE_PLAIN, "%.*s", (int)size, bytes);
    return writer_flush(log);
}

static void print_after(Worker *worker, const Pass *pass, const Function *function)
{
    writer_format(&worker->log, STYLE_BOLD, "# *** IR Dump After %s on %.*s ***\n", pass->name,
                  TEXT_ARGS(function->name));
    writer_flush(&worker->log);
    mir_print_function(function, (MirSink){write_printably, &worker->log});
}

static bool run_pass(Worker *worker, const Pass *pass, Function *function, bool trusts_dead_flags)
{
    if (!driver_run(&worker->driver, pass, function))
        return false;
    if (worker->opt->options.print_after_all)
        print_after(worker, pass, function);
    return !worker->opt->options.verify_machineinstrs ||
           worker_verify(worker, function, (Occasion){pass->name, trusts_dead_flags});
}

static bool run_pipeline(Worker *worker, Function *function)
{
    const GcnOpt *opt = worker->opt;
    if (opt->pipeline.count && !require_usable_gpu(worker, function))
        return false;
    if (function->optnone) {
        if (opt->options.explain == GCNOPT_EXPLAIN_AS_TEXT)
            diagnose(&worker->diagnostics, SEVERITY_REMARK, function->location,
                     "no pass runs on '%.*s', which is optnone", TEXT_ARGS(function->name));
        return true;
    }
    if (!opt->options.passes && !suits_default_pipeline(worker, function))
        return true;
    bool trusts_dead_flags = opt->options.verify_machineinstrs && !has_stale_dead_flags(function);
    for (uint32_t i = 0; i < opt->pipeline.count; i++)
        if (!run_pass(worker, opt->pipeline.items[i], function, trusts_dead_flags))
            return false;
    return true;
}

static void add_to_total(GcnOpt *opt, Input *input, const void *data, size_t size)
{
    (void)input, (void)size;
    const Tally *tally = data;
    opt->total.rewrites += tally->rewrites;
    stats_add(&opt->total.stats, &tally->stats);
    verdicts_sum(&opt->total.checks, &tally->checks);
    if (opt->log.text.length)
        writer_flush(&opt->log);
}

bool optimise_current(Worker *worker, void *unused)
{
    (void)unused;
    const GcnOptOptions *options = &worker->opt->options;
    Current *current = &worker->current;
    Function *function = current->function;
    if (!function || !current->selected || current->optimised)
        return function;
    current->optimised = true;

    if (options->format == GCNOPT_DIFF)
        current->snapshot = diff_snapshot(&worker->function_arena, function);
    if (options->stats)
        size_add_function(&current->tally.stats.before, function);
    worker->prover.has_fixed_mode = options->prove && has_fixed_mode(function);
    bool is_right = run_pipeline(worker, function);
    if (options->stats)
        size_add_function(&current->tally.stats.after, function);
    is_right = is_right && (!options->check || check_current(worker));
    if (worker->driver.observer.rewrite)
        in_turn(worker, add_to_total, &current->tally, sizeof current->tally);
    return worker_count_errors(worker) && is_right && !current->is_refuted;
}
