/* Runs an unmodelled instruction: samples its inputs, and makes up its results.
 *
 * An effect's results depend only on how many effects came before, as its inputs are compared
 * anyway. Any other result is a hash of the inputs, and so the same wherever it is made. */
#include "interp/opaque.h"

#include "interp/access.h"
#include "ir/memory.h"

/* ---- What kind it is ---- */

/* S_SETREG's last source names a hardware register (MODE is 1), a first bit and a size. */
static uint32_t find_mode_field(const Inst *inst)
{
    if (is_of_family(inst, FAMILY_SETS_ROUND_MODE | FAMILY_SETS_DENORM_MODE) &&
        inst->src_count == 1)
        return is_of_family(inst, FAMILY_SETS_ROUND_MODE) ? 0x0f : 0xf0;
    if (!op_is_among(op_of(inst), OPS(S_SETREG_B32, S_SETREG_B32_mode, S_SETREG_IMM32_B32,
                                      S_SETREG_IMM32_B32_mode)) ||
        inst->src_count != 2 || !is_immediate(inst->src[1]))
        return 0;
    unsigned field = (uint16_t)inst->src[1].value;
    return (field & 0x3f) == 1 ? (uint32_t)(low_mask((field >> 11) + 1) << (field >> 6 & 0x1f)) : 0;
}

static OpaqueKind kind_of(const Inst *inst, Author author)
{
    if (is_simple_access(inst))
        return OPAQUE_ACCESS;
    if (is_of_family(inst, FAMILY_SPILL_TO_LANE | FAMILY_RESTORE_FROM_LANE) &&
        inst->dst_count == 1 &&
        inst->src_count == (is_of_family(inst, FAMILY_SPILL_TO_LANE) ? 3 : 2))
        return OPAQUE_LANE_SPILL;
    /* An MFMA or a swizzle only computes, but our passes must leave it in place. */
    if (author == AUTHOR_ANY && !(inst->writes & (STATE_EXEC | STATE_MODE)) &&
        is_of_family(inst, FAMILY_LANEWISE | FAMILY_CROSS_LANE))
        return OPAQUE_PURE;
    if (has_trait(inst, TRAIT_EFFECTS | TRAIT_CALL | TRAIT_TERMINATOR) ||
        has_memory_flag(inst, MEMORY_ORDERED))
        return OPAQUE_EFFECT;
    return has_trait(inst, TRAIT_LOAD) && !has_memory_flag(inst, MEMORY_INVARIANT) ? OPAQUE_LOAD
                                                                                   : OPAQUE_PURE;
}

Opaque opaque_describe(const Inst *inst, Author author)
{
    Opaque opaque = {
        .inst = inst,
        .action = op_of(inst) == UNMODELLED ? inst->unmodelled->family.identity
                                            : opcode_identity(inst_name(inst)),
        .kind = kind_of(inst, author),
        .is_unordered_store = memory_op_of(inst)->kind == ACCESS_STORE &&
                              has_memory_flag(inst, MEMORY_DESCRIBED) &&
                              !has_memory_flag(inst, MEMORY_ORDERED),
        .mode_field = find_mode_field(inst),
    };
    FOR_EACH_OPERAND (operand, inst)
        opaque.is_vector |= is_vector_register(*operand);
    opaque.ignores_exec = author == AUTHOR_ANY && op_of(inst) == S_ENDPGM && !inst->extra_count;
    return opaque;
}

/* ---- Its inputs ---- */

/* Whether it is compared as it stands. EXEC and an address are compared apart from the rest. */
static bool is_argument(const Inst *inst, const Operand *operand)
{
    if (is_def(*operand) || (has_memory_layout(inst) && is_address_source(inst, operand)))
        return false;
    return operand < inst->extra || !is_physical(*operand) ||
           phys_state(operand->phys) != STATE_EXEC;
}

Operand operand_as_meant(const Function *function, const Inst *inst, const Operand *operand)
{
    if (operand < inst->extra || !is_physical(*operand) || operand->phys.halves != 4 ||
        !(phys_state(operand->phys) & (STATE_VCC | STATE_EXEC)))
        return *operand;
    Operand mask = mask_register(&function->target, operand->phys.first / 2U);
    mask.flags = operand->flags;
    return mask;
}

/* Room for so many more, which the caller fills. */
static Bits *add_samples(Arena *arena, Samples *samples, uint32_t count)
{
    while (samples->bits.count + count > samples->bits.capacity)
        samples->bits.items =
            vector_grow(arena, samples->bits.items, &samples->bits.capacity, sizeof(Bits));
    samples->bits.count += count;
    return &samples->bits.items[samples->bits.count - count];
}

/* An address is the same however its parts are spread over the sources. */
OUT_OF_LINE static void sample_address(Machine *machine, const Opaque *opaque, uint64_t lanes,
                                       Samples *samples)
{
    const Inst *inst = opaque->inst;
    Addresses addresses;
    access_find_addresses(machine, inst, lanes, &addresses);
    if (!machine->exec && memory_op_of(inst)->format != FORMAT_SMEM)
        addresses.undefined = lanes;
    for (unsigned is_space = 0; is_space < 2; is_space++) {
        VECTOR_PUSH(machine->arena, samples->arguments,
                    ((Argument){opaque->address, 4, samples->bits.count, count_ones(lanes)}));
        FOR_EACH_LANE (lane, lanes) {
            Bits bits = {is_space ? addresses.lane[lane].space : addresses.lane[lane].offset,
                         addresses.undefined >> lane & 1 ? UINT64_MAX : 0};
            VECTOR_PUSH(machine->arena, samples->bits, bits);
        }
    }
}

uint64_t bits_read(const Inst *inst, const Operand *operand)
{
    const MemoryOp *op = memory_op_of(inst);
    if (!op->bytes || op->bytes >= 4 || operand != memory_source(inst, MEMORY_DATA))
        return UINT64_MAX;
    return low_mask(8 * op->bytes) << (op->d16 == D16_HIGH ? 16 : 0);
}

void opaque_locate(const Machine *machine, Opaque *opaque)
{
    const Inst *inst = opaque->inst;
    if (opaque->kind == OPAQUE_ACCESS)
        return;
    FOR_EACH_OPERAND (operand, inst) {
        Located located = {operand,
                           place_of(machine, operand_as_meant(machine->function, inst, operand)),
                           ~bits_read(inst, operand)};
        if (is_def(*operand))
            VECTOR_PUSH(machine->arena, opaque->results, located);
        else if (is_argument(inst, operand))
            VECTOR_PUSH(machine->arena, opaque->arguments, located);
        else if (!opaque->address && has_memory_layout(inst) && is_address_source(inst, operand))
            opaque->address = operand;
    }
}

static void sample_argument(Machine *machine, const Located *located, uint64_t lanes,
                            Samples *samples)
{
    const Operand *operand = located->operand;
    bool is_fixed = is_register(*operand) || is_immediate(*operand);
    Place place = is_fixed ? located->place : place_of(machine, *operand);
    Argument argument = {operand, place.storage == STORAGE_CONSTANT ? 0 : place.halves,
                         samples->bits.count};
    bool is_idle = !machine->exec && place.storage == STORAGE_VECTOR;
    uint64_t ignored = is_idle ? UINT64_MAX : located->ignored;
    for (unsigned half = 0; half < place.halves; half += 4) {
        Wave wave;
        Place chunk = place_part(place, half, 4);
        machine_read(machine, chunk, lanes, 16 * chunk.halves, &wave);
        argument.lane_count = wave.last_rank + 1;
        Bits *sampled = add_samples(machine->arena, samples, argument.lane_count);
        for (unsigned rank = 0; rank < argument.lane_count; rank++) {
            sampled[rank] = wave_at(&wave, rank);
            sampled[rank].undefined |= ignored & low_mask(16 * chunk.halves);
        }
    }
    VECTOR_PUSH(machine->arena, samples->arguments, argument);
}

HOT_PATH Event opaque_observe(Machine *machine, const Opaque *opaque, Samples *samples)
{
    const Inst *inst = opaque->inst;
    uint64_t exec = opaque->ignores_exec ? machine->inputs->exec : machine->exec;
    bool has_lanes = opaque->kind == OPAQUE_EFFECT || opaque->is_vector;
    Event event = {
        .inst = inst,
        .action = opaque->action,
        .exec = exec,
        .lanes = exec && has_lanes ? exec : 1,
        .first_argument = samples->arguments.count,
    };
    if (opaque->address)
        sample_address(machine, opaque, event.lanes, samples);
    for (uint32_t i = 0; i < opaque->arguments.count; i++)
        sample_argument(machine, &opaque->arguments.items[i], event.lanes, samples);
    event.argument_count = samples->arguments.count - event.first_argument;
    return event;
}

/* ---- Its results ---- */

/* Stirs one argument into each lane's key. A word that only extends or repeats what is below it is
 * left out, so that a constant hashes like the register that held it. */
static void hash_argument(Wave *keys, const Samples *samples, const Argument *argument)
{
    unsigned words = argument->halves ? (argument->halves + 1) / 2 : 2;
    for (unsigned sample = 0; sample < argument->lane_count; sample++) {
        unsigned last = argument->lane_count > 1 ? sample : keys->last_rank;
        uint32_t below[2] = {0};
        for (unsigned i = 0; i < words; i++) {
            Bits chunk = argument_bits(samples, argument, i / 2, sample);
            uint32_t word = (uint32_t)(chunk.value >> i % 2 * 32);
            if (!i || (word && word != UINT32_MAX && word != below[0] && word != below[1]))
                for (unsigned rank = sample; rank <= last; rank++)
                    keys->values[rank] = hash_mix(keys->values[rank] + i, word);
            below[i % 2] = word;
            for (unsigned rank = sample; chunk.undefined && rank <= last; rank++)
                keys->undefined[rank] = UINT64_MAX;
        }
    }
}

/* The key that each lane's results are made from. It is undefined if an input is. */
static void find_keys(const Opaque *opaque, const Samples *samples, const Event *event,
                      uint64_t time, Wave *keys)
{
    Bits start = {hash_mix(opaque->action, opaque->kind == OPAQUE_PURE ? 0 : time), 0};
    wave_set(keys, 0, start);
    if (opaque->kind == OPAQUE_EFFECT || !event->argument_count)
        return;
    FOR_EACH_RANKED_LANE (rank, lane, event->lanes)
        wave_set(keys, rank, start);
    keys->is_defined = false;
    for (unsigned i = 0; i < event->argument_count; i++)
        hash_argument(keys, samples, event_argument(samples, event, i));
    if (!is_of_family(opaque->inst, FAMILY_CROSS_LANE))
        return;
    Bits of_all = start;
    FOR_EACH_RANKED_LANE (rank, lane, event->lanes) {
        Bits key = wave_at(keys, rank);
        of_all = (Bits){hash_mix(of_all.value + lane, key.value), of_all.undefined | key.undefined};
    }
    wave_set(keys, 0, of_all);
}

static uint32_t extend_loaded(NarrowLoad load, uint32_t word)
{
    if (!load.bits)
        return word;
    return (uint32_t)(load.is_signed ? (uint64_t)sign_extend(word, load.bits)
                                     : word & low_mask(load.bits));
}

static InputKey key_of_word(Bits key, uint64_t word)
{
    return (InputKey)(2 * key.value + word);
}

static void invent_result(Machine *machine, const Opaque *opaque, const Event *event,
                          const Located *located, const Wave *keys)
{
    const Operand *result = located->operand;
    Place place = located->place;
    bool is_vector = place.storage == STORAGE_VECTOR;
    Origin origin = is_vector ? ORIGIN_VECTOR_RESULT : ORIGIN_SCALAR_RESULT;
    NarrowLoad narrow = narrow_load_of(opaque->inst);
    uint64_t lanes = is_vector ? event->exec : event->lanes & -event->lanes;
    States state = is_physical(*result) ? phys_state(result->phys) : 0;
    for (unsigned half = 0; half < place.halves && lanes; half += 2) {
        Wave wave;
        uint64_t offset = ((uint64_t)(result - opaque->inst->dst) << 8) + half / 2;
        FOR_EACH_RANKED_LANE (rank, lane, lanes) {
            Bits key = wave_at(keys, rank);
            uint32_t word =
                inputs_word(machine->inputs, origin, key_of_word(key, offset), (unsigned)lane);
            if (state == STATE_SCC)
                word &= 1;
            else if (state == STATE_EXEC) /* some lanes are switched off, but seldom all */
                word = (uint32_t)(event->exec >> 16 * half) & (word | ~word >> 1);
            wave_set(&wave, rank, (Bits){extend_loaded(narrow, word), key.undefined});
        }
        Place part = place_part(place, half, 2);
        machine_write(machine, part, lanes, &wave);
        machine_note_input(machine, part, key_of_word(wave_at(keys, 0), offset));
    }
}

static void set_mode_field(Machine *machine, const Opaque *opaque)
{
    Operand mode = physical_register(PHYS_MODE);
    uint64_t field = opaque->mode_field;
    uint64_t kept = machine_get(machine, mode).value & ~field;
    Bits source = machine_get(machine, opaque->inst->src[0]);
    machine->control_was_undefined |= (source.undefined << trailing_zeros(field) & field) != 0;
    machine_set(machine, mode, (Bits){kept | (source.value << trailing_zeros(field) & field), 0});
}

void opaque_finish(Machine *machine, const Opaque *opaque, const Samples *samples,
                   const Event *event, uint64_t time)
{
    if (opaque->mode_field) {
        set_mode_field(machine, opaque);
        return;
    }
    if (has_trait(opaque->inst, TRAIT_CALL)) {
        machine_clobber(machine, physical_register(PHYS_WORDS(WORD_VCC, 2)));
        machine_clobber(machine, physical_register(PHYS_SCC));
        machine_clobber(machine, physical_register(PHYS_M0));
    }
    Wave keys;
    find_keys(opaque, samples, event, time, &keys);
    for (uint32_t i = 0; i < opaque->results.count; i++)
        invent_result(machine, opaque, event, &opaque->results.items[i], &keys);
}
