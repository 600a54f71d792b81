#include "rewrite/legality.h"

#include "check/legal.h"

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

/* An input that was written for another GPU is not ours to mend. */
static bool is_foreign(const Target *target, const Inst *inst)
{
    if (op_of(inst) == COPY)
        return is_agpr(inst->dst[0]) && !target_has(target, FEATURE_AGPRS);
    return op_of(inst) != UNMODELLED && !form_exists(target, inst->form);
}

static Violation violation_of(Rewrite *rw, const Inst *draft, const Inst *original)
{
    if (rw->changes_classes)
        draft = with_staged_classes(rw, draft);
    if (!form_exists(rw->target, draft->form) && !(original && is_foreign(rw->target, original)))
        return legal_check(rw->function, draft);
    return rw->rule && rw->rule->excuses_frame_index
               ? legal_check_excusing_frame_index(rw->function, draft)
               : legal_check_operands(rw->function, draft);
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

bool check_legality(Rewrite *rw, const Change *change)
{
    const Inst *original = change->kind == CHANGE_REPLACE ? change->inst : rw->anchor;
    Violation violation = violation_of(rw, change->draft, original);
    return !violation || refuse(rw, original, "%s %s", opcode_of(rw, change->draft), violation);
}
