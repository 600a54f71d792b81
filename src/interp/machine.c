/* Registers as 32-bit cells, which get their memory and their first values when they are used. */
#include "interp/machine.h"

#include <sys/param.h>

typedef struct Word {
    uint32_t value, undefined;
} Word;

/* One word of one register. A scalar has lane 0 only. */
struct Cell {
    uint64_t filled;    /* the lanes that hold something in this run */
    Word *words;        /* from the first lane that starts active, round the wave */
    InputKey input_key; /* of the input that it was made from, or 0 */
    uint8_t capacity;
    bool is_input; /* this run read it before writing it */
};

/* Bits of the MODE register. */
enum {
    MODE_F32_INPUT_DENORMALS = 1 << 4,
    MODE_F32_OUTPUT_DENORMALS = 1 << 5,
    MODE_F64_F16_INPUT_DENORMALS = 1 << 6,
    MODE_F64_F16_OUTPUT_DENORMALS = 1 << 7,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
};

static uint32_t encode_mode(FpMode mode)
{
    return (mode.f32_input_denormals ? MODE_F32_INPUT_DENORMALS : 0U) |
           (mode.f32_output_denormals ? MODE_F32_OUTPUT_DENORMALS : 0U) |
           (mode.f64_f16_input_denormals ? MODE_F64_F16_INPUT_DENORMALS : 0U) |
           (mode.f64_f16_output_denormals ? MODE_F64_F16_OUTPUT_DENORMALS : 0U) |
           (mode.dx10_clamp ? MODE_DX10_CLAMP : 0U) | (mode.ieee ? MODE_IEEE : 0U);
}

static FpMode decode_mode(uint32_t word)
{
    return (FpMode){
        .ieee = word & MODE_IEEE,
        .dx10_clamp = word & MODE_DX10_CLAMP,
        .f32_input_denormals = word & MODE_F32_INPUT_DENORMALS,
        .f32_output_denormals = word & MODE_F32_OUTPUT_DENORMALS,
        .f64_f16_input_denormals = word & MODE_F64_F16_INPUT_DENORMALS,
        .f64_f16_output_denormals = word & MODE_F64_F16_OUTPUT_DENORMALS,
    };
}

static unsigned words_of(const Reg *reg)
{
    return (reg->class->halves + 1U) / 2;
}

/* A PHI's result is followed by its temporary. */
Machine machine_for(Arena *arena, const Function *function, const Inputs *inputs)
{
    Machine machine = {.arena = arena, .function = function, .inputs = inputs};
    for (unsigned i = 0; i < COUNT_OF(machine.decoded); i++)
        machine.decoded[i] = ARENA_ARRAY(arena, const struct Decoded *, function->inst_ids);
    uint32_t *first_cell = machine.first_cell = ARENA_ARRAY(arena, uint32_t, function->regs.count);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_PHI (phi, block)
            first_cell[phi->dst[0].reg->index] = words_of(phi->dst[0].reg);
    machine.cell_count = WORD_END;
    for (uint32_t i = 0; i < function->regs.count; i++) {
        uint32_t temporary = first_cell[i];
        first_cell[i] = machine.cell_count;
        machine.cell_count += words_of(function->regs.items[i]) + temporary;
    }
    return machine;
}

RegisterFile *register_file_for(Arena *arena, uint32_t cell_count)
{
    RegisterFile *registers = ARENA_NEW(arena, RegisterFile);
    registers->cells = ARENA_ARRAY(arena, Cell, cell_count);
    VECTOR_EXPECT(arena, registers->cells_in_use, cell_count);
    return registers;
}

void machine_reset(Machine *machine)
{
    RegisterFile *registers = machine->registers;
    while (registers->cells_in_use.count) {
        Cell *cell = &registers->cells[VECTOR_POP(registers->cells_in_use)];
        cell->filled = cell->input_key = 0;
        cell->is_input = false;
    }
    machine->slots.lanes = machine->slots.count = 0;
    machine->junk = inputs_junk(machine->inputs, 0);
    machine->control_was_undefined = false;
    machine->exec = 0;
    machine_set(machine, physical_register(PHYS_WORDS(WORD_EXEC, 2)),
                (Bits){machine->inputs->exec, 0});
    machine_set(machine, physical_register(PHYS_MODE),
                (Bits){encode_mode(machine->function->mode), 0});
}

/* ---- Places ---- */

static Place constant_place(uint64_t constant)
{
    return (Place){.storage = STORAGE_CONSTANT, .halves = 4, .constant = constant};
}

static bool is_in_cells(Place place)
{
    return place.storage == STORAGE_SCALAR || place.storage == STORAGE_VECTOR;
}

Place place_of(const Machine *machine, Operand operand)
{
    if (!is_register(operand))
        return constant_place(inputs_constant(machine->inputs, operand));
    if (is_physical(operand) && (!operand.phys.halves || operand.phys.first / 2 == WORD_NULL))
        return constant_place(0);

    Storage storage = is_sgpr(operand) ? STORAGE_SCALAR : STORAGE_VECTOR;
    unsigned halves = operand_halves(operand);
    if (operand.flags & OPERAND_UNDEF && !is_def(operand))
        return (Place){.storage = STORAGE_UNDEFINED, .halves = halves};
    if (is_physical(operand))
        return (Place){.storage = storage, .halves = halves, .first = operand.phys.first};
    Place whole = {.storage = storage,
                   .halves = operand.reg->class->halves,
                   .first = 2 * (uint64_t)machine->first_cell[operand.reg->index]};
    return place_part(whole, operand.sub.offset, halves);
}

Place place_of_phi_temporary(Operand result, Place place)
{
    place.first += 2 * words_of(result.reg);
    return place;
}

/* ---- Cells ---- */

static uint32_t input_word(const Machine *machine, uint64_t index, uint64_t lane)
{
    Origin origin = index >= WORD_VGPR0 ? ORIGIN_VECTOR_REGISTER : ORIGIN_SCALAR_REGISTER;
    uint32_t word =
        inputs_word(machine->inputs, origin, input_key_of_register(index), (unsigned)lane);
    EntryValue entry = function_entry_value(machine->function, (unsigned)index);
    word &= index == WORD_SCC ? 1 : ~entry.zeros;
    return word > entry.max ? word - entry.max : word;
}

static uint8_t slot_of_lane(const Inputs *inputs, uint64_t lane)
{
    return (uint8_t)((lane - inputs->first_lane) & (inputs->wave_size - 1));
}

/* All the lanes of anything but a vector share its one word. */
static const Slots *slots_of(Machine *machine, Place place, uint64_t lanes)
{
    static const Slots only = {.count = 1};
    Slots *slots = &machine->slots;
    if (place.storage != STORAGE_VECTOR)
        return &only;
    if (slots->lanes != lanes) {
        slots->lanes = lanes;
        slots->count = 0;
        FOR_EACH_LANE (lane, lanes)
            slots->of_rank[slots->count++] = slot_of_lane(machine->inputs, lane);
    }
    return slots;
}

OUT_OF_LINE static void enlarge_cell(Machine *machine, Cell *cell, unsigned capacity)
{
    Word *words = arena_take(machine->arena, capacity * sizeof(Word));
    if (cell->filled)
        memcpy(words, cell->words, cell->capacity * sizeof(Word));
    cell->words = words;
    cell->capacity = (uint8_t)capacity;
}

/* Counts these lanes as filled, and the caller fills them. A cell has room only for the lanes that
 * start active, until another is used. */
static Word *claim_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
{
    const Inputs *inputs = machine->inputs;
    RegisterFile *registers = machine->registers;
    Cell *cell = &registers->cells[index];
    unsigned capacity = storage == STORAGE_SCALAR ? 1
                        : lanes & ~inputs->exec   ? inputs->wave_size
                                                  : inputs->lane_count;
    if (cell->capacity < capacity)
        enlarge_cell(machine, cell, capacity);
    if (!cell->filled)
        registers->cells_in_use.items[registers->cells_in_use.count++] = (uint32_t)index;
    cell->filled |= storage == STORAGE_SCALAR ? UINT64_MAX : lanes;
    cell->input_key = 0;
    return cell->words;
}

/* Gives their first values to lanes that are read before they are written. */
OUT_OF_LINE static void fill_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
{
    Word *words = claim_cell(machine, index, storage, lanes);
    Cell *cell = &machine->registers->cells[index];
    cell->is_input = index < WORD_END;
    cell->input_key = cell->is_input ? input_key_of_register(index) : 0;
    FOR_EACH_LANE (lane, storage == STORAGE_SCALAR ? 1 : lanes)
        words[storage == STORAGE_SCALAR ? 0 : slot_of_lane(machine->inputs, lane)] =
            cell->is_input ? (Word){input_word(machine, index, lane), 0}
                           : (Word){inputs_junk(machine->inputs, (unsigned)lane), UINT32_MAX};
}

/* The first word of a place, of which these lanes can be read. `spare` holds it if no cell does. */
static Word *open_word(Machine *machine, Place place, uint64_t lanes, Word *spare)
{
    if (!is_in_cells(place)) {
        *spare = place.storage == STORAGE_CONSTANT ? (Word){(uint32_t)place.constant, 0}
                                                   : (Word){machine->junk, UINT32_MAX};
        return spare;
    }
    const Cell *cell = &machine->registers->cells[place.first / 2];
    if (lanes & ~cell->filled)
        fill_cell(machine, place.first / 2, place.storage, lanes & ~cell->filled);
    return cell->words;
}

/* ---- Reading and writing ---- */

/* Takes `width` bits from `offset` up, of which only the first `known` are there. */
static void cut_to_width(Wave *wave, unsigned count, unsigned offset, unsigned known,
                         unsigned width, uint32_t junk)
{
    uint64_t kept = low_mask(MIN(known, width)), beyond = low_mask(width) & ~kept, undefined = 0;
    for (unsigned i = 0; i < count; i++) {
        wave->values[i] =
            (wave->values[i] >> offset & kept) | (((uint64_t)junk << 32 | junk) & beyond);
        undefined |= wave->undefined[i] = (wave->undefined[i] >> offset & kept) | beyond;
    }
    wave->is_defined = !undefined;
}

HOT_PATH void machine_read(Machine *machine, Place place, uint64_t lanes, unsigned width,
                           Wave *wave)
{
    Word spare;
    const Slots *slots = slots_of(machine, place, lanes);
    unsigned count = slots->count, taken = width > 32 && place.halves > 2 ? 64 : 32;
    uint32_t undefined = 0;
    const Word *words = open_word(machine, place, lanes, &spare);
    for (unsigned i = 0; i < count; i++) {
        Word word = words[slots->of_rank[i]];
        wave->values[i] = word.value;
        wave->undefined[i] = word.undefined;
        undefined |= word.undefined;
    }
    if (taken == 64) {
        words = open_word(machine, place_part(place, 2, 2), lanes, &spare);
        for (unsigned i = 0; i < count; i++) {
            Word word = words[slots->of_rank[i]];
            wave->values[i] |= (uint64_t)word.value << 32;
            wave->undefined[i] |= (uint64_t)word.undefined << 32;
            undefined |= word.undefined;
        }
    }
    wave->rank_mask = count > 1 ? MAX_LANES - 1 : 0;
    wave->is_defined = !undefined;
    if (width != taken || place.halves == 1)
        cut_to_width(wave, count, is_in_cells(place) && place.first % 2 ? 16 : 0,
                     MIN(taken, 16 * place.halves), width, machine->junk);
}

/* Keeps the machine's copies of EXEC and MODE true. */
static void note_write(Machine *machine, uint64_t index)
{
    if (index >= WORD_VGPR0)
        return;
    Word word = machine->registers->cells[index].words[0];
    if (index == WORD_MODE) {
        machine->mode = decode_mode(word.value);
        machine->has_usual_mode =
            encode_mode(machine->mode) == encode_mode(machine->function->mode);
    }
    if (index == WORD_EXEC || (index == WORD_EXEC + 1 && machine->inputs->wave_size == 64)) {
        unsigned shift = index == WORD_EXEC ? 0 : 32;
        machine->exec &= ~((uint64_t)UINT32_MAX << shift);
        machine->exec |= (uint64_t)word.value << shift;
        machine->control_was_undefined |= word.undefined != 0;
    }
}

static void write_half(Word *word, unsigned half, Bits bits)
{
    uint32_t kept = half ? 0x0000ffff : 0xffff0000;
    *word = (Word){(word->value & kept) | ((uint32_t)bits.value << 16 * half & ~kept),
                   (word->undefined & kept) | ((uint32_t)bits.undefined << 16 * half & ~kept)};
}

/* A scalar takes the value of the first lane. */
HOT_PATH void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave)
{
    if (!is_in_cells(place) || !lanes)
        return;
    const Slots *slots = slots_of(machine, place, lanes);
    unsigned count = slots->count, rank_mask = wave->rank_mask;
    if (place.halves == 1) {
        Word *words = open_word(machine, place, lanes, NULL);
        for (unsigned i = 0; i < count; i++)
            write_half(&words[slots->of_rank[i]], place.first % 2, wave_at(wave, i));
    }
    for (unsigned word = 0; word < 2 && word < place.halves / 2; word++) {
        Word *words = claim_cell(machine, place.first / 2 + word, place.storage, lanes);
        for (unsigned i = 0; i < count; i++)
            words[slots->of_rank[i]] =
                (Word){(uint32_t)(wave->values[i & rank_mask] >> 32 * word),
                       (uint32_t)(wave->undefined[i & rank_mask] >> 32 * word)};
        note_write(machine, place.first / 2 + word);
    }
}

Bits machine_get(Machine *machine, Operand operand)
{
    Wave wave;
    machine_read(machine, place_of(machine, operand), first_active_lane(machine), 64, &wave);
    return wave_at(&wave, 0);
}

void machine_fill(Machine *machine, Place place, Bits bits)
{
    Wave wave;
    wave_set(&wave, 0, bits);
    machine_write(machine, place, lanes_for(machine, place), &wave);
}

InputKey machine_input_key(const Machine *machine, Place place)
{
    return is_in_cells(place) ? machine->registers->cells[place.first / 2].input_key : 0;
}

void machine_note_input(Machine *machine, Place place, InputKey key)
{
    if (is_in_cells(place))
        machine->registers->cells[place.first / 2].input_key = key;
}

static void move_word(Machine *machine, Place to, Place from, uint64_t lanes)
{
    InputKey key = machine_input_key(machine, from);
    Wave wave;
    machine_read(machine, from, lanes, 32, &wave);
    machine_write(machine, to, lanes, &wave);
    machine_note_input(machine, to, key);
}

HOT_PATH void machine_move(Machine *machine, Place to, Place from, uint64_t lanes)
{
    /* Physical tuples may overlap, so copy away from the end that would be overwritten. */
    bool backward = from.storage == to.storage && from.first < to.first;
    unsigned words = is_in_cells(to) && lanes ? (to.halves + 1) / 2 : 0;
    for (unsigned i = 0; i < words; i++) {
        unsigned offset = 2 * (backward ? words - 1 - i : i);
        move_word(machine, place_part(to, offset, 2), place_part(from, offset, 2), lanes);
    }
}

void machine_clobber(Machine *machine, Operand operand)
{
    Place place = place_of(machine, operand);
    machine_move(machine, place, (Place){.storage = STORAGE_UNDEFINED}, lanes_for(machine, place));
}

void machine_describe_inputs(const Machine *machine, unsigned lane, Buffer *out)
{
    buffer_format(out, "$exec = 0x%llx", (unsigned long long)machine->inputs->exec);
    for (unsigned index = 0; index < WORD_END; index++) {
        if (!machine->registers->cells[index].is_input)
            continue;
        buffer_add_string(out, ", $");
        phys_print(out, PHYS_WORDS(index, 1));
        buffer_format(out, " = 0x%08x", input_word(machine, index, lane));
    }
}
