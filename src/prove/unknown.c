/* Instructions with no meaning: what they are given is compared, and what they give is unknown. */
#include "prove/unknown.h"

#include "interp/opaque.h"
#include "ir/memory.h"

#include <sys/param.h>

/* ---- What they are given ---- */

bool is_given(const Inst *inst, const Operand *operand)
{
    bool is_exec =
        operand >= inst->extra && is_physical(*operand) && phys_state(operand->phys) == STATE_EXEC;
    return !is_def(*operand) && !is_exec;
}

Given read_register(Executor *executor, Operand operand)
{
    unsigned halves = operand_halves(operand) ? operand_halves(operand) : 4;
    Given given = {.is_vector = is_vector_register(operand),
                   .is_constant = !operand_halves(operand),
                   .count = (halves + 3) / 4,
                   .demanded = UINT64_MAX};
    given.chunks = ARENA_ARRAY(executor->graph->arena, Symbolic, given.count);
    for (unsigned i = 0; i < given.count; i++)
        given.chunks[i] = read_part(executor, operand, 4 * i, MIN(4, halves - 4 * i));
    return given;
}

Given read_given(Executor *executor, const Inst *inst, const Operand *operand)
{
    Given given = read_register(executor, operand_as_meant(executor->function, inst, operand));
    given.demanded = bits_read(inst, operand);
    if (reads_only_active_bits(inst, operand))
        given.chunks[0] = symbolic_logic(executor->graph, PRIM_AND, read_mask(executor, *operand),
                                         read_exec(executor));
    return given;
}

Givens read_givens(Executor *executor, const Inst *inst)
{
    Givens givens = {0};
    FOR_EACH_OPERAND (operand, inst)
        if (is_given(inst, operand))
            VECTOR_PUSH(executor->graph->arena, givens, read_given(executor, inst, operand));
    return givens;
}

/* Before gfx8 a scalar offset counts words. */
bool has_summed_address(const Function *function, const Inst *inst)
{
    const MemoryOp *op = memory_op_of(inst);
    return has_memory_layout(inst) && op->bytes && function->target.generation >= GFX8 &&
           register_offset_scale(function, inst) == 1 &&
           (op->format == FORMAT_GLOBAL ||
            (op->format == FORMAT_SMEM && memory_op_has(op, MEMORY_SADDR)));
}

Given read_address(Executor *executor, const Inst *inst)
{
    static const MemoryField fields[] = {MEMORY_SADDR, MEMORY_VADDR, MEMORY_SOFFSET, MEMORY_OFFSET};
    static const Node add = {.primitive = PRIM_ADD, .width = 64};
    Graph *graph = executor->graph;
    Given address = {.is_vector = memory_source(inst, MEMORY_VADDR),
                     .count = 1,
                     .chunks = ARENA_NEW(graph->arena, Symbolic),
                     .demanded = UINT64_MAX};
    *address.chunks = symbolic_defined(graph, graph_constant(graph, 64, 0));
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const Operand *source = memory_source(inst, fields[i]);
        if (!source)
            continue;
        Symbolic part =
            symbolic_extend(graph, UNSIGNED, *read_register(executor, *source).chunks, 64);
        *address.chunks = symbolic_apply(graph, &add, *address.chunks, part, (Symbolic){0});
    }
    return address;
}

/* A constant stands for a register of any size up to its own. */
Ref given_differs(Graph *graph, const Given *before, const Given *after, Ref active)
{
    if (before->count != after->count)
        return REF_TRUE;
    Ref differs = REF_FALSE;
    for (unsigned i = 0; i < before->count; i++) {
        Symbolic old = before->chunks[i], new = after->chunks[i];
        unsigned width = width_of(graph, (before->is_constant ? new : old).value);
        if (!after->is_constant && width_of(graph, new.value) < width)
            return REF_TRUE;
        differs = graph_or(graph, differs,
                           fails_to_refine(graph, symbolic_field(graph, old, 0, width),
                                           symbolic_field(graph, new, 0, width), before->demanded));
    }
    return before->is_vector || after->is_vector ? graph_and(graph, differs, active) : differs;
}

/* ---- What they give ---- */

/* Unknown functions that are no operation's. */
enum { FUNCTION_DIGEST = 1 << 16, FUNCTION_RESULT, FUNCTION_CONSTANT_MEMORY };

static Symbolic stir(Graph *graph, Symbolic digest, Symbolic chunk)
{
    Ref wide = graph_resize(graph, SIGNED, chunk.value, 64);
    return (Symbolic){graph_function(graph, FUNCTION_DIGEST, 64, digest.value, wide),
                      graph_or(graph, digest.undefined, graph_nonzero(graph, chunk.undefined))};
}

Symbolic digest_of(Graph *graph, const Inst *inst, const Givens *givens, uint64_t epoch)
{
    Ref opcode = graph_unknown(graph, inst_name(inst), 64, SAME_IN_ALL_LANES);
    Symbolic digest = {
        graph_function(graph, FUNCTION_DIGEST, 64, opcode, graph_constant(graph, 64, epoch)),
        REF_FALSE};
    for (uint32_t i = 0; givens && i < givens->count; i++)
        for (unsigned j = 0; j < givens->items[i].count; j++)
            digest = stir(graph, digest, givens->items[i].chunks[j]);
    return digest;
}

Symbolic as_loaded(Graph *graph, const Inst *inst, Ref word)
{
    NarrowLoad narrow = narrow_load_of(inst);
    if (narrow.bits)
        word = graph_resize(graph, narrow.is_signed, graph_field(graph, word, 0, narrow.bits), 32);
    return symbolic_defined(graph, word);
}

Ref unknown_result(Graph *graph, Symbolic digest, const Operand *result, size_t index,
                   unsigned word)
{
    Ref place = graph_constant(graph, 32, index << 8 | word);
    Ref lane = is_vector_register(*result) ? graph_lane(graph) : graph_constant(graph, 32, 0);
    return graph_function(graph, FUNCTION_RESULT, 32, digest.value,
                          graph_concat(graph, lane, place));
}

void write_unknown_results(Executor *executor, const Inst *inst, Symbolic digest)
{
    Graph *graph = executor->graph;
    FOR_EACH_OPERAND (place, inst) {
        Operand result = operand_as_meant(executor->function, inst, place);
        for (unsigned word = 0; is_def(*place) && 2 * word < operand_halves(result); word++) {
            Symbolic value =
                as_loaded(graph, inst,
                          unknown_result(graph, digest, place, (size_t)(place - inst->dst), word));
            value.undefined = graph_resize(graph, SIGNED, digest.undefined, 32);
            if (same_name(result, physical_register(PHYS_SCC)))
                value = symbolic_field(graph, value, 0, 1);
            write_part(executor, result, 2 * word, value, ACTIVE_LANES);
        }
    }
}

/* Each word of an invariant scalar load depends on its own address alone. */
void write_pure_results(Executor *executor, const Inst *inst)
{
    Graph *graph = executor->graph;
    const MemoryOp *op = memory_op_of(inst);
    if (op->format != FORMAT_SMEM || op->bytes < 4 || inst->dst_count != 1 ||
        !has_summed_address(executor->function, inst)) {
        Givens givens = read_givens(executor, inst);
        write_unknown_results(executor, inst, digest_of(graph, inst, &givens, 0));
        return;
    }
    Symbolic start = *read_address(executor, inst).chunks;
    Ref undefined = graph_resize(graph, SIGNED, graph_nonzero(graph, start.undefined), 32);
    for (unsigned word = 0; word < op->bytes / 4U; word++) {
        Ref address = graph_binary(graph, PRIM_ADD, start.value,
                                   graph_constant(graph, 64, (uint64_t)4 * word));
        Ref value = graph_function(graph, FUNCTION_CONSTANT_MEMORY, 32, address, REF_FALSE);
        write_part(executor, inst->dst[0], 2 * word, (Symbolic){value, undefined}, ACTIVE_LANES);
    }
}
