/* Chooses the runs, weighs their outcomes, and puts a difference into words. */
#include "interp/equiv.h"

#include "interp/run.h"

enum {
    LANES = 4,
    /* Every function gets this many runs, and a short one more, until it has taken these steps. */
    FEWEST_RUNS = 10,
    FEWEST_STEPS = 600,
    /* Then come runs in search of unreached blocks, until this many in a row have found none, or
     * each instruction has had its share of steps. */
    BARREN_RUNS = 60,
    SEARCH_STEPS_PER_INST = 40,
    /* One run is cut short after this many steps. The second function may take some times more. */
    RUN_STEPS = 1000,
    RUN_STEPS_PER_INST = 4,
    SECOND_FUNCTION_SLACK = 4,
};

typedef struct Check {
    Arena *arena;
    uint64_t seed;
    Inputs inputs;
    Trace trace;
    Runner before, after;
    bool *reached_before, *reached_after; /* by Block.index */
    uint32_t unreached;                   /* blocks of `before` */
    bool has_agreed;
    const char *doubt; /* why the latest run that proved nothing did not */
    bool after_is_endless;
} Check;

/* Reports */

static Text format_bits(Arena *arena, Bits bits, unsigned width)
{
    Buffer out = {.arena = arena};
    int digits = (int)width / 4;
    buffer_format(&out, "0x%0*llx", digits, (unsigned long long)(bits.value & low_mask(width)));
    if (bits.undefined & low_mask(width))
        buffer_format(&out, " (undefined bits 0x%0*llx)", digits,
                      (unsigned long long)(bits.undefined & low_mask(width)));
    return buffer_text(&out);
}

static Text describe_aspect(Arena *arena, const Difference *difference)
{
    if (difference->aspect == ASPECT_EXEC)
        return TEXT("different lanes are active");
    if (difference->aspect == ASPECT_ACTION)
        return TEXT("they go on to different instructions");
    Buffer out = {.arena = arena};
    if (difference->first_bit)
        buffer_format(&out, "the part from bit %u of ", difference->first_bit);
    buffer_format(&out, "operand %td differs in lane %u",
                  difference->operand - difference->insts[0]->dst, difference->lane);
    return buffer_text(&out);
}

static Witness witness(Arena *arena, const Difference *difference, unsigned side)
{
    const Inst *inst = difference->insts[side];
    if (difference->aspect != ASPECT_ACTION)
        return (Witness){inst, format_bits(arena, difference->values[side], difference->bit_count)};
    return (Witness){inst, inst ? opaque_name(inst) : TEXT("the end of the function")};
}

static Comparison report_difference(const Check *check)
{
    const Difference *difference = &check->trace.difference;
    unsigned lane = difference->aspect == ASPECT_ARGUMENT ? difference->lane
                                                          : trailing_zeros(check->inputs.exec);
    Buffer inputs = {.arena = check->arena};
    machine_describe_inputs(&check->before.machine, lane, &inputs);
    return (Comparison){
        .verdict = VERDICT_DIFFERENT,
        .reason = describe_aspect(check->arena, difference),
        .before = witness(check->arena, difference, 0),
        .after = witness(check->arena, difference, 1),
        .inputs = buffer_text(&inputs),
    };
}

static const bool *list_executed(const Check *check, const Function *after)
{
    bool *executed = ARENA_ARRAY(check->arena, bool, after->inst_ids);
    FOR_EACH_BLOCK (block, after)
        FOR_EACH_INST (inst, block)
            executed[inst->id] = check->reached_after[block->index];
    return executed;
}

/* One run */

/* Marks the blocks whose work went into something that was compared, and counts the new ones. */
static uint32_t mark_reached(const Runner *runner, bool *reached)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < runner->confirmed; i++) {
        count += !reached[runner->path.items[i]->index];
        reached[runner->path.items[i]->index] = true;
    }
    return count;
}

static uint64_t step_limit(const Check *check)
{
    return RUN_STEPS + (uint64_t)RUN_STEPS_PER_INST * check->before.machine.function->inst_ids;
}

static void record(Check *check, bool trusts_flags)
{
    trace_clear(&check->trace);
    check->before.machine.trusts_flags = trusts_flags;
    runner_run(&check->before, step_limit(check));
}

/* False if the second function parts from the recording. */
static bool replay(Check *check)
{
    uint64_t limit = step_limit(check) + check->after.machine.function->inst_ids;
    runner_run(&check->after, SECOND_FUNCTION_SLACK * limit);
    return !check->trace.difference.aspect;
}

/* Runs the second function on the recorded run's inputs. False if they differ.
 *
 * Flags such as nnan make so much undefined that little would be compared, so they count only when
 * they are needed to excuse a difference. */
static bool compare_run(Check *check)
{
    const Trace *trace = &check->trace;
    bool agrees = replay(check);
    if (!agrees) {
        record(check, true);
        agrees = replay(check);
    }
    if (!agrees) {
        check->doubt = "it branches on undefined bits";
        return trace->next >= trace->trusted;
    }
    if (trace->is_complete && check->after.ending == ENDING_OUT_OF_STEPS) {
        check->after_is_endless |= trace->trusted == UINT32_MAX;
        return true;
    }
    check->has_agreed |= trace->is_complete || check->after.effects;
    mark_reached(&check->after, check->reached_after);
    return true;
}

/* All runs */

/* A lane that is read by its number is seldom among the few that are usually active. */
static bool reads_other_lanes(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (has_trait(inst, TRAIT_CROSS_LANE))
                return true;
    return false;
}

static void record_run(Check *check, unsigned run)
{
    const Function *function = check->before.machine.function;
    unsigned wave_size = target_wave_size(&function->target);
    bool fills_wave =
        run % FEWEST_RUNS == 1 && function->inst_ids < RUN_STEPS && reads_other_lanes(function);
    inputs_choose(&check->inputs, check->seed, run, fills_wave ? wave_size : LANES, wave_size);
    record(check, false);
}

/* False if a run shows a difference. */
static bool try_runs(Check *check, unsigned runs)
{
    uint64_t search_steps =
        RUN_STEPS + (uint64_t)SEARCH_STEPS_PER_INST * check->before.machine.function->inst_ids;
    uint64_t steps = 0;
    unsigned barren = 0;
    for (unsigned run = 0;; run++) {
        bool is_due = runs ? run < runs
                           : run < FEWEST_RUNS || (steps < FEWEST_STEPS && run < BARREN_RUNS);
        bool is_search =
            !runs && check->unreached && barren < BARREN_RUNS && steps < search_steps;
        if (!is_due && !is_search)
            return true;
        record_run(check, run);
        steps += check->before.steps;
        uint32_t found = mark_reached(&check->before, check->reached_before);
        check->unreached -= found;
        barren = found ? 0 : barren + 1;
        if ((is_due || found) && !compare_run(check))
            return false;
    }
}

/* Why a function cannot be run at all, or NULL. */
static const char *find_obstacle(const Function *function)
{
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        if ((reg->def_count || reg->use_count) && !reg->class->halves)
            return "it has a register of no known size";
    }
    return NULL;
}

static const char *find_doubt(const Check *check)
{
    if (check->after_is_endless)
        return "the second function was still running long after the first had ended";
    return check->has_agreed ? NULL : check->doubt;
}

Comparison equiv_compare(Arena *arena, const Function *before, const Function *after,
                         EquivOptions options)
{
    Check check = {
        .arena = arena,
        .seed = options.seed,
        .inputs = inputs_for(arena, before),
        .trace = {.arena = arena},
        .reached_before = ARENA_ARRAY(arena, bool, before->blocks.count),
        .reached_after = ARENA_ARRAY(arena, bool, after->blocks.count),
        .unreached = before->blocks.count,
        .doubt = "no run ended, or did anything that can be seen",
    };
    const char *doubt = find_obstacle(before) ? find_obstacle(before) : find_obstacle(after);
    if (target_wave_size(&before->target) != target_wave_size(&after->target))
        doubt = "their waves differ in size";

    Comparison comparison = {.verdict = VERDICT_SAME};
    if (!doubt) {
        check.before = runner_for(arena, before, &check.inputs, &check.trace);
        check.after = runner_for(arena, after, &check.inputs, &check.trace);
        check.before.is_recording = true;
        if (try_runs(&check, options.runs))
            doubt = find_doubt(&check);
        else
            comparison = report_difference(&check);
    }
    if (doubt)
        comparison = (Comparison){.verdict = VERDICT_NOT_JUDGED, .reason = text_of(doubt)};
    comparison.executed = list_executed(&check, after);
    return comparison;
}
