#include "ir/meaning.h"

/* A 16-bit register is already the half that op_sel would choose. */
static Access access_of(const Operand *operand)
{
    unsigned modifiers = operand->modifiers;
    if (modifiers & MODIFIER_OP_SEL && operand_halves(*operand) == 1)
        modifiers &= ~(unsigned)MODIFIER_OP_SEL;
    return (Access){(uint8_t)modifiers, operand->sel};
}

Computation inst_computation(const Function *function, const Inst *inst)
{
    Computation computation = {.form = inst->form,
                               .dst = access_of(&inst->dst[0]),
                               .unused = inst->unused,
                               .omod = inst->omod,
                               .immediate = inst->immediate,
                               .clamp = inst->clamp,
                               .generation = (uint8_t)function->target.generation,
                               .wave_size = (uint8_t)target_wave_size(&function->target),
                               .mode = function->mode,
                               .dpp = inst->dpp};
    for (unsigned i = 0; i < inst->src_count; i++)
        computation.src[i] = access_of(&inst->src[i]);
    return computation;
}

const Term *inst_term(const Function *function, const Inst *inst)
{
    Computation computation = inst_computation(function, inst);
    return meaning_of(function->terms, &computation);
}

const Term *inst_term_in_any_mode(const Function *function, const Inst *inst)
{
    Computation computation = inst_computation(function, inst);
    computation.mode = (FpMode){0};
    return meaning_of(function->terms, &computation);
}

const Term *op_term(const Function *function, Op op)
{
    Computation computation =
        computation_plain(&function->target, (FpMode){0}, (Form){.op = (uint16_t)op});
    return meaning_of(function->terms, &computation);
}

unsigned inst_promises(const Function *function, const Inst *inst)
{
    return (function->no_signed_zeros || inst->flags & INST_NSZ ? PROMISE_NO_SIGNED_ZEROS : 0U) |
           (inst->flags & INST_NNAN ? PROMISE_NO_NANS : 0U) |
           (inst->flags & INST_DISJOINT ? PROMISE_DISJOINT : 0U);
}

Operand inst_input(const Function *function, const Inst *inst, unsigned input)
{
    if (input == INPUT_PRESERVED && form_layout(inst->form).fields & FIELD_OLD)
        return inst->extra[0];
    if (input == INPUT_PRESERVED)
        return inst_preserved(inst) ? *inst_preserved(inst) : NO_OPERAND;
    if (input == INPUT_VCC || input == INPUT_EXEC)
        return mask_register(&function->target, input == INPUT_VCC ? WORD_VCC : WORD_EXEC);
    return input < inst->src_count ? inst->src[input] : NO_OPERAND;
}
