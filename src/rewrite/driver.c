#include "rewrite/rewrite.h"

/* A rule, and its place in its pass. */
typedef struct Step {
    const Rule *rule;
    uint32_t place;
} Step;

/* The rules of a pass that are switched on, and those to try on each operation. */
struct Plan {
    const Pass *pass;
    VECTOR(const Rule *) rules;
    VECTOR(Step) steps;            /* one run for each operation met so far, ending in no rule */
    uint32_t first_step[OP_COUNT]; /* 0 until the operation is met */
};

/* Rules that settle make far fewer rewrites than this for each instruction. */
enum { MOST_REWRITES_EACH = 64 };

typedef enum Standing { AHEAD, VISITED, QUEUED } Standing;

/* One pass over one function. */
typedef struct Run {
    Rewrite rw;
    Plan *plan;
    uint64_t most_rewrites;
    const Rule *last_fired[2];
    VECTOR(uint8_t) standings; /* Standing, by instruction id */
    InstList queue;
    InstList users; /* of the result whose uses are being tried */
} Run;

/* ---- Planning ---- */

static bool is_switched_on(const Rule *rule, const DriverOptions *options)
{
    for (const Rule *const *disabled = options->disabled; disabled && *disabled; disabled++)
        if (*disabled == rule)
            return false;
    return rule->scope != (options->as_llc ? RULE_NOT_IN_LLC : RULE_LLC_HABIT);
}

static Plan *plan_for(Driver *driver, const Pass *pass)
{
    for (uint32_t i = 0; i < driver->plans.count; i++)
        if (driver->plans.items[i]->pass == pass)
            return driver->plans.items[i];
    Plan *plan = ARENA_NEW(driver->arena, Plan);
    plan->pass = pass;
    for (const RuleSet *const *set = pass->sets; *set; set++)
        for (size_t i = 0; i < (*set)->count; i++)
            if (is_switched_on(&(*set)->rules[i], &driver->options))
                VECTOR_PUSH(driver->arena, plan->rules, &(*set)->rules[i]);
    VECTOR_PUSH(driver->arena, plan->steps, (Step){0});
    VECTOR_PUSH(driver->arena, driver->plans, plan);
    return plan;
}

static bool applies_to(const Rule *rule, Op op, Traits traits)
{
    for (const Op *listed = rule->ops; listed && *listed != UNMODELLED; listed++)
        if (*listed == op)
            return true;
    return !rule->at_function && (rule->ops || rule->traits ? (rule->traits & traits) != 0 : true);
}

static void plan_operation(Arena *arena, Plan *plan, Op op)
{
    /* Unmodelled opcodes differ in their traits, so those are tested for each instruction. */
    Traits traits = op == UNMODELLED ? (Traits)~0U : operations[op].traits;
    plan->first_step[op] = plan->steps.count;
    for (uint32_t place = 0; place < plan->rules.count; place++)
        if (applies_to(plan->rules.items[place], op, traits))
            VECTOR_PUSH(arena, plan->steps, ((Step){plan->rules.items[place], place}));
    VECTOR_PUSH(arena, plan->steps, (Step){0});
}

/* The rules for an operation, from the one at `place` in the pass on. */
static const Step *steps_for(Run *run, Op op, uint32_t place)
{
    Plan *plan = run->plan;
    if (!plan->first_step[op])
        plan_operation(run->rw.driver->arena, plan, op);
    const Step *step = &plan->steps.items[plan->first_step[op]];
    while (step->rule && step->place < place)
        step++;
    return step;
}

/* ---- Trying rules ---- */

static bool try_at_use(Run *run, const Step *step, const Inst *def, const Use *use)
{
    Rewrite *rw = &run->rw;
    for (; step->rule && step->rule->at_use; step++) {
        rw->rule = step->rule;
        rewrite_begin(rw, use->user);
        if (step->rule->at_use(rw, def, use) && rewrite_commit(rw))
            return true;
    }
    return false;
}

/* Tries a user's reads of the result in order, however they move as the user changes. */
static bool try_at_user(Run *run, const Step *step, const Inst *def, const Inst *user)
{
    const Reg *reg = def->dst[0].reg;
    bool fired = false;
    unsigned finished = 0, seen = 0;
    for (unsigned next = 0; next < user->use_count && reg->def == def;) {
        const Use *use = &user->uses[next++];
        if (use->operand->reg != reg || seen++ < finished)
            continue;
        uint32_t uses_before = reg->use_count;
        if (try_at_use(run, step, def, use)) {
            fired = true;
            next = seen = 0;
        }
        finished += reg->use_count >= uses_before;
    }
    return fired;
}

/* Tries a run of at_use rules on each use. They rewrite the use list, so its users are noted first.
 */
static bool try_at_uses(Run *run, const Step *step, const Inst *def)
{
    const Reg *reg = def->dst_count && def_of(def->dst[0]) == def ? def->dst[0].reg : NULL;
    if (!reg)
        return false;
    run->users.count = 0;
    FOR_EACH_USE (use, reg)
        if (!run->users.count || VECTOR_LAST(run->users) != use->user)
            VECTOR_PUSH(run->rw.arena, run->users, use->user);
    bool fired = false;
    for (uint32_t i = 0; i < run->users.count && reg->def == def; i++)
        fired |= try_at_user(run, step, def, run->users.items[i]);
    return fired;
}

/* Tries the rule at `*step`, or the run of at_use rules there, and moves past. */
static bool try_step(Run *run, const Step **step, const Inst *inst)
{
    const Step *first = (*step)++;
    if (op_of(inst) == UNMODELLED && !applies_to(first->rule, UNMODELLED, inst->traits))
        return false;
    if (first->rule->at_use) {
        while ((*step)->rule && (*step)->rule->at_use)
            ++*step;
        return try_at_uses(run, first, inst);
    }
    run->rw.rule = first->rule;
    rewrite_begin(&run->rw, inst);
    return first->rule->at_inst(&run->rw, inst) && rewrite_commit(&run->rw);
}

static bool is_spinning(const Run *run)
{
    return run->rw.driver->rewrites > run->most_rewrites;
}

/* Tries each rule in order. After a rewrite, a pass that settles starts again from its first rule,
 * and any other goes on to the next. */
static void try_rules(Run *run, const Inst *inst)
{
    for (const Step *step = steps_for(run, op_of(inst), 0); step->rule;) {
        if (!try_step(run, &step, inst))
            continue;
        run->last_fired[1] = run->last_fired[0];
        run->last_fired[0] = run->rw.rule;
        if (!inst->block || is_spinning(run))
            return;
        step = steps_for(run, op_of(inst), run->plan->pass->settles ? 0 : step[-1].place + 1);
    }
}

/* ---- The worklist ---- */

/* Queues what rewrites have touched, unless the walk has yet to reach it. */
static void queue_touched(Run *run, const Inst *just_visited)
{
    Rewrite *rw = &run->rw;
    while (run->standings.count < rw->function->inst_ids)
        VECTOR_PUSH(rw->arena, run->standings, VISITED);
    for (uint32_t i = 0; i < rw->touched.count; i++) {
        Inst *inst = rw->touched.items[i];
        if (inst != just_visited && run->standings.items[inst->id] == VISITED) {
            run->standings.items[inst->id] = QUEUED;
            VECTOR_PUSH(rw->arena, run->queue, inst);
        }
    }
    rw->touched.count = 0;
}

static void visit(Run *run, const Inst *inst)
{
    if (!inst->block || has_trait(inst, TRAIT_DEBUG))
        return;
    try_rules(run, inst);
    if (run->plan->pass->settles) {
        queue_touched(run, inst);
        run->standings.items[inst->id] = VISITED;
    }
}

/* ---- Walks ---- */

/* An erased instruction still points to its old neighbours, so a walk can go on from it. */
static void walk_forward(Run *run, Block *const *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (const Inst *inst = blocks[i]->first; inst && !is_spinning(run); inst = inst->next)
            visit(run, inst);
}

static void walk_backward(Run *run, const Block *block)
{
    for (const Inst *inst = block->last; inst && !is_spinning(run); inst = inst->prev)
        visit(run, inst);
}

static void walk(Run *run)
{
    const Function *function = run->rw.function;
    Walk order = run->plan->pass->walk;
    if (order == WALK_LAYOUT) {
        walk_forward(run, function->blocks.items, function->blocks.count);
        return;
    }
    const Flow *flow = rewrite_flow(&run->rw);
    if (order == WALK_BACKWARD) {
        for (uint32_t rank = flow->count; rank-- > 0;)
            walk_backward(run, flow->reverse_postorder[rank]);
    } else {
        walk_forward(run, order == WALK_DEPTH_FIRST ? flow->depth_first : flow->dominator_preorder,
                     flow->count);
    }
}

static void run_function_rules(Run *run)
{
    for (uint32_t i = 0; i < run->plan->rules.count; i++) {
        run->rw.rule = run->plan->rules.items[i];
        rewrite_begin(&run->rw, NULL);
        if (run->rw.rule->at_function)
            run->rw.rule->at_function(&run->rw, run->rw.function);
    }
    run->rw.touched.count = 0;
}

static bool has_walking_rules(const Plan *plan)
{
    for (uint32_t i = 0; i < plan->rules.count; i++)
        if (!plan->rules.items[i]->at_function)
            return true;
    return false;
}

static uint64_t count_operands(const Function *function)
{
    uint64_t count = function->inst_ids;
    for (uint32_t i = 0; i < function->regs.count; i++)
        count += function->regs.items[i]->use_count;
    return count;
}

bool driver_run(Driver *driver, const Pass *pass, Function *function)
{
    driver->pass_arena.exhausted = driver->draft_arena.exhausted = driver->arena->exhausted;
    arena_reset(&driver->pass_arena);
    Run run = {.rw = {.function = function,
                      .target = &function->target,
                      .arena = &driver->pass_arena,
                      .drafts = &driver->draft_arena,
                      .driver = driver,
                      .pass = pass},
               .plan = plan_for(driver, pass),
               .most_rewrites = UINT64_MAX};
    run_function_rules(&run);
    if (!has_walking_rules(run.plan))
        return true;

    if (pass->settles) {
        run.most_rewrites = driver->rewrites + MOST_REWRITES_EACH * count_operands(function);
        run.standings.items = ARENA_ARRAY(run.rw.arena, uint8_t, function->inst_ids);
        run.standings.count = run.standings.capacity = function->inst_ids;
    }
    walk(&run);
    for (uint32_t i = 0; i < run.queue.count && !is_spinning(&run); i++)
        visit(&run, run.queue.items[i]);

    if (is_spinning(&run))
        diagnose(
            driver->diagnostics, SEVERITY_ERROR, function->location,
            "%s does not settle: the last rules to fire were %s and %s; this is a fault in gcn-opt",
            pass->name, run.last_fired[1]->name, run.last_fired[0]->name);
    return !is_spinning(&run);
}

void driver_free(Driver *driver)
{
    arena_free(&driver->pass_arena);
    arena_free(&driver->draft_arena);
}
