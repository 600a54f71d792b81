#include "analysis/timeline.h"

enum { TRACKED = STATE_VCC | STATE_SCC };

typedef struct Moment {
    uint32_t order; /* rises through a block; new instructions share a neighbour's */
    States live_after;
} Moment;

struct Timeline {
    const Function *function;
    Arena *arena;
    VECTOR(Moment) moments; /* by instruction id */
    States *live_out;       /* by block index */
    bool mode_varies;
};

static Moment *moment_of(const Timeline *timeline, const Inst *inst)
{
    return &timeline->moments.items[inst->id];
}

/* ---- Liveness ---- */

/* The states that it overwrites entirely. In wave64, a write of $vcc_lo spares half of VCC. */
static States overwritten_by(const Timeline *timeline, const Inst *inst)
{
    if (!(inst->writes & TRACKED))
        return 0;
    PhysReg vcc = phys_mask(&timeline->function->target, WORD_VCC);
    States states = 0;
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind == OPERAND_REGISTER_MASK)
            return TRACKED;
        if (is_physical(*operand) && is_def(*operand) && !is_side_def(inst, operand) &&
            (phys_covers(operand->phys, vcc) || phys_equal(operand->phys, PHYS_SCC)))
            states |= phys_state(operand->phys);
    }
    return states;
}

typedef struct Demand {
    const Block *block;
    States states; /* live on entry to it */
} Demand;

/* Marks `states` live after `inst` and back to their writes. Returns those that reach the top of
 * the block and were not known to. */
static States mark_back_from(const Timeline *timeline, const Inst *inst, States states)
{
    for (; inst && states; inst = inst->prev) {
        Moment *moment = moment_of(timeline, inst);
        states &= (States)~moment->live_after;
        moment->live_after |= states;
        states &= (States)~overwritten_by(timeline, inst);
    }
    return states;
}

static void mark_live_in(const Timeline *timeline, const Block *block, States states)
{
    VECTOR(Demand) work = {0};
    for (Demand demand = {block, states}; demand.states;
         demand = work.count ? VECTOR_POP(work) : (Demand){0}) {
        for (uint32_t i = 0; i < demand.block->predecessors.count; i++) {
            const Block *from = demand.block->predecessors.items[i];
            States fresh = demand.states & (States)~timeline->live_out[from->index];
            timeline->live_out[from->index] |= fresh;
            fresh = mark_back_from(timeline, from->last, fresh);
            if (fresh)
                VECTOR_PUSH(timeline->arena, work, ((Demand){from, fresh}));
        }
    }
}

/* Where a side exit leads, either may be read. */
static States read_by(const Inst *inst)
{
    return inst_is_side_exit(inst) ? TRACKED : inst->reads & TRACKED;
}

static void mark_reads(const Timeline *timeline, const Inst *inst)
{
    if (read_by(inst))
        mark_live_in(timeline, inst->block, mark_back_from(timeline, inst->prev, read_by(inst)));
}

States timeline_live_after(const Timeline *timeline, const Inst *inst)
{
    return moment_of(timeline, inst)->live_after;
}

States timeline_live_before(const Timeline *timeline, const Inst *inst)
{
    States through = timeline_live_after(timeline, inst) & (States)~overwritten_by(timeline, inst);
    return through | read_by(inst);
}

States timeline_live_out(const Timeline *timeline, const Block *block)
{
    return timeline->live_out[block->index];
}

/* ---- Order ---- */

bool timeline_precedes(const Timeline *timeline, const Inst *a, const Inst *b)
{
    if (a->block != b->block)
        return false;
    uint32_t order = moment_of(timeline, a)->order;
    if (order != moment_of(timeline, b)->order)
        return order < moment_of(timeline, b)->order;
    for (a = a->next; a && moment_of(timeline, a)->order == order; a = a->next)
        if (a == b)
            return true;
    return false;
}

uint32_t timeline_distance(const Timeline *timeline, const Inst *a, const Inst *b)
{
    return moment_of(timeline, b)->order - moment_of(timeline, a)->order;
}

bool timeline_same_mode(const Timeline *timeline, const Inst *a, const Inst *b)
{
    const Inst *culprit = NULL;
    return !timeline->mode_varies || a == b || states_survive(a, b, STATE_MODE, &culprit);
}

bool timeline_mode_varies(const Timeline *timeline)
{
    return timeline->mode_varies || timeline->function->dynamic_mode;
}

bool states_survive(const Inst *first, const Inst *last, States states, const Inst **culprit)
{
    *culprit = NULL;
    Reach reach = reach_of(LONGEST_SCAN);
    for (const Inst *inst = first->next; inst && reach_passes(&reach, inst); inst = inst->next) {
        if (inst == last)
            return true;
        if (inst->writes & states) {
            *culprit = inst;
            return false;
        }
    }
    return false;
}

/* ---- Building and upkeep ---- */

Timeline *timeline_analyse(const Function *function, Arena *arena)
{
    Timeline *timeline = ARENA_NEW(arena, Timeline);
    timeline->function = function;
    timeline->arena = arena;
    timeline->live_out = ARENA_ARRAY(arena, States, function->blocks.count);
    timeline->moments.count = function->inst_ids;
    timeline->moments.capacity = function->inst_ids + function->inst_ids / 8;
    timeline->moments.items = ARENA_ARRAY(arena, Moment, timeline->moments.capacity);

    FOR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < block->live_ins.count; i++)
            mark_live_in(timeline, block, phys_state(block->live_ins.items[i].reg) & TRACKED);
        uint32_t order = 0;
        FOR_EACH_INST (inst, block) {
            order += !has_trait(inst, TRAIT_DEBUG);
            moment_of(timeline, inst)->order = order;
            timeline->mode_varies |= (inst->writes & STATE_MODE) != 0;
            mark_reads(timeline, inst);
        }
    }
    return timeline;
}

static Moment moment_from_neighbours(const Timeline *timeline, const Inst *inst)
{
    return (Moment){.order = inst->prev ? moment_of(timeline, inst->prev)->order : 0,
                    .live_after = inst->next ? timeline_live_before(timeline, inst->next)
                                             : timeline_live_out(timeline, inst->block)};
}

void timeline_note_edit(Timeline *timeline, const Inst *inst)
{
    if (inst->id == timeline->moments.count)
        VECTOR_PUSH(timeline->arena, timeline->moments, moment_from_neighbours(timeline, inst));
    mark_reads(timeline, inst);
}

void timeline_note_arrival(Timeline *timeline, const Inst *inst)
{
    *moment_of(timeline, inst) = moment_from_neighbours(timeline, inst);
    mark_reads(timeline, inst);
}
