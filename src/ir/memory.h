/* Questions about memory instructions: their named operands, and what their memory operands say. */
#ifndef GCNOPT_IR_MEMORY_H
#define GCNOPT_IR_MEMORY_H

#include "ir/ir.h"

/* Its format is FORMAT_NONE if the instruction is of no memory format. */
static inline const MemoryOp *memory_op_of(const Inst *inst)
{
    static const MemoryOp none = {0};
    return op_of(inst) == UNMODELLED ? &inst->unmodelled->family.memory : &none;
}

/* NULL if the instruction has no such source. */
static inline const Operand *memory_source(const Inst *inst, MemoryField field)
{
    if (!memory_op_has(memory_op_of(inst), field))
        return NULL;
    unsigned index = inst->unmodelled->memory_sources[field];
    return index < inst->src_count ? &inst->src[index] : NULL;
}

static inline bool is_memory_source(const Use *use, MemoryField field)
{
    return use->operand == memory_source(use->user, field);
}

/* Whether it is a memory instruction with just the sources that its opcode is known to have. */
static inline bool has_memory_layout(const Inst *inst)
{
    unsigned fields = memory_op_of(inst)->fields;
    return fields && count_ones(fields) == inst->src_count;
}

/* What the offset in a register is multiplied by. On gfx1250 a bit of the cache policy makes it an
 * index. */
static inline unsigned register_offset_scale(const Function *function, const Inst *inst)
{
    enum { SCALE_OFFSET = 1 << 11 };
    const Operand *policy = memory_source(inst, MEMORY_CACHE_POLICY);
    bool is_index = target_has(&function->target, FEATURE_GFX1250) && policy &&
                    is_immediate(*policy) && policy->value & SCALE_OFFSET;
    return is_index ? memory_op_of(inst)->bytes : 1;
}

static inline bool uses_scratch_descriptor(const Function *function, const Inst *inst)
{
    const Operand *descriptor = memory_source(inst, MEMORY_DESCRIPTOR);
    return descriptor && same_value(*descriptor, physical_register(function->scratch_descriptor));
}

/* Whether its memory operands have any of these MemoryFlag bits. */
static inline bool has_memory_flag(const Inst *inst, unsigned flags)
{
    return inst->annotations && (inst->annotations->memory_flags & flags);
}

/* How a load fills dst[0]: with so many bits, and above them zeros or copies of the sign. */
typedef struct NarrowLoad {
    unsigned bits; /* 8 or 16; or 0 if it is no such load, or keeps half of a register */
    bool is_signed;
} NarrowLoad;

static inline NarrowLoad narrow_load_of(const Inst *inst)
{
    const MemoryOp *op = memory_op_of(inst);
    bool is_narrow = op->kind == ACCESS_LOAD && op->bytes < 4 && inst->dst_count == 1 &&
                     operand_halves(inst->dst[0]) == (op->d16 ? 1 : 2) &&
                     !memory_op_has(op, MEMORY_PRESERVED);
    return is_narrow ? (NarrowLoad){8U * op->bytes, op->is_signed} : (NarrowLoad){0};
}

#endif
