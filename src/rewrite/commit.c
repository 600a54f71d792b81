/* Commit: the checks that every rewrite must pass, and then the edits. */
#include "ir/edit.h"
#include "rewrite/implicit_defs.h"
#include "rewrite/lanes/check.h"
#include "rewrite/legality.h"

/* ---- Checks ---- */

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
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_virtual(*operand))
            continue;
        if (rw->pass->settles)
            VECTOR_PUSH(rw->arena, rw->released, operand->reg);
        if (is_def(*operand) && reg_rarities(operand->reg).debug_uses)
            VECTOR_PUSH(rw->arena, rw->debugged, operand->reg);
    }
}

static void note_arrival(Rewrite *rw, const Inst *inst)
{
    if (rw->liveness)
        liveness_note_arrival(rw->liveness, inst);
    if (rw->order)
        order_note_arrival(rw->order, inst);
}

static void touch_with_users(Rewrite *rw, Inst *inst)
{
    touch(rw, inst);
    for (unsigned i = 0; i < inst->dst_count; i++)
        if (is_virtual(inst->dst[i]))
            touch_users(rw, inst->dst[i].reg);
}

static const Operand *find_read(const Inst *inst, const Reg *reg)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && operand->reg == reg)
            return operand;
    return NULL;
}

/* Whether it is a copy that takes a last read off the instruction that it goes before. */
static bool takes_over_kill(const Rewrite *rw, const Change *insert)
{
    const Inst *copy = insert->draft;
    const Change *edit = insert->inst ? rewrite_staged(rw, insert->inst) : NULL;
    if (!edit || !edit->draft || op_of(copy) != COPY || !is_virtual(copy->src[0]) ||
        !(copy->src[0].flags & OPERAND_KILLED))
        return false;
    const Operand *read = find_read(edit->inst, copy->src[0].reg);
    return read && read->flags & OPERAND_KILLED && !find_read(edit->draft, read->reg);
}

static void apply_insert(Rewrite *rw, const Change *change)
{
    bool kills = takes_over_kill(rw, change);
    Inst *inst =
        ir_insert_before((Function *)rw->function, change->block, change->inst, change->draft);
    if (kills)
        ir_flag_kill(inst->src);
    note_arrival(rw, inst);
    touch_with_users(rw, inst);
}

static void apply_replace(Rewrite *rw, Inst *inst, const Inst *draft)
{
    release(rw, inst);
    ir_replace((Function *)rw->function, inst, draft);
    if (rw->liveness)
        liveness_note_reads(rw->liveness, inst);
    touch_with_users(rw, inst);
}

/* The analyses can follow an instruction into another block, but not a block into a new order. */
static void apply_move(Rewrite *rw, Inst *inst, Block *block, Inst *place)
{
    if (block == inst->block) {
        rw->liveness = NULL;
        rw->order = NULL;
    }
    ir_move_before(inst, block, place);
    note_arrival(rw, inst);
}

/* Inserting and moving come first, while every place still stands, and forwarding last, so that it
 * also reaches what the drafts read. */
static void apply_changes(Rewrite *rw)
{
    Function *function = (Function *)rw->function;
    const Change *first = rw->changes.items, *end = first + rw->changes.count;
    for (const Change *change = first; change != end; change++) {
        if (change->kind == CHANGE_INSERT)
            apply_insert(rw, change);
        else if (change->kind == CHANGE_MOVE)
            apply_move(rw, change->inst, change->block, change->place);
    }
    for (const Change *change = first; change != end; change++) {
        if (change->kind == CHANGE_REPLACE) {
            apply_replace(rw, change->inst, change->draft);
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

/* A register that has lost a use may now be dead, or have a sole user. */
static void settle_released(Rewrite *rw)
{
    while (rw->released.count) {
        Reg *reg = VECTOR_POP(rw->released);
        touch(rw, reg->def);
        if (reg->use_count == 1)
            touch_users(rw, reg);
    }
}

OUT_OF_LINE bool rewrite_commit(Rewrite *rw)
{
    Driver *driver = rw->driver;
    if (!rw->changes.count || driver->rewrites >= driver->rewrite_limit || !check_changes(rw))
        return false;
    if (rw->pass->erases_dead)
        rewrite_erase_unused(rw);
    for (uint32_t i = 0; i < rw->new_registers.count; i++)
        ir_add_new_register((Function *)rw->function, rw->new_registers.items[i].reg);

    driver->rewrites++;
    if (driver->observer.rewrite) {
        Attempt attempt = {rw->function,      rw->pass,          rw->rule,      rw->anchor,
                           rw->matched.items, rw->matched.count, rw->known_bits};
        driver->observer.rewrite(driver->observer.context, &attempt, rw->changes.items,
                                 rw->changes.count);
    }
    apply_changes(rw);
    rewrite_count_reservations(rw, 1);
    settle_released(rw);
    rewrite_begin(rw, rw->anchor);
    return true;
}

void rewrite_report_match(Rewrite *rw)
{
    Attempt attempt = {rw->function, rw->pass,          rw->rule,
                       rw->anchor,   rw->matched.items, rw->matched.count};
    rw->driver->observer.match(rw->driver->observer.context, &attempt);
}
