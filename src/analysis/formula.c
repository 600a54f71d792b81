#include "analysis/formula.h"

typedef struct Recipe {
    uint8_t first, second; /* Step */
    bool reversed;
} Recipe;

static const Recipe recipes[OP_COUNT] = {
    [V_AND_B32] = {STEP_AND},
    [V_OR_B32] = {STEP_OR},
    [V_XOR_B32] = {STEP_XOR},
    [V_ADD_U32] = {STEP_ADD},
    [V_ADD_CO_U32] = {STEP_ADD},
    [V_SUB_U32] = {STEP_SUB},
    [V_SUB_CO_U32] = {STEP_SUB},
    [V_SUBREV_U32] = {STEP_SUB, .reversed = true},
    [V_SUBREV_CO_U32] = {STEP_SUB, .reversed = true},
    [V_MUL_LO_U32] = {STEP_MUL},
    [V_MUL_U32_U24] = {STEP_MUL_U24},
    [V_MUL_I32_I24] = {STEP_MUL_I24},
    [V_LSHL_B32] = {STEP_SHL},
    [V_LSHR_B32] = {STEP_SHR},
    [V_ASHR_I32] = {STEP_SAR},
    [V_LSHLREV_B32] = {STEP_SHL, .reversed = true},
    [V_LSHRREV_B32] = {STEP_SHR, .reversed = true},
    [V_ASHRREV_I32] = {STEP_SAR, .reversed = true},
    [V_MIN_U32] = {STEP_MIN_U},
    [V_MAX_U32] = {STEP_MAX_U},
    [V_MIN_I32] = {STEP_MIN_I},
    [V_MAX_I32] = {STEP_MAX_I},

    [V_AND_OR_B32] = {STEP_AND, STEP_OR},
    [V_LSHL_OR_B32] = {STEP_SHL, STEP_OR},
    [V_OR3_B32] = {STEP_OR, STEP_OR},
    [V_XOR3_B32] = {STEP_XOR, STEP_XOR},
    [V_ADD3_U32] = {STEP_ADD, STEP_ADD},
    [V_XAD_U32] = {STEP_XOR, STEP_ADD},
    [V_LSHL_ADD_U32] = {STEP_SHL, STEP_ADD},
    [V_ADD_LSHL_U32] = {STEP_ADD, STEP_SHL},
    [V_MAD_U32_U24] = {STEP_MUL_U24, STEP_ADD},
    [V_MAD_I32_I24] = {STEP_MUL_I24, STEP_ADD},
    [V_MIN3_U32] = {STEP_MIN_U, STEP_MIN_U},
    [V_MAX3_U32] = {STEP_MAX_U, STEP_MAX_U},
    [V_MIN3_I32] = {STEP_MIN_I, STEP_MIN_I},
    [V_MAX3_I32] = {STEP_MAX_I, STEP_MAX_I},

    [V_AND_B16] = {STEP_AND},
    [V_OR_B16] = {STEP_OR},
    [V_XOR_B16] = {STEP_XOR},
    [V_ADD_U16] = {STEP_ADD},
    [V_SUB_U16] = {STEP_SUB},
    [V_ADD_NC_U16] = {STEP_ADD},
    [V_SUB_NC_U16] = {STEP_SUB},
    [V_LSHLREV_B16] = {STEP_SHL, .reversed = true},
    [V_LSHRREV_B16] = {STEP_SHR, .reversed = true},
    [V_MIN_U16] = {STEP_MIN_U},
    [V_MAX_U16] = {STEP_MAX_U},

    [S_AND_B32] = {STEP_AND},
    [S_OR_B32] = {STEP_OR},
    [S_XOR_B32] = {STEP_XOR},
    [S_ADD_I32] = {STEP_ADD},
    [S_ADD_U32] = {STEP_ADD},
    [S_SUB_I32] = {STEP_SUB},
    [S_SUB_U32] = {STEP_SUB},
    [S_MUL_I32] = {STEP_MUL},
    [S_LSHL_B32] = {STEP_SHL},
    [S_LSHR_B32] = {STEP_SHR},
    [S_ASHR_I32] = {STEP_SAR},
    [S_MIN_U32] = {STEP_MIN_U},
    [S_MAX_U32] = {STEP_MAX_U},
    [S_MIN_I32] = {STEP_MIN_I},
    [S_MAX_I32] = {STEP_MAX_I},
};

bool formula_of(const Inst *inst, Formula *formula)
{
    Recipe recipe = recipes[op_of(inst)];
    if (!recipe.first || inst->clamp || has_modifiers(inst->dst[0]))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (source->modifiers)
            return false;
    *formula = (Formula){
        .first = recipe.first,
        .second = recipe.second,
        .a = &inst->src[recipe.reversed],
        .b = &inst->src[!recipe.reversed],
        .c = recipe.second ? &inst->src[2] : NULL,
        .width = type_of_result(inst) == TYPE_B16 ? 16 : 32,
    };
    return true;
}

Step sole_step(Op op)
{
    return recipes[op].second ? STEP_NONE : recipes[op].first;
}

Op formula_operation(const Target *target, Step first, Step second, bool *reversed)
{
    /* Where two would do, the first that the GPU has is the better. */
    static const Op choices[] = {
        V_OR3_B32,     V_AND_OR_B32,  V_LSHL_OR_B32, V_ADD3_U32,    V_LSHL_ADD_U32, V_XAD_U32,
        V_XOR3_B32,    V_MAD_U32_U24, V_MAD_I32_I24, V_AND_B32,     V_OR_B32,       V_XOR_B32,
        V_ADD_U32,     V_ADD_CO_U32,  V_LSHLREV_B32, V_LSHRREV_B32, V_ASHRREV_I32,  V_MUL_U32_U24,
        V_MUL_I32_I24, V_MIN_U32,     V_MAX_U32,     V_MIN_I32,     V_MAX_I32,
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Recipe recipe = recipes[choices[i]];
        if (recipe.first == first && recipe.second == second &&
            form_exists(target, form_for(target, choices[i], ENCODING_E64))) {
            *reversed = recipe.reversed;
            return choices[i];
        }
    }
    return UNMODELLED;
}

bool has_one_result(const Inst *inst)
{
    if (inst->dst_count < 2)
        return true;
    Operand second = inst->dst[1];
    return is_virtual(second) ? !second.reg->use_count : second.flags & OPERAND_DEAD;
}
