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

/* A PHI's result is followed by its inbox. */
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
        uint32_t inbox = first_cell[i];
        first_cell[i] = machine.cell_count;
        machine.cell_count += words_of(function->regs.items[i]) + inbox;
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

Place place_part(Place place, unsigned offset, unsigned halves)
{
    if (offset >= place.halves)
        return (Place){.storage = STORAGE_UNDEFINED, .halves = halves};
    if (place.storage == STORAGE_CONSTANT)
        place.constant >>= 16 * offset;
    else
        place.first += offset;
    place.halves = MIN(halves, place.halves - offset);
    return place;
}

Place place_inbox(Operand result, Place place)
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

/* A cell's words, and how to find a lane among them. Every lane of a scalar finds the same one. */
typedef struct Row {
    Word *words;
    unsigned first_lane, index_mask;
} Row;

static Word *word_at(Row row, uint64_t lane)
{
    return &row.words[(lane - row.first_lane) & row.index_mask];
}

static Row row_of(const Machine *machine, const Cell *cell, Storage storage)
{
    const Inputs *inputs = machine->inputs;
    return (Row){cell->words, inputs->first_lane,
                 storage == STORAGE_VECTOR ? inputs->wave_size - 1 : 0};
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
static Row claim_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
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
    return row_of(machine, cell, storage);
}

/* Gives their first values to lanes that are read before they are written. */
OUT_OF_LINE static void fill_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
{
    Row row = claim_cell(machine, index, storage, lanes);
    Cell *cell = &machine->registers->cells[index];
    cell->is_input = index < WORD_END;
    cell->input_key = cell->is_input ? input_key_of_register(index) : 0;
    FOR_EACH_LANE (lane, storage == STORAGE_SCALAR ? 1 : lanes)
        *word_at(row, lane) =
            cell->is_input ? (Word){input_word(machine, index, lane), 0}
                           : (Word){inputs_junk(machine->inputs, (unsigned)lane), UINT32_MAX};
}

/* The first word of a place, of which these lanes can be read. `spare` holds it if no cell does. */
static Row open_word(Machine *machine, Place place, uint64_t lanes, Word *spare)
{
    if (!is_in_cells(place)) {
        *spare = place.storage == STORAGE_CONSTANT ? (Word){(uint32_t)place.constant, 0}
                                                   : (Word){machine->junk, UINT32_MAX};
        return (Row){spare};
    }
    const Cell *cell = &machine->registers->cells[place.first / 2];
    if (lanes & ~cell->filled)
        fill_cell(machine, place.first / 2, place.storage, lanes & ~cell->filled);
    return row_of(machine, cell, place.storage);
}

/* ---- Reading and writing ---- */

static Bits join_words(Word low, Word high)
{
    return (Bits){low.value | (uint64_t)high.value << 32,
                  low.undefined | (uint64_t)high.undefined << 32};
}

/* `word` with one of its halves taken from one of another's. */
static Word with_half(Word word, unsigned half, Word other, unsigned other_half)
{
    uint32_t kept = half ? 0x0000ffff : 0xffff0000;
    return (Word){(word.value & kept) | (other.value >> 16 * other_half << 16 * half & ~kept),
                  (word.undefined & kept) |
                      (other.undefined >> 16 * other_half << 16 * half & ~kept)};
}

HOT_PATH void machine_read(Machine *machine, Place place, uint64_t lanes, Wave *wave)
{
    Word junk = {machine->junk, UINT32_MAX}, spare[2];
    Row low = open_word(machine, place, lanes, &spare[0]);
    if (place.halves == 2 || place.storage == STORAGE_UNDEFINED) {
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] = join_words(*word_at(low, lane), junk);
    } else if (place.halves == 1) {
        unsigned half = is_in_cells(place) && place.first % 2;
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] = join_words(with_half(junk, 0, *word_at(low, lane), half), junk);
    } else {
        Row high = open_word(machine, place_part(place, 2, 2), lanes, &spare[1]);
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] = join_words(*word_at(low, lane), *word_at(high, lane));
    }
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

/* A scalar takes the value of the first lane. */
static uint64_t lanes_taken(Place place, uint64_t lanes)
{
    return place.storage == STORAGE_SCALAR ? lanes & -lanes : lanes;
}

static Word word_of(Bits bits, unsigned index)
{
    return (Word){(uint32_t)(bits.value >> 32 * index), (uint32_t)(bits.undefined >> 32 * index)};
}

HOT_PATH void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave)
{
    if (!is_in_cells(place) || !lanes)
        return;
    lanes = lanes_taken(place, lanes);
    if (place.halves == 1) {
        Row row = open_word(machine, place, lanes, NULL);
        FOR_EACH_LANE (lane, lanes)
            *word_at(row, lane) =
                with_half(*word_at(row, lane), place.first % 2, word_of(wave->lane[lane], 0), 0);
    }
    for (unsigned i = 0; i < 2 && i < place.halves / 2; i++) {
        Row row = claim_cell(machine, place.first / 2 + i, place.storage, lanes);
        FOR_EACH_LANE (lane, lanes)
            *word_at(row, lane) = word_of(wave->lane[lane], i);
        note_write(machine, place.first / 2 + i);
    }
}

Bits machine_get(Machine *machine, Operand operand)
{
    Wave wave;
    unsigned lane = machine->exec ? trailing_zeros(machine->exec) : 0;
    machine_read(machine, place_of(machine, operand), UINT64_C(1) << lane, &wave);
    return wave.lane[lane];
}

void machine_fill(Machine *machine, Place place, Bits bits)
{
    Wave wave;
    uint64_t lanes = lanes_for(machine, place);
    FOR_EACH_LANE (lane, lanes)
        wave.lane[lane] = bits;
    machine_write(machine, place, lanes, &wave);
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
    if (to.halves == 1 || from.halves == 1) {
        Wave wave;
        machine_read(machine, from, lanes, &wave);
        machine_write(machine, to, lanes, &wave);
    } else {
        Word spare;
        Row source = open_word(machine, from, lanes, &spare);
        Row target = claim_cell(machine, to.first / 2, to.storage, lanes);
        FOR_EACH_LANE (lane, lanes)
            *word_at(target, lane) = *word_at(source, lane);
        note_write(machine, to.first / 2);
    }
    machine_note_input(machine, to, key);
}

HOT_PATH void machine_move(Machine *machine, Place to, Place from, uint64_t lanes)
{
    /* Physical tuples may overlap, so copy away from the end that would be overwritten. */
    bool backward = from.storage == to.storage && from.first < to.first;
    unsigned words = is_in_cells(to) && lanes ? (to.halves + 1) / 2 : 0;
    for (unsigned i = 0; i < words; i++) {
        unsigned offset = 2 * (backward ? words - 1 - i : i);
        move_word(machine, place_part(to, offset, 2), place_part(from, offset, 2),
                  lanes_taken(to, lanes));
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
