/* Each unit is put off until something needs it, and the deepest operand is worked out first. A
 * unit that frees as many registers as it takes goes as soon as it is ready. */
#include "passes/reorder/schedule.h"

#include "analysis/pressure.h"

/* The last few readers of a value are worth a look, since they may be able to free it. */
enum { FEW_READERS = 3 };

typedef struct Node {
    uint32_t first_input, end_input; /* in Scheduler.inputs */
    uint32_t depth;
    bool is_needed, is_placed;
} Node;

typedef VECTOR(uint32_t) Indices;

struct Scheduler {
    PressureTracker *tracker;
    /* By instruction id: `base` plus the index of its unit. Those of earlier runs are lower. */
    uint32_t *keys;
    uint32_t base;

    /* For one run. */
    Arena *scratch;
    const SchedUnit *units;
    Node *nodes;
    Indices inputs, order, path, candidates;
    Schedule result;
};

/* ---- The pressure tracker ---- */

static void add_load(RegisterCount *load, const Reg *reg, int times)
{
    if (reg_holds_value(reg))
        *(reg_bank(reg) == BANK_SGPR ? &load->sgprs : &load->vgprs) += times * reg_words(reg);
}

static uint32_t uses_left(const PressureTracker *tracker, const Reg *reg)
{
    return reg->use_count - tracker->uses_met[reg->index];
}

void tracker_add(PressureTracker *tracker, const SchedUnit *unit)
{
    FOR_EACH_MEMBER (inst, unit) {
        if (has_trait(inst, TRAIT_DEBUG))
            continue;
        FOR_EACH_OPERAND (operand, inst) {
            if (!is_virtual(*operand))
                continue;
            const Reg *reg = operand->reg;
            if (is_def(*operand))
                add_load(&tracker->load, reg, 1);
            else if (++tracker->uses_met[reg->index] == reg->use_count)
                add_load(&tracker->load, reg, -1);
        }
    }
    if (tracker->load.sgprs > tracker->peak.sgprs)
        tracker->peak.sgprs = tracker->load.sgprs;
    if (tracker->load.vgprs > tracker->peak.vgprs)
        tracker->peak.vgprs = tracker->load.vgprs;
}

/* Each value is counted at its newest use, so that it is counted once. */
void tracker_start_block(PressureTracker *tracker, const Block *block)
{
    tracker->load = (RegisterCount){0};
    FOR_EACH_INST (inst, block) {
        for (unsigned i = 0; i < inst->use_count && !has_trait(inst, TRAIT_DEBUG); i++) {
            const Use *use = &inst->uses[i];
            const Inst *def = use->operand->reg->def;
            if (!use->next && def && def->block != block)
                add_load(&tracker->load, use->operand->reg, 1);
        }
    }
}

void tracker_take_back(PressureTracker *tracker, const SchedUnit *unit)
{
    FOR_EACH_MEMBER (inst, unit)
        for (unsigned i = 0; i < inst->use_count && !has_trait(inst, TRAIT_DEBUG); i++)
            tracker->uses_met[inst->uses[i].operand->reg->index]--;
}

/* A lane mask takes up to two SGPRs, and is then worth one VGPR. */
static int worth_of(RegisterCount load)
{
    return load.sgprs + 2 * load.vgprs;
}

static bool adds_load(PressureTracker *tracker, const SchedUnit *unit)
{
    PressureTracker trial = *tracker;
    tracker_add(&trial, unit);
    tracker_take_back(&trial, unit);
    return worth_of(trial.load) > worth_of(tracker->load);
}

/* ---- Dependences ---- */

/* The unit of this run that holds the instruction, if any. */
static bool find_unit(const Scheduler *scheduler, const Inst *inst, uint32_t *index)
{
    if (!inst || scheduler->keys[inst->id] < scheduler->base)
        return false;
    *index = scheduler->keys[inst->id] - scheduler->base;
    return true;
}

static void link_unit(Scheduler *scheduler, uint32_t index)
{
    Node *node = &scheduler->nodes[index];
    node->first_input = scheduler->inputs.count;
    FOR_EACH_MEMBER (inst, &scheduler->units[index]) {
        scheduler->keys[inst->id] = scheduler->base + index;
        if (has_trait(inst, TRAIT_DEBUG))
            continue;
        FOR_EACH_OPERAND (operand, inst) {
            uint32_t input = 0;
            if (!find_unit(scheduler, def_of(*operand), &input) || input == index)
                continue;
            VECTOR_PUSH(scheduler->scratch, scheduler->inputs, input);
            scheduler->nodes[input].is_needed = true;
            if (scheduler->nodes[input].depth >= node->depth)
                node->depth = scheduler->nodes[input].depth + 1;
        }
    }
    node->end_input = scheduler->inputs.count;
}

/* Finds the deepest of the units that one reads and that have yet to be placed. */
static bool find_missing_input(const Scheduler *scheduler, uint32_t index, uint32_t *deepest)
{
    const Node *nodes = scheduler->nodes;
    bool found = false;
    for (uint32_t i = nodes[index].first_input; i < nodes[index].end_input; i++) {
        uint32_t input = scheduler->inputs.items[i];
        if (nodes[input].is_placed || (found && nodes[input].depth <= nodes[*deepest].depth))
            continue;
        *deepest = input;
        found = true;
    }
    return found;
}

/* ---- Placing ---- */

static void consider_readers(Scheduler *scheduler, const Reg *reg)
{
    FOR_EACH_USE (use, reg) {
        uint32_t reader = 0;
        if (find_unit(scheduler, use->user, &reader) && !scheduler->nodes[reader].is_placed &&
            scheduler->units[reader].constraint == CONSTRAINT_NONE)
            VECTOR_PUSH(scheduler->scratch, scheduler->candidates, reader);
    }
}

/* A debug instruction must not sway the order, so it may come to stand above what it watches. */
static void check_watch(Scheduler *scheduler, const Reg *reg)
{
    uint32_t maker = 0;
    if (find_unit(scheduler, reg->def, &maker) && !scheduler->nodes[maker].is_placed)
        VECTOR_PUSH(scheduler->scratch, scheduler->result.watched_early, reg);
}

static void place(Scheduler *scheduler, uint32_t index)
{
    const SchedUnit *unit = &scheduler->units[index];
    scheduler->nodes[index].is_placed = true;
    VECTOR_PUSH(scheduler->scratch, scheduler->order, index);
    tracker_add(scheduler->tracker, unit);
    FOR_EACH_MEMBER (inst, unit) {
        FOR_EACH_OPERAND (operand, inst) {
            if (!is_virtual(*operand))
                continue;
            uint32_t left = uses_left(scheduler->tracker, operand->reg);
            if (has_trait(inst, TRAIT_DEBUG))
                check_watch(scheduler, operand->reg);
            else if (is_def(*operand) || (left && left <= FEW_READERS))
                consider_readers(scheduler, operand->reg);
        }
    }
}

static void place_what_is_free(Scheduler *scheduler)
{
    while (scheduler->candidates.count) {
        uint32_t index = VECTOR_POP(scheduler->candidates), missing = 0;
        if (!scheduler->nodes[index].is_placed && !find_missing_input(scheduler, index, &missing) &&
            !adds_load(scheduler->tracker, &scheduler->units[index]))
            place(scheduler, index);
    }
}

static void place_with_inputs(Scheduler *scheduler, uint32_t root)
{
    VECTOR_PUSH(scheduler->scratch, scheduler->path, root);
    while (scheduler->path.count) {
        uint32_t index = VECTOR_LAST(scheduler->path), missing = 0;
        if (scheduler->nodes[index].is_placed) {
            scheduler->path.count--;
        } else if (find_missing_input(scheduler, index, &missing)) {
            VECTOR_PUSH(scheduler->scratch, scheduler->path, missing);
        } else {
            place(scheduler, index);
            place_what_is_free(scheduler);
        }
    }
}

/* Places a store after its inputs, and after the loads from `first` on that came before it. */
static void place_store(Scheduler *scheduler, uint32_t first, uint32_t store)
{
    for (uint32_t missing = 0; find_missing_input(scheduler, store, &missing);)
        place_with_inputs(scheduler, missing);
    for (uint32_t i = first; i < store; i++)
        if (scheduler->units[i].constraint == CONSTRAINT_LOAD)
            place_with_inputs(scheduler, i);
    place_with_inputs(scheduler, store);
}

Scheduler *scheduler_new(const Function *function, PressureTracker *tracker, Arena *arena)
{
    Scheduler *scheduler = ARENA_NEW(arena, Scheduler);
    *scheduler = (Scheduler){
        .tracker = tracker, .keys = ARENA_ARRAY(arena, uint32_t, function->inst_ids), .base = 1};
    return scheduler;
}

Schedule schedule(Scheduler *scheduler, const SchedUnit *units, uint32_t count, Arena *scratch)
{
    *scheduler = (Scheduler){.tracker = scheduler->tracker,
                             .keys = scheduler->keys,
                             .base = scheduler->base,
                             .scratch = scratch,
                             .units = units,
                             .nodes = ARENA_ARRAY(scratch, Node, count)};
    VECTOR_EXPECT(scratch, scheduler->order, count);
    VECTOR_EXPECT(scratch, scheduler->inputs, 2 * count);
    for (uint32_t i = 0; i < count; i++)
        link_unit(scheduler, i);

    uint32_t since_store = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (units[i].constraint == CONSTRAINT_STORE) {
            place_store(scheduler, since_store, i);
            since_store = i;
        } else if (units[i].constraint == CONSTRAINT_ORDERED) {
            place_with_inputs(scheduler, i);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (!scheduler->nodes[i].is_needed)
            place_with_inputs(scheduler, i);
    scheduler->base += count;
    scheduler->result.order = scheduler->order.items;
    return scheduler->result;
}
