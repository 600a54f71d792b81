/* Takes a pattern through each GPU and float mode. Most give the very same question, which is then
 * asked once. */
#include "prove/pattern.h"

#include "prove/pattern_run.h"
#include "rules/synonyms.h"

typedef VECTOR(Target) Targets;

typedef struct Proof {
    Prover *prover;
    Graph *graphs[2];   /* for each size of wave */
    Table questions[2]; /* those that have been asked of each */
    TermCache terms;
    bool may_hold;
    Comparison result;
} Proof;

/* ---- GPUs and modes ---- */

static void add_target(Arena *arena, Targets *targets, Target target)
{
    for (uint32_t i = 0; i < targets->count; i++)
        if (targets->items[i].generation == target.generation &&
            targets->items[i].features == target.features)
            return;
    VECTOR_PUSH(arena, *targets, target);
}

static Targets all_targets(Arena *arena)
{
    static const char *const settings[] = {"",
                                           "+wavefrontsize64",
                                           "+real-true16",
                                           "-real-true16",
                                           "+wavefrontsize64,+real-true16",
                                           "+wavefrontsize64,-real-true16"};
    Targets targets = {0};
    for (unsigned gpu = 0; target_name_at(gpu); gpu++) {
        for (size_t i = 0; i < COUNT_OF(settings); i++) {
            Target target;
            target_find(text_of(target_name_at(gpu)), &target);
            if (target.generation >= GFX10)
                target_apply_features(&target, text_of(settings[i]));
            add_target(arena, &targets, target);
        }
    }
    return targets;
}

static bool can_apply(const Pattern *pattern, const Target *target)
{
    unsigned order;
    for (unsigned i = 0; i < pattern->statement_count; i++)
        if (pattern->statements[i].op != COPY &&
            !op_on_target(target, &pattern->statements[i], &order))
            return false;
    return !pattern->wave_size || pattern->wave_size == target_wave_size(target);
}

enum { MODE_COUNT = 64 };

/* The first has everything on, as a kernel has by default. */
static FpMode mode_at(unsigned number)
{
    return (FpMode){!(number & 1), !(number & 2),  !(number & 4),
                    !(number & 8), !(number & 16), !(number & 32)};
}

static const char *denormals(bool input, bool output)
{
    return input && output ? "kept"
           : input         ? "flushed in results"
           : output        ? "flushed in sources"
                           : "flushed";
}

/* "on gfx900" and the mode, if that matters. */
static const char *word_setting(const PatternRun *run)
{
    const Target *target = &run->target;
    FpMode mode = run->mode;
    Buffer words = {.arena = run->graph->arena};
    buffer_format(&words, "on %s", target->name);
    if (target->generation >= GFX10 && target_wave_size(target) == 64)
        buffer_add_string(&words, " in wave64");
    if (run->pattern->depends_on_mode)
        buffer_format(&words, ", with ieee %d, dx10_clamp %d, f32 denormals %s and the others %s",
                      mode.ieee, mode.dx10_clamp,
                      denormals(mode.f32_input_denormals, mode.f32_output_denormals),
                      denormals(mode.f64_f16_input_denormals, mode.f64_f16_output_denormals));
    return buffer_text(&words).start;
}

/* ---- Questions ---- */

static bool is_new_question(Proof *proof, const PatternRun *run, Ref question)
{
    Table *asked = &proof->questions[run->graph == proof->graphs[1]];
    if (question == REF_FALSE || table_get(asked, KEY_OF(question)))
        return false;
    table_put(run->graph->arena, asked, text_copy(run->graph->arena, KEY_OF(question)), proof);
    return true;
}

/* Each of these says whether to go on. */
static bool ask_if_it_holds(Proof *proof, PatternRun *run)
{
    if (is_new_question(proof, run, run->holds))
        proof->may_hold =
            run->holds == REF_TRUE ||
            prover_decide(proof->prover, &(Goal){run->graph, run->holds, PRECISIONS}).verdict !=
                VERDICT_SAME;
    return !proof->may_hold;
}

static bool ask_if_it_fails(Proof *proof, PatternRun *run)
{
    if (!is_new_question(proof, run, run->fails))
        return true;
    Decision decision =
        prover_decide(proof->prover, &(Goal){run->graph, run->fails, PRECISIONS,
                                             .replay = pattern_replay, .context = run});
    if (decision.verdict == VERDICT_SAME)
        return true;
    bool is_refuted = decision.verdict == VERDICT_DIFFERENT;
    proof->result = is_refuted ? run->refutation : not_proved("");
    proof->result.reason = text_of(arena_format(run->graph->arena, "%s, %s",
                                                is_refuted          ? "the results differ"
                                                : decision.obstacle ? decision.obstacle
                                                                    : UNCONFIRMED,
                                                word_setting(run)));
    return false;
}

static bool for_each_setting(Proof *proof, const Pattern *pattern, Targets targets,
                             bool (*ask)(Proof *, PatternRun *))
{
    for (unsigned i = 0; i < 2; i++) {
        proof->graphs[i] = graph_new(&proof->prover->goal_arena, 32U << i);
        proof->questions[i] = (Table){0};
    }
    for (const Target *target = targets.items; target < targets.items + targets.count; target++) {
        unsigned modes = !can_apply(pattern, target) ? 0
                         : pattern->depends_on_mode  ? MODE_COUNT
                                                     : 1;
        for (unsigned mode = 0; mode < modes; mode++) {
            PatternRun run = {pattern, proof->graphs[target_wave_size(target) == 64], &proof->terms,
                              *target, mode_at(mode)};
            pattern_run(&run);
            if (!ask(proof, &run))
                return false;
        }
    }
    return true;
}

static bool may_hold(Proof *proof, const Entry *variants, size_t count, Targets targets)
{
    proof->may_hold = false;
    for (size_t i = 0; i < count && !proof->may_hold; i++)
        for_each_setting(proof, &variants[i].pattern, targets, ask_if_it_holds);
    return proof->may_hold;
}

static bool can_any_apply(const Entry *variants, size_t count, Targets targets)
{
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < targets.count; j++)
            if (can_apply(&variants[i].pattern, &targets.items[j]))
                return true;
    return false;
}

Comparison prove_pattern(Prover *prover, const Entry *variants, size_t count, const Target *only)
{
    arena_reset(&prover->scratch);
    arena_reset(&prover->goal_arena);
    Proof proof = {prover, .terms = {.arena = &prover->scratch}};
    Targets all = all_targets(&prover->scratch),
            targets = only ? (Targets){(Target *)only, 1} : all;
    if (!can_any_apply(variants, count, targets))
        return not_proved(only ? arena_format(&prover->scratch,
                                              "%s lacks one of its operations, or its size of wave",
                                              only->name)
                               : "no GPU has all of its operations");
    if (!may_hold(&proof, variants, count, targets))
        return only && may_hold(&proof, variants, count, all)
                   ? not_proved(arena_format(&prover->scratch, "its conditions never hold on %s",
                                             only->name))
                   : (Comparison){VERDICT_DIFFERENT, TEXT("its conditions can never hold")};
    for (size_t i = 0; i < count && proof.result.verdict != VERDICT_DIFFERENT; i++) {
        const Pattern *pattern = &variants[i].pattern;
        if (!for_each_setting(&proof, pattern, targets, ask_if_it_fails) && count > 1)
            proof.result.reason =
                text_of(arena_format(&prover->scratch, "%s, for choice %zu of its lists",
                                     proof.result.reason.start, i + 1));
    }
    return proof.result;
}
