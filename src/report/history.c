#include "report/history.h"

static void note_change(const Rule **rules, const Rule *rule, const Change *change)
{
    switch (change->kind) {
    case CHANGE_REPLACE:
    case CHANGE_ERASE:
        rules[change->inst->id] = rule;
        break;
    case CHANGE_FORWARD:
        FOR_EACH_USE (use, change->reg)
            rules[use->user->id] = rule;
        break;
    case CHANGE_CLASS:
        if (change->reg->def)
            rules[change->reg->def->id] = rule;
        break;
    default: /* what is inserted has no id yet */
        break;
    }
}

void history_note(History *history, const Attempt *attempt, const Change *changes, size_t count)
{
    while (history->rules.count < attempt->function->inst_ids)
        VECTOR_PUSH(history->arena, history->rules, history->latest);
    history->latest = attempt->rule;
    for (size_t i = 0; i < count; i++)
        note_change(history->rules.items, attempt->rule, &changes[i]);
}
