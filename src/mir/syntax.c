#include "mir/syntax.h"

#define NAME(literal) {literal, sizeof(literal) - 1}

const Text inst_flag_names[] = {
    NAME("frame-setup"), NAME("frame-destroy"), NAME("nnan"),          NAME("ninf"),
    NAME("nsz"),         NAME("arcp"),          NAME("contract"),      NAME("afn"),
    NAME("reassoc"),     NAME("nuw"),           NAME("nsw"),           NAME("exact"),
    NAME("nofpexcept"),  NAME("nomerge"),       NAME("unpredictable"), NAME("noconvergent"),
    NAME("nneg"),        NAME("disjoint"),      NAME("nusw"),          NAME("samesign"),
    NAME("inbounds"),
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
    for (uint32_t i = 0; i < function->regs.count; i++)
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
