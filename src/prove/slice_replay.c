/* Runs a slice in the interpreter, on the solver's values. Each instruction is first given what it
 * reads, so their order in the function does not matter. */
#include "interp/access.h"
#include "interp/compute.h"
#include "prove/slice_run.h"

#include <inttypes.h>

typedef struct Replayer {
    SliceRun *run;
    Solver *solver;
    const Query *query;
    Machine machine;
    uint64_t all_lanes;
    unsigned lane;
    Wave **unknowns; /* by Ref */
} Replayer;

static Operand operand_of_word(Unit unit)
{
    if (!unit.reg)
        return physical_register(PHYS_WORDS(unit.half / 2, 1));
    Operand whole = virtual_register((Reg *)unit.reg);
    return operand_halves(whole) <= 2
               ? whole
               : operand_part(whole, (Subreg){(uint8_t)(unit.half & ~1U), 2});
}

static Place place_of_unit(const Machine *machine, Unit unit)
{
    return place_part(place_of(machine, operand_of_word(unit)), unit.half % 2, 1);
}

/* Unless the query has all lanes, each gets the values of the one that it has. */
static const Wave *value_of_unknown(Replayer *replayer, Ref ref)
{
    const Graph *graph = replayer->run->graph;
    if (!replayer->unknowns[ref]) {
        Wave *wave = replayer->unknowns[ref] = ARENA_NEW(graph->arena, Wave);
        bool varies = replayer->query->has_all_lanes && !vertex_at(graph, ref)->is_uniform;
        FOR_EACH_LANE (lane, varies ? replayer->all_lanes : 1)
            wave_set(
                wave, lane,
                (Bits){model_value(replayer->solver, replayer->query, ref, (unsigned)lane), 0});
    }
    return replayer->unknowns[ref];
}

static void give_reads(Replayer *replayer, const Step *step)
{
    for (uint32_t i = 0; i < step->reads.count; i++) {
        const Read *read = &step->reads.items[i];
        Wave wave;
        FOR_EACH_LANE (lane, replayer->all_lanes) {
            Bits bits = {0, UINT64_MAX};
            if (read->write)
                bits = wave_at(
                    &read->step->written[read->write - read->step->executor.writes.items], lane);
            else if (read->unknown)
                bits = (Bits){wave_at(value_of_unknown(replayer, read->unknown), lane).value >>
                                  read->offset,
                              0};
            wave_set(&wave, lane, bits);
        }
        machine_write(&replayer->machine, place_of_unit(&replayer->machine, read->unit),
                      replayer->all_lanes, &wave);
    }
}

static bool replay_step(Replayer *replayer, Step *step)
{
    Machine *machine = &replayer->machine;
    machine_reset(machine);
    give_reads(replayer, step);
    if (!compute_draft(machine,
                       view_content(&replayer->run->slice->views[step->stage], step->inst)))
        return false;
    step->written = ARENA_ARRAY(machine->arena, Wave, step->executor.writes.count);
    for (uint32_t i = 0; i < step->executor.writes.count; i++)
        machine_read(machine, place_of_unit(machine, step->executor.writes.items[i].unit),
                     replayer->all_lanes, 16, &step->written[i]);
    return true;
}

static Operand sighted(const SliceRun *run, Stage stage)
{
    return run->sighting->operand[stage] ? *run->sighting->operand[stage] : run->sighting->value;
}

static Bits replay_sighting(Replayer *replayer, Stage stage, unsigned chunk, unsigned width)
{
    const SliceRun *run = replayer->run;
    Machine *machine = &replayer->machine;
    Wave wave;
    machine_reset(machine);
    give_reads(replayer, run->seen[stage]);
    if (run->sighting->is_address) {
        Addresses found;
        access_find_addresses(machine,
                              view_content(&run->slice->views[stage], run->sighting->reader),
                              replayer->all_lanes, &found);
        return (Bits){found.lane[replayer->lane].offset, -(found.undefined >> replayer->lane & 1)};
    }
    machine_read(machine, place_part(place_of(machine, sighted(run, stage)), 4 * chunk, 4),
                 replayer->all_lanes, width, &wave);
    uint64_t within = low_mask(width) & run->given[BEFORE].demanded;
    if (run->sighting->operand[stage] &&
        reads_only_active_bits(run->sighting->reader, run->sighting->operand[BEFORE]))
        within &= machine->inputs->exec;
    Bits bits = wave_at(&wave, replayer->lane);
    return (Bits){bits.value & within, bits.undefined & within};
}

static Text describe_value(Arena *arena, Bits bits, unsigned width)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "0x%0*" PRIx64, (int)width / 4, bits.value & ~bits.undefined);
    if (bits.undefined)
        buffer_format(&text, ", but undefined in 0x%0*" PRIx64, (int)width / 4, bits.undefined);
    return buffer_text(&text);
}

static Comparison describe_refutation(Replayer *replayer, const Bits seen[STAGES], unsigned chunk,
                                      unsigned width)
{
    const SliceRun *run = replayer->run;
    Arena *arena = run->slice->arena;
    Buffer reason = {.arena = arena}, inputs = {.arena = arena};
    mir_print_operand(&reason, value_of(sighted(run, BEFORE)));
    if (run->given[BEFORE].count > 1)
        buffer_format(&reason, ", from word %u,", 2 * chunk);
    buffer_format(&reason, run->given[BEFORE].is_vector ? " differs in lane %u" : " differs",
                  replayer->lane);
    buffer_format(&inputs, "$exec = 0x%" PRIx64, replayer->machine.inputs->exec);
    for (uint32_t i = 0; i < run->leaves.count; i++) {
        const Leaf *leaf = &run->leaves.items[i];
        buffer_add_string(&inputs, ", ");
        mir_print_operand(&inputs, operand_of_word(leaf->unit));
        buffer_format(&inputs, " = 0x%08" PRIx64,
                      wave_at(value_of_unknown(replayer, leaf->unknown), replayer->lane).value);
    }
    return (Comparison){VERDICT_DIFFERENT,
                        buffer_text(&reason),
                        {run->sighting->reader, describe_value(arena, seen[BEFORE], width)},
                        {NULL, describe_value(arena, seen[AFTER], width)},
                        buffer_text(&inputs)};
}

bool slice_replay(void *context, Solver *solver, const Query *query)
{
    SliceRun *run = context;
    Graph *graph = run->graph;
    Replayer replayer = {run, solver, query, .all_lanes = low_mask(graph->wave_size),
                         .lane = model_lane(solver) % graph->wave_size};
    Inputs inputs = {.wave_size = graph->wave_size,
                     .exec = model_value(solver, query, run->exec, 0)};
    replayer.unknowns = ARENA_ARRAY(graph->arena, Wave *, graph->vertices.count);
    replayer.machine = machine_for(graph->arena, run->attempt->function, &inputs);
    replayer.machine.registers = register_file_for(graph->arena, replayer.machine.cell_count);
    replayer.machine.trusts_flags = true;
    for (uint32_t i = 0; i < run->in_order.count; i++)
        if (!replay_step(&replayer, run->in_order.items[i]))
            return false;

    const Given *given = &run->given[run->given[BEFORE].is_constant ? AFTER : BEFORE];
    for (unsigned chunk = 0;
         chunk < given->count && (!given->is_vector || inputs.exec >> replayer.lane & 1); chunk++) {
        unsigned width = width_of(graph, given->chunks[chunk].value);
        Bits seen[] = {replay_sighting(&replayer, BEFORE, chunk, width),
                       replay_sighting(&replayer, AFTER, chunk, width)};
        if (~seen[BEFORE].undefined &
            ((seen[BEFORE].value ^ seen[AFTER].value) | seen[AFTER].undefined)) {
            run->refutation = describe_refutation(&replayer, seen, chunk, width);
            return solver->child; /* else its values were lost */
        }
    }
    return false;
}
