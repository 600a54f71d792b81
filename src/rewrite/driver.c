/* The driver: picks the rules that may apply to each instruction, and walks the function. */
#include "base/bits.h"
#include "ir/edit.h"
#include "rewrite/cost.h"
#include "rewrite/scan_limits.h"

#include <assert.h>

/* A set of a pass's rules, one bit for each in order. */
typedef uint64_t RuleMask;

enum { MOST_RULES = 64, HALF_TRAIT_SETS = 1 << (TRAIT_COUNT + 1) / 2 };

/* Which rules to try on an instruction. Its traits are looked up in two halves. */
typedef struct RuleIndex {
    RuleMask by_op[OP_COUNT], by_low_traits[HALF_TRAIT_SETS], by_high_traits[HALF_TRAIT_SETS];
} RuleIndex;

/* The rules of a pass that are switched on. */
struct Plan {
    const Pass *pass;
    const Rule *rules[MOST_RULES + 1]; /* ends in NULL */
    unsigned count;
    RuleMask at_use, at_function;
    RuleIndex *by_inst, *by_user; /* NULL if no rule needs it */
};

/* Rules that settle make far fewer rewrites than this for each instruction. */
enum { MOST_REWRITES_EACH = 64 };

/* How many of the last rewrites are named, when rules do not settle. */
enum { LONGEST_CYCLE = 16 };

typedef enum VisitState { UNVISITED, VISITED, QUEUED } VisitState;

/* One pass over one function. */
typedef struct PassRun {
    Rewrite rw;
    Plan *plan;
    uint64_t most_rewrites;
    const Rule *last_fired[LONGEST_CYCLE]; /* by the count of rewrites, going round */
    VECTOR(uint8_t) visit_states;          /* VisitState, by instruction id */
    InstList queue;
    InstList users; /* of the result whose uses are being tried */
} PassRun;

/* ---- Planning ---- */

bool driver_allows(const Driver *driver, const Rule *rule)
{
    const DriverOptions *options = &driver->options;
    for (const Rule *const *disabled = options->disabled; disabled && *disabled; disabled++)
        if (*disabled == rule)
            return false;
    return rule->scope != (options->as_llc ? RULE_NOT_IN_LLC : RULE_LLC_HABIT);
}

static void add_to_index(Arena *arena, RuleIndex **index, RuleMask rule, const Op *ops,
                         Traits traits)
{
    if (!*index)
        *index = ARENA_NEW(arena, RuleIndex);
    for (unsigned half = 0; (traits || !ops) && half < HALF_TRAIT_SETS; half++) {
        (*index)->by_low_traits[half] |= !traits || half & traits ? rule : 0;
        (*index)->by_high_traits[half] |= half & traits / HALF_TRAIT_SETS ? rule : 0;
    }
    for (; ops && *ops != UNMODELLED; ops++)
        (*index)->by_op[*ops] |= rule;
}

static RuleMask rules_for(const RuleIndex *index, const Inst *inst)
{
    return index->by_op[op_of(inst)] | index->by_low_traits[inst->traits % HALF_TRAIT_SETS] |
           index->by_high_traits[inst->traits / HALF_TRAIT_SETS];
}

static bool share_function(const Rule *a, const Rule *b)
{
    return !a->at_function && a->at_inst == b->at_inst && a->at_use == b->at_use;
}

static void add_to_plan(Arena *arena, Plan *plan, const Rule *rule)
{
    unsigned place = plan->count++;
    assert(place < MOST_RULES);
    RuleMask bit = (RuleMask)1 << place;
    plan->rules[place] = rule;
    if (place && share_function(rule, plan->rules[place - 1]))
        return;
    plan->at_use |= rule->at_use ? bit : 0;
    plan->at_function |= rule->at_function ? bit : 0;
    if (!rule->at_function)
        add_to_index(arena, &plan->by_inst, bit, rule->ops, rule->traits);
    if (rule->at_use)
        add_to_index(arena, &plan->by_user, bit, rule->users, rule->user_traits);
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
            if (driver_allows(driver, &(*set)->rules[i]))
                add_to_plan(driver->arena, plan, &(*set)->rules[i]);
    VECTOR_PUSH(driver->arena, driver->plans, plan);
    return plan;
}

/* ---- Trying rules ---- */

/* Makes the first of `rules` the current one, and starts its attempt. */
static const Rule *begin_first(PassRun *run, RuleMask rules, const Inst *anchor)
{
    run->rw.cases = &run->plan->rules[trailing_zeros(rules)];
    run->rw.rule = *run->rw.cases;
    rewrite_begin(&run->rw, anchor);
    return run->rw.rule;
}

bool rewrite_choose_case(Rewrite *rw, unsigned case_id)
{
    for (const Rule *const *rule = rw->cases; *rule && share_function(*rule, rw->rule); rule++) {
        if ((*rule)->case_id == case_id) {
            rw->rule = *rule;
            return true;
        }
    }
    return false;
}

/* Commits what the current rule has staged, after it was tried on `inst`. */
static bool finish_attempt(Rewrite *rw, const Inst *inst)
{
    return (!rw->driver->options.as_llc || require_within_llc_scans(rw, inst)) &&
           (!rw->pass->weighs || require_gain(rw)) && rewrite_commit(rw);
}

static bool try_at_use(PassRun *run, RuleMask rules, const Inst *def, const Use *use)
{
    for (rules &= rules_for(run->plan->by_user, use->user); rules; rules &= rules - 1)
        if (begin_first(run, rules, use->user)->at_use(&run->rw, def, use) &&
            finish_attempt(&run->rw, def))
            return true;
    return false;
}

/* Tries a user's reads of the result in order, however they move as the user changes. */
static bool try_at_user(PassRun *run, RuleMask rules, const Inst *def, const Inst *user)
{
    if (user->use_count > MANY_OPERANDS)
        return false;
    const Reg *reg = def->dst[0].reg;
    bool fired = false;
    unsigned finished = 0, seen = 0;
    for (unsigned next = 0; next < user->use_count && reg->def == def;) {
        const Use *use = &user->uses[next++];
        if (use->operand->reg != reg || seen++ < finished)
            continue;
        uint32_t uses_before = reg->use_count;
        if (try_at_use(run, rules, def, use)) {
            fired = true;
            next = seen = 0;
        }
        finished += reg->use_count >= uses_before;
    }
    return fired;
}

/* Tries a run of at_use rules on each use. They edit the use list, so its users are noted first. */
static bool try_at_uses(PassRun *run, RuleMask rules, const Inst *def)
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
        fired |= try_at_user(run, rules, def, run->users.items[i]);
    return fired;
}

/* Tries the first of `rules`, with any at_use rules that stand together with it, and takes those
 * out of the set. */
static bool take_turn(PassRun *run, RuleMask *rules, const Inst *inst)
{
    RuleMask all = *rules;
    if (!(all & -all & run->plan->at_use)) {
        *rules &= all - 1;
        return begin_first(run, all, inst)->at_inst(&run->rw, inst) &&
               finish_attempt(&run->rw, inst);
    }
    RuleMask others = all & ~run->plan->at_use, turn = all & ((others & -others) - 1);
    *rules &= ~turn;
    return try_at_uses(run, turn, inst);
}

static bool is_spinning(const PassRun *run)
{
    return run->rw.driver->rewrites > run->most_rewrites;
}

static bool try_file_rules(PassRun *run, const Inst *inst)
{
    const FileRules *files = &run->rw.driver->file_rules;
    return run->rw.pass->rule_files && files->rewrite_at(files->context, &run->rw, inst);
}

/* Tries each rule in order. After a rewrite, a pass that settles starts again from its first rule,
 * and any other goes on to the next. Returns whether any fired. */
static bool try_rules(PassRun *run, RuleMask rules, const Inst *inst)
{
    const Plan *plan = run->plan;
    bool fired = false;
    for (;;) {
        RuleMask before = rules;
        bool fires = try_file_rules(run, inst);
        while (rules && !fires)
            fires = take_turn(run, &rules, inst);
        if (!fires)
            break;
        run->last_fired[run->rw.driver->rewrites % LONGEST_CYCLE] = run->rw.rule;
        fired = true;
        if (!inst->block || is_spinning(run))
            break;
        RuleMask passed = plan->pass->settles ? 0 : low_mask(bit_length(before ^ rules));
        rules = rules_for(plan->by_inst, inst) & ~passed;
    }
    return fired;
}

/* ---- The worklist ---- */

/* Queues what rewrites have touched, unless the walk has yet to reach it. */
static void queue_touched(PassRun *run, const Inst *just_visited)
{
    Rewrite *rw = &run->rw;
    while (rw->touched.count && run->visit_states.count < rw->function->inst_ids)
        VECTOR_PUSH(rw->arena, run->visit_states, VISITED);
    for (uint32_t i = 0; i < rw->touched.count; i++) {
        Inst *inst = rw->touched.items[i];
        if (inst != just_visited && run->visit_states.items[inst->id] == VISITED) {
            run->visit_states.items[inst->id] = QUEUED;
            VECTOR_PUSH(rw->arena, run->queue, inst);
        }
    }
    rw->touched.count = 0;
}

static inline void visit(PassRun *run, const Inst *inst)
{
    if (!inst->block || has_trait(inst, TRAIT_DEBUG))
        return;
    RuleMask rules = rules_for(run->plan->by_inst, inst);
    if ((rules || run->rw.pass->rule_files) && try_rules(run, rules, inst))
        queue_touched(run, inst);
    if (inst->id < run->visit_states.count)
        run->visit_states.items[inst->id] = VISITED;
}

/* ---- Walks ---- */

/* An erased instruction still points to its old neighbours, so a walk can go on from it. */
HOT_PATH static void walk_forward(PassRun *run, Block *const *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (const Inst *inst = flow_block_in_walk(blocks, count, i, 1)->first;
             inst && !is_spinning(run); inst = inst_step(inst, FORWARD))
            visit(run, inst);
}

HOT_PATH static void walk_backward(PassRun *run, const Block *block)
{
    for (const Inst *inst = block->last; inst && !is_spinning(run);
         inst = inst_step(inst, BACKWARD))
        visit(run, inst);
}

static void walk(PassRun *run)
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
            walk_backward(run, flow_block_in_walk(flow->reverse_postorder, flow->count, rank, -1));
    } else {
        walk_forward(run, order == WALK_DEPTH_FIRST ? flow->depth_first : flow->dominator_preorder,
                     flow->count);
    }
}

static bool has_had_any(const Function *function, const Op *ops)
{
    while (*ops != UNMODELLED && !function->has_had[*ops])
        ops++;
    return *ops != UNMODELLED;
}

static void run_function_rules(PassRun *run)
{
    for (RuleMask rules = run->plan->at_function; rules; rules &= rules - 1) {
        const Rule *rule = begin_first(run, rules, NULL);
        if (!rule->ops || has_had_any(run->rw.function, rule->ops))
            rule->at_function(&run->rw, run->rw.function);
    }
    run->rw.touched.count = 0;
}

static void run_instruction_rules(PassRun *run)
{
    const Function *function = run->rw.function;
    if (run->plan->pass->settles) {
        uint64_t size = function->inst_ids + function->uses_made;
        run->most_rewrites = run->rw.driver->rewrites + MOST_REWRITES_EACH * size;
        run->visit_states.items = ARENA_ARRAY(run->rw.arena, uint8_t, function->inst_ids);
        run->visit_states.count = run->visit_states.capacity = function->inst_ids;
    }
    walk(run);
    for (uint32_t i = 0; i < run->queue.count && !is_spinning(run); i++)
        visit(run, run->queue.items[i]);
}

/* Those of registers that have lost their def. llc leaves the name there, which means the same. */
static void drop_stale_debug_uses(const Rewrite *rw)
{
    for (uint32_t i = 0; i < rw->debugged.count; i++)
        if (!rw->debugged.items[i]->def_count)
            ir_drop_debug_uses(rw->debugged.items[i]);
}

SELDOM static void complain_of_spinning(PassRun *run)
{
    Buffer names = {.arena = run->rw.arena};
    unsigned count = 0;
    bool is_ours = true;
    for (unsigned i = 0; i < LONGEST_CYCLE; i++) {
        const Rule *rule = run->last_fired[i];
        for (unsigned earlier = 0; earlier < i; earlier++)
            rule = run->last_fired[earlier] == rule ? NULL : rule;
        if (!rule)
            continue;
        buffer_format(&names, "%s%s", count++ ? " and " : "", rule->name);
        is_ours &= !rule->is_loaded;
    }
    diagnose(run->rw.driver->diagnostics, SEVERITY_ERROR, run->rw.function->location,
             "%s does not settle: %s %s; %s", run->rw.pass->name, buffer_text(&names).start,
             count > 1 ? "keep undoing each other" : "keeps firing on its own result",
             is_ours ? "this is a fault in gcn-opt" : "add a condition, or use -disable-rule");
}

bool driver_run(Driver *driver, const Pass *pass, Function *function)
{
    if (pass->needs & ~function->target.features && !driver->observer.refusal)
        return true;
    driver->pass_arena.exhausted = driver->draft_arena.exhausted = driver->arena->exhausted;
    driver->pass_arena.spares = driver->draft_arena.spares = driver->arena->spares;
    arena_reset(&driver->pass_arena);
    PassRun run = {.rw = {.function = function,
                          .target = &function->target,
                          .arena = &driver->pass_arena,
                          .drafts = &driver->draft_arena,
                          .driver = driver,
                          .pass = pass},
                   .plan = plan_for(driver, pass),
                   .most_rewrites = UINT64_MAX};
    if (pass->rule_files)
        driver->file_rules.begin_function(driver->file_rules.context, &run.rw);
    run_function_rules(&run);
    if (run.plan->by_inst)
        run_instruction_rules(&run);
    if (!driver->options.as_llc)
        drop_stale_debug_uses(&run.rw);

    if (is_spinning(&run))
        complain_of_spinning(&run);
    return !is_spinning(&run);
}

void driver_free(Driver *driver)
{
    arena_free(&driver->pass_arena);
    arena_free(&driver->draft_arena);
}
