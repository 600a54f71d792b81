#include "report/history.h"

static void note_change(Past *insts, const Rule *rule, const Change *change)
{
    switch (change->kind) {
    case CHANGE_MOVE:
        insts[change->inst->id] = (Past){.rule = rule, .moved = true};
        break;
    case CHANGE_REPLACE:
    case CHANGE_ERASE:
        insts[change->inst->id].rule = rule;
        break;
    case CHANGE_FORWARD:
        FOR_EACH_USE (use, change->reg)
            insts[use->user->id].rule = rule;
        break;
    case CHANGE_CLASS:
        if (change->reg->def)
            insts[change->reg->def->id].rule = rule;
        break;
    default: /* what is inserted has no id yet */
        break;
    }
}

void history_note(History *history, const Attempt *attempt, const Change *changes, size_t count)
{
    while (history->insts.count < attempt->function->inst_ids)
        VECTOR_PUSH(history->arena, history->insts, (Past){.rule = history->latest});
    history->latest = attempt->rule;
    for (size_t i = 0; i < count; i++)
        note_change(history->insts.items, attempt->rule, &changes[i]);
}
