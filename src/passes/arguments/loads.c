#include "passes/arguments/loads.h"

#include "analysis/copies.h"
#include "ir/memory.h"
#include "rewrite/pairs.h"

#include <limits.h>
#include <sys/param.h>

/* The offset field holds this many on every GPU from gfx8. */
enum { MOST_ARGUMENT_BYTES = 1 << 19 };

static bool is_argument_pointer(Operand pointer)
{
    const Inst *copy = def_of(pointer);
    return copy && op_of(copy) == COPY && !pointer.sub.halves && is_physical(copy->src[0]) &&
           phys_equal(copy->src[0].phys, copy->block->function->argument_pointer.reg) &&
           is_as_on_entry(copy, copy->src[0].phys);
}

/* The hidden arguments are reached through a 64-bit sum, which before gfx12 is made in halves. */
static uint64_t strip_constant(ArgumentLoad *load)
{
    const Inst *whole = def_of(load->pointer);
    uint64_t bytes;
    if (whole && op_of(whole) == S_ADD_U64 && match_constant64(whole->src[1], &bytes)) {
        load->pointer = origin_of(whole->src[0]);
        return bytes;
    }
    const Inst *low = def_of(origin_of(operand_part(load->pointer, SUB0)));
    const Inst *high = def_of(origin_of(operand_part(load->pointer, SUB1)));
    const Inst *culprit;
    uint32_t low_bytes;
    if (!low || !high || op_of(low) != S_ADD_U32 || op_of(high) != S_ADDC_U32 ||
        !states_survive(low, high, STATE_SCC, &culprit) ||
        !match_constant(low->src[1], &low_bytes) || !holds_constant(high->src[1], 0))
        return 0;
    load->pointer = origin_of(whole_of(low->src[0], high->src[0]));
    return low_bytes;
}

/* Whether it is built into a descriptor where it was loaded. As part of a wider load, it would have
 * to be moved there. */
static bool joins_wide_tuple(const Use *use)
{
    const Inst *user = use->user;
    if (op_of(user) == COPY && def_of(user->dst[0]) && user->dst[0].reg->uses)
        user = user->dst[0].reg->uses->user;
    return op_of(user) == REG_SEQUENCE && is_sgpr(user->dst[0]) && operand_halves(user->dst[0]) > 4;
}

bool match_argument_load(const Inst *inst, ArgumentLoad *load)
{
    const MemoryOp *op = memory_op_of(inst);
    const Operand *base = memory_source(inst, MEMORY_SADDR);
    const Operand *offset = memory_source(inst, MEMORY_OFFSET);
    if (op->format != FORMAT_SMEM || op->bytes < 4 || !base || !offset || !is_immediate(*offset) ||
        memory_op_has(op, MEMORY_SOFFSET) || !has_memory_layout(inst) || inst->extra_count ||
        !inst_is_invariant_load(inst) || def_of(inst->dst[0]) != inst ||
        operand_halves(inst->dst[0]) != op->bytes / 2U ||
        !same_value(*memory_source(inst, MEMORY_CACHE_POLICY), immediate(0)))
        return false;

    *load = (ArgumentLoad){inst, origin_of(*base), .words = op->bytes / 4U, .first = UINT_MAX};
    uint64_t bytes = strip_constant(load) + (uint64_t)offset->value;
    if (bytes >= MOST_ARGUMENT_BYTES || bytes % 4 || !is_argument_pointer(load->pointer))
        return false;
    load->start = (unsigned)bytes / 4;
    FOR_EACH_USE (use, inst->dst[0].reg) {
        if (joins_wide_tuple(use))
            return false;
        Subreg part = operand_extent(*use->operand);
        load->first = MIN(load->first, load->start + part.offset / 2U);
        load->end = MAX(load->end, load->start + (part.offset + part.halves + 1U) / 2);
    }
    return load->end;
}

/* Two words that are read apart may yet be a pointer, which is put together again. */
bool stays_aligned(const ArgumentLoad *load, unsigned start)
{
    FOR_EACH_USE (use, load->inst->dst[0].reg) {
        Subreg part = operand_extent(*use->operand);
        if ((load->start + part.offset / 2U - start) % scalar_alignment(part.halves / 2U))
            return false;
    }
    return load->end - load->first == 1 || (load->start - start) % 2 == 0;
}
