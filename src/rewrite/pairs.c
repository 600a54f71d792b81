#include "rewrite/pairs.h"

#include "analysis/copies.h"

Inst *draft_pair(Rewrite *rw, Operand dst, Operand low, Operand high)
{
    Operand sources[] = {low, subreg_index(SUB0), high, subreg_index(SUB1)};
    return draft_generic(rw, REG_SEQUENCE, dst, sources, COUNT_OF(sources));
}

Operand whole_of(Operand low, Operand high)
{
    low = origin_of(low);
    high = origin_of(high);
    if (!def_of(low) || !is_virtual(high) || low.reg != high.reg || low.sub.halves != 2 ||
        high.sub.halves != 2 || high.sub.offset != low.sub.offset + 2 || low.sub.offset % 4)
        return NO_OPERAND;
    return operand_part(virtual_register(low.reg), (Subreg){low.sub.offset, 4});
}

Inst *draft_with_mask(Rewrite *rw, Op op, Operand a, Operand b, Operand mask)
{
    Inst *draft = DRAFT(rw, op, a, b, mask);
    draft_fit_class(rw, draft, &draft->src[2]);
    return draft;
}

bool match_uniform_mask(Operand mask, bool *is_set)
{
    uint32_t word;
    uint64_t bits;
    if (operand_halves(mask) == 2 && match_constant(mask, &word))
        bits = (uint64_t)word << 32 | word;
    else if (!match_constant64(mask, &bits))
        return false;
    *is_set = bits;
    return !bits || bits == UINT64_MAX;
}
