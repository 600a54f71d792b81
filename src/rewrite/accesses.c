#include "rewrite/accesses.h"

#include "ir/edit.h"
#include "mir/mir.h"

Inst *draft_access(Rewrite *rw, const Inst *like, Text opcode)
{
    Inst *draft = draft_copy(rw, like);
    draft->unmodelled = mir_unmodelled_named(rw->function, opcode);
    const MemoryOp *op = memory_op_of(draft);
    ir_allocate_operands(rw->drafts, draft, like->dst_count, count_ones(op->fields),
                         like->extra_count);
    memcpy(draft->dst, like->dst, like->dst_count * sizeof(Operand));
    memcpy(draft->extra, like->extra, like->extra_count * sizeof(Operand));
    for (MemoryField field = 0; field < MEMORY_FIELD_COUNT; field++) {
        const Operand *old = memory_source(like, field);
        if (memory_op_has(op, field))
            *draft_field(draft, field) = old ? *old : NO_OPERAND;
    }
    return draft;
}
