/* Reductions that leave each instruction where it is, and make it shorter to read. */
#include "reduce/reductions.h"

/* The last use of a value stays, to observe it. */
static bool is_chosen_operand(const Operand *extra, void *choice)
{
    return !(is_virtual(*extra) && extra->reg->use_count == 1) && is_chosen(choice);
}

void drop_implicit_operands(Edit *edit, Choice *choice)
{
    FOR_EACH_BLOCK (block, edit->function)
        drop_optional_operands(edit->function, block, is_chosen_operand, choice);
}

void drop_live_ins(Edit *edit, Choice *choice)
{
    FOR_EACH_BLOCK (block, edit->function) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < block->live_ins.count; i++) {
            LiveIn live_in = block->live_ins.items[i];
            if ((edit->function->tracks_liveness && is_read_from_start(block, live_in.reg)) ||
                !is_chosen(choice))
                block->live_ins.items[count++] = live_in;
        }
        block->live_ins.count = count;
    }
}

/* What only guides llc: branch weights, kill flags, and registers' preferences and types. */
void drop_hints(Edit *edit, Choice *choice)
{
    Function *function = edit->function;
    if (is_chosen(choice))
        FOR_EACH_BLOCK (block, function)
            for (uint32_t i = 0; i < block->successors.count; i++)
                block->successors.items[i].weight = 0;
    if (is_chosen(choice))
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INST (inst, block)
                FOR_EACH_OPERAND (operand, inst)
                    operand->flags &= (uint8_t)~(OPERAND_KILLED | OPERAND_RENAMABLE);
    if (!is_chosen(choice))
        return;
    for (uint32_t i = 0; i < function->regs.count; i++) {
        Reg *reg = function->regs.items[i];
        ir_set_hint(function, reg, NO_OPERAND);
        if (reg->rarities && reg->class->halves) /* a generic register must have a type */
            reg->rarities->type = NULL;
    }
}

void drop_flags(Edit *edit, Choice *choice)
{
    FOR_EACH_BLOCK (block, edit->function)
        FOR_EACH_INST (inst, block)
            for (uint32_t rest = inst->flags; rest; rest &= rest - 1)
                if (is_chosen(choice))
                    inst->flags &= ~(rest & -rest);
}

void drop_work_group_size(Edit *edit, Choice *choice)
{
    if (edit->function->max_work_group_size && is_chosen(choice))
        edit->function->max_work_group_size = 0;
}

/* Repair makes each input again, from the lowest free register. */
void renumber_inputs(Edit *edit, Choice *choice)
{
    if (!edit->function->blocks.count || !is_chosen(choice))
        return;
    Block *entry = edit->function->blocks.items[0];
    while (entry->first && is_input(entry->first))
        edit_erase(edit, entry->first);
    drop_live_ins(edit, &(Choice){0, SIZE_MAX});
}

void renumber(Edit *edit, Choice *choice)
{
    if (is_chosen(choice))
        ir_renumber(edit->function);
}
