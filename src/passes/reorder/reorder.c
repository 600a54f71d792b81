/* Reorders the runs of instructions that need many registers.
 *
 * Vector code reaches us one operation at a time over all its elements, so that every element's
 * temporaries are alive at once. llc's scheduler starts from the order that it is given, and spills
 * what it cannot untangle. */
#include "passes/passes.h"

#include "ir/memory.h"
#include "passes/reorder/schedule.h"
#include "rewrite/match.h"

#include <sys/param.h>

/* A shorter run, or one with less excess, is not worth a look. */
enum { SHORTEST_RUN = 16, LEAST_EXCESS = 4 };

/* Nor is a shorter block. */
enum { SHORTEST_BLOCK = 48 };

/* A run that holds this many VGPRs of its own at once is a near miss, even with no excess. */
enum { MANY_TEMPORARIES = 16 };

/* The registers that cost nothing, and the VGPRs beyond which any order is better than spilling. */
enum { FREE_SGPRS = 50, FREE_VGPRS = 32, FREE_VGPRS_GFX11 = 80, SURE_TO_SPILL = 128 };
enum { ALL_VGPRS = 256 };

/* A unit with more operands ends its run, so that looking through a unit takes bounded time. */
enum { MOST_OPERANDS = 80 };

typedef struct Ordering {
    Rewrite *rw;
    const Liveness *liveness;
    PressureTracker tracker;
    Scheduler *scheduler;
    VECTOR(SchedUnit) run;
    RegisterCount load_before_run;
} Ordering;

/* ---- Units ---- */

static bool has_unstable_register(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && !is_stable(*operand))
            return true;
    return false;
}

/* Arguments and results pass in physical VGPRs, and just keep their order. A physical SGPR, such as
 * M0 or the scratch descriptor, is treated as memory, so that loads which read one can move. */
static Constraint constraint_with_physical(const Inst *inst)
{
    bool has_vector = false, writes_scalar = false;
    FOR_EACH_OPERAND (operand, inst) {
        has_vector |= is_physical(*operand) && !is_sgpr(*operand);
        writes_scalar |= is_physical(*operand) && is_sgpr(*operand) && is_def(*operand);
    }
    if (writes_scalar || (inst->writes & STATE_M0))
        return CONSTRAINT_STORE;
    return has_trait(inst, TRAIT_LOAD) && !has_vector ? CONSTRAINT_LOAD : CONSTRAINT_ORDERED;
}

static Constraint constraint_of(const Inst *inst)
{
    if (has_trait(inst, TRAIT_DEBUG))
        return CONSTRAINT_NONE;
    if (op_of(inst) == PHI || inst->bundling || has_trait(inst, TRAIT_TERMINATOR | TRAIT_CALL) ||
        inst_ends_region(inst) || (inst->writes & STATE_MODE) || has_unstable_register(inst))
        return CONSTRAINT_BARRIER;
    if (!inst_is_pure(inst))
        return has_memory_flag(inst, MEMORY_DESCRIBED) ? CONSTRAINT_STORE : CONSTRAINT_BARRIER;
    if ((inst->reads | inst->writes) & (STATE_M0 | STATE_OTHER_REGISTERS))
        return constraint_with_physical(inst);
    return has_trait(inst, TRAIT_LOAD) && !inst_is_invariant_load(inst) ? CONSTRAINT_LOAD
                                                                        : CONSTRAINT_NONE;
}

/* A unit that begins or ends with VCC or SCC alive must stay at its end of the block. */
static SchedUnit unit_from(const Liveness *liveness, const Inst *first)
{
    SchedUnit unit = {first, first, CONSTRAINT_NONE};
    if (live_before(liveness, first))
        unit.constraint = CONSTRAINT_BARRIER;
    unsigned operands = 0;
    bool is_linked = false;
    do {
        Constraint constraint = constraint_of(unit.end);
        unit.constraint = MAX(unit.constraint, constraint);
        operands += has_trait(unit.end, TRAIT_DEBUG) ? 0 : operand_count(unit.end);
        is_linked = live_after(liveness, unit.end);
        unit.end = unit.end->next;
    } while (unit.end && (is_linked || has_trait(unit.end, TRAIT_DEBUG)));
    if (is_linked || operands > MOST_OPERANDS)
        unit.constraint = CONSTRAINT_BARRIER;
    return unit;
}

/* ---- Runs ---- */

static void stage_order(Rewrite *rw, const SchedUnit *units, const Schedule *found, uint32_t count)
{
    VECTOR_EXPECT(rw->arena, rw->changes, count + count / 4);
    for (uint32_t i = 0; i < found->watched_early.count; i++)
        rewrite_revalue(rw, found->watched_early.items[i]);
    for (uint32_t i = 0; i < count; i++)
        FOR_EACH_MEMBER (inst, &units[found->order[i]])
            rewrite_move_before(rw, inst, units[count - 1].end);
}

/* The registers beyond those that cost nothing. An SGPR counts double: llc's scheduler would have
 * shortened the lives of masks by itself, but not those of constants that a new order stretches.
 * From gfx11 a dependent neighbour costs an S_DELAY_ALU, and VGPRs are plentiful. */
static int excess_of(const Target *target, RegisterCount peak)
{
    int vgprs = peak.vgprs - (target->generation >= GFX11 ? FREE_VGPRS_GFX11 : FREE_VGPRS);
    int sgprs = peak.sgprs - FREE_SGPRS;
    return MAX(vgprs, 0) + 2 * MAX(sgprs, 0);
}

/* The scheduler finds small savings without help. An order that must still spill is no better for
 * being lighter: it reloads what it reads again and again. */
static bool is_much_lighter(const Target *target, RegisterCount peak, RegisterCount old_peak)
{
    if (4 * peak.vgprs > 3 * old_peak.vgprs || peak.vgprs > ALL_VGPRS)
        return false;
    return old_peak.vgprs > SURE_TO_SPILL ||
           3 * excess_of(target, peak) <= 2 * excess_of(target, old_peak);
}

static void reorder_run(Ordering *ordering)
{
    Rewrite *rw = ordering->rw;
    PressureTracker *tracker = &ordering->tracker;
    const SchedUnit *units = ordering->run.items;
    uint32_t count = ordering->run.count;
    RegisterCount old_peak = tracker->peak;
    if (count < SHORTEST_RUN)
        return;
    rewrite_begin(rw, units[0].first);
    if (excess_of(rw->target, old_peak) < LEAST_EXCESS) {
        if (old_peak.vgprs - ordering->load_before_run.vgprs >= MANY_TEMPORARIES)
            refuse(rw, NULL, "the run needs only %d VGPRs, which cost next to nothing",
                   old_peak.vgprs);
        return;
    }

    for (uint32_t i = 0; i < count; i++)
        tracker_take_back(tracker, &units[i]);
    tracker->load = tracker->peak = ordering->load_before_run;
    Schedule found = schedule(ordering->scheduler, units, count, rw->drafts);
    if (!is_much_lighter(rw->target, tracker->peak, old_peak)) {
        refuse(rw, NULL, "no order was found that needs far fewer registers");
        return;
    }
    stage_order(rw, units, &found, count);
    rewrite_commit(rw);
}

static void start_run(Ordering *ordering)
{
    ordering->run.count = 0;
    ordering->load_before_run = ordering->tracker.peak = ordering->tracker.load;
}

static void prepare(Ordering *ordering)
{
    Rewrite *rw = ordering->rw;
    ordering->liveness = rewrite_liveness(rw);
    ordering->tracker.uses_met = ARENA_ARRAY(rw->arena, uint32_t, rw->function->regs.count);
    ordering->scheduler = scheduler_new(rw->function, &ordering->tracker, rw->arena);
}

static void reorder_block(Ordering *ordering, const Block *block)
{
    if (!ordering->liveness)
        prepare(ordering);
    tracker_start_block(&ordering->tracker, block);
    start_run(ordering);
    VECTOR_EXPECT(ordering->rw->arena, ordering->run, block->length);
    const Inst *next = block->first;
    while (has_trait(next, TRAIT_DEBUG))
        next = next->next;
    while (next) {
        SchedUnit unit = unit_from(ordering->liveness, next);
        next = unit.end;
        if (unit.constraint == CONSTRAINT_BARRIER)
            reorder_run(ordering);
        tracker_add(&ordering->tracker, &unit);
        if (unit.constraint == CONSTRAINT_BARRIER)
            start_run(ordering);
        else
            VECTOR_PUSH(ordering->rw->arena, ordering->run, unit);
    }
    reorder_run(ordering);
}

/* a1 a2 b1 b2 c1 c2  ==>  a1 b1 c1 a2 b2 c2
 * One analysis of liveness serves throughout, since only instructions that have not moved are
 * looked up. */
static void order_depth_first(Rewrite *rw, const Function *function)
{
    Ordering ordering = {.rw = rw};
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && function->is_ssa; i++)
        if (flow->reverse_postorder[i]->length >= SHORTEST_BLOCK)
            reorder_block(&ordering, flow->reverse_postorder[i]);
}

static const Rule rules[] = {
    {"order-depth-first",
     "finish one computation before starting the next, where that frees registers",
     .at_function = order_depth_first},
};

static const RuleSet reorder_rules = RULE_SET(rules);

const Pass reorder_pass = {
    .name = "reorder",
    .summary = "reorder instructions within a block to need fewer registers",
    .sets = SETS(&reorder_rules),
};
