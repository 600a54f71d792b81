/* -check: the current function against a second parse of its text. If they differ, the passes are
 * run again under smaller and smaller limits, to find the first rewrite at fault. */
#include "api/session.h"

#include <inttypes.h>

static Comparison compare(Worker *worker, const Function *before, const Function *after)
{
    const GcnOptOptions *options = &worker->opt->options;
    return equiv_compare(&worker->scratch, before, after,
                         (EquivOptions){.seed = options->check_seed, .runs = options->check_runs});
}

/* Any warning was given the first time. */
static Function *parse_again(Worker *worker, Arena *arena)
{
    return mir_parse_with(worker->codec, &worker->current.document, arena, &(Diagnostics){0});
}

/* The function as it was after `limit` of its rewrites. It lasts until the next replay. */
static const Function *replay(Worker *worker, uint64_t limit, Observer observer)
{
    arena_reset(&worker->scratch);
    Function *function = parse_again(worker, &worker->scratch);
    Driver *driver = &worker->driver;
    const Driver real = *driver;
    driver->observer = observer;
    driver->rewrites = 0;
    driver->rewrite_limit = limit;
    for (uint32_t i = 0; i < worker->opt->pipeline.count; i++)
        driver_run(driver, worker->opt->pipeline.items[i], function);
    driver->observer = real.observer;
    driver->rewrites = real.rewrites;
    driver->rewrite_limit = real.rewrite_limit;
    return function;
}

static uint64_t first_bad_rewrite(Worker *worker, const Function *before)
{
    uint64_t good = 0, bad = worker->current.tally.rewrites;
    while (bad - good > 1) {
        uint64_t middle = good + (bad - good) / 2;
        const Function *after = replay(worker, middle, (Observer){0});
        if (compare(worker, before, after).verdict == VERDICT_DIFFERENT)
            bad = middle;
        else
            good = middle;
    }
    return bad;
}

typedef struct Blame {
    Worker *worker;
    uint64_t seen, guilty;
} Blame;

static void blame_if_guilty(void *context, const Attempt *attempt, const Change *changes,
                            size_t count)
{
    Blame *blame = context;
    Worker *worker = blame->worker;
    if (++blame->seen != blame->guilty || !await_turn(worker))
        return;
    uint64_t number = worker->opt->total.rewrites + blame->guilty;
    diagnose(&worker->diagnostics, SEVERITY_NOTE, (Location){0},
             "the first rewrite at fault is number %" PRIu64 ", by %s; -rewrite-limit=%" PRIu64
             " stops short of it",
             number, attempt->rule->name, number - 1);
    explain_rewrite(&worker->current.explainer, blame->guilty, attempt, changes, count);
}

bool check_current(Worker *worker)
{
    Current *current = &worker->current;
    Diagnostics *diagnostics = &worker->diagnostics;
    const Function *before = parse_again(worker, &worker->function_arena);
    arena_reset(&worker->scratch);
    Comparison comparison = compare(worker, before, current->function);
    verdicts_add(&current->tally.checks, &comparison, (Side){before, "before", diagnostics, NULL},
                 (Side){current->function, "after", diagnostics, &current->history});
    if (comparison.verdict != VERDICT_DIFFERENT)
        return true;
    Blame blame = {worker, 0, first_bad_rewrite(worker, before)};
    replay(worker, blame.guilty, (Observer){.rewrite = blame_if_guilty, .context = &blame});
    return false;
}
