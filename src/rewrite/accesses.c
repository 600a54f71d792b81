#include "rewrite/accesses.h"

#include "ir/edit.h"
#include "mir/opcodes.h"

Inst *draft_access(Rewrite *rw, const Inst *like, Text opcode)
{
    Family family;
    family_find(opcode, &family);
    Inst *draft = draft_copy(rw, like);
    draft->unmodelled = unmodelled_for(rw->function->arena, opcode, family);
    ir_allocate_operands(rw->drafts, draft, like->dst_count, count_ones(family.memory.fields),
                         like->extra_count);
    memcpy(draft->dst, like->dst, like->dst_count * sizeof(Operand));
    memcpy(draft->extra, like->extra, like->extra_count * sizeof(Operand));
    for (MemoryField field = 0; field < MEMORY_FIELD_COUNT; field++) {
        const Operand *old = memory_source(like, field);
        if (memory_op_has(&family.memory, field))
            *draft_field(draft, field) = old ? *old : NO_OPERAND;
    }
    return draft;
}
