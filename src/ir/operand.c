#include "ir/operand.h"

#include "base/bits.h"

bool same_name(Operand a, Operand b)
{
    if (a.kind != b.kind || !subreg_equal(a.sub, b.sub))
        return false;
    switch (a.kind) {
    case OPERAND_NONE:
    case OPERAND_SUBREG_INDEX:
        return true;
    case OPERAND_VIRTUAL:
        return a.reg == b.reg;
    case OPERAND_PHYSICAL:
        return phys_equal(a.phys, b.phys);
    case OPERAND_IMMEDIATE:
        return a.value == b.value;
    case OPERAND_BLOCK:
        return a.block == b.block;
    default:
        return text_equal(*a.text, *b.text);
    }
}

Operand operand_part(Operand whole, Subreg sub)
{
    if (!sub.halves)
        return whole;
    unsigned halves = is_immediate(whole) ? 4 : operand_halves(whole);
    if (sub.offset + sub.halves > halves)
        return NO_OPERAND;
    if (sub.halves == halves)
        return whole;

    if (is_immediate(whole))
        whole.value = sign_extend((uint64_t)whole.value >> (16 * sub.offset), 16U * sub.halves);
    else if (is_physical(whole))
        whole.phys = (PhysReg){(uint16_t)(whole.phys.first + sub.offset), sub.halves};
    else
        whole.sub = subreg_compose(whole.sub, sub);
    return whole;
}

const RegClass *operand_class(Operand operand)
{
    if (!is_virtual(operand))
        return NULL;
    return operand.sub.halves ? class_of_part(operand.reg->class, operand.sub) : operand.reg->class;
}
