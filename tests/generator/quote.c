/* Quotes a model: its instructions, in order, spread over the function's blocks and among its other
 * instructions, so that a rule's pattern meets loops, changes of EXEC and live VCC and SCC. */
#include "builder.h"

enum { LONGEST_QUOTE = 14 };

typedef struct Quotation {
    Builder *builder;
    Place place;
    Operand *values; /* by the index of the model's register: what stands for it here */
} Quotation;

static bool is_quotable(const Inst *inst)
{
    if (op_of(inst) == UNMODELLED || op_of(inst) == PHI || is_control(inst) || inst->bundling ||
        (has_trait(inst, TRAIT_EFFECTS) && !(inst->writes & (STATE_MODE | STATE_M0))))
        return false;
    FOR_EACH_OPERAND (operand, inst) {
        bool is_whole_value =
            is_virtual(*operand) && operand->reg->def && operand->reg->class->halves;
        bool is_state = is_physical(*operand) && phys_state(operand->phys) != STATE_OTHER_REGISTERS;
        if (!is_whole_value && !is_state && !is_immediate(*operand) &&
            operand->kind != OPERAND_SUBREG_INDEX)
            return false;
    }
    return true;
}

/* An input is chosen where it is first read, and then stays the same. */
static Operand stand_in(Quotation *q, const Reg *reg, Type type)
{
    Operand *value = &q->values[reg->index];
    if (!value->kind) {
        Bank bank = reg->class->banks & BANK_VGPR ? BANK_VGPR : (Bank)reg->class->banks;
        *value = type == TYPE_MASK
                     ? any_mask(q->builder, q->place)
                     : any_value(q->builder, q->place, bank, reg->class->halves, type);
    }
    return *value;
}

static Operand translate(Quotation *q, Operand operand, Type type)
{
    Builder *b = q->builder;
    if (is_physical(operand) && type == TYPE_MASK)
        operand.phys = phys_mask(b->target, operand.phys.first / 2);
    if (!is_virtual(operand))
        return operand;

    Operand value;
    if (is_def(operand)) {
        value = new_result(b, type == TYPE_MASK ? class_for_mask(b->target) : operand.reg->class);
    } else {
        value = stand_in(q, operand.reg, type);
        if (value.kind && operand.sub.halves)
            value = operand_part(value, operand.sub);
    }
    value = with_value(operand, value);
    value.flags = operand.flags & (OPERAND_DEF | OPERAND_DEAD | OPERAND_EARLY_CLOBBER);
    return value;
}

/* If it is not legal here, its users read some other value instead. */
static void quote_inst(Quotation *q, const Inst *inst)
{
    Builder *b = q->builder;
    Inst draft = copy_draft(b, inst, 0);
    draft.annotations = NULL;
    if (!form_exists(b->target, draft.form))
        draft.form = form_for(b->target, op_of(inst), (Encoding)inst->form.encoding);
    FOR_EACH_OPERAND (operand, &draft)
        *operand = translate(q, *operand, type_of(&draft, operand));
    if (!try_insert(b, q->place, &draft))
        return;
    for (unsigned i = 0; i < inst->dst_count; i++)
        if (is_virtual(inst->dst[i]))
            q->values[inst->dst[i].reg->index] = value_of(draft.dst[i]);
}

void quote(Builder *b, const Function *model)
{
    Quotation q = {b, random_place(b), ARENA_ARRAY(b->function->arena, Operand, model->regs.count)};
    unsigned percent_moving_on = chance(b->random, 50) ? 35 : 0;
    unsigned skipped = model->inst_ids > LONGEST_QUOTE
                           ? random_below(b->random, model->inst_ids - LONGEST_QUOTE + 1)
                           : 0;
    FOR_EACH_BLOCK (block, model)
        FOR_EACH_INST (inst, block) {
            if (inst->id - skipped >= LONGEST_QUOTE || !is_quotable(inst))
                continue;
            quote_inst(&q, inst);
            if (chance(b->random, percent_moving_on))
                q.place = later_place(b, q.place);
        }
}
