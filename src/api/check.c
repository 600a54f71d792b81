/* -check: the current function against a second parse of its text. If they differ, the passes are
 * run again under smaller and smaller limits, to find the first rewrite at fault. */
#include "api/session.h"

#include <inttypes.h>

static Comparison compare(GcnOpt *opt, const Function *before, const Function *after)
{
    EquivOptions options = {.seed = opt->options.check_seed, .runs = opt->options.check_runs};
    return equiv_compare(&opt->scratch, before, after, options);
}

/* Any warning was given the first time. */
static Function *parse_again(GcnOpt *opt, Arena *arena)
{
    Diagnostics loud = opt->source.diagnostics;
    opt->source.diagnostics.receive = NULL;
    Function *function = mir_parse_function(opt->source.reader, &opt->current.document, arena);
    opt->source.diagnostics = loud;
    return function;
}

/* The function as it was once the run had made `limit` rewrites. It lasts until the next replay. */
static const Function *replay(GcnOpt *opt, uint64_t limit, Observer observer)
{
    arena_reset(&opt->scratch);
    Function *function = parse_again(opt, &opt->scratch);
    Driver *driver = &opt->driver;
    const Driver real = *driver;
    driver->observer = observer;
    driver->rewrites = opt->current.earlier_rewrites;
    driver->rewrite_limit = limit;
    for (uint32_t i = 0; i < opt->pipeline.count; i++)
        driver_run(driver, opt->pipeline.items[i], function);
    driver->observer = real.observer;
    driver->rewrites = real.rewrites;
    driver->rewrite_limit = real.rewrite_limit;
    return function;
}

static uint64_t first_bad_rewrite(GcnOpt *opt, const Function *before)
{
    uint64_t good = opt->current.earlier_rewrites, bad = opt->driver.rewrites;
    while (bad - good > 1) {
        uint64_t middle = good + (bad - good) / 2;
        const Function *after = replay(opt, middle, (Observer){0});
        if (compare(opt, before, after).verdict == VERDICT_DIFFERENT)
            bad = middle;
        else
            good = middle;
    }
    return bad;
}

typedef struct Blame {
    GcnOpt *opt;
    uint64_t seen, guilty;
} Blame;

static void blame_if_guilty(void *context, const Attempt *attempt, const Change *changes,
                            size_t count)
{
    Blame *blame = context;
    if (++blame->seen != blame->guilty)
        return;
    diagnose(&blame->opt->source.diagnostics, SEVERITY_NOTE, (Location){0},
             "the first rewrite at fault is number %" PRIu64 ", by %s; -rewrite-limit=%" PRIu64
             " stops short of it",
             blame->guilty, attempt->rule->name, blame->guilty - 1);
    explain_rewrite(&blame->opt->current.explainer, blame->guilty, attempt, changes, count);
}

bool check_current(GcnOpt *opt)
{
    const Current *current = &opt->current;
    Diagnostics *diagnostics = &opt->source.diagnostics;
    const Function *before = parse_again(opt, &opt->function_arena);
    arena_reset(&opt->scratch);
    Comparison comparison = compare(opt, before, current->function);
    verdicts_add(&opt->verdicts, &comparison, (Side){before, "before", diagnostics, NULL},
                 (Side){current->function, "after", diagnostics, &current->history});
    if (comparison.verdict != VERDICT_DIFFERENT)
        return true;
    Blame blame = {opt, current->earlier_rewrites, first_bad_rewrite(opt, before)};
    replay(opt, blame.guilty, (Observer){.rewrite = blame_if_guilty, .context = &blame});
    return false;
}
