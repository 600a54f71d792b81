#include "analysis/properties.h"

#include "ir/memory.h"

bool inst_has_modifiers(const Inst *inst)
{
    FOR_EACH_BETWEEN (operand, inst->dst, inst->extra)
        if (has_modifiers(*operand))
            return true;
    return inst->clamp || inst->omod || inst->immediate;
}

bool inst_is_plain(const Inst *inst)
{
    return !inst->extra_count && !inst_has_modifiers(inst);
}

/* A COPY into a VGPR may be marked as reading EXEC, as every VALU move does. */
static bool only_reads_exec(const Inst *copy)
{
    for (unsigned i = 0; i < copy->extra_count; i++) {
        Operand extra = copy->extra[i];
        if (!is_physical(extra) || is_def(extra) || phys_state(extra.phys) != STATE_EXEC)
            return false;
    }
    return true;
}

/* Such a COPY stands for a lane read until instruction selection has finished. */
static bool picks_one_lane(const Inst *copy)
{
    return is_sgpr(copy->dst[0]) && is_vector_register(copy->src[0]);
}

bool inst_is_move(const Inst *inst)
{
    static const Op moves[] = {MOVE_OPS};
    if (op_of(inst) == COPY)
        return only_reads_exec(inst) && !picks_one_lane(inst);
    for (size_t i = 0; inst->src_count == 1 && i < COUNT_OF(moves); i++)
        if (op_of(inst) == moves[i])
            return inst_is_plain(inst);
    return false;
}

Operand vector_move_constant(const Inst *inst)
{
    return inst && op_of(inst) == V_MOV_B32 && is_immediate(inst->src[0]) &&
                   !inst_has_modifiers(inst) && only_reads_exec(inst)
               ? inst->src[0]
               : NO_OPERAND;
}

bool inst_is_pure(const Inst *inst)
{
    if (has_trait(inst, TRAIT_EFFECTS | TRAIT_TERMINATOR | TRAIT_CALL | TRAIT_DEBUG))
        return false;
    if (inst->writes & (STATE_EXEC | STATE_MODE))
        return false;
    return !has_trait(inst, TRAIT_LOAD) ||
           (has_memory_flag(inst, MEMORY_DESCRIBED) && !has_memory_flag(inst, MEMORY_ORDERED));
}

bool inst_may_raise_exception(const Inst *inst)
{
    static const Op quiet[] = {
        V_MAD_F32,        V_MAC_F32,        V_MADAK_F32,        V_MADAK_F16,
        V_MAD_LEGACY_F32, V_MAC_LEGACY_F32, V_FMA_LEGACY_F32,   V_MIN3_F32,
        V_MAX3_F32,       V_MED3_F32,       V_DIV_SCALE_F32,    V_DIV_SCALE_F64,
        V_CUBEID_F32,     V_CUBESC_F32,     V_CUBETC_F32,       V_CUBEMA_F32,
        V_CVT_F32_I32,    V_CVT_F32_U32,    V_CVT_F64_I32,      V_CVT_F64_U32,
        S_CVT_F32_I32,    S_CVT_F32_U32,    V_CVT_NORM_I16_F16, V_CVT_NORM_U16_F16,
        UNMODELLED};
    return (inst->reads & STATE_MODE) && !(inst->flags & INST_NOFPEXCEPT) &&
           !op_is_among(op_of(inst), quiet);
}

bool inst_depends_on_mode(const Inst *inst)
{
    return (inst->reads & STATE_MODE) || type_is_float(type_of_result(inst)) ||
           type_is_float(type_of_source(inst, 0));
}

bool inst_is_invariant_load(const Inst *inst)
{
    return has_trait(inst, TRAIT_LOAD) && inst_is_pure(inst) &&
           has_memory_flag(inst, MEMORY_INVARIANT);
}

/* A sample needs its neighbours only to work out a level of detail, which a kernel never does. */
bool inst_needs_more_lanes(const Inst *inst)
{
    if (!is_of_family(inst, FAMILY_WHOLE_QUAD) || is_of_family(inst, FAMILY_EXPLICIT_LOD))
        return false;
    return memory_op_of(inst)->format != FORMAT_IMAGE ||
           !inst->block->function->argument_pointer.reg.halves;
}
