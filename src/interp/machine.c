/* Registers as 32-bit cells, which get their memory and their first values when they are used. */
#include "interp/machine.h"

#include <sys/param.h>

typedef struct Word {
    uint32_t value, undefined;
} Word;

/* One word of one register. A scalar has lane 0 only. */
struct Cell {
    uint64_t filled; /* the lanes that hold something in this run */
    Word *lanes;
    uint64_t input_key; /* of the input that it was made from, or 0 */
    bool is_input;      /* this run read it before writing it */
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

Machine machine_for(Arena *arena, const Function *function, const Inputs *inputs)
{
    Machine machine = {.arena = arena, .function = function, .inputs = inputs};
    machine.terms = arena_take_zeroed(arena, function->inst_ids * sizeof *machine.terms);
    machine.first_cell = ARENA_ARRAY(arena, uint32_t, function->regs.count);
    for (uint32_t i = 0; i < function->regs.count; i++) {
        machine.first_cell[i] = WORD_END + machine.virtual_cells;
        machine.virtual_cells += (function->regs.items[i]->class->halves + 1U) / 2;
    }
    machine.cells = ARENA_ARRAY(arena, Cell, WORD_END + 2 * (size_t)machine.virtual_cells);
    return machine;
}

void machine_reset(Machine *machine)
{
    while (machine->cells_in_use.count) {
        Cell *cell = &machine->cells[VECTOR_POP(machine->cells_in_use)];
        cell->filled = 0;
        cell->is_input = false;
    }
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

Place place_inbox(const Machine *machine, Place place)
{
    if (place.first >= 2 * (uint64_t)WORD_END)
        place.first += 2 * (uint64_t)machine->virtual_cells;
    return place;
}

/* ---- Cells ---- */

static Word junk_word(const Machine *machine, uint64_t lane)
{
    return (Word){inputs_junk(machine->inputs, (unsigned)lane), UINT32_MAX};
}

static uint64_t key_of_register(uint64_t index)
{
    return index + 1;
}

static uint32_t input_word(const Inputs *inputs, uint64_t index, uint64_t lane)
{
    Origin origin = index >= WORD_VGPR0 ? ORIGIN_VECTOR_REGISTER : ORIGIN_SCALAR_REGISTER;
    uint32_t word = inputs_word(inputs, origin, key_of_register(index), (unsigned)lane);
    return index == WORD_SCC ? word & 1 : word;
}

/* The cell, with these lanes counted as filled. The caller fills them. */
static Cell *claim_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
{
    Cell *cell = &machine->cells[index];
    if (!cell->lanes)
        cell->lanes =
            arena_take(machine->arena, sizeof(Word) * (storage == STORAGE_VECTOR ? MAX_LANES : 1));
    if (!cell->filled)
        VECTOR_PUSH(machine->arena, machine->cells_in_use, (uint32_t)index);
    cell->filled |= lanes;
    cell->input_key = 0;
    return cell;
}

/* A cell's words, of which these lanes can be read. */
static Word *open_cell(Machine *machine, uint64_t index, Storage storage, uint64_t lanes)
{
    Cell *cell = &machine->cells[index];
    uint64_t missing = lanes & ~cell->filled;
    if (!missing)
        return cell->lanes;
    claim_cell(machine, index, storage, missing);
    cell->is_input = index < WORD_END;
    cell->input_key = cell->is_input ? key_of_register(index) : 0;
    FOR_EACH_LANE (lane, missing)
        cell->lanes[lane] = cell->is_input ? (Word){input_word(machine->inputs, index, lane), 0}
                                           : junk_word(machine, lane);
    return cell->lanes;
}

/* ---- Reading and writing ---- */

static Bits join_words(Word low, Word high)
{
    return (Bits){low.value | (uint64_t)high.value << 32,
                  low.undefined | (uint64_t)high.undefined << 32};
}

static Word with_low_half(Word word, Word half, unsigned shift)
{
    return (Word){(word.value & 0xffff0000) | (half.value >> shift & 0xffff),
                  (word.undefined & 0xffff0000) | (half.undefined >> shift & 0xffff)};
}

static void read_cells(Machine *machine, Place place, uint64_t lanes, Wave *wave)
{
    Word junk = junk_word(machine, 0);
    const Word *low = open_cell(machine, place.first / 2, place.storage, lanes);
    if (place.halves == 1) {
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] =
                join_words(with_low_half(junk, low[lane], place.first % 2 * 16), junk);
    } else if (place.halves == 2) {
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] = join_words(low[lane], junk);
    } else {
        const Word *high = open_cell(machine, place.first / 2 + 1, place.storage, lanes);
        FOR_EACH_LANE (lane, lanes)
            wave->lane[lane] = join_words(low[lane], high[lane]);
    }
}

void machine_read(Machine *machine, Place place, uint64_t lanes, Wave *wave)
{
    if (place.storage == STORAGE_VECTOR) {
        read_cells(machine, place, lanes, wave);
        return;
    }
    if (place.storage == STORAGE_SCALAR)
        read_cells(machine, place, 1, wave);
    else if (place.storage == STORAGE_CONSTANT)
        wave->lane[0] = (Bits){place.constant, 0};
    else
        wave->lane[0] = join_words(junk_word(machine, 0), junk_word(machine, 0));
    FOR_EACH_LANE (lane, lanes)
        wave->lane[lane] = wave->lane[0];
}

/* Keeps the machine's copies of EXEC and MODE true. */
static void note_scalar_write(Machine *machine, uint64_t index)
{
    Word word = machine->cells[index].lanes[0];
    if (index == WORD_MODE)
        machine->mode = decode_mode(word.value);
    if (index == WORD_EXEC ||
        (index == WORD_EXEC + 1 && target_wave_size(&machine->function->target) == 64)) {
        unsigned shift = index == WORD_EXEC ? 0 : 32;
        machine->exec &= ~((uint64_t)UINT32_MAX << shift);
        machine->exec |= (uint64_t)word.value << shift;
        machine->control_was_undefined |= word.undefined != 0;
    }
}

static void write_half(Machine *machine, Place place, uint64_t lanes, const Bits *bits)
{
    Word *words = open_cell(machine, place.first / 2, place.storage, lanes);
    unsigned shift = place.first % 2 * 16;
    uint32_t kept = 0xffff0000 >> shift;
    FOR_EACH_LANE (lane, lanes)
        words[lane] = (Word){
            (words[lane].value & kept) | ((uint32_t)bits[lane].value << shift & ~kept),
            (words[lane].undefined & kept) | ((uint32_t)bits[lane].undefined << shift & ~kept)};
}

void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave)
{
    if (!is_in_cells(place) || !lanes)
        return;
    const Bits *bits = wave->lane;
    if (place.storage == STORAGE_SCALAR) {
        bits += trailing_zeros(lanes);
        lanes = 1;
    }
    if (place.halves == 1)
        write_half(machine, place, lanes, bits);
    for (unsigned i = 0; i < 2 && i < place.halves / 2; i++) {
        uint64_t index = place.first / 2 + i;
        Word *words = claim_cell(machine, index, place.storage, lanes)->lanes;
        FOR_EACH_LANE (lane, lanes)
            words[lane] = (Word){(uint32_t)(bits[lane].value >> 32 * i),
                                 (uint32_t)(bits[lane].undefined >> 32 * i)};
        if (index < WORD_VGPR0)
            note_scalar_write(machine, index);
    }
}

Bits machine_get(Machine *machine, Operand operand)
{
    Wave wave;
    unsigned lane = machine->exec ? trailing_zeros(machine->exec) : 0;
    machine_read(machine, place_of(machine, operand), UINT64_C(1) << lane, &wave);
    return wave.lane[lane];
}

void machine_set(Machine *machine, Operand operand, Bits bits)
{
    Wave wave;
    Place place = place_of(machine, operand);
    uint64_t lanes = lanes_for(machine, place);
    FOR_EACH_LANE (lane, lanes)
        wave.lane[lane] = bits;
    machine_write(machine, place, lanes, &wave);
}

uint64_t machine_input_key(const Machine *machine, Place place)
{
    return is_in_cells(place) ? machine->cells[place.first / 2].input_key : 0;
}

void machine_note_input(Machine *machine, Place place, uint64_t key)
{
    if (is_in_cells(place))
        machine->cells[place.first / 2].input_key = key;
}

void machine_move(Machine *machine, Place to, Place from, uint64_t lanes)
{
    /* Physical tuples may overlap, so copy away from the end that would be overwritten. */
    bool backward = from.storage == to.storage && from.first < to.first;
    unsigned chunks = (to.halves + 3) / 4;
    for (unsigned i = 0; i < chunks; i++) {
        Wave wave;
        unsigned offset = 4 * (backward ? chunks - 1 - i : i);
        machine_read(machine, place_part(from, offset, 4), lanes, &wave);
        machine_write(machine, place_part(to, offset, 4), lanes, &wave);
    }
    for (unsigned offset = 0; offset < to.halves; offset += 2)
        machine_note_input(machine, place_part(to, offset, 2),
                           machine_input_key(machine, place_part(from, offset, 2)));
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
        if (!machine->cells[index].is_input)
            continue;
        buffer_add_string(out, ", $");
        phys_print(out, PHYS_WORDS(index, 1));
        buffer_format(out, " = 0x%08x", input_word(machine->inputs, index, lane));
    }
}
