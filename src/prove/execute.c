#include "prove/execute.h"

#include "ir/meaning.h"

#include <sys/param.h>

/* ---- Reading ---- */

/* %stack.0 and %stack.0.buffer are the same object, and llc renumbers metadata. */
static Ref constant_of(Graph *graph, Operand operand)
{
    if (is_immediate(operand))
        return graph_constant(graph, 64, (uint64_t)operand.value);
    if (operand.kind == OPERAND_BLOCK || operand.kind == OPERAND_SUBREG_INDEX)
        return graph_constant(graph, 64,
                              operand.kind == OPERAND_BLOCK ? operand.block->index
                                                            : subreg_number(operand.sub));
    if (is_register(operand) || text_starts_with(*operand.text, TEXT("!")))
        return graph_constant(graph, 64, 0);
    if (operand.kind != OPERAND_FRAME_INDEX)
        return graph_unknown(graph, *operand.text, 64, SAME_IN_ALL_LANES);
    Text name = *operand.text;
    text_split(&name, '.');
    Text key = text_between(operand.text->start, text_end(text_split(&name, '.')));
    return graph_resize(graph, UNSIGNED, graph_unknown(graph, key, 32, SAME_IN_ALL_LANES), 64);
}

static bool is_null(Operand operand)
{
    return is_physical(operand) && (!operand.phys.halves || operand.phys.first / 2 == WORD_NULL);
}

static Symbolic is_nonzero(Graph *graph, Symbolic x)
{
    return (Symbolic){graph_nonzero(graph, x.value), graph_nonzero(graph, x.undefined)};
}

static Symbolic join(Executor *executor, Unit first, unsigned halves, Reach reach)
{
    Graph *graph = executor->graph;
    Half parts[4];
    for (unsigned i = 0; i < halves; i++)
        parts[i] = executor->read(executor, (Unit){first.reg, first.half + i}, reach);
    Symbolic all = {0};
    for (unsigned start = 0, end = 0; start < halves; start = end) {
        Half run = parts[start];
        while (end < halves && !memcmp(&parts[end].whole, &run.whole, sizeof run.whole) &&
               parts[end].offset == run.offset + 16 * (end - start))
            end++;
        Symbolic part = symbolic_field(graph, run.whole, run.offset, 16 * (end - start));
        all = start ? symbolic_concat(graph, part, all) : part;
    }
    return all;
}

/* $src_vccz, $src_execz and $src_scc show whether another register is zero. */
static Symbolic read_condition(Executor *executor, unsigned word)
{
    Graph *graph = executor->graph;
    unsigned shown = word == WORD_SRC_SCC ? WORD_SCC : word == WORD_SRC_VCCZ ? WORD_VCC : WORD_EXEC;
    Symbolic bit =
        is_nonzero(graph, join(executor, (Unit){NULL, (uint64_t)2 * shown},
                               shown == WORD_SCC ? 2 : graph->wave_size / 16, ALL_LANES));
    bit.value = shown == WORD_SCC ? bit.value : graph_not(graph, bit.value);
    return symbolic_extend(graph, UNSIGNED, bit, 32);
}

static Symbolic read_lanes(Executor *executor, Operand operand, unsigned first, unsigned halves,
                           Reach reach)
{
    Graph *graph = executor->graph;
    bool is_constant = operand.kind && (!is_register(operand) || is_null(operand));
    unsigned size = is_constant ? 4 : operand_halves(operand),
             word = is_physical(operand) ? operand.phys.first / 2U : 0;
    if (first >= size ||
        (is_register(operand) && operand.flags & OPERAND_UNDEF && !is_def(operand)))
        return symbolic_undefined(graph, 16 * halves);
    unsigned within = MIN(halves, size - first);
    Symbolic part;
    if (is_constant)
        part = symbolic_field(graph, symbolic_defined(graph, constant_of(graph, operand)),
                              16 * first, 16 * within);
    else if (word >= WORD_SRC_VCCZ && word <= WORD_SRC_SCC && size == 2)
        part = symbolic_field(graph, read_condition(executor, word), 16 * first, 16 * within);
    else
        part = join(executor, unit_of(operand, first), within, reach);
    return within == halves
               ? part
               : symbolic_concat(graph, symbolic_undefined(graph, 16 * (halves - within)), part);
}

Symbolic read_part(Executor *executor, Operand operand, unsigned first, unsigned halves)
{
    return read_lanes(executor, operand, first, halves, ACTIVE_LANES);
}

Symbolic read_mask(Executor *executor, Operand operand)
{
    return read_part(executor, operand, 0, executor->graph->wave_size / 16);
}

Symbolic read_exec(Executor *executor)
{
    return read_mask(executor, mask_register(&executor->function->target, WORD_EXEC));
}

/* ---- Writing ---- */

static Symbolic of_first_active_lane(Executor *executor, Symbolic value)
{
    Graph *graph = executor->graph;
    Ref exec = read_exec(executor).value;
    Node node = {.primitive = PRIM_REVERSE, .width = (uint8_t)graph->wave_size};
    Ref reversed = graph_apply(graph, &node, exec, NO_REF, NO_REF);
    node.primitive = PRIM_CLZ;
    Ref lane = graph_field(graph, graph_apply(graph, &node, reversed, NO_REF, NO_REF), 0,
                           trailing_zeros(graph->wave_size));
    return (Symbolic){graph_read_lane(graph, value.value, lane),
                      graph_read_lane(graph, value.undefined, lane)};
}

void write_part(Executor *executor, Operand operand, unsigned first, Symbolic value, Reach reach)
{
    Graph *graph = executor->graph;
    if (!is_register(operand) || is_null(operand))
        return;
    if (width_of(graph, value.value) == 1)
        value = symbolic_extend(graph, UNSIGNED, value, 32);
    if (is_sgpr(operand) && !(vertex_at(graph, value.value)->is_uniform &&
                              vertex_at(graph, value.undefined)->is_uniform))
        value = of_first_active_lane(executor, value);
    for (unsigned i = 0;
         i < width_of(graph, value.value) / 16 && first + i < operand_halves(operand); i++)
        VECTOR_PUSH(graph->arena, executor->writes,
                    ((Write){unit_of(operand, first + i), {value, 16 * i}, reach}));
}

void write_undefined(Executor *executor, Operand operand)
{
    for (unsigned half = 0; half < operand_halves(operand); half += 4)
        write_part(executor, operand, half, symbolic_undefined(executor->graph, 64), ACTIVE_LANES);
}

/* ---- Copies ---- */

static void copy_part(Executor *executor, Operand to, Subreg place, Operand from,
                      unsigned from_first)
{
    for (unsigned done = 0; done < place.halves; done += 4)
        write_part(executor, to, place.offset + done,
                   read_part(executor, from, from_first + done, MIN(4, place.halves - done)),
                   ACTIVE_LANES);
}

static Subreg whole_of(Operand operand)
{
    return (Subreg){0, (uint8_t)operand_halves(operand)};
}

void write_copy(Executor *executor, Operand to, Operand from)
{
    copy_part(executor, to, whole_of(to), from, 0);
}

/* A later write of a unit overrides an earlier one. */
static void execute_generic(Executor *executor, const Inst *inst)
{
    Operand result = inst->dst_count ? inst->dst[0] : physical_register(PHYS_M0);
    switch (op_of(inst)) {
    case COPY:
    case SI_INIT_M0:
        if (same_value(result, physical_register(PHYS_SCC)))
            write_part(executor, result, 0,
                       is_nonzero(executor->graph,
                                  read_part(executor, inst->src[0], 0,
                                            MIN(4, MAX(operand_halves(inst->src[0]), 1)))),
                       ALL_LANES);
        else
            write_copy(executor, result, inst->src[0]);
        break;
    case EXTRACT_SUBREG:
        copy_part(executor, result, whole_of(result), inst->src[0], inst->src[1].sub.offset);
        break;
    case INSERT_SUBREG:
    case SUBREG_TO_REG:
        write_copy(executor, result, op_of(inst) == INSERT_SUBREG ? inst->src[0] : NO_OPERAND);
        copy_part(executor, result, inst->src[2].sub, inst->src[1], 0);
        break;
    default: /* IMPLICIT_DEF and REG_SEQUENCE */
        write_undefined(executor, result);
        for (unsigned i = 0; op_of(inst) == REG_SEQUENCE && i < pair_count(inst); i++)
            copy_part(executor, result, sequence_place(inst, i), pair_value(inst, i), 0);
    }
}

/* ---- Operations of the table ---- */

static Symbolic read_input(Executor *executor, const Inst *inst, unsigned input, unsigned width,
                           Reach reach)
{
    Graph *graph = executor->graph;
    Operand operand = inst_input(executor->function, inst, input);
    Type type = input < MAX_SOURCES  ? type_of_source(inst, input)
                : input == INPUT_VCC ? TYPE_MASK
                                     : TYPE_NONE;
    if (is_immediate(operand))
        operand.value = (int64_t)meaning_of_immediate(type, operand.value);
    if (input == INPUT_EXEC)
        operand = physical_register(PHYS_WORDS(WORD_EXEC, width / 32));
    if (type == TYPE_MASK)
        return symbolic_own_bit(graph, read_mask(executor, operand));
    bool is_kept =
        reach == ACTIVE_LANES || !is_vector_register(operand) || keeps_inactive_lanes(operand);
    Symbolic value = symbolic_field(
        graph, read_lanes(executor, operand, 0, (width + 15) / 16, is_kept ? reach : ACTIVE_LANES),
        0, width);
    if (!is_kept)
        value.undefined = graph_select(graph, graph_own_bit(graph, read_exec(executor).value),
                                       value.undefined, graph_constant(graph, width, UINT64_MAX));
    return value;
}

/* Inactive lanes get 0. */
static Symbolic gather_mask(Executor *executor, Symbolic bit)
{
    Graph *graph = executor->graph;
    Ref exec = read_exec(executor).value;
    return (Symbolic){graph_and(graph, graph_ballot(graph, bit.value), exec),
                      graph_and(graph, graph_ballot(graph, bit.undefined), exec)};
}

static void execute_operation(Executor *executor, const Inst *inst)
{
    const Function *function = executor->function;
    const Operation *operation = &operations[op_of(inst)];
    Computation computation = inst_computation(function, inst);
    computation.promises = (uint8_t)inst_promises(function, inst);
    const Term *term = meaning_of(function->terms, &computation);
    Reach written =
        operation->reads & STATE_EXEC ? ACTIVE_LANES : ALL_LANES; /* naming a lane overrides EXEC */

    Symbolic inputs[INPUT_COUNT], results[MAX_TERM_RESULTS];
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        if (term->input_widths[i])
            inputs[i] = read_input(executor, inst, i, term->input_widths[i],
                                   term_has(term, PRIM_READ_LANE) ? ALL_LANES : written);
    symbolic_evaluate(executor->graph, term, inputs, results);

    if (form_writes(inst->form) & STATE_VCC)
        write_undefined(executor, mask_register(&function->target, WORD_VCC));
    for (unsigned i = 0; i < inst->dst_count; i++) {
        bool is_mask = signature_of(inst)->dst[i] == TYPE_MASK;
        Symbolic result = is_mask ? gather_mask(executor, results[i]) : results[i];
        write_part(executor, inst->dst[i], 0, result, written);
        if (is_mask && operation->writes & STATE_EXEC)
            write_part(executor, mask_register(&function->target, WORD_EXEC), 0, result, ALL_LANES);
    }
    if (term->results[RESULT_EXEC])
        write_part(executor, physical_register(PHYS_WORDS(WORD_EXEC, 2)), 0, results[RESULT_EXEC],
                   ALL_LANES);
}

bool is_computable(const Inst *inst)
{
    if (!has_trait(inst, TRAIT_GENERIC))
        return true;
    if (op_of(inst) == SI_INIT_M0)
        return inst->src_count && !inst->dst_count;
    return inst->dst_count == 1 &&
           op_is_among(op_of(inst), OPS(COPY, REG_SEQUENCE, INSERT_SUBREG, EXTRACT_SUBREG,
                                        SUBREG_TO_REG, IMPLICIT_DEF));
}

void execute(Executor *executor, const Inst *inst)
{
    if (has_trait(inst, TRAIT_GENERIC))
        execute_generic(executor, inst);
    else
        execute_operation(executor, inst);
}
