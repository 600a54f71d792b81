/* Drafts: instructions that are in no block and on no use list. */
#include "base/bits.h"
#include "check/legal.h"
#include "ir/edit.h"
#include "rewrite/rewrite.h"

#include <assert.h>

Inst *draft_copy(Rewrite *rw, const Inst *inst)
{
    Inst *draft = arena_take(rw->drafts, sizeof(Inst) + operand_count(inst) * sizeof(Operand));
    *draft = (Inst){0};
    ir_copy_draft(draft, inst, (Operand *)(draft + 1));
    return draft;
}

static Inst *new_draft(Rewrite *rw, Form form, unsigned dst_count, const Operand *sources,
                       unsigned count)
{
    Inst *draft = ARENA_NEW(rw->drafts, Inst);
    draft->form = form;
    draft->traits = operations[form.op].traits;
    ir_allocate_operands(rw->drafts, draft, dst_count, count, 0);
    for (unsigned i = 0; i < count; i++) {
        draft->src[i] = with_value(sources[i], sources[i]);
        draft->src[i].tied_def = 0;
    }
    return draft;
}

Form draft_form(const Target *target, Op op)
{
    static const Encoding encodings[] = {ENCODING_E64, ENCODING_FIXED, ENCODING_E32};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        Form form = form_for(target, op, encodings[i]);
        if (form_exists(target, form))
            return form;
    }
    return form_for(target, op, operations[op].traits & TRAIT_VALU ? ENCODING_E64 : ENCODING_FIXED);
}

Inst *draft_op(Rewrite *rw, Op op, const Operand *sources, unsigned count)
{
    const Signature *signature = &operations[op].signature;
    assert(count == signature->src_count);
    return new_draft(rw, draft_form(rw->target, op), signature->dst_count, sources, count);
}

Inst *draft_generic(Rewrite *rw, Op op, Operand dst, const Operand *sources, unsigned count)
{
    Form form = form_for(rw->target, op, ENCODING_FIXED);
    if (dst.kind == OPERAND_NONE)
        return new_draft(rw, form, 0, sources, count);
    Inst *draft = new_draft(rw, form, 1, sources, count);
    draft->dst[0] = dst;
    draft->dst[0].flags |= OPERAND_DEF;
    return draft;
}

/* The move of a constant into a register of these banks and this size, or UNMODELLED. */
static Op move_for(const Target *target, unsigned banks, unsigned halves, Operand value)
{
    bool is_wide = halves == 4;
    if (halves == 1 && banks == BANK_VGPR)
        return V_MOV_B16;
    if (halves != 2 && !is_wide)
        return UNMODELLED;
    switch (banks) {
    case BANK_SGPR:
        if (is_wide && is_immediate(value) && !fits_unsigned(value.value, 31) &&
            !is_inline_constant(target, TYPE_B64, value.value) &&
            !is_long_literal(target, value.value))
            return S_MOV_B64_IMM_PSEUDO;
        return is_wide ? S_MOV_B64 : S_MOV_B32;
    case BANK_VGPR:
    case BANK_VGPR | BANK_SGPR:
        return is_wide ? V_MOV_B64_PSEUDO : V_MOV_B32;
    case BANK_AGPR:
        return is_wide ? AV_MOV_B64_IMM_PSEUDO : V_ACCVGPR_WRITE_B32;
    case BANK_VGPR | BANK_AGPR:
        return is_wide ? AV_MOV_B64_IMM_PSEUDO : AV_MOV_B32_IMM_PSEUDO;
    default:
        return UNMODELLED;
    }
}

Inst *draft_move(Rewrite *rw, Operand dst, Operand value)
{
    value = value_of(value);
    dst.modifiers = dst.sel = 0;
    dst.flags = (dst.flags | OPERAND_DEF) & (uint8_t)~OPERAND_EARLY_CLOBBER;
    if (is_register(value))
        return draft_generic(rw, COPY, dst, &value, 1);
    Op op = move_for(rw->target, operand_banks(dst), operand_halves(dst), value);
    if (op == UNMODELLED)
        return NULL;
    Inst *draft = DRAFT(rw, op, value);
    if (op == V_MOV_B32)
        draft_set_form(rw, draft, op, ENCODING_E32);
    draft->dst[0] = dst;
    return draft;
}

void draft_set_form(Rewrite *rw, Inst *draft, Op op, Encoding encoding)
{
    /* A 16-bit operation keeps to the kind of register that it was written with. */
    Form form = form_for(rw->target, op, encoding);
    Form alike = {form.op, form.encoding, draft->form.variant};
    draft->form = !form_equal(form, alike) && form_exists(rw->target, alike) ? alike : form;
    draft->traits = operations[op].traits;
}

bool draft_commute(Rewrite *rw, Inst *draft)
{
    Op swapped = (Op)operations[op_of(draft)].swapped;
    Form form = {(uint16_t)swapped, draft->form.encoding, draft->form.variant};
    if (swapped == UNMODELLED)
        return false;
    if (swapped != op_of(draft) && !form_exists(rw->target, form) &&
        form_exists(rw->target, draft->form))
        return false;
    Operand first = draft->src[0];
    draft->src[0] = draft->src[1];
    draft->src[1] = first;
    draft->form = form;
    return true;
}

bool draft_fit_class(Rewrite *rw, const Inst *draft, const Operand *operand)
{
    const RegClass *class =
        is_virtual(*operand) ? legal_class_for(rw->function, draft, operand) : NULL;
    if (class)
        rewrite_narrow(rw, *operand, class);
    return true;
}

void draft_add_extra(Rewrite *rw, Inst *draft, Operand extra)
{
    const Operand *operands = draft->dst;
    unsigned count = operand_count(draft);
    ir_allocate_operands(rw->drafts, draft, draft->dst_count, draft->src_count,
                         draft->extra_count + 1U);
    memcpy(draft->dst, operands, count * sizeof(Operand));
    draft->dst[count] = extra;
}
