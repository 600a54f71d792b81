/* Carries values between the machine's registers and the terms of isa/meaning.h. */
#include "interp/compute.h"

#include "ir/meaning.h"

/* ---- Copies ---- */

static void copy(Machine *machine, Place to, Operand from)
{
    machine_move(machine, to, place_of(machine, from), lanes_for(machine, to));
}

static Place part_at(Place whole, Subreg sub)
{
    return place_part(whole, sub.offset, sub.halves);
}

static void copy_to_scc(Machine *machine, Operand from)
{
    uint64_t within = low_mask(16 * operand_halves(from));
    Bits bits = machine_get(machine, from);
    machine_set(machine, physical_register(PHYS_SCC),
                (Bits){(bits.value & within) != 0, (bits.undefined & within) != 0});
}

/* IMPLICIT_DEF emits no code, so once registers are allocated their junk is what they held. */
static void make_undefined(Machine *machine, Operand operand)
{
    if (!machine->function->is_allocated) {
        machine_clobber(machine, operand);
        return;
    }
    Place place = place_of(machine, operand);
    uint64_t lanes = lanes_for(machine, place);
    for (unsigned half = 0; half < place.halves; half += 4) {
        Wave wave;
        machine_read(machine, place_part(place, half, 4), lanes, &wave);
        FOR_EACH_LANE (lane, lanes)
            wave.lane[lane].undefined = UINT64_MAX;
        machine_write(machine, place_part(place, half, 4), lanes, &wave);
    }
}

static bool compute_generic(Machine *machine, const Inst *inst)
{
    if (op_of(inst) == KILL || op_of(inst) == BUNDLE)
        return true;
    if (op_of(inst) == SI_INIT_M0 && inst->src_count) {
        copy(machine, place_of(machine, physical_register(PHYS_M0)), inst->src[0]);
        return true;
    }
    if (inst->dst_count != 1)
        return false;

    Place result = place_of(machine, inst->dst[0]);
    switch (op_of(inst)) {
    case IMPLICIT_DEF:
        make_undefined(machine, inst->dst[0]);
        return true;
    case COPY:
        if (same_value(inst->dst[0], physical_register(PHYS_SCC)))
            copy_to_scc(machine, inst->src[0]);
        else
            copy(machine, result, inst->src[0]);
        return true;
    case REG_SEQUENCE:
        for (unsigned i = 0; i < pair_count(inst); i++)
            copy(machine, part_at(result, sequence_place(inst, i)), pair_value(inst, i));
        return true;
    case INSERT_SUBREG:
        copy(machine, result, inst->src[0]);
        /* fall through */
    case SUBREG_TO_REG:
        copy(machine, part_at(result, inst->src[2].sub), inst->src[1]);
        return true;
    case EXTRACT_SUBREG:
        machine_move(machine, result, part_at(place_of(machine, inst->src[0]), inst->src[1].sub),
                     lanes_for(machine, result));
        return true;
    default:
        return false;
    }
}

/* ---- Operations of the table ---- */

static const Term *term_for(Machine *machine, const Inst *inst)
{
    const Function *function = machine->function;
    bool is_usual_mode = !memcmp(&machine->mode, &function->mode, sizeof(FpMode));
    const Term **kept = &machine->terms[inst->id][machine->trusts_flags];
    if (is_usual_mode && *kept)
        return *kept;

    Computation computation = inst_computation(function, inst);
    computation.mode = machine->mode;
    computation.promises = (uint8_t)(machine->trusts_flags ? inst_promises(function, inst) : 0);
    const Term *term = meaning_of(function->terms, &computation);
    if (is_usual_mode)
        *kept = term;
    return term;
}

static uint64_t all_lanes(const Machine *machine)
{
    return low_mask(target_wave_size(&machine->function->target));
}

/* The lanes that get a result. A scalar is worked out in one, and naming a lane overrides EXEC. */
static uint64_t lanes_written(const Machine *machine, const Inst *inst, Place result)
{
    if (type_of_result(inst) == TYPE_MASK)
        return machine->exec;
    if (result.storage == STORAGE_VECTOR && !(operations[op_of(inst)].reads & STATE_EXEC))
        return all_lanes(machine);
    return lanes_for(machine, result);
}

/* A virtual register's inactive lanes are the allocator's to reuse, unless its def set them. */
static uint64_t lanes_kept(const Machine *machine, Operand source)
{
    const Inst *def = def_of(source);
    bool sets_all = def && has_trait(def, TRAIT_CROSS_LANE) && !(def->reads & STATE_EXEC);
    return !def || sets_all ? UINT64_MAX : machine->exec;
}

static void spread_mask(Bits mask, uint64_t lanes, Wave *wave)
{
    FOR_EACH_LANE (lane, lanes)
        wave->lane[lane] = (Bits){mask.value >> lane, mask.undefined >> lane};
}

/* Inactive lanes get 0. */
static Bits gather_mask(const Wave *wave, uint64_t lanes)
{
    Bits mask = {0};
    FOR_EACH_LANE (lane, lanes) {
        mask.value |= wave->lane[lane].value << lane;
        mask.undefined |= wave->lane[lane].undefined << lane;
    }
    return mask;
}

/* Says whether lane 0 of the wave stands for all. */
static bool read_input(Machine *machine, const Inst *inst, unsigned input, uint64_t lanes,
                       Wave *wave)
{
    bool is_source = input < MAX_SOURCES;
    Operand operand = is_source ? inst->src[input] : inst_input(machine->function, inst, input);
    Type type = is_source            ? type_of_source(inst, input)
                : input == INPUT_VCC ? TYPE_MASK
                                     : TYPE_NONE;
    Place place = operand.kind ? place_of(machine, operand) : (Place){.storage = STORAGE_UNDEFINED};
    if (is_immediate(operand))
        place.constant = meaning_of_immediate(type, operand.value);

    bool is_uniform = place.storage != STORAGE_VECTOR;
    machine_read(machine, place, is_uniform ? 1 : lanes, wave);
    if (type == TYPE_MASK) {
        spread_mask(wave->lane[is_uniform ? 0 : trailing_zeros(lanes)], lanes, wave);
        return false;
    }
    if (!is_uniform && lanes & ~machine->exec)
        FOR_EACH_LANE (lane, lanes & ~lanes_kept(machine, operand))
            wave->lane[lane].undefined = UINT64_MAX;
    return is_uniform;
}

static void write_mask(Machine *machine, const Inst *inst, unsigned index, Bits mask)
{
    machine_set(machine, inst->dst[index], mask);
    if (operations[op_of(inst)].writes & STATE_EXEC)
        machine_set(machine, machine_mask(machine, WORD_EXEC), mask);
}

/* The results to work out, a bit for each. Most carries go to a register that nothing reads. */
static unsigned results_wanted(const Inst *inst, const Term *term)
{
    bool has_second =
        inst->dst_count > 1 && (!is_virtual(inst->dst[1]) || inst->dst[1].reg->use_count);
    return 1U | (has_second ? 2U : 0) | (term->results[RESULT_EXEC] ? 1U << RESULT_EXEC : 0);
}

static void compute_operation(Machine *machine, const Inst *inst)
{
    const Term *term = term_for(machine, inst);
    Place result = place_of(machine, inst->dst[0]);
    uint64_t lanes = lanes_written(machine, inst, result);
    Wave inputs[INPUT_COUNT], results[MAX_TERM_RESULTS];
    Evaluation evaluation = {.lanes = term_has(term, PRIM_READ_LANE) ? all_lanes(machine) : lanes,
                             .inputs = inputs,
                             .wanted = results_wanted(inst, term)};
    for (uint32_t rest = lanes ? term->inputs : 0; rest; rest &= rest - 1) {
        unsigned input = trailing_zeros(rest);
        if (read_input(machine, inst, input, evaluation.lanes, &inputs[input]))
            evaluation.uniform |= 1U << input;
    }
    if (lanes)
        term_evaluate(term, &evaluation, results);

    for (unsigned i = 0; i < MAX_RESULTS && evaluation.wanted >> i & 1; i++) {
        if (signature_of(inst)->dst[i] == TYPE_MASK)
            write_mask(machine, inst, i, gather_mask(&results[i], lanes));
        else
            machine_write(machine, i ? place_of(machine, inst->dst[i]) : result, lanes,
                          &results[i]);
    }
    if (term->results[RESULT_EXEC]) {
        Operand exec =
            physical_register(PHYS_WORDS(WORD_EXEC, lane_bits(type_of_result(inst)) / 32));
        machine_write(machine, place_of(machine, exec), lanes, &results[RESULT_EXEC]);
    }
}

bool compute_inst(Machine *machine, const Inst *inst)
{
    if (has_trait(inst, TRAIT_GENERIC))
        return compute_generic(machine, inst);
    compute_operation(machine, inst);
    return true;
}
