/* Control flow: blocks, PHIs, branches and the structured pseudo-instructions.
 *
 * Lanes reach a block by different edges, and at different times. So a PHI works as its copies do
 * after register allocation: a lane leaves its value in the PHI's temporary when it leaves the
 * predecessor, and takes it out when it is next active in the PHI's block. */
#include "interp/run.h"

#include "interp/access.h"
#include "interp/compute.h"
#include "ir/memory.h"

#include <sys/param.h>

/* The limit on steps bounds the trace only if a long list of operands counts as several. */
enum { ARGUMENTS_PER_STEP = 8 };

/* The progress of one pass through a block. */
typedef struct Visit {
    const Block *block;
    uint64_t arrived;  /* the lanes that have been active in it */
    uint64_t leaving;  /* those that were active before its terminators */
    const Block *next; /* where the wave goes, or NULL if it returns */
} Visit;

static bool is_condition(Operand source)
{
    unsigned word = is_physical(source) ? source.phys.first / 2U : 0;
    return word >= WORD_SRC_VCCZ && word <= WORD_SRC_SCC;
}

bool wakes_lanes_at_top(const Inst *inst, const Block *block)
{
    if (op_of(inst) != SI_ELSE && op_of(inst) != SI_END_CF)
        return false;
    const Inst *def = def_of(inst->src[0]);
    if (def && def->block != block)
        return true;
    return op_of(inst) == SI_ELSE && (!def || op_of(def) == PHI);
}

typedef struct Phi {
    const Inst *inst;
    Place result, temporary;
} Phi;

/* What is worked out only once for a block. */
struct BlockSummary {
    bool reads_condition;
    uint32_t phi_count;
    Phi *phis;
    VECTOR(const Inst *) wakers;
};

static void locate_phis(const Machine *machine, const Block *block, BlockSummary *summary)
{
    FOR_EACH_PHI (inst, block)
        summary->phi_count++;
    Phi *phi = summary->phis = arena_take(machine->arena, summary->phi_count * sizeof *phi);
    FOR_EACH_PHI (inst, block) {
        Place result = place_of(machine, inst->dst[0]);
        *phi++ = (Phi){inst, result, place_of_phi_temporary(inst->dst[0], result)};
    }
}

static BlockSummary *summarise_blocks(const Machine *machine)
{
    Arena *arena = machine->arena;
    BlockSummary *summaries = ARENA_ARRAY(arena, BlockSummary, machine->function->blocks.count);
    FOR_EACH_BLOCK (block, machine->function) {
        locate_phis(machine, block, &summaries[block->index]);
        FOR_EACH_INST (inst, block) {
            if (wakes_lanes_at_top(inst, block))
                VECTOR_PUSH(arena, summaries[block->index].wakers, inst);
            FOR_EACH_SOURCE (source, inst)
                summaries[block->index].reads_condition |= is_condition(*source);
        }
    }
    return summaries;
}

Runner runner_for(Machine machine, Trace *trace, unsigned side, Author author)
{
    return (Runner){
        .machine = machine,
        .trace = trace,
        .memory = &trace->memories[side],
        .is_recording = side == 0,
        .author = author,
        .summaries = summarise_blocks(&machine),
        .opaques = ARENA_ARRAY(machine.arena, Opaque *, machine.function->inst_ids),
    };
}

/* ---- PHIs ---- */

/* Sends these lanes along an edge. Scalars go only along the edge that the wave takes. */
static void send_to_phis(Runner *runner, const Block *from, const Block *to, uint64_t lanes,
                         bool is_taken)
{
    Machine *machine = &runner->machine;
    const BlockSummary *summary = &runner->summaries[to->index];
    for (uint32_t index = 0; index < summary->phi_count; index++) {
        Phi phi = summary->phis[index];
        bool is_vector = phi.temporary.storage == STORAGE_VECTOR;
        unsigned i = 0;
        while (i < pair_count(phi.inst) && phi_block(phi.inst, i) != from)
            i++;
        if (i < pair_count(phi.inst) && (is_vector || is_taken))
            machine_move(machine, phi.temporary, place_of(machine, pair_value(phi.inst, i)),
                         is_vector ? lanes : lanes_for(machine, phi.temporary));
    }
}

static void receive_phis(Runner *runner, const Block *block, Storage storage, uint64_t lanes)
{
    const BlockSummary *summary = &runner->summaries[block->index];
    for (uint32_t index = 0; index < summary->phi_count; index++) {
        Phi phi = summary->phis[index];
        if (phi.result.storage == storage)
            machine_move(&runner->machine, phi.result, phi.temporary, lanes);
    }
}

static void receive_phis_in_new_lanes(Runner *runner, Visit *visit)
{
    uint64_t lanes = runner->machine.exec & ~visit->arrived;
    if (lanes)
        receive_phis(runner, visit->block, STORAGE_VECTOR, lanes);
    visit->arrived |= lanes;
}

/* ---- Branches ---- */

/* After a decision on undefined bits. */
static void distrust(Runner *runner)
{
    if (runner->is_recording)
        trace_distrust(runner->trace);
}

/* Whether the register that a branch tests is nonzero. If the branch flags it undef, its value has
 * no say, and the inputs' seed decides. */
static bool is_nonzero(Runner *runner, const Inst *branch, Operand tested)
{
    if (!(branch->reads & phys_state(tested.phys)))
        return hash_mix(runner->machine.inputs->seed + branch->block->index, runner->effects) & 1;
    Bits bits = machine_get(&runner->machine, tested);
    uint64_t within = low_mask(16 * operand_halves(tested));
    if ((bits.undefined & within) && !(bits.value & ~bits.undefined & within))
        distrust(runner);
    return bits.value & within;
}

static Bits bits_or(Bits a, Bits b)
{
    uint64_t ones = (a.value & ~a.undefined) | (b.value & ~b.undefined);
    return (Bits){a.value | b.value, (a.undefined | b.undefined) & ~ones};
}

/* The active lanes for which a mask has this value. */
static Bits active_where(Machine *machine, Operand mask, bool value)
{
    Bits bits = machine_get(machine, mask);
    return (Bits){(value ? bits.value : ~bits.value) & machine->exec,
                  bits.undefined & machine->exec};
}

static void set_exec(Machine *machine, Bits lanes)
{
    machine_set(machine, machine_mask(machine, WORD_EXEC), lanes);
}

static void switch_on(Machine *machine, Operand mask)
{
    set_exec(machine, bits_or((Bits){machine->exec, 0}, machine_get(machine, mask)));
}

/* The lanes of the condition go on, and the result holds the others. */
static void split_lanes(Machine *machine, const Inst *inst)
{
    Bits others = active_where(machine, inst->src[0], false);
    set_exec(machine, active_where(machine, inst->src[0], true));
    machine_set(machine, inst->dst[0], others);
}

/* Runs SI_IF and its kin, and says whether it jumps. */
static bool run_structured(Machine *machine, const Inst *inst)
{
    machine_clobber(machine, physical_register(PHYS_SCC));
    switch (op_of(inst)) {
    case SI_ELSE:
        switch_on(machine, inst->src[0]);
        /* fall through */
    case SI_IF:
        split_lanes(machine, inst);
        return !machine->exec;
    case SI_IF_BREAK:
        machine_set(
            machine, inst->dst[0],
            bits_or(active_where(machine, inst->src[0], true), machine_get(machine, inst->src[1])));
        return false;
    case SI_LOOP:
        set_exec(machine, active_where(machine, inst->src[0], false));
        return machine->exec;
    default:
        switch_on(machine, inst->src[0]);
        return false;
    }
}

/* ---- Unmodelled instructions ---- */

static Opaque *opaque_of(Runner *runner, const Inst *inst)
{
    Opaque **opaque = &runner->opaques[inst->id];
    if (!*opaque) {
        *opaque = ARENA_NEW(runner->machine.arena, Opaque);
        **opaque = opaque_describe(inst, runner->author);
        opaque_locate(&runner->machine, *opaque);
    }
    return *opaque;
}

static void run_access(Runner *runner, Opaque *opaque)
{
    Memory *memory = runner->memory;
    uint64_t earlier_bytes = memory->bytes_stored;
    opaque->executions = opaque->in_run == runner->runs ? opaque->executions + 1 : 0;
    opaque->in_run = runner->runs;
    memory->unmatched_load.inst = NULL;
    access_run(&runner->machine, memory, opaque->inst, opaque->executions);
    if (memory->bytes_stored != earlier_bytes)
        runner->before_last_store = runner->path.count;
    if (memory_op_of(opaque->inst)->format != FORMAT_DS)
        runner->bytes_beyond_lds += memory->bytes_stored - earlier_bytes;
    if (memory->unmatched_load.inst && !trace_match_unmatched_load(runner->trace))
        runner->ending = ENDING_LEFT_TRACE;
}

static void run_function_of_inputs(Runner *runner, const Opaque *opaque)
{
    const Memory *memory = runner->memory;
    Event event = opaque_observe(&runner->machine, opaque, &runner->scratch);
    runner->steps += event.argument_count / ARGUMENTS_PER_STEP;
    /* Which bytes it reads is not known, so any store may change them. */
    uint64_t stored = memory_op_of(opaque->inst)->format == FORMAT_DS ? memory->bytes_stored
                                                                      : runner->bytes_beyond_lds;
    uint64_t time = memory->trusts_alias_analysis ? 0 : stored;
    opaque_finish(&runner->machine, opaque, &runner->scratch, &event, time << 32 | memory->epoch);
}

/* Adds an effect to the trace or finds it there; or with NULL, the function's end. */
static void pass_event(Runner *runner, const Event *event)
{
    Trace *trace = runner->trace;
    if (runner->is_recording && event)
        VECTOR_PUSH(runner->machine.arena, trace->events, *event);
    if (runner->is_recording || trace_match_event(trace, &runner->scratch, event))
        runner->confirmed = runner->path.count;
    else
        runner->ending = ENDING_LEFT_TRACE;
}

static void run_effect(Runner *runner, const Opaque *opaque)
{
    Machine *machine = &runner->machine;
    Memory *memory = runner->memory;
    if (runner->effects == runner->limits.events) {
        runner->ending = ENDING_CUT_SHORT;
        return;
    }
    Samples *samples = runner->is_recording ? &runner->trace->recorded : &runner->scratch;
    Event event = opaque_observe(machine, opaque, samples);
    event.earlier_stores = memory->stores.count;
    event.ends_epoch = !(opaque->is_unordered_store && memory->trusts_alias_analysis);
    runner->steps += event.argument_count / ARGUMENTS_PER_STEP;
    pass_event(runner, &event);
    opaque_finish(machine, opaque, samples, &event, runner->effects++);
    if (event.ends_epoch)
        memory_end_epoch(memory);
    /* Once its last lane is killed, the hardware may end the wave. */
    if (is_of_family(opaque->inst, FAMILY_KILLS_LANES) && !machine->exec && !runner->ending)
        runner->ending = ENDING_CUT_SHORT;
}

/* Says whether it jumps, should it be a branch. */
static bool run_opaque(Runner *runner, const Inst *inst)
{
    Opaque *opaque = opaque_of(runner, inst);
    runner->scratch.arguments.count = runner->scratch.bits.count = 0;
    if (opaque->kind == OPAQUE_ACCESS)
        run_access(runner, opaque);
    else if (opaque->kind == OPAQUE_LANE_SPILL)
        access_run_lane_spill(&runner->machine, inst);
    else if (opaque->kind == OPAQUE_EFFECT)
        run_effect(runner, opaque);
    else
        run_function_of_inputs(runner, opaque);
    if (runner->is_recording && !runner->ending && inst->dst_count && is_virtual(inst->dst[0]) &&
        has_trait(inst, TRAIT_LOAD | TRAIT_EFFECTS))
        VECTOR_PUSH(runner->machine.arena, runner->sources, inst);
    return has_trait(inst, TRAIT_TERMINATOR) &&
           (has_trait(inst, TRAIT_BARRIER) ||
            hash_mix(runner->machine.inputs->seed, runner->effects) & 1);
}

/* ---- Instructions and blocks ---- */

/* $src_vccz, $src_execz and $src_scc follow other registers, so each is set when it is read. */
static void set_if_condition(Machine *machine, Operand source)
{
    if (!is_condition(source))
        return;
    unsigned word = source.phys.first / 2U;
    Operand shown = word == WORD_SRC_SCC
                        ? physical_register(PHYS_SCC)
                        : machine_mask(machine, word == WORD_SRC_VCCZ ? WORD_VCC : WORD_EXEC);
    Bits bits = machine_get(machine, shown);
    uint64_t within = low_mask(16 * operand_halves(shown));
    bool is_zero = !(bits.value & within);
    machine_set(machine, physical_register(PHYS_WORDS(word, 1)),
                (Bits){is_zero != (word == WORD_SRC_SCC), (bits.undefined & within) != 0});
}

/* Says whether it jumps. */
static bool run_inst(Runner *runner, const Inst *inst)
{
    Machine *machine = &runner->machine;
    switch (op_of(inst)) {
    case UNMODELLED:
        return run_opaque(runner, inst);
    case PHI:
        return false;
    case S_BRANCH:
        return true;
    case S_CBRANCH_SCC0:
    case S_CBRANCH_SCC1:
        return is_nonzero(runner, inst, physical_register(PHYS_SCC)) ==
               (op_of(inst) == S_CBRANCH_SCC1);
    case S_CBRANCH_VCCZ:
    case S_CBRANCH_VCCNZ:
        return is_nonzero(runner, inst, machine_mask(machine, WORD_VCC)) ==
               (op_of(inst) == S_CBRANCH_VCCNZ);
    case S_CBRANCH_EXECZ:
        return !machine->exec;
    case S_CBRANCH_EXECNZ:
    case SI_WATERFALL_LOOP:
        return machine->exec;
    case SI_IF:
    case SI_ELSE:
    case SI_IF_BREAK:
    case SI_LOOP:
    case SI_END_CF:
        return run_structured(machine, inst);
    default:
        return !compute_inst(machine, inst) && run_opaque(runner, inst);
    }
}

/* Where a jump goes: NULL for a return. One that names no block goes to some successor. */
static const Block *jump_target(const Runner *runner, const Inst *inst)
{
    const Block *named = branch_target(inst);
    if (named)
        return named;
    uint32_t count = inst->block->successors.count;
    uint64_t choice = hash_mix(runner->machine.inputs->seed, runner->effects);
    return count ? inst->block->successors.items[choice % count].block : NULL;
}

static Visit run_block(Runner *runner, const Block *block)
{
    Machine *machine = &runner->machine;
    Visit visit = {.block = block};
    receive_phis(runner, block, STORAGE_SCALAR, 1);
    BlockSummary summary = runner->summaries[block->index];
    for (uint32_t i = 0; i < summary.wakers.count; i++)
        switch_on(machine, summary.wakers.items[i]->src[0]);
    receive_phis_in_new_lanes(runner, &visit);
    visit.leaving = machine->exec;
    runner->steps++;

    for (const Inst *inst = block->first; inst && !runner->ending;
         inst = inst_step(inst, FORWARD)) {
        if (has_trait(inst, TRAIT_DEBUG))
            continue;
        runner->steps++;
        if (machine->control_was_undefined)
            distrust(runner);
        for (unsigned i = 0; summary.reads_condition && i < inst->src_count; i++)
            set_if_condition(machine, inst->src[i]);
        if (runner->compares && has_trait(inst, TRAIT_COMPARE))
            compare_log_add(runner->compares, machine, inst);
        bool jumps = run_inst(runner, inst);
        if (runner->compares)
            follow_input(machine, inst);
        receive_phis_in_new_lanes(runner, &visit);
        if (!has_trait(inst, TRAIT_TERMINATOR))
            visit.leaving = machine->exec;
        if (jumps) {
            visit.next = jump_target(runner, inst);
            return visit;
        }
    }
    visit.next = block->successors.count ? block_after(machine->function, block) : NULL;
    return visit;
}

/* Lanes that a terminator has switched off wait for the successor that the wave does not take. */
static void leave_block(Runner *runner, Visit visit)
{
    const Machine *machine = &runner->machine;
    const Block *block = visit.block;
    uint64_t waiting = visit.leaving & ~machine->exec;
    for (uint32_t i = 0; waiting && i < block->successors.count; i++)
        if (block->successors.items[i].block != visit.next)
            send_to_phis(runner, block, block->successors.items[i].block, waiting, false);
    send_to_phis(runner, block, visit.next, visit.leaving | machine->exec, true);
}

static void end_run(Runner *runner)
{
    runner->ending = ENDING_RETURNED;
    runner->trace->is_complete |= runner->is_recording;
    pass_event(runner, NULL);
}

/* Runs are cut only here, so that the second function can be cut where the first was. */
static void take_back_edge(Runner *runner)
{
    bool is_where_first_stopped = ++runner->back_edges == runner->limits.back_edges;
    if (!is_where_first_stopped && runner->steps <= runner->limits.steps)
        return;
    runner->ending = ENDING_CUT_SHORT;
    if (runner->is_recording || (is_where_first_stopped && trace_match_last_stores(runner->trace)))
        runner->confirmed = MAX(runner->confirmed, runner->before_last_store);
}

void runner_run(Runner *runner, Limits limits)
{
    Machine *machine = &runner->machine;
    machine_reset(machine);
    memory_reset(runner->memory);
    if (runner->compares)
        compare_log_start_run(runner->compares);
    runner->limits = limits;
    runner->ending = ENDING_NONE;
    runner->runs++;
    runner->steps = runner->back_edges = runner->bytes_beyond_lds = runner->effects =
        runner->sources.count = 0;
    runner->path.count = runner->confirmed = runner->before_last_store = 0;

    const Block *block =
        machine->function->blocks.count ? machine->function->blocks.items[0] : NULL;
    while (block && !runner->ending) {
        Visit visit = run_block(runner, block);
        if (visit.arrived)
            VECTOR_PUSH(machine->arena, runner->path, block);
        if (machine->control_was_undefined)
            distrust(runner);
        if (visit.next && !runner->ending && visit.next->index <= block->index)
            take_back_edge(runner);
        block = visit.next;
        if (block && !runner->ending)
            leave_block(runner, visit);
    }
    if (!runner->ending)
        end_run(runner);
}
