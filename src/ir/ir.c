#include "ir/ir.h"

#include "base/bits.h"

/* A work-item id is below the size of its group. A caller need not pass the ids that are not used.
 */
EntryValue function_entry_value(const Function *function, unsigned word)
{
    enum { LARGEST_GROUP = 1024 };
    uint32_t size = function->max_work_group_size;
    uint32_t last = (size && size < LARGEST_GROUP ? size : LARGEST_GROUP) - 1;
    EntryValue value = {0, UINT32_MAX};
    for (size_t i = 0; function->is_entry && i < COUNT_OF(function->work_item_ids); i++) {
        PreloadedValue id = function->work_item_ids[i];
        if (!id.mask || !phys_equal(id.reg, PHYS_WORDS(word, 1)))
            continue;
        value.zeros |= id.mask & ~(uint32_t)(low_mask(bit_length(last)) << trailing_zeros(id.mask));
        value.max = id.mask == UINT32_MAX ? last : ~value.zeros;
    }
    return value;
}

void inst_print_opcode(Buffer *out, const Inst *inst)
{
    if (op_of(inst) == UNMODELLED)
        buffer_add(out, inst_name(inst));
    else
        form_print(out, inst->form);
}

Operand *inst_preserved(const Inst *inst)
{
    for (unsigned i = 0; inst->unused == UNUSED_PRESERVE && i < inst->extra_count; i++)
        if (inst->extra[i].tied_def)
            return &inst->extra[i];
    return NULL;
}

bool inst_reads_physical(const Inst *inst, PhysReg reg)
{
    States state = inst->reads & phys_state(reg);
    if (state != STATE_OTHER_REGISTERS)
        return state;
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && needs_value(*operand) && phys_overlap(operand->phys, reg))
            return true;
    return false;
}

bool inst_writes_physical(const Inst *inst, PhysReg reg)
{
    if (form_writes(inst->form) & phys_state(reg))
        return true;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == OPERAND_REGISTER_MASK ||
            (is_physical(*operand) && is_def(*operand) && phys_overlap(operand->phys, reg)))
            return true;
    return false;
}

void inst_find_states(const Inst *inst, States *reads, States *writes)
{
    /* A callee gives EXEC and MODE back as it found them. */
    const States clobbered_by_call = STATE_VCC | STATE_SCC | STATE_M0 | STATE_OTHER_REGISTERS;
    States read = operations[op_of(inst)].reads, written = form_writes(inst->form);
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind == OPERAND_REGISTER_MASK)
            written |= clobbered_by_call;
        else if (is_physical(*operand) && is_def(*operand))
            written |= phys_state(operand->phys);
        else if (is_physical(*operand) && needs_value(*operand))
            read |= phys_state(operand->phys);
    }
    *reads = has_trait(inst, TRAIT_DEBUG) ? 0 : read;
    *writes = written;
}

const Inst *block_first_terminator(const Block *block)
{
    const Inst *first = NULL;
    for (const Inst *inst = block->last; inst && has_trait(inst, TRAIT_TERMINATOR | TRAIT_DEBUG);
         inst = inst->prev)
        if (has_trait(inst, TRAIT_TERMINATOR))
            first = inst;
    return first;
}

const Inst *reg_sole_user(const Reg *reg)
{
    FOR_EACH_USE (use, reg)
        if (use->user != reg->uses->user)
            return NULL;
    return reg->uses ? reg->uses->user : NULL;
}
