/* How many bytes an instruction takes, once it is encoded. */
#include "check/judge.h"

/* Copies and markers take no space of their own. For the rest, the family tells the unit. */
static unsigned generic_bytes(const Inst *inst)
{
    if (op_of(inst) != UNMODELLED)
        return has_trait(inst, TRAIT_TERMINATOR | TRAIT_CALL) ? 4 : 0;
    return is_of_family(inst, FAMILY_SCALAR) && !has_trait(inst, TRAIT_LOAD) ? 4 : 8;
}

static bool takes_two_words(const Judge *judge, unsigned index)
{
    Operand source = judge->inst->src[index];
    Type type = judge->signature->src[index];
    return target_has(judge->target, FEATURE_64_BIT_LITERALS) && lane_bits(type) == 64 &&
           (!is_immediate(source) || judge->signature->src_slot[index] == SLOT_LITERAL ||
            !word_holds(judge, type, source.value));
}

unsigned encoded_bytes(const Function *function, const Inst *inst)
{
    if (has_trait(inst, TRAIT_GENERIC))
        return generic_bytes(inst);
    Judge judge = judge_of(function, inst);
    bool is_long = form_is_vop3(inst->form) || inst->form.encoding == ENCODING_SDWA;
    unsigned bytes = (is_long ? 8U : 4U) + (form_is_dpp(inst->form) ? 4U : 0);
    for (unsigned i = 0; i < inst->src_count; i++)
        if (needs_literal(&judge, i))
            return bytes + (takes_two_words(&judge, i) ? 8 : 4);
    return bytes;
}
