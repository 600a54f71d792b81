/* Commit: the checks that every rewrite must pass, and then the edits. */
#include "check/legal.h"
#include "ir/edit.h"
#include "rewrite/cost.h"
#include "rewrite/lanes/check.h"

/* ---- Legality ---- */

/* The draft as it will be once the staged changes of class are made. */
static const Inst *with_staged_classes(Rewrite *rw, const Inst *draft)
{
    Inst *copy = draft_copy(rw, draft);
    FOR_EACH_OPERAND (operand, copy) {
        const Reg *reg = is_virtual(*operand) ? operand->reg : NULL;
        if (!reg || rewrite_class_of(rw, reg) == reg->class)
            continue;
        Reg *moved = ARENA_NEW(rw->drafts, Reg);
        *moved = (Reg){.class = rewrite_class_of(rw, reg)};
        FOR_EACH_OPERAND (same, copy)
            if (is_virtual(*same) && same->reg == reg)
                same->reg = moved;
    }
    return copy;
}

static Violation violation_of(Rewrite *rw, const Inst *draft, const Inst *original)
{
    if (rw->changes_classes)
        draft = with_staged_classes(rw, draft);
    Violation violation = legal_check(rw->function, draft);
    /* An input that was written for another GPU is not ours to mend. */
    if (violation && original && op_of(original) != UNMODELLED &&
        !form_exists(rw->target, original->form))
        return legal_check_operands(rw->function, draft);
    return violation;
}

bool draft_is_legal(Rewrite *rw, const Inst *draft)
{
    if (!draft->dst_count || draft->dst[draft->dst_count - 1].kind != OPERAND_NONE)
        return !violation_of(rw, draft, rw->anchor);
    /* Any results will do for the question, so they are not kept. */
    uint32_t registers = rw->new_registers.count;
    Inst *whole = draft_copy(rw, draft);
    draft_fill_results(rw, whole, NULL);
    rw->new_registers.count = registers;
    return !violation_of(rw, whole, rw->anchor);
}

static bool check_legality(Rewrite *rw, const Change *change)
{
    const Inst *original = change->kind == CHANGE_REPLACE ? change->inst : rw->anchor;
    Violation violation = violation_of(rw, change->draft, original);
    return !violation || refuse(rw, original, "%s %s", opcode_of(rw, change->draft), violation);
}

/* ---- VCC and SCC ---- */

static States written_as_first_result(const Inst *inst)
{
    return inst->dst_count && is_physical(inst->dst[0]) ? phys_state(inst->dst[0].phys) : 0;
}

static States flagged_dead(const Inst *inst)
{
    States states = 0;
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && (operand->flags & OPERAND_DEAD) &&
            !phys_equal(operand->phys, PHYS_NONE))
            states |= phys_state(operand->phys);
    return states;
}

/* The states that `draft` leaves just as `old` did: by the same operation, or as the result that
 * every rule preserves. */
static States written_alike(const Inst *old, const Inst *draft)
{
    if (op_of(draft) == op_of(old) || op_of(draft) == operations[op_of(old)].swapped)
        return STATE_VCC | STATE_SCC;
    return written_as_first_result(old) & written_as_first_result(draft);
}

static States live_past(Rewrite *rw, const Change *change)
{
    const Timeline *timeline = rewrite_timeline(rw);
    if (change->kind != CHANGE_INSERT)
        return timeline_live_after(timeline, change->inst);
    return change->inst ? timeline_live_before(timeline, change->inst)
                        : timeline_live_out(timeline, change->block);
}

/* The states whose values change if `old` gives way to a draft that writes `writes`, or to none. */
static States disturbed_by_removal(const Inst *old, const Inst *draft, States writes)
{
    States disturbed = writes | old->writes;
    if (draft)
        disturbed &= (States) ~(writes & old->writes & written_alike(old, draft));
    if (disturbed & STATE_SCC)
        disturbed &= (States) ~(flagged_dead(old) & STATE_SCC);
    return disturbed;
}

static bool check_states(Rewrite *rw, const Change *change)
{
    States guarded = (STATE_VCC | STATE_SCC) & (States)~rw->vouched;
    States new_reads = 0, disturbed = 0;
    if (change->draft)
        inst_find_states(change->draft, &new_reads, &disturbed);
    if (change_removes(change)) {
        new_reads &= (States)~change->inst->reads;
        disturbed = disturbed_by_removal(change->inst, change->draft, disturbed);
    }
    if (new_reads & guarded)
        return refuse(rw, change->inst, "%s is not known to hold the value",
                      state_name(new_reads & guarded));
    disturbed &= guarded;
    if (disturbed)
        disturbed &= live_past(rw, change);
    return !disturbed || refuse(rw, change->inst, "%s is live", state_name(disturbed));
}

/* ---- Side defs ---- */

static bool defines(const Inst *draft, Operand def)
{
    if (!draft)
        return false;
    FOR_EACH_OPERAND (operand, draft)
        if (is_def(*operand) && same_name(*operand, def))
            return true;
    return false;
}

static bool is_side_def_kept(const Rewrite *rw, const Change *removal, Operand def)
{
    bool is_kept = defines(removal->draft, def);
    for (uint32_t i = 0; !is_kept && i < rw->changes.count; i++)
        is_kept = defines(rw->changes.items[i].draft, def);
    return is_kept;
}

/* One that only widens the first result goes with it. check_states sees to VCC and SCC. */
static bool is_side_def_needed(const Rewrite *rw, const Inst *inst, Operand def)
{
    if (is_physical(def))
        return !(def.flags & OPERAND_DEAD) &&
               !(phys_state(def.phys) & (rw->vouched | STATE_VCC | STATE_SCC));
    return def.reg->use_count && !(is_virtual(inst->dst[0]) && inst->dst[0].reg == def.reg);
}

/* A rule goes by the operation, whose meaning says nothing of a def that has been added to it. */
static bool check_side_defs(Rewrite *rw, const Change *removal)
{
    const Inst *inst = removal->inst;
    FOR_EACH_BETWEEN (extra, inst->extra, inst->extra + inst->extra_count)
        if (is_def(*extra) && is_side_def(inst, extra) && is_side_def_needed(rw, inst, *extra) &&
            !is_side_def_kept(rw, removal, *extra))
            return refuse(rw, inst, "%s also defines %s", mention(rw, inst), name_of(rw, *extra));
    return true;
}

/* ---- All the checks ---- */

static bool check_forward(Rewrite *rw, Reg *reg, Operand value)
{
    if (value.reg == reg)
        return refuse(rw, reg->def, "%s is made from itself", name_of(rw, value));
    return rewrite_narrow(rw, value, rewrite_class_of(rw, reg)) ||
           refuse(rw, reg->def, "%s is not of a class that the users of %s can take",
                  name_of(rw, value), name_of(rw, virtual_register(reg)));
}

static bool check_instruction(Rewrite *rw, const Change *change)
{
    Bundling bundling = change->inst ? (Bundling)change->inst->bundling : BUNDLE_NONE;
    if (change->kind == CHANGE_INSERT ? bundling == BUNDLE_MEMBER : bundling != BUNDLE_NONE)
        return refuse(rw, change->inst, "%s is in a bundle", mention(rw, change->inst));
    return (!change->draft || check_legality(rw, change)) && check_states(rw, change) &&
           (!change_removes(change) || check_side_defs(rw, change));
}

static bool check_changes(Rewrite *rw)
{
    for (uint32_t i = 0; i < rw->new_registers.count; i++)
        if (!rw->new_registers.items[i].reg->class->halves)
            return refuse(rw, NULL, "no register class suits a new value");
    /* Forwarding may narrow a class, which the drafts must then be judged with. */
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Change *change = &rw->changes.items[i];
        if (change->kind == CHANGE_FORWARD && !check_forward(rw, change->reg, change->value))
            return false;
    }
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Change *change = &rw->changes.items[i];
        if ((change_removes(change) || change->draft) && !check_instruction(rw, change))
            return false;
    }
    return check_lanes(rw);
}

/* ---- Edits ---- */

static void touch(Rewrite *rw, Inst *inst)
{
    if (inst && rw->pass->settles)
        VECTOR_PUSH(rw->arena, rw->touched, inst);
}

static void touch_users(Rewrite *rw, const Reg *reg)
{
    for (const Use *use = rw->pass->settles ? reg->uses : NULL; use; use = use->next)
        touch(rw, use->user);
}

/* Notes the registers that an instruction names, before it goes. */
static void release(Rewrite *rw, const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand))
            VECTOR_PUSH(rw->arena, rw->released, operand->reg);
}

static void note_edit(Rewrite *rw, Inst *inst)
{
    if (rw->timeline)
        timeline_note_edit(rw->timeline, inst);
    touch(rw, inst);
    for (unsigned i = 0; i < inst->dst_count; i++)
        if (is_virtual(inst->dst[i]))
            touch_users(rw, inst->dst[i].reg);
}

/* The timeline can follow an instruction into another block, but not a block into a new order. */
static void apply_move(Rewrite *rw, Inst *inst, Inst *place)
{
    if (!place || place->block == inst->block)
        rw->timeline = NULL;
    ir_move_before(inst, place);
    if (rw->timeline)
        timeline_note_arrival(rw->timeline, inst);
}

/* Inserting and moving come first, while every place still stands, and forwarding last, so that it
 * also reaches what the drafts read. */
static void apply_changes(Rewrite *rw)
{
    Function *function = (Function *)rw->function;
    const Change *first = rw->changes.items, *end = first + rw->changes.count;
    for (const Change *change = first; change != end; change++) {
        if (change->kind == CHANGE_INSERT)
            note_edit(rw, ir_insert_before(function, change->block, change->inst, change->draft));
        else if (change->kind == CHANGE_MOVE)
            apply_move(rw, change->inst, change->place);
    }
    for (const Change *change = first; change != end; change++) {
        if (change->kind == CHANGE_REPLACE) {
            release(rw, change->inst);
            ir_replace(function, change->inst, change->draft);
            note_edit(rw, change->inst);
        } else if (change->kind == CHANGE_ERASE) {
            release(rw, change->inst);
            ir_erase(change->inst);
        } else if (change->kind == CHANGE_REVALUE) {
            ir_drop_debug_uses(change->reg);
        } else if (change->kind == CHANGE_CLASS) {
            ir_set_class(change->reg, change->class);
        } else if (change->kind == CHANGE_HINT) {
            ir_set_hint(function, change->reg, change->value);
        }
    }
    for (const Change *change = first; change != end; change++) {
        if (change->kind == CHANGE_FORWARD) {
            touch_users(rw, change->reg);
            ir_replace_uses(function, change->reg, change->value);
        }
    }
}

/* A register that has lost its def must not be watched. One that has lost a use may now be dead, or
 * have a sole user. */
static void settle_released(Rewrite *rw)
{
    while (rw->released.count) {
        Reg *reg = VECTOR_POP(rw->released);
        /* llc leaves the register's name there, which means the same. */
        if (!reg->def_count && !rw->driver->options.as_llc)
            ir_drop_debug_uses(reg);
        touch(rw, reg->def);
        if (reg->use_count == 1)
            touch_users(rw, reg);
    }
}

HOT_PATH bool rewrite_commit(Rewrite *rw)
{
    Driver *driver = rw->driver;
    if (!rw->changes.count || driver->rewrites >= driver->rewrite_limit)
        return false;
    if ((rw->pass->weighs && !require_gain(rw)) || !check_changes(rw))
        return false;
    if (rw->pass->erases_dead)
        rewrite_erase_unused(rw);
    for (uint32_t i = 0; i < rw->new_registers.count; i++)
        ir_add_new_register((Function *)rw->function, rw->new_registers.items[i].reg);

    driver->rewrites++;
    if (driver->observer.rewrite) {
        Attempt attempt = {rw->function, rw->pass, rw->rule, rw->anchor};
        driver->observer.rewrite(driver->observer.context, &attempt, rw->changes.items,
                                 rw->changes.count);
    }
    apply_changes(rw);
    settle_released(rw);
    rewrite_begin(rw, rw->anchor);
    return true;
}
