#include "mir/syntax.h"

const Text inst_flag_names[] = {
    STATIC_TEXT("frame-setup"),  STATIC_TEXT("frame-destroy"), STATIC_TEXT("nnan"),
    STATIC_TEXT("ninf"),         STATIC_TEXT("nsz"),           STATIC_TEXT("arcp"),
    STATIC_TEXT("contract"),     STATIC_TEXT("afn"),           STATIC_TEXT("reassoc"),
    STATIC_TEXT("nuw"),          STATIC_TEXT("nsw"),           STATIC_TEXT("exact"),
    STATIC_TEXT("nofpexcept"),   STATIC_TEXT("nomerge"),       STATIC_TEXT("unpredictable"),
    STATIC_TEXT("noconvergent"), STATIC_TEXT("nneg"),          STATIC_TEXT("disjoint"),
    STATIC_TEXT("nusw"),         STATIC_TEXT("samesign"),      STATIC_TEXT("inbounds"),
};

static bool has_phis(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        if (block->first && op_of(block->first) == PHI)
            return true;
    return false;
}

static bool is_in_ssa_form(const Function *function)
{
    for (uint32_t i = 0; function->has_had_rival_defs && i < function->regs.count; i++)
        if (function->regs.items[i]->def_count > 1 || function->regs.items[i]->has_partial_def)
            return false;
    return true;
}

bool property_holds(const Function *function, Property property)
{
    if (property == PROPERTY_NO_PHIS)
        return !has_phis(function);
    return property == PROPERTY_SSA ? is_in_ssa_form(function) : !function->regs.count;
}
