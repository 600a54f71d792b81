/* Works back from a sighting, and runs each instruction of the slice when its result is first read.
 *
 * EXEC is one unknown throughout, and a write reaches every lane that reads it: commit has checked
 * the lanes. */
#include "prove/slice_run.h"

#include "analysis/known_bits.h"

#include <sys/param.h>

/* ---- Facts ---- */

static Ref is_within(Graph *graph, Ref x, uint64_t least, uint64_t most, uint64_t bias)
{
    unsigned width = width_of(graph, x);
    if (((most - least) & low_mask(width)) == low_mask(width))
        return REF_TRUE;
    x = graph_binary(graph, PRIM_XOR, x, graph_constant(graph, width, bias));
    return graph_and(graph,
                     graph_compare(graph, RELATION_GREATER | RELATION_EQUAL, x,
                                   graph_constant(graph, width, least ^ bias)),
                     graph_compare(graph, RELATION_LESS | RELATION_EQUAL, x,
                                   graph_constant(graph, width, most ^ bias)));
}

Ref known_holds(Graph *graph, const Known *known, Ref x)
{
    unsigned width = known->width;
    Ref bits = graph_and(graph, x, graph_constant(graph, width, known->zeros | known->ones));
    Ref holds =
        graph_compare(graph, RELATION_EQUAL, bits, graph_constant(graph, width, known->ones));
    holds = graph_and(graph, holds, is_within(graph, x, known->min, known->max, 0));
    return graph_and(graph, holds,
                     is_within(graph, x, (uint64_t)known->signed_min, (uint64_t)known->signed_max,
                               UINT64_C(1) << (width - 1)));
}

/* Only what the rewriter has worked out is assumed, and only of the function as it stands. */
static void assume_facts(Step *step, const Inst *inst)
{
    SliceRun *run = step->run;
    FOR_EACH_OPERAND (operand, inst) {
        Known known;
        if (!is_virtual(*operand) || !needs_value(*operand) || !operand->reg->def ||
            !run->attempt->known_bits ||
            !known_bits_peek(run->attempt->known_bits, operand->reg, &known))
            continue;
        Symbolic whole =
            read_part(&step->executor, virtual_register(operand->reg), 0, known.width / 16);
        Ref holds = graph_or(run->graph, known_holds(run->graph, &known, whole.value),
                             graph_nonzero(run->graph, whole.undefined));
        run->facts = graph_and(run->graph, run->facts, holds);
    }
}

/* ---- Unknowns ---- */

/* An instruction that is replaced by its like keeps its results, whichever registers they go to. */
static Read read_leaf(SliceRun *run, const Step *reader, const Inst *writer, Unit unit)
{
    const Inst *content = writer ? view_content(&run->slice->views[reader->stage], writer) : NULL;
    uint64_t key[] = {writer ? (uintptr_t)writer : (uintptr_t)reader->block, (uintptr_t)unit.reg,
                      unit.half};
    for (unsigned i = 0; content && i < content->dst_count; i++) {
        if (operand_has_unit(content->dst[i], unit)) {
            key[1] = i + 1;
            key[2] = unit.half - unit_of(content->dst[i], 0).half;
        }
    }
    unsigned high = key[2] % 2;
    key[2] -= high;
    if (!unit.reg && phys_is_constant((PhysReg){(uint16_t)unit.half, 1}))
        key[0] = 0;
    bool is_new = !graph_find_unknown(run->graph, KEY_OF(key)),
         is_scc = !unit.reg && unit.half / 2 == WORD_SCC;
    Ref unknown = graph_unknown(run->graph, KEY_OF(key), is_scc ? 1 : 32,
                                unit_is_vector(unit) ? OWN_IN_EACH_LANE : SAME_IN_ALL_LANES);
    if (is_new)
        VECTOR_PUSH(run->graph->arena, run->leaves,
                    ((Leaf){unknown, {unit.reg, unit.half - high}}));
    return (Read){.unknown = unknown, .offset = 16 * high};
}

/* ---- Steps ---- */

static Half read_unit(Executor *executor, Unit unit, Reach reach);

static Step *new_step(SliceRun *run, Stage stage, const Block *block, const Inst *inst)
{
    Step *step = ARENA_NEW(run->graph->arena, Step);
    *step = (Step){{run->graph, run->attempt->function, read_unit}, run, stage, block, inst};
    return step;
}

/* NULL if it reads its own result, or lies too deep. */
static const Step *run_step(SliceRun *run, Stage stage, const Inst *inst)
{
    enum { DEEPEST = 400 };
    Step *step = table_get(&run->steps[stage], KEY_OF(inst));
    if (step || run->depth == DEEPEST)
        return step && step->is_done ? step : NULL;
    const View *view = &run->slice->views[stage];
    const Inst *content = view_content(view, inst);
    step = new_step(run, stage, view_block(view, inst), inst);
    table_put(run->graph->arena, &run->steps[stage], KEY_OF(step->inst), step);
    run->reads_mode |= operations[op_of(content)].reads & STATE_MODE;
    run->depth++;
    if (is_computable(content))
        execute(&step->executor, content);
    else
        write_pure_results(&step->executor, content);
    if (stage == BEFORE)
        assume_facts(step, content);
    run->depth--;
    step->is_done = true;
    VECTOR_PUSH(run->graph->arena, run->in_order, step);
    return step;
}

static Read read_from(SliceRun *run, const Step *reader, const Inst *writer, Unit unit)
{
    if (!writer || !slice_computes(run->slice, writer))
        return writer || !unit_is_stable(unit) ? read_leaf(run, reader, writer, unit) : (Read){0};
    const Step *step = run_step(run, reader->stage, writer);
    if (!step)
        run->slice->obstacle = "its instructions depend on each other too deeply";
    for (uint32_t i = step ? step->executor.writes.count : 0; i-- > 0;) {
        const Write *write = &step->executor.writes.items[i];
        if (write->unit.reg == unit.reg && write->unit.half == unit.half)
            return (Read){.step = step, .write = write};
    }
    return (Read){0};
}

static Half read_unit(Executor *executor, Unit unit, Reach reach)
{
    (void)reach;
    Step *reader = (Step *)executor;
    SliceRun *run = reader->run;
    Graph *graph = run->graph;
    bool is_exec = unit_is_exec(unit);
    bool is_of_reader =
        is_exec && reader == run->seen[reader->stage] && !run->sighting->operand[BEFORE];
    if (is_exec && !is_of_reader)
        return (Half){symbolic_defined(graph, graph_resize(graph, UNSIGNED, run->exec, 64)),
                      16 * (unsigned)(unit.half % 4)};

    Unit source = view_forward(&run->slice->views[reader->stage], unit);
    const Inst *writer =
        is_of_reader ? reader->inst
                     : slice_writer(run->slice, reader->stage, reader->block, reader->inst, source);
    Read read = read_from(run, reader, writer, source);
    read.unit = unit;
    VECTOR_PUSH(graph->arena, reader->reads, read);
    if (read.write)
        return read.write->half;
    if (!read.unknown)
        return (Half){symbolic_undefined(graph, 16)};
    bool is_loaded = writer && source.reg && !read.offset == !(source.half % 2);
    Ref word = graph_resize(graph, UNSIGNED, read.unknown, 32);
    return (Half){is_loaded ? as_loaded(graph, writer, word) : symbolic_defined(graph, word),
                  read.offset};
}

static Given read_sighted(Step *step, const Sighting *sighting)
{
    const Operand *operand = sighting->operand[step->stage];
    if (!operand)
        return read_register(&step->executor, sighting->value);
    const Inst *reader = view_content(&step->run->slice->views[step->stage], sighting->reader);
    return sighting->is_address ? read_address(&step->executor, reader)
                                : read_given(&step->executor, reader, operand);
}

Ref slice_run(SliceRun *run, Arena *arena)
{
    const Sighting *sighting = run->sighting;
    Graph *graph = run->graph = graph_new(arena, target_wave_size(&run->attempt->function->target));
    run->exec = graph_unknown(graph, TEXT("$exec"), graph->wave_size, SAME_IN_ALL_LANES);
    run->facts = REF_TRUE;
    for (Stage stage = BEFORE; stage < STAGES; stage++) {
        const View *view = &run->slice->views[stage];
        const Block *block =
            sighting->reader ? view_block(view, sighting->reader) : sighting->block;
        Step *step = run->seen[stage] = new_step(run, stage, block, sighting->reader);
        run->given[stage] = read_sighted(step, sighting);
    }
    Ref differs = given_differs(graph, &run->given[BEFORE], &run->given[AFTER],
                                graph_own_bit(graph, run->exec));
    if (differs != REF_FALSE && sighting->operand[BEFORE]) {
        const Inst reader = {.dst = (Operand *)sighting->operand[BEFORE],
                             .extra = (Operand *)sighting->operand[BEFORE] + 1};
        Step *step = new_step(run, BEFORE, sighting->block, sighting->reader);
        assume_facts(step, &reader);
    }
    return graph_and(graph, differs, run->facts);
}
