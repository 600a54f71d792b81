/* Runs a memory instruction a word at a time. */
#include "interp/access.h"

#include "ir/memory.h"

#include <sys/param.h>

/* ---- Addresses ---- */

/* A flat address is taken for a global one. */
typedef enum Space { SPACE_GLOBAL = 1, SPACE_LDS, SPACE_STACK, SPACE_BUFFER, SPACE_UNKNOWN } Space;

static Space space_of(const Inst *inst)
{
    if (memory_source(inst, MEMORY_DESCRIPTOR))
        return SPACE_BUFFER;
    MemoryFormat format = memory_op_of(inst)->format;
    if (format == FORMAT_SCRATCH || format == FORMAT_SPILL)
        return SPACE_STACK;
    return format == FORMAT_DS ? SPACE_LDS : SPACE_GLOBAL;
}

typedef enum AddressRole { ADDS_TO_OFFSET, CHOOSES_SPACE } AddressRole;

/* The addresses of some lanes, while their parts are gathered. */
typedef struct Gathering {
    Machine *machine;
    const Inst *inst;
    uint64_t lanes;
    Addresses *found;
    unsigned scale; /* of what is added next */
} Gathering;

static void gather_place(Gathering *gathering, Place place, AddressRole role)
{
    Wave wave;
    machine_read(gathering->machine, place, gathering->lanes, 16 * place.halves, &wave);
    FOR_EACH_RANKED_LANE (rank, lane, gathering->lanes) {
        Address *address = &gathering->found->lane[lane];
        Bits bits = wave_at(&wave, rank);
        *address = role == ADDS_TO_OFFSET ? address_plus(*address, bits.value * gathering->scale)
                                          : address_in_copy(*address, bits.value);
        gathering->found->undefined |= (uint64_t)(bits.undefined != 0) << lane;
    }
}

/* Some halves of a source, if the instruction has it. */
static void gather(Gathering *gathering, MemoryField field, Subreg part, AddressRole role)
{
    const Operand *source = memory_source(gathering->inst, field);
    if (source)
        gather_place(gathering,
                     place_part(place_of(gathering->machine, *source), part.offset, part.halves),
                     role);
}

#define LOW_64 ((Subreg){0, 4})
#define HIGH_64 ((Subreg){4, 4})

static uint64_t setting(const Inst *inst, MemoryField field)
{
    const Operand *source = memory_source(inst, field);
    return source && is_immediate(*source) ? (uint64_t)source->value : 0;
}

/* A vector access's soffset is left out of the range check, so it is no part of the offset. */
static void gather_buffer(Gathering *gathering, const MemoryOp *op)
{
    gather(gathering, MEMORY_DESCRIPTOR, LOW_64, CHOOSES_SPACE);
    gather(gathering, MEMORY_DESCRIPTOR, HIGH_64, CHOOSES_SPACE);
    if (op->format == FORMAT_SMEM) {
        gather_place(gathering, place_of(gathering->machine, immediate(0)), CHOOSES_SPACE);
        gather(gathering, MEMORY_SOFFSET, SUB0, ADDS_TO_OFFSET);
        return;
    }
    gather(gathering, MEMORY_SOFFSET, SUB0, CHOOSES_SPACE);
    if (op->mode == BUFFER_IDXEN || op->mode == BUFFER_BOTHEN)
        gather(gathering, MEMORY_VADDR, SUB0, CHOOSES_SPACE);
    if (op->mode != BUFFER_IDXEN)
        gather(gathering, MEMORY_VADDR, op->mode == BUFFER_BOTHEN ? SUB1 : LOW_64, ADDS_TO_OFFSET);
}

static Address fixed_part(const Machine *machine, const Inst *inst, Space space)
{
    const MemoryOp *op = memory_op_of(inst);
    /* Before gfx8 a scalar offset counts words. */
    bool counts_words = op->format == FORMAT_SMEM && machine->function->target.generation < GFX8;
    uint64_t variant = setting(inst, MEMORY_GDS) | setting(inst, MEMORY_SWIZZLE);
    Address start = {hash_mix(hash_mix(0, space), variant), 0,
                     .is_32_bit = space != SPACE_GLOBAL && op->mode != BUFFER_ADDR64};
    return address_plus(start, setting(inst, MEMORY_OFFSET) * (counts_words ? 4 : op->stride));
}

bool is_address_source(const Inst *inst, const Operand *source)
{
    static const MemoryField fields[] = {MEMORY_VADDR, MEMORY_SADDR, MEMORY_DESCRIPTOR,
                                         MEMORY_SOFFSET, MEMORY_OFFSET};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (source == memory_source(inst, fields[i]))
            return true;
    return false;
}

void access_find_addresses(Machine *machine, const Inst *inst, uint64_t lanes, Addresses *found)
{
    const MemoryOp *op = memory_op_of(inst);
    const Operand *slot = memory_source(inst, MEMORY_SADDR);
    Space space = space_of(inst);
    Address start = fixed_part(machine, inst, space);
    bool is_spill = op->format == FORMAT_SPILL && slot->kind == OPERAND_FRAME_INDEX;
    if (is_spill)
        start.space = text_hash(start.space, *slot->text);
    bool is_private = space == SPACE_STACK || uses_scratch_descriptor(machine->function, inst);
    FOR_EACH_LANE (lane, lanes)
        found->lane[lane] = is_private ? address_in_copy(start, lane) : start;
    found->undefined = 0;

    Gathering gathering = {machine, inst, lanes, found, .scale = 1};
    if (space == SPACE_BUFFER) {
        gather_buffer(&gathering, op);
    } else if (!is_spill) {
        gather(&gathering, MEMORY_SADDR, LOW_64, ADDS_TO_OFFSET);
        gathering.scale = register_offset_scale(machine->function, inst);
        gather(&gathering, MEMORY_VADDR, LOW_64, ADDS_TO_OFFSET);
        gather(&gathering, MEMORY_SOFFSET, SUB0, ADDS_TO_OFFSET);
    }
    /* Before gfx9, M0 bounds LDS. */
    if (space == SPACE_LDS && (inst->reads & STATE_M0))
        gather_place(&gathering, place_of(machine, physical_register(PHYS_M0)), CHOOSES_SPACE);
}

/* ---- Moving the bytes ---- */

/* One execution of an instruction. */
typedef struct Execution {
    Machine *machine;
    Memory *memory;
    const Inst *inst;
    const MemoryOp *op;
    uint64_t lanes;
    uint32_t execution;
    Addresses addresses;
} Execution;

/* From the first element's address to the second's. */
static uint64_t pair_distance(const Execution *run)
{
    return (setting(run->inst, MEMORY_OFFSET1) - setting(run->inst, MEMORY_OFFSET)) *
           run->op->stride;
}

static Transfer transfer_at(const Execution *run, uint64_t lane, uint64_t offset)
{
    return (Transfer){run->inst, address_plus(run->addresses.lane[lane], offset),
                      (uint32_t)low_mask(8 * MIN(run->op->bytes, 4U)), (uint32_t)lane};
}

/* A store to an undefined address is known by how many such came before it. The second function
 * may only seem to have one, since undefined bits are tracked loosely. */
static void number_undefined_stores(Execution *run)
{
    Memory *memory = run->memory;
    if (!run->addresses.undefined || (memory->first && !memory->first->undefined_stores))
        return;
    uint64_t space = hash_mix(hash_mix(0, SPACE_UNKNOWN), memory->undefined_stores++);
    FOR_EACH_LANE (lane, run->addresses.undefined)
        run->addresses.lane[lane] = (Address){space};
}

static void store_element(Execution *run, MemoryField field, uint64_t start)
{
    Place data = place_of(run->machine, *memory_source(run->inst, field));
    unsigned shift = run->op->d16 == D16_HIGH ? 16 : 0;
    for (unsigned offset = 0; offset < run->op->bytes; offset += 4) {
        Wave wave;
        machine_read(run->machine, place_part(data, offset / 2, 2), run->lanes, 32, &wave);
        FOR_EACH_RANKED_LANE (rank, lane, run->lanes) {
            Transfer store = transfer_at(run, lane, start + offset);
            Bits bits = wave_at(&wave, rank);
            Bytes bytes = {(uint32_t)(bits.value >> shift) & store.mask,
                           (uint32_t)(bits.undefined >> shift) & store.mask, store.mask};
            if (run->op->format == FORMAT_SPILL)
                memory_spill(run->memory, &store, bytes);
            else
                memory_store(run->memory, &store, bytes);
        }
    }
}

InputKey input_key_of_load(const Inst *load, uint32_t execution, uint64_t offset)
{
    uint64_t hash = hash_mix(hash_mix(1, (uint64_t)load->id << 32 | execution), offset);
    return (InputKey)hash << 1 | (setting(load, MEMORY_OFFSET) + offset) / 4 % 2;
}

static Bits load_word(Execution *run, const Transfer *load, InputKey key)
{
    if (run->addresses.undefined >> load->lane & 1 && !run->memory->first)
        return (Bits){inputs_junk(run->machine->inputs, load->lane) & load->mask, load->mask};
    Origin origin = run->op->format == FORMAT_SMEM ? ORIGIN_SCALAR_RESULT : ORIGIN_MEMORY;
    Bytes bytes = run->op->format == FORMAT_SPILL ? memory_restore(run->memory, load)
                                                  : memory_load(run->memory, load, origin, key);
    return (Bits){bytes.value, bytes.undefined};
}

static Bits extend(Bits bits, const MemoryOp *op)
{
    if (!op->is_signed)
        return bits;
    return (Bits){(uint64_t)sign_extend(bits.value, 8U * op->bytes),
                  (uint64_t)sign_extend(bits.undefined, 8U * op->bytes)};
}

static void load_element(Execution *run, Place result, uint64_t start)
{
    for (unsigned offset = 0; offset < run->op->bytes; offset += 4) {
        Wave wave;
        InputKey key = input_key_of_load(run->inst, run->execution, start + offset);
        FOR_EACH_RANKED_LANE (rank, lane, run->lanes) {
            Transfer load = transfer_at(run, lane, start + offset);
            wave_set(&wave, rank, extend(load_word(run, &load, key), run->op));
        }
        Place word = place_part(result, offset / 2, 2);
        machine_write(run->machine, word, run->lanes, &wave);
        machine_note_input(run->machine, word, key);
    }
}

bool is_simple_access(const Inst *inst)
{
    const MemoryOp *op = memory_op_of(inst);
    if (!op->bytes || !has_memory_layout(inst) || has_memory_flag(inst, MEMORY_ORDERED) ||
        inst->dst_count != (op->kind == ACCESS_LOAD))
        return false;
    FOR_EACH_BETWEEN (extra, inst->extra, inst->extra + inst->extra_count)
        if (is_virtual(*extra))
            return false;
    return true;
}

void access_run(Machine *machine, Memory *memory, const Inst *inst, uint32_t execution)
{
    Execution run;
    run.machine = machine;
    run.memory = memory;
    run.inst = inst;
    run.execution = execution;
    run.op = memory_op_of(inst);
    bool is_load = run.op->kind == ACCESS_LOAD;
    bool is_scalar = run.op->format == FORMAT_SMEM ||
                     (run.op->format == FORMAT_SPILL && !memory_op_has(run.op, MEMORY_OFFSET));
    run.lanes = is_scalar ? 1 : machine->exec;
    access_find_addresses(machine, inst, run.lanes, &run.addresses);
    memory->has_undefined_address |= run.addresses.undefined != 0;

    bool is_pair = memory_op_has(run.op, MEMORY_OFFSET1);
    if (is_load) {
        Place result = place_of(machine, inst->dst[0]);
        const Operand *preserved = memory_source(inst, MEMORY_PRESERVED);
        if (preserved) {
            machine_move(machine, result, place_of(machine, *preserved), run.lanes);
            result = place_part(result, run.op->d16 == D16_HIGH, 1);
        }
        load_element(&run, result, 0);
        if (is_pair)
            load_element(&run, place_part(result, run.op->bytes / 2U, run.op->bytes / 2U),
                         pair_distance(&run));
        return;
    }
    number_undefined_stores(&run);
    store_element(&run, MEMORY_DATA, 0);
    if (is_pair)
        store_element(&run, MEMORY_DATA1, pair_distance(&run));
}

void access_run_lane_spill(Machine *machine, const Inst *inst)
{
    unsigned lanes = target_wave_size(&machine->function->target);
    uint64_t lane = UINT64_C(1) << machine_get(machine, inst->src[1]).value % lanes;
    Place result = place_of(machine, inst->dst[0]);
    if (is_of_family(inst, FAMILY_SPILL_TO_LANE) && !same_name(inst->dst[0], inst->src[2]))
        machine_move(machine, result, place_of(machine, inst->src[2]), low_mask(lanes));
    machine_move(machine, result, place_of(machine, inst->src[0]), lane);
}
