#include "prove/regions.h"

#include "interp/access.h"
#include "interp/gaps.h"
#include "ir/memory.h"
#include "prove/region_run.h"

typedef struct Pair {
    Prover *prover;
    Graph *graph;
    RegionRun runs[STAGES];
    Table namesakes;     /* the first function's registers, by number */
    Table renamed;       /* what each value of the second has been replaced with */
    Ref first_of_second; /* vertices from here on were made for the second */
    unsigned misses;     /* in a row */
    const EquivOptions *options;
    Comparison refutation;
} Pair;

/* ---- Values that the two have in common ---- */

static bool is_worth_cutting(const Vertex *vertex)
{
    unsigned primitive = vertex->primitive;
    return vertex->width > 1 && !vertex->is_mask && primitive != PRIM_EXTRACT &&
           primitive != PRIM_EXTEND && primitive != PRIM_CONCAT && primitive != PRIM_LANE;
}

/* The nearest values before `own` that the first function has too. How they were made seldom
 * matters. */
static Table find_cuts(const Pair *pair, Symbolic own)
{
    enum { MOST_VISITS = 512 };
    Graph *graph = pair->graph;
    Table cuts = {0}, seen = {0};
    Ref *queue = ARENA_ARRAY(graph->arena, Ref, MOST_VISITS + MAX_ARGUMENTS);
    queue[0] = own.value;
    queue[1] = own.undefined;
    for (uint32_t next = 0, count = 2; next < count && count < MOST_VISITS; next++) {
        const Vertex *vertex = vertex_at(graph, queue[next]);
        if (!queue[next] || table_get(&seen, KEY_OF(queue[next])))
            continue;
        table_put(graph->arena, &seen, KEY_OF(queue[next]), queue);
        if (queue[next] < pair->first_of_second && is_worth_cutting(vertex))
            table_put(graph->arena, &cuts, KEY_OF(queue[next]), queue);
        else
            for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
                queue[count++] = vertex->args[i];
    }
    return cuts;
}

static bool are_equal_nearby(Pair *pair, Symbolic old, Symbolic own, Ref guard)
{
    enum { MOST_MISSES = 16, NEARBY = 16 };
    Graph *graph = pair->graph;
    if (pair->misses >= MOST_MISSES)
        return false;
    Ref differs = graph_or(graph, fails_to_refine(graph, old, own, UINT64_MAX),
                           fails_to_refine(graph, own, old, UINT64_MAX));
    Goal goal = {graph, graph_and(graph, differs, guard), .precisions = 2,
                 .cuts = {NEARBY, find_cuts(pair, own)}};
    Decision decision = prover_decide(pair->prover, &goal);
    if (decision.verdict != VERDICT_SAME && !decision.obstacle) {
        goal.cuts = (Cuts){NEARBY / 2};
        decision = prover_decide(pair->prover, &goal);
    }
    pair->misses = decision.verdict == VERDICT_SAME ? 0
                   : decision.obstacle              ? MOST_MISSES
                                                    : pair->misses + 1;
    return decision.verdict == VERDICT_SAME;
}

/* A pass keeps most registers and their values. Each that is shown to be kept gets the first
 * function's name, so that later values are again alike by construction. */
static Symbolic rename_value(void *context, const Layer *layer)
{
    Pair *pair = context;
    Graph *graph = pair->graph;
    Symbolic own = layer->half.whole;
    Unit namesake = {table_get(&pair->namesakes, KEY_OF(layer->unit.reg->number)),
                     layer->unit.half};
    const Layer *old =
        namesake.reg ? table_get(&pair->runs[BEFORE].layers, KEY_OF(namesake)) : NULL;
    if (!old || old->half.offset != layer->half.offset ||
        !memcmp(&old->half.whole, &own, sizeof own) ||
        width_of(graph, old->half.whole.value) != width_of(graph, own.value))
        return own;
    const Symbolic key[] = {old->half.whole, own, {layer->guard}},
                   *known = table_get(&pair->renamed, KEY_OF(key));
    if (known)
        return *known;
    Symbolic *kept = memcpy(ARENA_ARRAY(graph->arena, Symbolic, COUNT_OF(key)), key, sizeof key);
    Symbolic *name = &kept[!are_equal_nearby(pair, key[0], own, layer->guard)];
    table_put(graph->arena, &pair->renamed, (Text){(const char *)kept, sizeof key}, name);
    return *name;
}

/* ---- What can be seen ---- */

/* NO_REF if they are not the same kind of effect. */
static Ref effect_differs(Graph *graph, const Occurrence *before, const Occurrence *after)
{
    if (!text_equal(inst_name(before->inst), inst_name(after->inst)) ||
        before->givens.count != after->givens.count)
        return NO_REF;
    Ref differs = REF_FALSE;
    for (uint32_t i = 0; i < before->givens.count; i++)
        differs = graph_or(graph, differs,
                           given_differs(graph, &before->givens.items[i], &after->givens.items[i],
                                         before->active));
    differs = graph_or(graph, graph_and(graph, differs, before->path),
                       graph_differ(graph, before->path, after->path));
    return graph_or(graph, differs, graph_differ(graph, before->active, after->active));
}

static Ref is_executed(const Occurrence *load)
{
    return load->inst->dst_count && is_sgpr(load->inst->dst[0]) ? load->path : load->active;
}

/* A load that the first function does not make might fault. */
static Ref is_stray(Graph *graph, const RegionRun *before, const Occurrence *load)
{
    for (uint32_t i = 0; i < before->loads.count; i++)
        if (before->loads.items[i].digest.value == load->digest.value &&
            implies(before->implications, is_executed(load), is_executed(&before->loads.items[i])))
            return REF_FALSE;
    Ref stray = has_memory_flag(load->inst, MEMORY_GOT) ? REF_FALSE : is_executed(load);
    for (uint32_t i = 0; i < before->loads.count; i++) {
        const Occurrence *old = &before->loads.items[i];
        if (!text_equal(inst_name(old->inst), inst_name(load->inst)))
            continue;
        Ref is_same = graph_or(
            graph, graph_not(graph, graph_differ(graph, old->digest.value, load->digest.value)),
            old->digest.undefined);
        stray =
            graph_and(graph, stray, graph_not(graph, graph_and(graph, is_same, is_executed(old))));
    }
    return stray;
}

static Ref unit_differs(Graph *graph, const RegionRun runs[STAGES], Unit unit, Ref condition)
{
    Half old = region_read(&runs[BEFORE], unit, condition),
         new = region_read(&runs[AFTER], unit, condition);
    if (!memcmp(&old, &new, sizeof old))
        return REF_FALSE;
    bool is_mask = vertex_at(graph, old.whole.value)->is_mask && old.offset == new.offset &&
                   width_of(graph, old.whole.value) == width_of(graph, new.whole.value);
    Ref differs =
        is_mask ? fails_to_refine(graph, old.whole, new.whole, UINT64_C(0xffff) << old.offset)
                : fails_to_refine(graph, symbolic_field(graph, old.whole, old.offset, 16),
                                  symbolic_field(graph, new.whole, new.offset, 16), UINT64_MAX);
    return graph_and(graph, differs, condition);
}

static bool is_read_outside(const Region *region, const Reg *reg)
{
    FOR_EACH_USE (use, reg)
        if (op_of(use->user) == PHI ? !region_continues_at(region, use->user->block)
                                    : !region->contains[use->user->block->index])
            return true;
    return false;
}

/* The registers that one of the runs has written, and that later code may read. */
static Ref leaves_other_values(Graph *graph, const RegionRun runs[STAGES], Stage stage)
{
    const RegionRun *before = &runs[BEFORE];
    const Table *layers = &runs[stage].layers;
    Ref differs = REF_FALSE;
    for (uint32_t i = 0; i < layers->capacity; i++) {
        const Layer *layer = layers->entries[i].value;
        if (layer && unit_is_stable(layer->unit) && stage == BEFORE &&
            is_read_outside(before->region, layer->unit.reg))
            differs =
                graph_or(graph, differs, unit_differs(graph, runs, layer->unit, layer->guard));
        for (uint32_t j = 0; layer && !unit_is_stable(layer->unit) && j < before->exits.count; j++)
            if (may_be_live_in(before->exits.items[j].to, layer->unit))
                differs =
                    graph_or(graph, differs,
                             unit_differs(graph, runs, layer->unit, before->exits.items[j].path));
    }
    return differs;
}

/* NO_REF if they are other edges. */
static Ref exit_differs(Graph *graph, const Exit *before, const Exit *after)
{
    if (before->from != after->from || before->to != after->to)
        return NO_REF;
    Ref lanes = graph_or(
        graph,
        graph_differ(graph, graph_own_bit(graph, before->exec), graph_own_bit(graph, after->exec)),
        graph_differ(graph, graph_own_bit(graph, before->leaving),
                     graph_own_bit(graph, after->leaving)));
    return graph_or(graph, graph_and(graph, lanes, before->path),
                    graph_differ(graph, before->path, after->path));
}

/* NO_REF if their effects cannot be paired. Where undefined bits steer the first, anything goes. */
static Ref runs_differ(Graph *graph, const RegionRun runs[STAGES])
{
    const RegionRun *before = &runs[BEFORE], *after = &runs[AFTER];
    if (before->effects.count != after->effects.count || before->exits.count != after->exits.count)
        return NO_REF;
    Ref differs = after->has_undefined_control;
    for (uint32_t i = 0; i < before->effects.count; i++) {
        Ref effect = effect_differs(graph, &before->effects.items[i], &after->effects.items[i]);
        if (!effect)
            return NO_REF;
        differs = graph_or(graph, differs, effect);
    }
    for (uint32_t i = 0; i < before->exits.count; i++) {
        Ref exit = exit_differs(graph, &before->exits.items[i], &after->exits.items[i]);
        if (!exit)
            return NO_REF;
        differs = graph_or(graph, differs, exit);
    }
    for (Stage stage = BEFORE; stage < STAGES && before->exits.count; stage++)
        differs = graph_or(graph, differs, leaves_other_values(graph, runs, stage));
    for (uint32_t i = 0; i < after->loads.count; i++)
        differs = graph_or(graph, differs, is_stray(graph, before, &after->loads.items[i]));
    return graph_and(
        graph, differs,
        graph_not(graph, graph_or(graph, before->has_undefined_control, before->is_unreachable)));
}

/* ---- Replaying ---- */

typedef struct Model {
    Solver *solver;
    const Query *query;
    Table inputs; /* a Ref by InputKey */
} Model;

typedef struct ModelInput {
    InputKey key;
    Ref ref;
} ModelInput;

static void add_input(Graph *graph, Model *model, InputKey key, Ref ref)
{
    ModelInput *input = ARENA_NEW(graph->arena, ModelInput);
    *input = (ModelInput){key, ref};
    if (ref)
        table_put(graph->arena, &model->inputs, KEY_OF(input->key), input);
}

static bool dictate(void *context, InputKey key, unsigned lane, uint32_t *word)
{
    const Model *model = context;
    const ModelInput *input = table_get(&model->inputs, KEY_OF(key));
    if (input)
        *word = (uint32_t)model_value(model->solver, model->query, input->ref, lane);
    return input;
}

/* A loose query says nothing of other lanes, so its lane is also tried alone. */
static bool replay(void *context, Solver *solver, const Query *query)
{
    Pair *pair = context;
    Graph *graph = pair->graph;
    const RegionRun *before = &pair->runs[BEFORE];
    Model model = {solver, query};
    for (unsigned word = 0; word < WORD_END; word++)
        add_input(graph, &model, input_key_of_register(word), entry_word(graph, word));
    for (uint32_t i = 0; i < before->loads.count; i++) {
        const Occurrence *load = &before->loads.items[i];
        for (unsigned word = 0;
             load->inst->dst_count && 2 * word < operand_halves(load->inst->dst[0]); word++)
            add_input(graph, &model, input_key_of_load(load->inst, 0, 4 * word),
                      unknown_result(graph, load->digest, load->inst->dst, 0, word));
    }
    const uint64_t lanes[] = {UINT64_C(1) << model_lane(solver) % graph->wave_size,
                              model_value(solver, query, entry_word(graph, WORD_EXEC), 0)};
    for (size_t i = 0; i < COUNT_OF(lanes) && lanes[i]; i++) {
        EquivOptions options = *pair->options;
        options.dictation = &(Dictation){lanes[i], dictate, &model};
        pair->refutation = equiv_compare(&pair->prover->scratch, before->executor.function,
                                         pair->runs[AFTER].executor.function, options);
        if (pair->refutation.verdict == VERDICT_DIFFERENT)
            return true;
    }
    return false;
}

/* ---- Proofs ---- */

static const char *run_both(Pair *pair, const View views[STAGES], const Region regions[STAGES])
{
    Graph *graph = pair->graph;
    Implications *implications = ARENA_NEW(graph->arena, Implications);
    implications->graph = graph;
    for (Stage stage = BEFORE; stage < STAGES; stage++) {
        RegionRun *run = &pair->runs[stage];
        if (regions[stage].obstacle)
            return regions[stage].obstacle;
        pair->first_of_second = graph->vertices.count;
        *run = (RegionRun){{graph, views[stage].function},
                           &views[stage],
                           &regions[stage],
                           implications,
                           pair->options ? pair->options->author : AUTHOR_OUR_PASSES,
                           stage == AFTER && pair->options ? rename_value : NULL,
                           pair};
        region_run(run);
        if (run->obstacle || (run->reads_mode && !pair->prover->has_fixed_mode))
            return run->obstacle ? run->obstacle : UNKNOWN_MODE;
        for (uint32_t i = 0; stage == BEFORE && i < run->layers.capacity; i++) {
            const Layer *layer = run->layers.entries[i].value;
            if (layer && layer->unit.reg)
                table_put(graph->arena, &pair->namesakes, KEY_OF(layer->unit.reg->number),
                          (void *)layer->unit.reg);
        }
    }
    return NULL;
}

Comparison prove_regions(Prover *prover, const View views[STAGES], const Region regions[STAGES],
                         const EquivOptions *options)
{
    Graph *graph = graph_new(&prover->scratch, target_wave_size(&views->function->target));
    Pair pair = {prover, graph, .options = options};
    const char *obstacle = run_both(&pair, views, regions);
    if (obstacle)
        return not_proved(obstacle);
    if (options && !pair.runs[BEFORE].effects.count)
        return not_proved("it does nothing that can be seen");
    Goal goal = {graph, runs_differ(graph, pair.runs), options ? PRECISIONS : 1,
                 .replay = options ? replay : NULL, .context = &pair};
    if (!goal.fails)
        return not_proved(
            "the stores, calls and other effects are not of the same kinds in the same order");
    if (options)
        goal.fails =
            graph_and(graph, goal.fails, graph_nonzero(graph, entry_word(graph, WORD_EXEC)));
    Decision decision = prover_decide(prover, &goal);
    if (decision.verdict == VERDICT_NOT_JUDGED)
        return not_proved(decision.obstacle ? decision.obstacle
                          : options         ? UNCONFIRMED
                                            : "the blocks round it do not show that it is right");
    return decision.verdict == VERDICT_SAME ? (Comparison){.verdict = VERDICT_SAME}
                                            : pair.refutation;
}

/* What cannot be proved may still be refuted by testing. */
Comparison prove_functions(Prover *prover, const Function *before, const Function *after,
                           EquivOptions options)
{
    Arena *arena = &prover->scratch;
    arena_reset(arena);
    arena_reset(&prover->goal_arena);
    prover->has_fixed_mode = has_fixed_mode(before) && has_fixed_mode(after);
    const View views[] = {view_of(arena, before, NULL, 0), view_of(arena, after, NULL, 0)};
    const Region regions[] = {region_of_function(arena, before), region_of_function(arena, after)};
    const char *obstacle = find_obstacle(before, after);
    obstacle = obstacle ? obstacle : find_vector_in_scalar(before);
    Comparison proof =
        obstacle ? not_proved(obstacle) : prove_regions(prover, views, regions, &options);
    if (proof.verdict != VERDICT_NOT_JUDGED)
        return proof;
    Comparison test = equiv_compare(arena, before, after, options);
    return test.verdict == VERDICT_DIFFERENT ? test : proof;
}
