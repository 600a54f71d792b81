/* Registers as 32-bit cells, which get their memory and their first values when they are used. */
#include "interp/machine.h"

#include <sys/param.h>

/* A value in the low half and its undefined bits in the high, so a defined one is its value. */
typedef uint64_t Word;

static Word word_of(Bits bits)
{
    return (uint32_t)bits.value | bits.undefined << 32;
}

static Bits bits_of(Word low, Word high)
{
    return (Bits){(uint32_t)low | high << 32, low >> 32 | high >> 32 << 32};
}

/* One word of one register. */
struct Cell {
    uint64_t filled; /* the lanes that hold something in this run; all or none, for a scalar */
    Word scalar;
    Word *words;        /* a vector's, by slot */
    InputKey input_key; /* of the input that it was made from, or 0 */
    uint8_t capacity;
    bool may_be_undefined; /* some bit of a vector's words */
    bool is_input;         /* this run read it before writing it */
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

static Place place_in_cells(Operand reg, uint64_t first)
{
    Storage storage = is_sgpr(reg) ? STORAGE_SCALAR : STORAGE_VECTOR;
    return (Place){.storage = storage, .halves = operand_halves(reg), .first = first};
}

/* A PHI's result is followed by its temporary. */
Machine machine_for(Arena *arena, const Function *function, const Inputs *inputs)
{
    Machine machine = {.arena = arena, .function = function, .inputs = inputs};
    for (unsigned i = 0; i < COUNT_OF(machine.decoded); i++)
        machine.decoded[i] = ARENA_ARRAY(arena, const struct Decoded *, function->inst_ids);
    bool *is_of_phi = ARENA_ARRAY(arena, bool, function->regs.count);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_PHI (phi, block)
            is_of_phi[phi->dst[0].reg->index] = true;
    machine.places = ARENA_ARRAY(arena, Place, function->regs.count);
    machine.cell_count = WORD_END;
    for (uint32_t i = 0; i < function->regs.count; i++) {
        Reg *reg = function->regs.items[i];
        machine.places[i] = place_in_cells(virtual_register(reg), 2 * (uint64_t)machine.cell_count);
        machine.cell_count += words_of(reg) * (is_of_phi[i] ? 2 : 1);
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

static void assign_slots(Machine *machine)
{
    const Inputs *inputs = machine->inputs;
    unsigned slot = 0;
    FOR_EACH_LANE (lane, inputs->exec)
        machine->slot_of_lane[lane] = (uint8_t)slot++;
    slot = machine->first_slots = howmany(slot, GROUP_LANES) * GROUP_LANES;
    FOR_EACH_LANE (lane, ~inputs->exec & low_mask(inputs->wave_size))
        machine->slot_of_lane[lane] = (uint8_t)slot++;
    machine->slots.lanes = machine->all_slots.lanes = 0;
}

void machine_reset(Machine *machine)
{
    RegisterFile *registers = machine->registers;
    while (registers->cells_in_use.count) {
        Cell *cell = &registers->cells[VECTOR_POP(registers->cells_in_use)];
        cell->filled = cell->input_key = 0;
        cell->is_input = cell->may_be_undefined = false;
    }
    assign_slots(machine);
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

    if (operand.flags & OPERAND_UNDEF && !is_def(operand))
        return (Place){.storage = STORAGE_UNDEFINED, .halves = operand_halves(operand)};
    if (is_physical(operand))
        return place_in_cells(operand, operand.phys.first);
    Place whole = machine->places[operand.reg->index];
    return place_part(whole, operand.sub.offset,
                      operand.sub.halves ? operand.sub.halves : whole.halves);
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

OUT_OF_LINE static const Slots *find_slots(Machine *machine, uint64_t lanes)
{
    const Inputs *inputs = machine->inputs;
    bool is_all = lanes == low_mask(inputs->wave_size) && lanes != machine->exec;
    Slots *slots = is_all ? &machine->all_slots : &machine->slots;
    if (slots->lanes == lanes)
        return slots;
    slots->lanes = lanes;
    /* A cell has room only for the lanes that start active, until another is used. */
    slots->capacity =
        lanes & ~inputs->exec ? inputs->wave_size + GROUP_LANES : machine->first_slots;
    FOR_EACH_RANKED_LANE (rank, lane, lanes) {
        slots->last_rank = (unsigned)rank;
        slots->of_rank[rank] = machine->slot_of_lane[lane];
        if (rank % GROUP_LANES == 0)
            memset(&slots->of_rank[rank], slots->of_rank[rank], GROUP_LANES);
    }
    slots->are_ranks = lanes == inputs->exec && slots->last_rank;
    return slots;
}

/* Of at least one lane. */
static const Slots *slots_of(Machine *machine, uint64_t lanes)
{
    return machine->slots.lanes == lanes ? &machine->slots : find_slots(machine, lanes);
}

OUT_OF_LINE static void enlarge_cell(Machine *machine, Cell *cell, unsigned capacity)
{
    Word *words = ARENA_ARRAY(machine->arena, Word, capacity);
    if (cell->filled)
        memcpy(words, cell->words, cell->capacity * sizeof(Word));
    cell->words = words;
    cell->capacity = (uint8_t)capacity;
}

/* Counts these lanes as filled, and the caller fills them. */
static Cell *claim_cell(Machine *machine, uint64_t index, uint64_t lanes, unsigned capacity)
{
    RegisterFile *registers = machine->registers;
    Cell *cell = &registers->cells[index];
    if (cell->capacity < capacity)
        enlarge_cell(machine, cell, capacity);
    if (!cell->filled)
        registers->cells_in_use.items[registers->cells_in_use.count++] = (uint32_t)index;
    cell->filled |= lanes;
    cell->input_key = 0;
    return cell;
}

/* Gives their first values to those of the lanes that nothing has written. NULL is for a scalar. */
OUT_OF_LINE static void fill_cell(Machine *machine, uint64_t index, const Slots *slots)
{
    uint64_t lanes = slots ? slots->lanes & ~machine->registers->cells[index].filled : 1;
    Cell *cell =
        claim_cell(machine, index, slots ? lanes : UINT64_MAX, slots ? slots->capacity : 0);
    cell->is_input = index < WORD_END;
    cell->may_be_undefined |= !cell->is_input;
    cell->input_key = cell->is_input ? input_key_of_register(index) : 0;
    FOR_EACH_LANE (lane, lanes)
        *(slots ? &cell->words[machine->slot_of_lane[lane]] : &cell->scalar) =
            cell->is_input
                ? input_word(machine, index, lane)
                : word_of((Bits){inputs_junk(machine->inputs, (unsigned)lane), UINT32_MAX});
}

/* The same slots of it can then be read. */
static Cell *open_cell(Machine *machine, uint64_t index, const Slots *slots)
{
    Cell *cell = &machine->registers->cells[index];
    if (slots ? slots->lanes & ~cell->filled : !cell->filled)
        fill_cell(machine, index, slots);
    return cell;
}

/* ---- Parts of words ---- */

/* Whether so many bits of a place reach into its second word. */
static bool needs_two_words(Place place, unsigned width)
{
    return width > 32 && place.halves > 2;
}

static bool is_whole_words(Place place, unsigned width)
{
    return width == (needs_two_words(place, width) ? 64 : 32) && place.halves != 1;
}

/* Takes the first `width` bits of a place from the words that it lies in. */
static Bits cut_to_width(const Machine *machine, Place place, unsigned width, Bits words)
{
    unsigned offset = is_in_cells(place) && place.first % 2 ? 16 : 0;
    uint64_t kept = low_mask(MIN(16 * place.halves, width)), beyond = low_mask(width) & ~kept;
    return (Bits){(words.value >> offset & kept) |
                      (((uint64_t)machine->junk << 32 | machine->junk) & beyond),
                  (words.undefined >> offset & kept) | beyond};
}

static Word with_half(Word word, Place half, Bits bits)
{
    unsigned offset = half.first % 2 * 16;
    Word replaced = word_of((Bits){0xffff, 0xffff}) << offset;
    return (word & ~replaced) | (word_of(bits) << offset & replaced);
}

/* ---- Whatever has one value for all lanes ---- */

static Word read_scalar_word(Machine *machine, Place place)
{
    if (place.storage != STORAGE_SCALAR)
        return place.storage == STORAGE_CONSTANT ? (uint32_t)place.constant
                                                 : word_of((Bits){machine->junk, UINT32_MAX});
    return open_cell(machine, place.first / 2, NULL)->scalar;
}

static Bits read_scalar(Machine *machine, Place place, unsigned width)
{
    Word low = read_scalar_word(machine, place);
    Word high =
        needs_two_words(place, width) ? read_scalar_word(machine, place_part(place, 2, 2)) : 0;
    return is_whole_words(place, width) ? bits_of(low, high)
                                        : cut_to_width(machine, place, width, bits_of(low, high));
}

/* Keeps the machine's copies of EXEC and MODE true. */
static void write_scalar_word(Machine *machine, uint64_t index, Word word)
{
    claim_cell(machine, index, UINT64_MAX, 0)->scalar = word;
    if (index >= WORD_VGPR0)
        return;
    Bits bits = bits_of(word, 0);
    if (index == WORD_MODE) {
        machine->mode = decode_mode((uint32_t)bits.value);
        machine->has_usual_mode =
            encode_mode(machine->mode) == encode_mode(machine->function->mode);
    }
    if (index == WORD_EXEC || (index == WORD_EXEC + 1 && machine->inputs->wave_size == 64)) {
        unsigned shift = index == WORD_EXEC ? 0 : 32;
        machine->exec &= ~((uint64_t)UINT32_MAX << shift);
        machine->exec |= bits.value << shift;
        machine->control_was_undefined |= bits.undefined != 0;
    }
}

static void write_scalar(Machine *machine, Place place, Bits bits)
{
    uint64_t index = place.first / 2;
    if (place.halves == 1) {
        Word word = with_half(read_scalar_word(machine, place), place, bits);
        machine->registers->cells[index].scalar = word;
    }
    if (place.halves >= 2)
        write_scalar_word(machine, index, word_of(bits));
    if (place.halves >= 4)
        write_scalar_word(machine, index + 1,
                          word_of((Bits){bits.value >> 32, bits.undefined >> 32}));
}

/* ---- Vectors ---- */

/* Puts a group's words in the order of their ranks. */
ALWAYS_INLINE void gather_group(const Word *words, const Slots *slots, size_t first,
                                Word group[GROUP_LANES])
{
    if (slots->are_ranks)
        memcpy(group, &words[first], GROUP_LANES * sizeof(Word));
    for (size_t i = 0; !slots->are_ranks && i < GROUP_LANES; i++)
        group[i] = words[slots->of_rank[first + i]];
}

/* Puts them back. It goes backward, so that the first overwrites the junk that shares its slot. */
ALWAYS_INLINE void scatter_group(Word *words, const Slots *slots, size_t first,
                                 const Word group[GROUP_LANES])
{
    if (slots->are_ranks)
        memcpy(&words[first], group, GROUP_LANES * sizeof(Word));
    for (size_t i = GROUP_LANES; !slots->are_ranks && i-- > 0;)
        words[slots->of_rank[first + i]] = group[i];
}

/* Makes a wave of the words that lie in its `values`, and of any that follow them in the place. */
OUT_OF_LINE static void take_words_apart(Machine *machine, Place place, const Slots *slots,
                                         unsigned width, Wave *wave)
{
    const Cell *next =
        needs_two_words(place, width) ? open_cell(machine, place.first / 2 + 1, slots) : NULL;
    uint64_t any = 0;
    FOR_EACH_GROUP (first, wave->last_rank) {
        Word high[GROUP_LANES] = {0};
        if (next)
            gather_group(next->words, slots, first, high);
        for (size_t i = 0; i < GROUP_LANES; i++) {
            Bits bits =
                cut_to_width(machine, place, width, bits_of(wave->values[first + i], high[i]));
            wave->values[first + i] = bits.value;
            any |= wave->undefined[first + i] = bits.undefined;
        }
    }
    wave->is_defined = !any;
}

static void read_vector(Machine *machine, Place place, const Slots *slots, unsigned width,
                        Wave *wave)
{
    const Cell *cell = open_cell(machine, place.first / 2, slots);
    FOR_EACH_GROUP (first, slots->last_rank)
        gather_group(cell->words, slots, first, &wave->values[first]);
    wave->last_rank = slots->last_rank;
    wave->is_defined = true;
    if (width != 32 || place.halves == 1 || cell->may_be_undefined)
        take_words_apart(machine, place, slots, width, wave);
}

OUT_OF_LINE static void write_vector_half(Machine *machine, Place place, const Slots *slots,
                                          const Wave *wave)
{
    Cell *cell = open_cell(machine, place.first / 2, slots);
    cell->may_be_undefined |= !wave->is_defined;
    for (unsigned rank = 0; rank <= slots->last_rank; rank++) {
        Word *word = &cell->words[slots->of_rank[rank]];
        *word = with_half(*word, place, wave_at(wave, rank));
    }
}

/* Writes the 32 bits of a wave from `offset` up. */
static void write_vector_word(Machine *machine, uint64_t index, const Slots *slots,
                              const Wave *wave, unsigned offset)
{
    Cell *cell = claim_cell(machine, index, slots->lanes, slots->capacity);
    Word *words = cell->words;
    cell->may_be_undefined |= !wave->is_defined;
    FOR_EACH_GROUP (first, slots->last_rank) {
        Word group[GROUP_LANES];
        for (size_t i = 0; i < GROUP_LANES; i++)
            group[i] = (uint32_t)(wave_group(wave, first)[i] >> offset);
        scatter_group(words, slots, first, group);
    }
    for (unsigned rank = 0; !wave->is_defined && rank <= slots->last_rank; rank++)
        words[slots->of_rank[rank]] |= word_of((Bits){0, wave_at(wave, rank).undefined >> offset});
}

/* ---- Reading and writing ---- */

void machine_read(Machine *machine, Place place, uint64_t lanes, unsigned width, Wave *wave)
{
    if (place.storage != STORAGE_VECTOR || !lanes) {
        wave_set(wave, 0, lanes ? read_scalar(machine, place, width) : (Bits){0});
        return;
    }
    read_vector(machine, place, slots_of(machine, lanes), width, wave);
}

/* A scalar takes the value of the first lane. */
void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave)
{
    if (place.storage == STORAGE_SCALAR && lanes)
        write_scalar(machine, place, wave_at(wave, 0));
    if (place.storage != STORAGE_VECTOR || !lanes)
        return;
    const Slots *slots = slots_of(machine, lanes);
    if (place.halves == 1)
        write_vector_half(machine, place, slots, wave);
    if (place.halves >= 2)
        write_vector_word(machine, place.first / 2, slots, wave, 0);
    if (place.halves >= 4)
        write_vector_word(machine, place.first / 2 + 1, slots, wave, 32);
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

/* `slots` is NULL for a scalar. */
static void copy_cell(Machine *machine, uint64_t to, uint64_t from, const Slots *slots)
{
    Cell *cells = machine->registers->cells;
    InputKey key = cells[from].input_key;
    if (slots) {
        const Cell *source = open_cell(machine, from, slots);
        Cell *cell = claim_cell(machine, to, slots->lanes, slots->capacity);
        cell->may_be_undefined |= source->may_be_undefined;
        FOR_EACH_GROUP (first, slots->last_rank) {
            Word group[GROUP_LANES];
            gather_group(source->words, slots, first, group);
            scatter_group(cell->words, slots, first, group);
        }
    } else {
        write_scalar_word(machine, to, open_cell(machine, from, NULL)->scalar);
    }
    cells[to].input_key = key;
}

OUT_OF_LINE static void convert_word(Machine *machine, Place to, Place from, uint64_t lanes)
{
    InputKey key = machine_input_key(machine, from);
    Wave wave;
    machine_read(machine, from, lanes, 32, &wave);
    machine_write(machine, to, lanes, &wave);
    machine_note_input(machine, to, key);
}

HOT_PATH void machine_move(Machine *machine, Place to, Place from, uint64_t lanes)
{
    if (!is_in_cells(to) || !lanes)
        return;
    const Slots *slots = to.storage == STORAGE_VECTOR ? slots_of(machine, lanes) : NULL;
    unsigned words = (to.halves + 1) / 2;
    unsigned alike = from.storage == to.storage ? MIN(from.halves, to.halves) / 2 : 0;
    /* Physical tuples may overlap, so copy away from the end that would be overwritten. */
    bool backward = from.first < to.first;
    for (unsigned i = 0; i < words; i++) {
        unsigned word = backward ? words - 1 - i : i;
        if (word < alike)
            copy_cell(machine, to.first / 2 + word, from.first / 2 + word, slots);
        else
            convert_word(machine, place_part(to, 2 * word, 2), place_part(from, 2 * word, 2),
                         lanes);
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
