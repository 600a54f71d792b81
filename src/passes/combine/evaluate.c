#include "passes/combine/evaluate.h"

#include "ir/meaning.h"
#include "rewrite/match.h"

bool is_nan(Type type, uint64_t bits)
{
    switch (type) {
    case TYPE_F16:
        return (bits & 0x7fff) > 0x7c00;
    case TYPE_F32:
        return (bits & INT32_MAX) > 0x7f800000;
    case TYPE_F64:
        return (bits & INT64_MAX) > UINT64_C(0x7ff) << 52;
    default:
        return type_is_float(type);
    }
}

bool evaluate_exactly(Rewrite *rw, const Inst *inst, const uint64_t sources[MAX_SOURCES],
                      uint64_t *result)
{
    if (has_trait(inst, TRAIT_GENERIC) || inst->extra_count || has_modifiers(inst->dst[0]) ||
        has_trait(inst, TRAIT_CROSS_LANE) || !inst_is_pure(inst) ||
        (inst_depends_on_mode(inst) && function_mode_varies(rw->function)))
        return false;
    /* op_sel on a 16-bit register should only repeat which half it is. */
    FOR_EACH_SOURCE (source, inst)
        if (operand_halves(*source) == 1 && source->modifiers & MODIFIER_OP_SEL)
            return false;
    Bits first = meaning_fold(inst_term(rw->function, inst), sources);
    *result = first.value;
    return !first.undefined && !is_nan(type_of_result(inst), first.value);
}

bool match_raw_constant(const Inst *inst, unsigned index, uint64_t *value)
{
    Operand source = value_of(inst->src[index]);
    uint32_t word;
    if (is_immediate(source))
        *value = meaning_of_immediate(type_of_source(inst, index), source.value);
    else if (match_constant(source, &word))
        *value = word;
    else
        return match_constant64(source, value);
    return true;
}
