/* Finds what the staged changes would leave unused, before any of them is made. */
#include "analysis/properties.h"
#include "rewrite/rewrite.h"

/* Adds `step` to the staged uses of each register that `inst` reads; a step of 0 clears them. */
static void count_reads(const Inst *inst, int step)
{
    if (!inst || has_trait(inst, TRAIT_DEBUG))
        return;
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && !is_def(*operand))
            operand->reg->staged_uses = step ? operand->reg->staged_uses + step : 0;
}

static const Inst *removed_by(const Change *change)
{
    return change_removes(change) ? change->inst : NULL;
}

static int32_t uses_left(const Reg *reg)
{
    return (int32_t)reg->use_count + reg->staged_uses;
}

static void count_staged_uses(const Rewrite *rw)
{
    const Change *changes = rw->changes.items;
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        count_reads(removed_by(&changes[i]), -1);
        count_reads(changes[i].draft, 1);
    }
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        if (changes[i].kind != CHANGE_FORWARD)
            continue;
        int32_t moved = uses_left(changes[i].reg);
        changes[i].reg->staged_uses -= moved;
        changes[i].value.reg->staged_uses += moved;
    }
}

static void clear_staged_uses(const Rewrite *rw)
{
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Change *change = &rw->changes.items[i];
        count_reads(removed_by(change), 0);
        count_reads(change->draft, 0);
        if (change->kind == CHANGE_FORWARD)
            change->reg->staged_uses = change->value.reg->staged_uses = 0;
    }
}

static bool results_are_unused(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_def(*operand))
            continue;
        if (is_virtual(*operand) ? uses_left(operand->reg) != 0 : !(operand->flags & OPERAND_DEAD))
            return false;
    }
    return true;
}

static void erase_def_if_unused(Rewrite *rw, const Reg *reg)
{
    const Inst *def = reg->def;
    if (!def || uses_left(reg) || rewrite_staged(rw, def) || def->bundling != BUNDLE_NONE)
        return;
    if (results_are_unused(def) && inst_is_pure(def)) {
        rewrite_erase(rw, def);
        count_reads(def, -1);
    }
}

void rewrite_erase_unused(Rewrite *rw)
{
    count_staged_uses(rw);
    /* The list grows as it is read, so each erased def has its own sources looked at in turn. */
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Inst *removed = removed_by(&rw->changes.items[i]);
        if (rw->changes.items[i].kind == CHANGE_FORWARD)
            erase_def_if_unused(rw, rw->changes.items[i].reg);
        if (!removed)
            continue;
        FOR_EACH_OPERAND (operand, removed)
            if (is_virtual(*operand) && !is_def(*operand))
                erase_def_if_unused(rw, operand->reg);
    }
    clear_staged_uses(rw);
}
