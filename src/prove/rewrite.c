/* Proving one rewrite: on the least slice that will do, or else on the blocks round it. */
#include "prove/regions.h"
#include "prove/slice_run.h"

/* Only the widest can refute, since a narrower one may lack the reason why the rewrite is right. */
static const Extent extents[] = {{0, 0}, {1, 0}, {2, 2}, {5, 4}};

typedef struct Trial {
    Prover *prover;
    const Attempt *attempt;
    unsigned precisions;
    Comparison result;
} Trial;

/* False if that is the last word, which is then in the result. */
static bool try_sighting(Trial *trial, Slice *slice, const Sighting *sighting, bool is_widest,
                         bool *is_proved)
{
    Prover *prover = trial->prover;
    arena_reset(&prover->goal_arena);
    SliceRun run = {slice, trial->attempt, sighting};
    Goal goal = {.fails = slice_run(&run, &prover->goal_arena),
                 .precisions = trial->precisions,
                 .replay = is_widest ? slice_replay : NULL,
                 .context = &run};
    goal.graph = run.graph;
    const char *obstacle =
        run.reads_mode && !prover->has_fixed_mode ? UNKNOWN_MODE : slice->obstacle;
    Decision decision =
        obstacle ? (Decision){VERDICT_NOT_JUDGED, obstacle} : prover_decide(prover, &goal);
    *is_proved = decision.verdict == VERDICT_SAME;
    if (decision.obstacle)
        trial->result = not_proved(decision.obstacle);
    else if (decision.verdict == VERDICT_DIFFERENT)
        trial->result = run.refutation;
    return !decision.obstacle && decision.verdict != VERDICT_DIFFERENT;
}

/* False if that is the last word. With no sighting there is nothing to ask: no reader is affected.
 */
static bool try_slice(Trial *trial, Slice *slice, bool is_widest)
{
    bool all_proved = true;
    for (uint32_t i = 0; i < slice->sightings.count && (all_proved || is_widest); i++) {
        bool is_proved;
        if (!try_sighting(trial, slice, &slice->sightings.items[i], is_widest, &is_proved))
            return false;
        all_proved &= is_proved;
    }
    if (all_proved)
        trial->result = (Comparison){.verdict = VERDICT_SAME};
    return !all_proved;
}

/* Such a query is either quick or, being very large, all but hopeless. */
static Comparison try_region(Prover *prover, const Slice *slice, Region region)
{
    enum { TIME_DIVISOR = 8 };
    unsigned limit = prover->solver.milliseconds;
    prover->solver.milliseconds = limit / TIME_DIVISOR + (limit < TIME_DIVISOR);
    Comparison result = prove_regions(prover, slice->views, (Region[]){region, region}, NULL);
    prover->solver.milliseconds = limit;
    if (result.verdict != VERDICT_SAME)
        result = not_proved(arena_format(&prover->scratch, "%s, and %.*s", slice->obstacle,
                                         TEXT_ARGS(result.reason)));
    return result;
}

Comparison prove_rewrite(Prover *prover, const Attempt *attempt, const Change *changes,
                         size_t count)
{
    Trial trial = {prover, attempt, .result = not_proved(UNCONFIRMED)};
    Slice slices[COUNT_OF(extents)];
    arena_reset(&prover->scratch);
    for (trial.precisions = 1; trial.precisions <= PRECISIONS; trial.precisions++) {
        for (size_t i = 0; i < COUNT_OF(extents); i++) {
            if (trial.precisions == 1)
                slices[i] = slice_of(&prover->scratch, attempt, changes, count, extents[i]);
            if (slices[i].obstacle)
                return try_region(prover, &slices[i],
                                  region_of_changes(&prover->scratch, attempt, changes, count));
            if (!try_slice(&trial, &slices[i], i + 1 == COUNT_OF(extents)))
                return trial.result;
        }
    }
    return trial.result;
}
