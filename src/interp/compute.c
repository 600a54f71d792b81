/* Carries values between the machine's registers and the terms of isa/meaning.h. */
#include "interp/compute.h"

#include "ir/meaning.h"

/* What is worked out once for an instruction. A move has only its `source` and its `target`. */
typedef struct Input {
    Place source, target;
    uint8_t width;
    NodeId node;
    uint8_t needed_by;  /* that node's */
    bool is_mask;       /* each lane reads its own bit */
    bool has_all_lanes; /* its inactive lanes hold what was written to them */
} Input;

typedef struct Decoded {
    const Term *term; /* NULL if it only moves its inputs */
    Place results[MAX_RESULTS];
    uint8_t wanted, mask_results; /* a bit for each result */
    bool writes_all_lanes;
    unsigned input_count;
    Input inputs[];
} Decoded;

static Decoded *new_decoded(Machine *machine, unsigned most_inputs)
{
    return arena_take_zeroed(machine->arena, sizeof(Decoded) + most_inputs * sizeof(Input));
}

/* ---- Copies ---- */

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
        machine_read(machine, place_part(place, half, 4), lanes, 64, &wave);
        wave.is_defined = false;
        memset(wave.undefined, 0xff, sizeof wave.undefined);
        machine_write(machine, place_part(place, half, 4), lanes, &wave);
    }
}

static void add_move(Decoded *decoded, Place target, Place source)
{
    decoded->inputs[decoded->input_count++] = (Input){source, target};
}

/* NULL unless it is a COPY or one of its kin. */
static const Decoded *decode_moves(Machine *machine, const Inst *inst)
{
    if (!op_is_among(op_of(inst),
                     OPS(COPY, REG_SEQUENCE, INSERT_SUBREG, SUBREG_TO_REG, EXTRACT_SUBREG)) ||
        same_value(inst->dst[0], physical_register(PHYS_SCC)))
        return NULL;
    Decoded *decoded = new_decoded(machine, (inst->src_count + 1U) / 2);
    Place result = place_of(machine, inst->dst[0]), first = place_of(machine, inst->src[0]);
    if (op_of(inst) == COPY || op_of(inst) == INSERT_SUBREG)
        add_move(decoded, result, first);
    if (op_of(inst) == INSERT_SUBREG || op_of(inst) == SUBREG_TO_REG)
        add_move(decoded, part_at(result, inst->src[2].sub), place_of(machine, inst->src[1]));
    if (op_of(inst) == EXTRACT_SUBREG)
        add_move(decoded, result, part_at(first, inst->src[1].sub));
    for (unsigned i = 0; op_of(inst) == REG_SEQUENCE && i < pair_count(inst); i++)
        add_move(decoded, part_at(result, sequence_place(inst, i)),
                 place_of(machine, pair_value(inst, i)));
    return decoded;
}

OUT_OF_LINE static bool compute_other_generic(Machine *machine, const Inst *inst)
{
    Op op = op_of(inst);
    if (op == SI_INIT_M0 && inst->src_count)
        machine_set(machine, physical_register(PHYS_M0), machine_get(machine, inst->src[0]));
    else if (op == IMPLICIT_DEF)
        make_undefined(machine, inst->dst[0]);
    else if (op == COPY)
        copy_to_scc(machine, inst->src[0]);
    else
        return op == KILL || op == BUNDLE;
    return true;
}

/* ---- Operations of the table ---- */

static Input decode_input(Machine *machine, const Inst *inst, const Term *term, unsigned number)
{
    Operand operand = inst_input(machine->function, inst, number);
    Type type = number < MAX_SOURCES  ? type_of_source(inst, number)
                : number == INPUT_VCC ? TYPE_MASK
                                      : TYPE_NONE;
    Place place = operand.kind ? place_of(machine, operand) : (Place){.storage = STORAGE_UNDEFINED};
    if (is_immediate(operand))
        place.constant = meaning_of_immediate(type, operand.value);
    return (Input){.source = place,
                   .width = term->input_widths[number],
                   .node = term->input_nodes[number],
                   .needed_by = term->nodes[term->input_nodes[number]].needed_by,
                   .is_mask = type == TYPE_MASK,
                   .has_all_lanes = keeps_inactive_lanes(operand)};
}

/* The results to work out, a bit for each. Most carries go to a register that nothing reads. */
static uint8_t results_wanted(const Inst *inst, const Term *term)
{
    bool has_second = inst->dst_count > 1 &&
                      (!is_virtual(inst->dst[1]) || inst->dst[1].reg->use_count || !inst->block);
    return (uint8_t)(1U | (has_second ? 2U : 0) |
                     (term->results[RESULT_EXEC] ? 1U << RESULT_EXEC : 0));
}

static const Term *term_for(const Machine *machine, const Inst *inst)
{
    const Function *function = machine->function;
    Computation computation = inst_computation(function, inst);
    computation.mode = machine->mode;
    computation.promises = (uint8_t)(machine->trusts_flags ? inst_promises(function, inst) : 0);
    return meaning_of(function->terms, &computation);
}

/* Whether its one result is its one input, whole. */
static bool is_move(const Decoded *decoded)
{
    const Node *result = &decoded->term->nodes[decoded->term->results[0]];
    return result->primitive == PRIM_INPUT && decoded->wanted == 1 && decoded->input_count == 1 &&
           result->width == 16 * decoded->results[0].halves && !decoded->mask_results &&
           !decoded->inputs[0].is_mask && !decoded->writes_all_lanes;
}

static void decode_operation(Machine *machine, const Inst *inst, const Term *term, Decoded *decoded)
{
    *decoded = (Decoded){.term = term, .wanted = results_wanted(inst, term)};
    for (unsigned i = 0; i < inst->dst_count; i++) {
        decoded->results[i] = place_of(machine, inst->dst[i]);
        decoded->mask_results |= (uint8_t)((signature_of(inst)->dst[i] == TYPE_MASK) << i);
    }
    /* Naming a lane overrides EXEC. */
    decoded->writes_all_lanes = decoded->results[0].storage == STORAGE_VECTOR &&
                                !(operations[op_of(inst)].reads & STATE_EXEC);
    for (uint32_t rest = term->inputs; rest; rest &= rest - 1)
        decoded->inputs[decoded->input_count++] =
            decode_input(machine, inst, term, trailing_zeros(rest));
    if (is_move(decoded)) {
        decoded->inputs[0].target = decoded->results[0];
        decoded->term = NULL;
    }
}

static void spread_mask(Bits mask, uint64_t lanes, Wave *wave)
{
    FOR_EACH_RANKED_LANE (rank, lane, lanes)
        wave_set(wave, rank, (Bits){mask.value >> lane & 1, mask.undefined >> lane & 1});
}

static void read_input(Machine *machine, const Input *input, uint64_t lanes, Wave *wave)
{
    machine_read(machine, input->source, lanes,
                 input->is_mask ? machine->inputs->wave_size : input->width, wave);
    if (input->is_mask) {
        spread_mask(wave_at(wave, 0), lanes, wave);
    } else if (lanes & ~machine->exec && input->source.storage == STORAGE_VECTOR &&
               !input->has_all_lanes) {
        FOR_EACH_RANKED_LANE (rank, lane, lanes)
            wave->undefined[rank] =
                machine->exec >> lane & 1 ? wave_at(wave, rank).undefined : low_mask(input->width);
        wave->is_defined = false;
    }
}

static void evaluate(Machine *machine, const Decoded *decoded, uint64_t lanes, unsigned wanted,
                     Wave nodes[], WholeWave whole)
{
    for (unsigned i = 0; i < decoded->input_count; i++) {
        const Input *input = &decoded->inputs[i];
        if (input->needed_by & wanted)
            read_input(machine, input, lanes, &nodes[input->node]);
    }
    term_evaluate(decoded->term, lanes, wanted, nodes, whole);
}

OUT_OF_LINE static void write_mask(Machine *machine, const Inst *inst, Place place, Bits mask)
{
    machine_fill(machine, place, mask);
    if (operations[op_of(inst)].writes & STATE_EXEC)
        machine_set(machine, machine_mask(machine, WORD_EXEC), mask);
}

static void compute_operation(Machine *machine, const Inst *inst, const Decoded *decoded)
{
    const Term *term = decoded->term;
    uint64_t all_lanes = low_mask(machine->inputs->wave_size);
    uint64_t lanes = decoded->mask_results & 1   ? machine->exec
                     : decoded->writes_all_lanes ? all_lanes
                                                 : lanes_for(machine, decoded->results[0]);
    Wave nodes[term->count], in_all_lanes[term->count];
    WholeWave whole = {in_all_lanes, machine->inputs->wave_size};
    if (lanes && term_has(term, PRIM_READ_LANE))
        evaluate(machine, decoded, all_lanes, NEEDED_BY_OTHER_LANES, in_all_lanes, whole);
    if (lanes)
        evaluate(machine, decoded, lanes, decoded->wanted, nodes, whole);

    for (unsigned i = 0; i < MAX_RESULTS && decoded->wanted >> i & 1; i++) {
        const Wave *result = &nodes[term->results[i]];
        if (decoded->mask_results >> i & 1)
            write_mask(machine, inst, decoded->results[i], wave_gather_mask(result, lanes));
        else
            machine_write(machine, decoded->results[i], lanes, result);
    }
    if (decoded->wanted >> RESULT_EXEC & 1) {
        Operand exec =
            physical_register(PHYS_WORDS(WORD_EXEC, lane_bits(type_of_result(inst)) / 32));
        machine_write(machine, place_of(machine, exec), lanes, &nodes[term->results[RESULT_EXEC]]);
    }
}

/* ---- Either ---- */

/* A symbol stands for another number in each run. */
static bool has_only_fixed_sources(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (!is_register(*source) && !is_immediate(*source))
            return false;
    return true;
}

/* NULL for a generic instruction that is no move. What cannot be kept lasts until the next call. */
OUT_OF_LINE static const Decoded *decode(Machine *machine, const Inst *inst)
{
    const Decoded **kept = &machine->decoded[machine->trusts_flags][inst->id];
    if (has_trait(inst, TRAIT_GENERIC))
        return *kept ? *kept : (*kept = decode_moves(machine, inst));
    const Term *term = term_for(machine, inst);
    bool can_keep = machine->has_usual_mode && has_only_fixed_sources(inst);
    if (!machine->spare)
        machine->spare = new_decoded(machine, INPUT_COUNT);
    Decoded *decoded = can_keep ? new_decoded(machine, count_ones(term->inputs)) : machine->spare;
    decode_operation(machine, inst, term, decoded);
    return can_keep ? *kept = decoded : decoded;
}

HOT_PATH bool compute_inst(Machine *machine, const Inst *inst)
{
    const Decoded *decoded = machine->decoded[machine->trusts_flags][inst->id];
    if (!decoded || !machine->has_usual_mode)
        decoded = decode(machine, inst);
    if (!decoded)
        return compute_other_generic(machine, inst);
    if (decoded->term)
        compute_operation(machine, inst, decoded);
    for (unsigned i = 0; !decoded->term && i < decoded->input_count; i++) {
        const Input *move = &decoded->inputs[i];
        machine_move(machine, move->target, move->source, lanes_for(machine, move->target));
    }
    return true;
}

bool compute_draft(Machine *machine, const Inst *inst)
{
    Inst draft = *inst;
    draft.block = NULL;
    draft.id = 0;
    machine->decoded[machine->trusts_flags][draft.id] = NULL;
    return compute_inst(machine, &draft);
}
