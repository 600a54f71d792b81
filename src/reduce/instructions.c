/* Reductions that take whole instructions away. */
#include "reduce/reductions.h"

static bool is_call_frame_marker(const Inst *inst)
{
    return text_starts_with(inst_name(inst), TEXT("ADJCALLSTACK"));
}

/* llc wants these in pairs, so all go or none. */
void erase_call_frames(Edit *edit, Choice *choice)
{
    if (!is_chosen(choice))
        return;
    FOR_EACH_BLOCK (block, edit->function) {
        for (Inst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (is_call_frame_marker(inst))
                edit_erase(edit, inst);
        }
    }
}

/* Repair would only put an input or an observer back. */
static bool is_erasable(const Inst *inst)
{
    return !has_trait(inst, TRAIT_TERMINATOR) && inst->bundling != BUNDLE_MEMBER &&
           !is_call_frame_marker(inst) && !(is_observer(inst) && is_virtual(inst->extra[0])) &&
           !(is_input(inst) && inst->dst[0].reg->use_count);
}

/* Clears the flags that ended the register's earlier life. */
static void keep_alive_until(const Inst *inst, PhysReg reg)
{
    for (bool is_whole = false; !is_whole && (inst = inst->prev);) {
        FOR_EACH_OPERAND (operand, inst) {
            if (!is_physical(*operand) || !phys_overlap(operand->phys, reg))
                continue;
            operand->flags &= (uint8_t)~(OPERAND_KILLED | OPERAND_DEAD);
            is_whole |= phys_covers(operand->phys, reg);
        }
    }
}

/* After register allocation, the inputs are the live-ins of the first block. */
static bool turn_results_into_live_ins(const Inst *inst)
{
    Block *block = inst->block;
    if (block->index || !block->function->is_allocated)
        return false;
    FOR_EACH_OPERAND (operand, inst) {
        if (is_physical(*operand) && is_def(*operand) && is_read_after(inst, operand->phys)) {
            add_live_in(block, operand->phys);
            keep_alive_until(inst, operand->phys);
        }
    }
    return true;
}

/* Backward, so that the reader of a physical register has gone before its writer is asked about. */
void erase_instructions(Edit *edit, Choice *choice)
{
    for (uint32_t i = edit->function->blocks.count; i--;) {
        for (Inst *inst = edit->function->blocks.items[i]->last, *previous; inst; inst = previous) {
            previous = inst->prev;
            if (!is_erasable(inst) || !is_chosen(choice) ||
                (feeds_physical_read(inst) && !turn_results_into_live_ins(inst)))
                continue;
            while (inst->next && inst->next->bundling == BUNDLE_MEMBER)
                edit_erase(edit, inst->next);
            edit_erase(edit, inst);
        }
    }
}

static bool can_stand_in(Operand source, const Reg *result)
{
    const RegClass *class = is_virtual(source) && def_of(source) ? operand_class(source) : NULL;
    return class && source.reg != result &&
           (class == result->class || class_contains(result->class, class));
}

/* The users of an instruction read one of its sources instead. */
void bypass_instructions(Edit *edit, Choice *choice)
{
    FOR_EACH_BLOCK (block, edit->function) {
        for (Inst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (!is_erasable(inst) || inst->bundling || !inst->dst_count || !def_of(inst->dst[0]))
                continue;
            FOR_EACH_SOURCE (source, inst) {
                if (!can_stand_in(*source, inst->dst[0].reg) || !is_chosen(choice) ||
                    !inst->block || feeds_physical_read(inst))
                    continue;
                ir_replace_uses(edit->function, inst->dst[0].reg, value_of(*source));
                edit_erase(edit, inst);
            }
        }
    }
}

/* An observer hands its operands to the next one, or to the end of the program. */
void gather_observers(Edit *edit, Choice *choice)
{
    Function *function = edit->function;
    FOR_EACH_BLOCK (block, function) {
        Inst *heir = NULL;
        for (Inst *inst = block->last, *previous; inst; inst = previous) {
            previous = inst->prev;
            bool is_virtual_observer = is_observer(inst) && is_virtual(inst->extra[0]);
            unsigned count = heir ? inst->extra_count + heir->extra_count : 0;
            if (heir && is_virtual_observer && count <= MANY_OPERANDS && is_chosen(choice)) {
                Operand *extras = ARENA_ARRAY(function->arena, Operand, count);
                memcpy(extras, inst->extra, inst->extra_count * sizeof *extras);
                memcpy(extras + inst->extra_count, heir->extra, heir->extra_count * sizeof *extras);
                ir_erase(inst);
                replace_extras(function, heir, extras, count);
            } else if (!heir && (is_virtual_observer || op_of(inst) == S_ENDPGM)) {
                heir = inst;
            }
        }
    }
}
