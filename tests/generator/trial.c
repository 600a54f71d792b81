/* Chooses a trial's passes, runs them, and judges each result against the input. */
#include "trial.h"

#include "base/table.h"
#include "interp/equiv.h"
#include "passes/passes.h"
#include "reduce/reduce.h"

/* Few for each function, since the next function brings other inputs. */
enum { RUNS = 6 };

static void add_named_passes(Trial *trial, const char *names)
{
    for (Text rest = text_of(names); rest.length;) {
        const Pass *pass = pass_find(text_split(&rest, ','));
        if (pass)
            VECTOR_PUSH(trial->arena, trial->passes, pass);
    }
}

static void add_pipeline(Trial *trial, const Pass *const *pass)
{
    for (; *pass; pass++)
        VECTOR_PUSH(trial->arena, trial->passes, *pass);
}

static void add_any_pass(Trial *trial, Random *random)
{
    size_t count = 0;
    while (all_passes[count])
        count++;
    VECTOR_PUSH(trial->arena, trial->passes, all_passes[random_below(random, count)]);
}

static void choose_passes(Trial *trial, Random *random, const Model *model)
{
    unsigned route = random_below(random, 100);
    if (route < 45) {
        add_named_passes(trial, model->passes ? model->passes : "");
        trial->as_llc = model->as_llc != chance(random, 15);
    } else if (route < 65) {
        do
            add_any_pass(trial, random);
        while (chance(random, 40));
    } else if (route < 80) {
        add_pipeline(trial, llc_pipeline);
        trial->as_llc = chance(random, 70);
    }
    if (!trial->passes.count)
        add_pipeline(trial, default_pipeline);
}

Trial trial_make(const Generator *generator, uint64_t number, Arena *arena)
{
    Random random = random_seeded(number);
    Generated generated = generate(generator, &random, number, arena);
    Trial trial = {.program = generated.program, .arena = arena};
    choose_passes(&trial, &random, generated.model);
    return trial;
}

static void note_rewrite(void *context, const Attempt *attempt, const Change *changes, size_t count)
{
    (void)changes, (void)count;
    Trial *trial = context;
    VECTOR_PUSH(trial->arena, trial->rewrites, attempt->rule);
}

static void note_error(void *context, const Diagnostic *diagnostic)
{
    Trial *trial = context;
    if (diagnostic->severity == SEVERITY_ERROR && !trial->reason.length)
        trial->reason = text_copy(trial->arena, text_of(diagnostic->message));
}

static Outcome judge(Trial *trial, const Function *before, Diagnostics *diagnostics)
{
    static const Outcome outcomes[] = {[VERDICT_SAME] = OUTCOME_SAME,
                                       [VERDICT_DIFFERENT] = OUTCOME_DIFFERENT,
                                       [VERDICT_NOT_JUDGED] = OUTCOME_NOT_JUDGED};
    const Function *after = trial->result.function;
    if (!function_is_valid(after, trial->arena, diagnostics))
        return OUTCOME_INVALID_OUTPUT;
    Comparison comparison =
        equiv_compare(trial->arena, before, after, (EquivOptions){.runs = RUNS});
    if (comparison.verdict != VERDICT_SAME)
        trial->reason = comparison.reason;
    return outcomes[comparison.verdict];
}

static Outcome run_passes(Trial *trial, Driver *driver, uint64_t rewrite_limit)
{
    Diagnostics *diagnostics = ARENA_NEW(trial->arena, Diagnostics);
    *diagnostics = (Diagnostics){.receive = note_error, .receiver = trial};
    driver->diagnostics = diagnostics;
    driver->observer = (Observer){.rewrite = note_rewrite, .context = trial};
    driver->rewrites = 0;
    driver->rewrite_limit = rewrite_limit;

    Parsed *parsed = &trial->result;
    *parsed = program_parse(trial->arena, &trial->program, diagnostics);
    if (!parsed->function || !function_is_valid(parsed->function, trial->arena, diagnostics))
        return OUTCOME_INVALID_INPUT;

    const Function *before = NULL;
    Outcome outcome = OUTCOME_UNCHANGED;
    for (uint32_t i = 0; i < trial->passes.count && outcome < OUTCOME_DIFFERENT; i++) {
        uint64_t earlier = driver->rewrites;
        if (!driver_run(driver, trial->passes.items[i], parsed->function))
            return OUTCOME_UNSETTLED;
        if (driver->rewrites == earlier)
            continue;
        if (!before)
            before = mir_parse_function(parsed->reader, &parsed->document, trial->arena);
        outcome = judge(trial, before, diagnostics);
    }
    return outcome;
}

void trial_run(Trial *trial, Driver drivers[2])
{
    trial->outcome = run_passes(trial, &drivers[trial->as_llc], UINT64_MAX);
}

static Trial trial_of_model(const Model *model, Arena *arena, Driver drivers[2])
{
    Trial trial = {.program = model->program, .as_llc = model->as_llc, .arena = arena};
    if (model->passes)
        add_named_passes(&trial, model->passes);
    else
        add_pipeline(&trial, default_pipeline);
    trial_run(&trial, drivers);
    return trial;
}

static void add_to_rule(Models *models, Table *indices, Arena *arena, Text rule, Model model)
{
    uint32_t *index = table_get(indices, rule);
    if (!index) {
        index = ARENA_NEW(arena, uint32_t);
        *index = models->groups.count;
        table_put(arena, indices, rule, index);
        VECTOR_PUSH(arena, models->groups, (ModelGroup){0});
    }
    VECTOR_PUSH(arena, models->groups.items[*index], model);
}

void group_models_by_rule(Models *models, Arena *arena, Driver drivers[2])
{
    Arena scratch = {0};
    Table indices = {0};
    for (uint32_t line = 0, line_count = models->groups.count; line < line_count; line++) {
        ModelGroup group = models->groups.items[line];
        for (const Model *model = group.items; model < group.items + group.count; model++) {
            arena_reset(&scratch);
            Trial trial = trial_of_model(model, &scratch, drivers);
            for (uint32_t i = 0; i < trial.rewrites.count; i++)
                add_to_rule(models, &indices, arena, text_of(trial.rewrites.items[i]->name),
                            *model);
        }
    }
    arena_free(&scratch);
}

static Trial afresh(const Trial *trial)
{
    return (Trial){trial->program, trial->passes, trial->as_llc, .arena = trial->arena};
}

const Rule *trial_blame(const Trial *trial, Driver drivers[2])
{
    uint32_t count = trial->rewrites.count;
    for (uint32_t limit = 1; limit < count && trial->outcome != OUTCOME_UNSETTLED; limit++) {
        Trial replay = afresh(trial);
        if (run_passes(&replay, &drivers[trial->as_llc], limit) == trial->outcome)
            return trial->rewrites.items[limit - 1];
    }
    return count ? VECTOR_LAST(trial->rewrites) : NULL;
}

typedef struct Retrial {
    const Trial *failed;
    Driver *drivers;
} Retrial;

static size_t first_to_fail_alike(void *context, const Program *candidate, size_t count,
                                  Arena *scratch)
{
    const Retrial *retrial = context;
    Trial trial = afresh(retrial->failed);
    trial.program = *candidate;
    trial.arena = scratch;
    trial_run(&trial, retrial->drivers);
    return trial.outcome == retrial->failed->outcome ? 0 : count;
}

void trial_reduce(Trial *trial, Driver drivers[2])
{
    Arena scratch[3] = {0};
    Retrial retrial = {trial, drivers};
    Trial smallest = afresh(trial);
    smallest.program =
        reduce(trial->arena, scratch, trial->program, (Goal){first_to_fail_alike, &retrial, 1});
    trial_run(&smallest, drivers);
    *trial = smallest;
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        arena_free(&scratch[i]);
}

Text trial_reproducer(const Trial *trial)
{
    const Program *program = &trial->program;
    Buffer out = {.arena = trial->arena};
    buffer_format(&out, "# RUN: gcn-opt -verify-machineinstrs -check -mcpu=%s", program->cpu);
    if (program->features && *program->features)
        buffer_format(&out, " -mattr=%s", program->features);
    buffer_add_string(&out, trial->as_llc ? " -as-llc" : "");
    for (uint32_t i = 0; i < trial->passes.count; i++)
        buffer_format(&out, "%s%s", i ? "," : " -run-pass=", trial->passes.items[i]->name);
    buffer_format(&out, " %%s\n# %.*s\n", TEXT_ARGS(trial->reason));
    buffer_add(&out, program_file(trial->arena, program));
    return buffer_text(&out);
}
