/* Runs an unmodelled instruction: samples its inputs, and makes up its results.
 *
 * An effect's results depend only on how many effects came before, as its inputs are compared
 * anyway. Any other result is a hash of the inputs, and so the same wherever it is made. */
#include "interp/opaque.h"

/* Whether it is compared. EXEC is, but apart from the rest. */
static bool is_argument(const Opaque *opaque, const Operand *operand)
{
    if (is_def(*operand) ||
        (opaque->offset && operand >= opaque->bases && operand < opaque->bases_end))
        return false;
    return operand < opaque->inst->extra || !is_physical(*operand) ||
           phys_state(operand->phys) != STATE_EXEC;
}

/* In wave32, an implicit $vcc or $exec stands for its low half. */
static Operand as_meant(const Machine *machine, const Inst *inst, const Operand *operand)
{
    if (operand < inst->extra || !is_physical(*operand) || operand->phys.halves != 4 ||
        !(phys_state(operand->phys) & (STATE_VCC | STATE_EXEC)))
        return *operand;
    Operand mask = machine_mask(machine, operand->phys.first / 2U);
    mask.flags = operand->flags;
    return mask;
}

static void add_bases(Machine *machine, const Opaque *opaque, uint64_t lanes, Wave *address)
{
    for (const Operand *operand = opaque->bases; operand != opaque->bases_end; operand++) {
        Wave base;
        machine_read(machine, place_of(machine, *operand), lanes, &base);
        FOR_EACH_LANE (lane, lanes) {
            address->lane[lane].value += base.lane[lane].value;
            if ((uint32_t)base.lane[lane].undefined)
                address->lane[lane].undefined = UINT64_MAX;
        }
    }
}

static void sample_argument(Machine *machine, const Opaque *opaque, const Operand *operand,
                            uint64_t lanes, Samples *samples)
{
    Place place = place_of(machine, as_meant(machine, opaque->inst, operand));
    Argument argument = {operand, place.halves, samples->bits.count};
    if (place.storage == STORAGE_CONSTANT)
        argument.halves = operand == opaque->offset ? 2 : 0;
    VECTOR_PUSH(machine->arena, samples->arguments, argument);

    uint64_t ignored = operand == opaque->data ? ~(uint64_t)opaque->stored_bits : 0;
    if (!machine->exec && (place.storage == STORAGE_VECTOR || operand == opaque->offset))
        ignored = UINT64_MAX;
    for (unsigned half = 0; half < place.halves; half += 4) {
        Wave wave;
        Place chunk = place_part(place, half, 4);
        machine_read(machine, chunk, lanes, &wave);
        if (operand == opaque->offset)
            add_bases(machine, opaque, lanes, &wave);
        uint64_t within = low_mask(16 * (operand == opaque->offset ? 2 : chunk.halves));
        FOR_EACH_LANE (lane, lanes) {
            Bits bits = wave.lane[lane];
            bits = (Bits){bits.value & within, (bits.undefined | ignored) & within};
            VECTOR_PUSH(machine->arena, samples->bits, bits);
        }
    }
}

Event opaque_observe(Machine *machine, const Opaque *opaque, Samples *samples)
{
    const Inst *inst = opaque->inst;
    bool is_effect = opaque->role == ROLE_EFFECT;
    Event event = {
        .inst = inst,
        .action = opaque->action,
        .is_effect = is_effect,
        .is_invariant = opaque->role == ROLE_LOAD && !opaque->reads_memory,
        .exec = machine->exec,
        .lanes = machine->exec && (is_effect || opaque->is_vector) ? machine->exec : 1,
        .first_argument = samples->arguments.count,
    };
    for (const Operand *operand = inst->src; operand != inst->extra + inst->extra_count; operand++)
        if (is_argument(opaque, operand))
            sample_argument(machine, opaque, operand, event.lanes, samples);
    event.argument_count = samples->arguments.count - event.first_argument;
    return event;
}

/* Stirs in one argument. A word that only extends or repeats what is below it is left out, so that
 * a constant hashes like the register that held it. */
static Bits hash_argument(Bits hash, const Samples *samples, const Event *event,
                          const Argument *argument, uint64_t lane)
{
    uint32_t below[2] = {0};
    unsigned words = argument->halves ? (argument->halves + 1) / 2 : 2;
    for (unsigned i = 0; i < words; i++) {
        Bits chunk = *argument_bits(samples, event, argument, i / 2, lane);
        uint32_t word = (uint32_t)(chunk.value >> i % 2 * 32);
        if (!i || (word && word != UINT32_MAX && word != below[0] && word != below[1]))
            hash.value = hash_mix(hash.value + i, word);
        below[i % 2] = word;
        if (chunk.undefined)
            hash.undefined = UINT64_MAX;
    }
    return hash;
}

/* The key that each lane's results are made from. It is undefined if an input is. */
static void find_keys(const Opaque *opaque, const Samples *samples, const Event *event,
                      uint32_t effects, Wave *keys)
{
    bool is_timed = opaque->role == ROLE_EFFECT || opaque->reads_memory;
    Bits start = {hash_mix(opaque->action, is_timed ? effects : 0), 0};
    FOR_EACH_LANE (lane, event->lanes) {
        Bits key = start;
        for (unsigned i = 0; i < event->argument_count && !event->is_effect; i++)
            key = hash_argument(key, samples, event, event_argument(samples, event, i), lane);
        keys->lane[lane] = key;
    }
}

static uint32_t extend_loaded(const Opaque *opaque, uint32_t word)
{
    if (!opaque->loaded_width)
        return word;
    return opaque->sign_extends ? (uint32_t)sign_extend(word, opaque->loaded_width)
                                : word & (uint32_t)low_mask(opaque->loaded_width);
}

static void invent_result(Machine *machine, const Opaque *opaque, const Event *event,
                          const Operand *result, const Wave *keys)
{
    Place place = place_of(machine, as_meant(machine, opaque->inst, result));
    bool is_vector = place.storage == STORAGE_VECTOR;
    Origin origin = is_vector ? ORIGIN_VECTOR_RESULT : ORIGIN_SCALAR_RESULT;
    if (is_vector && opaque->role == ROLE_LOAD && !opaque->offset) /* each lane has its own stack */
        origin = ORIGIN_SHARED_MEMORY;
    uint64_t lanes = is_vector ? event->exec : event->lanes & -event->lanes;
    States state = is_physical(*result) ? phys_state(result->phys) : 0;
    for (unsigned half = 0; half < place.halves && lanes; half += 2) {
        Wave wave;
        uint64_t offset = ((uint64_t)(result - opaque->inst->dst) << 8) + half;
        FOR_EACH_LANE (lane, lanes) {
            uint32_t word = inputs_word(machine->inputs, origin, keys->lane[lane].value + offset,
                                        (unsigned)lane);
            if (state == STATE_SCC)
                word &= 1;
            else if (state == STATE_EXEC) /* some lanes are switched off, but seldom all */
                word = (uint32_t)(event->exec >> 16 * half) & (word | ~word >> 1);
            wave.lane[lane] = (Bits){extend_loaded(opaque, word), keys->lane[lane].undefined};
        }
        Place part = place_part(place, half, 2);
        machine_write(machine, part, lanes, &wave);
        machine_note_input(machine, part, keys->lane[trailing_zeros(lanes)].value + offset);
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
                   const Event *event, uint32_t effects)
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
    find_keys(opaque, samples, event, effects, &keys);
    FOR_EACH_OPERAND (result, opaque->inst)
        if (is_def(*result))
            invent_result(machine, opaque, event, result, &keys);
}
