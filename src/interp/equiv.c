/* Chooses the runs and weighs their outcomes. */
#include "interp/equiv.h"

#include "interp/effort.h"
#include "interp/gaps.h"
#include "interp/search.h"
#include "interp/witness.h"

#include <sys/param.h>

enum {
    MOST_FRESH_RUNS = 60, /* unless the user asks for more */
    /* For each of those, the search may make so many fruitless runs in a row. */
    FRUITLESS_RUNS = 6,
    FRUITLESS_RUNS_UNOBSERVED = 12,
    /* If its first so many runs are all cut short unseen, it tries fewer and longer ones. */
    CUT_RUNS_IN_A_ROW = 4,
    LONG_RUNS_IN_SEARCH = 4,
    /* -equiv has no other job, so it tries so many times as long as -check to see anything. */
    PATIENCE_OF_EQUIV = 8,
    /* What a step costs, in words that one lane loads or stores. */
    TRANSFERS_PER_STEP = 4,
    /* The second function may take so many times the steps of the first. */
    SECOND_FUNCTION_SLACK = 4,
    /* A few runs may agree by luck, among many whose differences are excused. */
    EXCUSES_PER_AGREEMENT = 4,
};

typedef struct Visits {
    uint32_t count, last_run;
} Visits;

/* How well each block of a function has been tested. */
typedef struct Coverage {
    Visits *blocks;     /* by Block.index */
    uint32_t uncovered; /* how many have had too few visits */
} Coverage;

typedef struct Check {
    Arena *arena;
    uint64_t seed;
    Effort effort;
    Inputs inputs;
    Author author;
    Contents contents;
    Trace trace;
    CompareLog compares;
    Search search;
    Inputs best;          /* of a recent run that was of use, and went far */
    uint32_t best_length; /* of the last run that was of use, in blocks */
    Runner before, after;
    Coverage of_before, of_after;
    uint32_t runs;            /* so far */
    uint64_t steps;           /* of `before`, so far */
    uint32_t agreed, excused; /* runs that saw something and no difference, or an excused one */
    const char *doubt;        /* why it is not judged, should too few agree */
    bool after_is_endless;
} Check;

/* ---- One run ---- */

static Coverage coverage_for(Arena *arena, const Function *function)
{
    return (Coverage){ARENA_ARRAY(arena, Visits, function->blocks.count), function->blocks.count};
}

/* Counts a visit to each block whose work came before something that was compared. Says whether any
 * of them had had too few. */
static bool count_visits(Coverage *coverage, const Runner *runner, uint32_t run, uint32_t enough)
{
    bool is_useful = false;
    for (uint32_t i = 0; i < runner->confirmed; i++) {
        Visits *visits = &coverage->blocks[runner->path.items[i]->index];
        if (visits->last_run == run)
            continue;
        visits->last_run = run;
        is_useful |= visits->count++ < enough;
        coverage->uncovered -= visits->count == enough;
    }
    return is_useful;
}

/* What a run takes at its word. Each of these includes those before it. */
typedef enum Trust { TRUST_NOTHING, TRUST_FLAGS, TRUST_ALIAS_ANALYSIS } Trust;

static void record(Check *check, Trust trust)
{
    Trace *trace = &check->trace;
    trace_clear(trace);
    check->before.machine.trusts_flags = trust >= TRUST_FLAGS;
    trace->memories[0].trusts_alias_analysis = trace->memories[1].trusts_alias_analysis =
        trust == TRUST_ALIAS_ANALYSIS;
    runner_run(&check->before, (Limits){check->effort.run_steps, UINT64_MAX, UINT32_MAX});
}

/* False if the second function parts from the recording. */
static bool replay(Check *check)
{
    uint64_t steps = check->effort.run_steps + check->after.machine.function->inst_ids;
    bool was_cut_in_loop =
        !check->trace.is_complete && check->before.steps > check->effort.run_steps;
    runner_run(&check->after,
               (Limits){SECOND_FUNCTION_SLACK * steps,
                        was_cut_in_loop ? check->before.back_edges : UINT64_MAX, UINT32_MAX});
    return !check->trace.difference.kind;
}

static bool agrees_under(Check *check, Trust trust)
{
    record(check, trust);
    return replay(check);
}

/* Whether a difference may be no fault. If not, it is left in the trace. */
static bool is_excused(Check *check)
{
    if (check->trace.difference.is_doubtful) {
        check->doubt = "undefined bits decide a branch or an address";
        return true;
    }
    if (check->author != AUTHOR_ANY)
        return false;
    if (agrees_under(check, TRUST_ALIAS_ANALYSIS) || check->trace.difference.is_doubtful) {
        check->doubt = "accesses that overlap have changed places, as alias analysis may allow";
        return true;
    }
    return agrees_under(check, TRUST_FLAGS);
}

/* Runs the second function on the recorded run's inputs. False if they differ.
 *
 * Flags such as nnan make so much undefined that little would be compared, so they count only when
 * they are needed to excuse a difference. */
static bool compare_run(Check *check)
{
    const Trace *trace = &check->trace;
    if (!trace->is_complete && !trace->events.count && !trace->memories[0].stores.count)
        return true;
    if (!replay(check) && !agrees_under(check, TRUST_FLAGS)) {
        check->excused++;
        return is_excused(check);
    }
    if (trace->is_complete && check->after.ending == ENDING_CUT_SHORT) {
        check->after_is_endless |= trace->trusted.events == UINT32_MAX;
        return true;
    }
    check->agreed += trace->has_observed;
    count_visits(&check->of_after, &check->after, check->runs, check->effort.visits);
    return true;
}

/* ---- All runs ---- */

static void choose_inputs(Check *check)
{
    inputs_choose(&check->inputs, check->seed, check->runs,
                  effort_lanes(&check->effort, check->runs, check->inputs.wave_size));
}

/* Runs the first function, and says whether it reached a block or an outcome that needed it. */
static bool record_next_run(Check *check)
{
    check->before.compares = &check->compares;
    record(check, TRUST_NOTHING);
    check->before.compares = NULL;
    check->steps += check->before.steps + check->before.memory->transfers / TRANSFERS_PER_STEP;

    const Runner *runner = &check->before;
    if (!count_visits(&check->of_before, runner, ++check->runs, check->effort.visits) &&
        !check->compares.has_new_outcome)
        return false;
    search_add(&check->search, &check->inputs, &check->compares);
    if (2 * runner->path.count >= check->best_length)
        check->best = check->inputs;
    check->best_length = runner->path.count;
    return true;
}

/* The try_ functions are false if a run shows a difference. */
static bool try_fresh_runs(Check *check)
{
    while (check->runs < check->effort.runs ||
           (check->steps < check->effort.fewest_steps && check->runs < MOST_FRESH_RUNS)) {
        choose_inputs(check);
        record_next_run(check);
        if (!compare_run(check))
            return false;
    }
    return true;
}

/* With nothing left to patch comes a new run, or a variation on the best. */
static void choose_search_inputs(Check *check)
{
    if (search_next(&check->search, &check->compares, &check->inputs))
        return;
    if (check->runs % 3 != 0 && check->best.exec) {
        check->inputs = check->best;
        inputs_vary(&check->inputs, check->runs);
    } else {
        choose_inputs(check);
    }
}

static bool may_search_on(const Check *check, uint64_t steps, uint64_t fruitless)
{
    const Effort *effort = &check->effort;
    uint64_t patience = check->author == AUTHOR_ANY ? PATIENCE_OF_EQUIV : 1;
    if (!check->agreed && check->of_before.uncovered)
        return steps < patience * effort->unobserved_steps &&
               fruitless < patience * effort->runs * FRUITLESS_RUNS_UNOBSERVED;
    return steps < effort->search_steps &&
           fruitless < (uint64_t)effort->runs * (check->of_before.uncovered ? FRUITLESS_RUNS : 1);
}

/* No input shortens a loop with a fixed count, so only a longer run sees what follows it. */
static void lengthen_runs(Effort *effort)
{
    if (LONG_RUNS_IN_SEARCH * effort->run_steps < effort->unobserved_steps)
        effort->run_steps *= 2;
}

/* Only the runs that are of use are compared. */
static bool try_search_runs(Check *check)
{
    uint64_t first_step = check->steps;
    uint32_t first_run = check->runs, cut_runs = 0;
    for (uint64_t fruitless = 0; may_search_on(check, check->steps - first_step, fruitless);
         fruitless++) {
        if (!check->agreed && cut_runs == check->runs - first_run && cut_runs >= CUT_RUNS_IN_A_ROW)
            lengthen_runs(&check->effort);
        choose_search_inputs(check);
        bool is_useful = record_next_run(check);
        cut_runs += check->before.steps > check->effort.run_steps;
        if (!is_useful)
            continue;
        if (!compare_run(check))
            return false;
        if (check->agreed || check->compares.has_new_outcome)
            fruitless = 0;
    }
    return true;
}

static bool try_dictated_run(Check *check)
{
    choose_inputs(check);
    check->inputs.exec = check->inputs.dictation->exec;
    record_next_run(check);
    return compare_run(check);
}

static bool try_runs(Check *check)
{
    if (check->inputs.dictation)
        return try_dictated_run(check);
    return try_fresh_runs(check) && try_search_runs(check);
}

static const char *find_doubt(const Check *check)
{
    if (check->after_is_endless)
        return "the second function was still running long after the first had ended";
    return EXCUSES_PER_AGREEMENT * check->agreed > check->excused ? NULL : check->doubt;
}

static const bool *list_executed(const Check *check, const Function *after)
{
    bool *executed = ARENA_ARRAY(check->arena, bool, after->inst_ids);
    FOR_EACH_BLOCK (block, after)
        FOR_EACH_INST (inst, block)
            executed[inst->id] = check->of_after.blocks[block->index].count;
    return executed;
}

static Comparison not_judged(Text reason)
{
    return (Comparison){.verdict = VERDICT_NOT_JUDGED, .reason = reason};
}

static Comparison judge(Check *check, const Function *before, const Function *after, unsigned runs)
{
    const char *obstacle = find_obstacle(before, after);
    if (obstacle)
        return not_judged(text_of(obstacle));
    Memory *memories = check->trace.memories;
    memories[0] = memories[1] =
        (Memory){.arena = check->arena, .inputs = &check->inputs, .contents = &check->contents};
    memories[1].first = &memories[0];
    Machine first = machine_for(check->arena, before, &check->inputs);
    Machine second = machine_for(check->arena, after, &check->inputs);
    first.registers = second.registers =
        register_file_for(check->arena, MAX(first.cell_count, second.cell_count));
    check->effort = effort_for(before, runs, first.cell_count);
    check->before = runner_for(first, &check->trace, 0, check->author);
    check->after = runner_for(second, &check->trace, 1, check->author);
    if (try_runs(check)) {
        const char *doubt = find_doubt(check);
        return doubt ? not_judged(text_of(doubt)) : (Comparison){.verdict = VERDICT_SAME};
    }
    check->after.confirmed = check->after.path.count; /* the run that differs has tested these */
    count_visits(&check->of_after, &check->after, check->runs, check->effort.visits);
    Text gap =
        check->author == AUTHOR_ANY ? find_gap_in_model(check->arena, before, after) : (Text){0};
    return gap.length ? not_judged(gap) : witness_difference(&check->before);
}

Comparison equiv_compare(Arena *arena, const Function *before, const Function *after,
                         EquivOptions options)
{
    Check check = {
        .arena = arena,
        .seed = text_hash(options.seed, before->name),
        .inputs = inputs_for(arena, before),
        .author = options.author,
        .compares = compare_log_for(arena, before),
        .search = {arena},
        .of_before = coverage_for(arena, before),
        .of_after = coverage_for(arena, after),
        .doubt = "no run did anything that can be seen",
    };
    check.inputs.dictation = options.dictation;
    Comparison comparison = judge(&check, before, after, options.runs);
    comparison.executed = list_executed(&check, after);
    return comparison;
}
