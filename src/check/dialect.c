/* Legality in an older LLVM: whether each llc that may read the output can be told the instruction.
 */
#include "check/judge.h"

static bool has_modifier(const Inst *inst, unsigned modifiers)
{
    FOR_EACH_BETWEEN (operand, inst->dst, inst->extra)
        if (operand->modifiers & modifiers)
            return true;
    return false;
}

static bool fits_layout(const Inst *inst, Layout layout)
{
    for (unsigned i = 0; i < inst->src_count; i++)
        if (inst->src[i].modifiers & ~MODIFIER_DPP && !(layout.modified_sources >> i & 1))
            return false;
    return (!inst->clamp || layout.fields & FIELD_CLAMP) &&
           (!inst->omod || layout.fields & FIELD_OMOD) &&
           (!has_modifier(inst, MODIFIER_OP_SEL) || layout.fields & FIELD_OP_SEL);
}

Violation check_dialects(const Judge *judge)
{
    const Inst *inst = judge->inst;
    if (judge->dialects & WITHOUT_GFX1250 && target_has(judge->target, FEATURE_GFX1250))
        return "is for a GPU that only LLVM 22 and later know in full; see -llvm-version";
    Dialects alike;
    const Respelling *respelling =
        respelling_of(inst->form, newest_dialect(judge->dialects), &alike);
    if (has_modifier(inst, MODIFIER_SEXT))
        alike &= newest_dialect(judge->dialects) & WITH_SEXT_AS_NEG ? WITH_SEXT_AS_NEG
                                                                    : ANY_LLVM & ~WITH_SEXT_AS_NEG;
    if (judge->dialects & ~alike)
        return "is not written alike by all the LLVMs that the input may be for; see -llvm-version";
    if (!respelling)
        return NULL;
    if (respelling->is_missing)
        return "is newer than the input's LLVM";
    if (respelling->hides_scc && !(inst->dst[1].flags & OPERAND_DEAD))
        return "does not give SCC in the input's LLVM";
    return fits_layout(inst, respelled_layout(inst->form, respelling))
               ? NULL
               : "has no such modifier in the input's LLVM";
}
