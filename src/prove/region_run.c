/* Blocks are run in order, each once. A write holds where its guard does: on the path to its block,
 * and for a vector register in the active lanes. Control flow is as in interp/run.c. */
#include "prove/region_run.h"

#include "analysis/properties.h"
#include "interp/opaque.h"
#include "interp/run.h"
#include "ir/memory.h"

/* ---- Registers ---- */

static Ref active_lane(const RegionRun *run)
{
    Graph *graph = run->executor.graph;
    return graph_and(graph, run->path, graph_own_bit(graph, run->exec));
}

static Ref guard_for(const RegionRun *run, Unit unit, Reach reach)
{
    return unit_is_vector(unit) && reach == ACTIVE_LANES ? active_lane(run) : run->path;
}

Ref entry_word(const Graph *graph, unsigned word)
{
    return graph_find_unknown(graph, KEY_OF(word));
}

static Half entry_value(const RegionRun *run, Unit unit)
{
    Graph *graph = run->executor.graph;
    unsigned word = (unsigned)unit.half / 2;
    Unit even = {unit.reg, unit.half - unit.half % 2};
    if (unit.reg && region_defines(run->region, unit.reg))
        return (Half){symbolic_undefined(graph, 16)};
    Ref unknown = graph_unknown(graph, unit.reg ? KEY_OF(even) : KEY_OF(word),
                                !unit.reg && word == WORD_SCC ? 1 : 32,
                                unit_is_vector(unit) ? OWN_IN_EACH_LANE : SAME_IN_ALL_LANES);
    return (Half){symbolic_defined(graph, graph_resize(graph, UNSIGNED, unknown, 32)),
                  unit.half % 2 * 16};
}

/* Whole values are chosen between where they can be, so that a mask stays one. */
static Half select_half(Graph *graph, Ref condition, Half a, Half b)
{
    if (a.offset == b.offset && width_of(graph, a.whole.value) == width_of(graph, b.whole.value))
        return (Half){symbolic_select(graph, condition, a.whole, b.whole), a.offset};
    return (Half){symbolic_select(graph, condition, symbolic_field(graph, a.whole, a.offset, 16),
                                  symbolic_field(graph, b.whole, b.offset, 16))};
}

Half region_read(const RegionRun *run, Unit unit, Ref condition)
{
    Graph *graph = run->executor.graph;
    unit = view_forward(run->view, unit);
    VECTOR(const Layer *) possible = {0};
    const Layer *layer = table_get(&run->layers, KEY_OF(unit));
    for (; layer && !implies(run->implications, condition, layer->guard); layer = layer->below) {
        if (implies(run->implications, condition, graph_not(graph, layer->guard)))
            continue;
        VECTOR_PUSH(graph->arena, possible, layer);
        condition = graph_and(graph, condition, graph_not(graph, layer->guard));
    }
    Half half = layer ? layer->half : entry_value(run, unit);
    while (possible.count) {
        layer = VECTOR_POP(possible);
        half = select_half(graph, layer->guard, layer->half, half);
    }
    return half;
}

static Half read_unit(Executor *executor, Unit unit, Reach reach)
{
    const RegionRun *run = (RegionRun *)executor;
    Graph *graph = executor->graph;
    if (unit_is_exec(unit))
        return (Half){symbolic_defined(graph, graph_resize(graph, UNSIGNED, run->exec, 64)),
                      16 * (unsigned)(unit.half % 4)};
    return region_read(run, unit, guard_for(run, unit, reach));
}

static Ref trusted(RegionRun *run, Symbolic control)
{
    Graph *graph = run->executor.graph;
    Ref is_undefined = graph_and(graph, run->path, graph_nonzero(graph, control.undefined));
    run->has_undefined_control = graph_or(graph, run->has_undefined_control, is_undefined);
    return control.value;
}

static void write_exec_half(RegionRun *run, const Write *write)
{
    Graph *graph = run->executor.graph;
    Symbolic whole = write->half.whole;
    unsigned offset = 16 * (unsigned)(write->unit.half % 4), above = offset + 16;
    if (offset >= graph->wave_size)
        return;
    if (offset == write->half.offset && width_of(graph, whole.value) >= graph->wave_size) {
        run->exec = trusted(run, symbolic_field(graph, whole, 0, graph->wave_size));
        return;
    }
    Ref exec = trusted(run, symbolic_field(graph, whole, write->half.offset, 16));
    exec = offset ? graph_concat(graph, exec, graph_field(graph, run->exec, 0, offset)) : exec;
    run->exec =
        above < graph->wave_size
            ? graph_concat(graph, graph_field(graph, run->exec, above, graph->wave_size - above),
                           exec)
            : exec;
}

/* EXEC changes last, since the other writes are for the lanes that were active. */
static void take_writes(RegionRun *run, bool is_on_edge)
{
    Executor *executor = &run->executor;
    for (uint32_t i = 0; i < executor->writes.count; i++) {
        const Write *write = &executor->writes.items[i];
        if (unit_is_exec(write->unit))
            continue;
        Layer *layer = ARENA_NEW(executor->graph->arena, Layer);
        *layer = (Layer){write->unit, write->half, guard_for(run, write->unit, write->reach),
                         table_get(&run->layers, KEY_OF(write->unit))};
        if (run->rename && write->unit.reg && !is_on_edge)
            layer->half.whole = run->rename(run->context, layer);
        table_put(executor->graph->arena, &run->layers, KEY_OF(layer->unit), layer);
    }
    for (uint32_t i = 0; i < executor->writes.count; i++)
        if (unit_is_exec(executor->writes.items[i].unit))
            write_exec_half(run, &executor->writes.items[i]);
    executor->writes.count = 0;
}

/* ---- Instructions that are not computable ---- */

/* The lanes of another epoch, or of another wave, may have written what a load reads. */
static void run_unknown(RegionRun *run, const Inst *inst)
{
    Executor *executor = &run->executor;
    Graph *graph = executor->graph;
    Opaque opaque = opaque_describe(inst, run->author);
    bool is_load = opaque.kind == OPAQUE_LOAD ||
                   (opaque.kind != OPAQUE_EFFECT && memory_op_of(inst)->kind == ACCESS_LOAD);
    bool is_effect =
        (!is_load && opaque.kind != OPAQUE_PURE) || is_of_family(inst, FAMILY_CROSS_LANE);
    Occurrence occurrence = {inst, run->path, opaque.ignores_exec ? run->path : active_lane(run),
                             read_givens(executor, inst)};
    bool is_timeless = !is_effect && (!is_load || has_memory_flag(inst, MEMORY_INVARIANT));
    occurrence.digest = digest_of(graph, inst, is_effect ? NULL : &occurrence.givens,
                                  is_timeless ? UINT64_MAX : run->effects.count);
    if (is_effect)
        VECTOR_PUSH(graph->arena, run->effects, occurrence);
    else if (is_load)
        VECTOR_PUSH(graph->arena, run->loads, occurrence);

    if (has_trait(inst, TRAIT_CALL)) {
        write_undefined(executor, physical_register(PHYS_WORDS(WORD_VCC, 2)));
        write_undefined(executor, physical_register(PHYS_SCC));
        write_undefined(executor, physical_register(PHYS_M0));
    }
    if (has_trait(inst, TRAIT_CALL) && executor->function->is_allocated)
        run->obstacle = "the registers that a call overwrites are not modelled";
    if (opaque.kind == OPAQUE_LANE_SPILL || (run->region->is_whole && inst_needs_more_lanes(inst)))
        run->obstacle =
            arena_format(graph->arena, "%.*s is not modelled", TEXT_ARGS(inst_name(inst)));
    write_unknown_results(executor, inst, occurrence.digest);
}

/* ---- Branches ---- */

static Symbolic active_where(RegionRun *run, Operand mask, bool value)
{
    Graph *graph = run->executor.graph;
    Symbolic bits = read_mask(&run->executor, mask);
    bits.value = value ? bits.value : graph_not(graph, bits.value);
    return symbolic_logic(graph, PRIM_AND, bits, symbolic_defined(graph, run->exec));
}

static void switch_on(RegionRun *run, Operand mask)
{
    Graph *graph = run->executor.graph;
    run->exec = trusted(run, symbolic_logic(graph, PRIM_OR, symbolic_defined(graph, run->exec),
                                            read_mask(&run->executor, mask)));
}

static Ref has_lanes(const RegionRun *run)
{
    return graph_nonzero(run->executor.graph, run->exec);
}

static Ref run_structured(RegionRun *run, const Inst *inst)
{
    Executor *executor = &run->executor;
    Graph *graph = executor->graph;
    write_undefined(executor, physical_register(PHYS_SCC));
    if (op_of(inst) == SI_ELSE || op_of(inst) == SI_END_CF)
        switch_on(run, inst->src[0]);
    if (op_of(inst) == SI_IF_BREAK)
        write_part(executor, inst->dst[0], 0,
                   symbolic_logic(graph, PRIM_OR, active_where(run, inst->src[0], true),
                                  read_mask(executor, inst->src[1])),
                   ALL_LANES);
    if (op_of(inst) == SI_END_CF || op_of(inst) == SI_IF_BREAK)
        return REF_FALSE;
    write_part(executor, inst->dst[0], 0, active_where(run, inst->src[0], false), ALL_LANES);
    run->exec = trusted(run, active_where(run, inst->src[0], true));
    return graph_not(graph, has_lanes(run));
}

/* A branch on `undef` may go either way, and does so alike on both sides if it is unchanged. */
static Ref is_set(RegionRun *run, const Inst *branch, Operand tested)
{
    Graph *graph = run->executor.graph;
    States reads, writes; /* a draft does not have its own yet */
    inst_find_states(branch, &reads, &writes);
    if (!(reads & phys_state(tested.phys)))
        return graph_unknown(graph, KEY_OF(branch), 1, SAME_IN_ALL_LANES);
    /* A wave with no active lane jumps over any code that has a uniform branch. */
    if (!run->region->is_whole)
        run->is_unreachable =
            graph_or(graph, run->is_unreachable,
                     graph_and(graph, run->path, graph_not(graph, has_lanes(run))));
    Symbolic bits = read_part(&run->executor, tested, 0, operand_halves(tested));
    return graph_nonzero(graph, trusted(run, bits));
}

/* 1 bit: whether it jumps. */
static Ref run_inst(RegionRun *run, const Inst *inst)
{
    Graph *graph = run->executor.graph;
    Operand vcc = mask_register(&run->executor.function->target, WORD_VCC);
    run->reads_mode |= operations[op_of(inst)].reads & STATE_MODE;
    switch (op_of(inst)) {
    case PHI: /* what came by each edge becomes one value */
        write_copy(&run->executor, inst->dst[0], value_of(inst->dst[0]));
        return REF_FALSE;
    case KILL:
    case BUNDLE:
        return REF_FALSE;
    case S_BRANCH:
        return REF_TRUE;
    case S_CBRANCH_SCC1:
        return is_set(run, inst, physical_register(PHYS_SCC));
    case S_CBRANCH_SCC0:
        return graph_not(graph, is_set(run, inst, physical_register(PHYS_SCC)));
    case S_CBRANCH_VCCNZ:
        return is_set(run, inst, vcc);
    case S_CBRANCH_VCCZ:
        return graph_not(graph, is_set(run, inst, vcc));
    case S_CBRANCH_EXECNZ:
    case SI_WATERFALL_LOOP:
        return has_lanes(run);
    case S_CBRANCH_EXECZ:
        return graph_not(graph, has_lanes(run));
    case SI_LOOP:
        write_undefined(&run->executor, physical_register(PHYS_SCC));
        run->exec = trusted(run, active_where(run, inst->src[0], false));
        return has_lanes(run);
    case SI_IF:
    case SI_ELSE:
    case SI_IF_BREAK:
    case SI_END_CF:
        return run_structured(run, inst);
    default:
        if (is_computable(inst))
            execute(&run->executor, inst);
        else
            run_unknown(run, inst);
        return REF_FALSE;
    }
}

/* ---- Blocks ---- */

/* How the wave enters a block. */
typedef struct Entrance {
    Ref path, exec;
} Entrance;

/* A PHI's result is written on the way to it. With no loop, nothing reads it sooner. A lane leaves
 * its value whether or not the wave takes that edge now, and a scalar only if it does. */
static void send_to_phis(RegionRun *run, const Block *from, const Block *to, bool of_vectors)
{
    const Inst *inst = NULL;
    while (region_continues_at(run->region, to) &&
           (inst = view_step(run->view, to, inst, FORWARD)) &&
           op_of(view_content(run->view, inst)) == PHI) {
        const Inst *phi = view_content(run->view, inst);
        for (unsigned i = 0; i < pair_count(phi); i++)
            if (phi_block(phi, i) == from && is_sgpr(phi->dst[0]) != of_vectors)
                write_copy(&run->executor, phi->dst[0], pair_value(phi, i));
        take_writes(run, true);
    }
}

/* `leaving` holds the lanes that were active before the terminators. */
static void leave_for(RegionRun *run, const Block *from, const Block *to, Ref jumps, Ref leaving,
                      Entrance *entrances)
{
    Graph *graph = run->executor.graph;
    const Entrance here = {run->path, run->exec};
    Entrance *there = &entrances[to->index];
    run->path = graph_and(graph, here.path, jumps);
    if (!region_continues_at(run->region, to))
        VECTOR_PUSH(graph->arena, run->exits, ((Exit){from, to, run->path, here.exec, leaving}));
    *there = there->path ? (Entrance){graph_or(graph, there->path, run->path),
                                      graph_select(graph, run->path, here.exec, there->exec)}
                         : (Entrance){run->path, here.exec};
    send_to_phis(run, from, to, false);
    run->exec = graph_and(graph, leaving, graph_not(graph, here.exec));
    for (uint32_t i = 0; leaving != here.exec && i < from->successors.count; i++)
        if (from->successors.items[i].block != to)
            send_to_phis(run, from, from->successors.items[i].block, true);
    run->exec = graph_or(graph, leaving, here.exec);
    send_to_phis(run, from, to, true);
    run->path = graph_and(graph, here.path, graph_not(graph, jumps));
    run->exec = here.exec;
}

static void run_block(RegionRun *run, const Block *block, Entrance *entrances)
{
    const View *view = run->view;
    run->path = entrances[block->index].path;
    run->exec = entrances[block->index].exec;
    for (const Inst *inst = NULL; (inst = view_step(view, block, inst, FORWARD));)
        if (wakes_lanes_at_top(view_content(view, inst), block))
            switch_on(run, view_content(view, inst)->src[0]);

    Ref leaving = run->exec;
    for (const Inst *place = NULL;
         run->path != REF_FALSE && (place = view_step(view, block, place, FORWARD));) {
        const Inst *inst = view_content(view, place);
        if (has_trait(inst, TRAIT_DEBUG))
            continue;
        uint32_t effects = run->effects.count;
        Ref jumps = run_inst(run, inst);
        take_writes(run, false);
        leaving = has_trait(inst, TRAIT_TERMINATOR) ? leaving : run->exec;
        if (run->effects.count > effects && block->successors.count &&
            (branch_target(inst) || has_trait(inst, TRAIT_BARRIER)))
            run->obstacle = arena_format(run->executor.graph->arena, "%.*s is not modelled",
                                         TEXT_ARGS(inst_name(inst)));
        else if (jumps != REF_FALSE)
            leave_for(run, block, branch_target(inst), jumps, leaving, entrances);
        if (has_trait(inst, TRAIT_BARRIER))
            run->path = REF_FALSE;
    }
    const Block *next = block->successors.count ? block_after(view->function, block) : NULL;
    if (next && run->path != REF_FALSE)
        leave_for(run, block, next, REF_TRUE, leaving, entrances);
}

void region_run(RegionRun *run)
{
    Graph *graph = run->executor.graph;
    const Region *region = run->region;
    Entrance *entrances = ARENA_ARRAY(graph->arena, Entrance, run->executor.function->blocks.count);
    unsigned word = WORD_EXEC;
    entrances[region->blocks.items[0]->index] = (Entrance){
        REF_TRUE, graph_unknown(graph, KEY_OF(word), graph->wave_size, SAME_IN_ALL_LANES)};
    run->executor.read = read_unit;
    run->has_undefined_control = run->is_unreachable = REF_FALSE;
    for (uint32_t i = 0; i < region->blocks.count && !run->obstacle; i++)
        if (entrances[region->blocks.items[i]->index].path)
            run_block(run, region->blocks.items[i], entrances);
}
