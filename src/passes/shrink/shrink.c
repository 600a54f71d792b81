/* si-shrink-instructions: gives instructions shorter encodings. Where that depends on which
 * registers they get, it runs before allocation to leave hints, and again afterwards. */
#include "passes/shrink/shrink.h"

#include "passes/passes.h"

bool has_literal_at(const Rewrite *rw, const Inst *inst, unsigned index)
{
    Operand source = inst->src[index];
    return is_immediate(source) &&
           !is_inline_constant(rw->target, type_of_source(inst, index), source.value);
}

bool require_allocated(Rewrite *rw)
{
    return rw->function->is_allocated ||
           refuse(rw, NULL, "it waits until registers are allocated, so as not to hinder folding");
}

bool require_inline_inverse(Rewrite *rw, uint32_t k)
{
    if (is_inline_word(rw->target, ~k))
        return true;
    return ~k <= UINT8_MAX &&
           refuse(rw, NULL, "the inverse of %d is %u, too large to be inline", (int32_t)k, ~k);
}

bool require_no_modifiers(Rewrite *rw, const Inst *inst)
{
    return !inst_has_modifiers(inst) || refuse(rw, inst, "the short encoding has no %s",
                                               inst->clamp  ? "clamp"
                                               : inst->omod ? "omod"
                                                            : "modifiers");
}

bool prefer_register(Rewrite *rw, Operand operand, Operand preferred)
{
    if (!is_virtual(operand))
        return false;
    const Reg *reg = operand.reg;
    if (is_virtual(preferred) ? reg == preferred.reg || reg_rarities(reg).hint == preferred.reg
                              : phys_equal(reg->physical_hint, preferred.phys))
        return false;
    rewrite_hint(rw, reg, preferred);
    return true;
}

const Pass shrink_pass = {
    .name = "si-shrink-instructions",
    .summary = "use shorter encodings, or hint at the registers that would allow them",
    .sets = SETS(&shrink_constant_rules, &shrink_swap_rules, &shrink_scalar_rules,
                 &shrink_vector_rules),
    .walk = WALK_LAYOUT,
};
