#include "analysis/known_bits.h"

#include "analysis/scan.h"
#include "ir/meaning.h"
#include "ir/memory.h"

/* A register's entry is NULL until it is asked about. Then it is one of these, or its facts. A
 * value on a cycle through a PHI is still waiting when its own def asks for it, and is unknown
 * there. */
static const Known waiting, unknown;

typedef struct Pending {
    const Reg *reg;
    const Term *term; /* of its def, if that has a useful one */
} Pending;

struct KnownBits {
    const Function *function;
    unsigned banks; /* Bank bits */
    Arena *arena;
    const Known **entries; /* by register index */
    uint32_t capacity;
    VECTOR(Pending) pending;
};

/* ---- Operands ---- */

static bool is_tracked(Operand operand)
{
    return def_of(operand) && operand.reg->class->halves && operand.reg->class->halves <= 4;
}

/* Its low bits, or else all of it with unknown bits above. */
static Known resized(Known known, unsigned width)
{
    return width <= known.width ? known_field(known, 0, width)
                                : known_concat(known_nothing(width - known.width), known);
}

/* What has been settled about the low bits of a register, or of the part that is named. */
static Known settled(const KnownBits *bits, Operand operand, unsigned width)
{
    const Known *whole = is_tracked(operand) ? bits->entries[operand.reg->index] : NULL;
    if (!whole || !whole->width)
        return known_nothing(width);
    Subreg part = operand_extent(operand);
    if (16U * (part.offset + part.halves) > whole->width)
        return known_nothing(width);
    return resized(known_field(*whole, 16U * part.offset, 16U * part.halves), width);
}

/* ---- Instructions ---- */

static Known of_operation(const KnownBits *bits, const Inst *inst, const Term *term)
{
    Known inputs[INPUT_COUNT];
    for (uint32_t rest = term->inputs; rest; rest &= rest - 1) {
        unsigned input = trailing_zeros(rest), width = term->input_widths[input];
        Operand operand = inst_input(bits->function, inst, input);
        if (width == 1) /* a lane's bit of a mask, which need not be its lowest */
            inputs[input] = known_nothing(1);
        else if (is_immediate(operand) && input < MAX_SOURCES)
            inputs[input] = known_constant(
                width, meaning_of_immediate(type_of_source(inst, input), operand.value));
        else
            inputs[input] = settled(bits, operand, width);
    }
    return known_of_term(term, inputs);
}

static Known of_phi(const KnownBits *bits, const Inst *phi, unsigned width)
{
    Known known = pair_count(phi) ? settled(bits, pair_value(phi, 0), width) : known_nothing(width);
    for (size_t i = 1; i < pair_count(phi); i++)
        known = known_join(known, settled(bits, pair_value(phi, i), width));
    return known;
}

/* The part of a REG_SEQUENCE that starts at this bit. */
static Known part_at(const KnownBits *bits, const Inst *sequence, unsigned offset, unsigned width)
{
    for (size_t i = 0; i < pair_count(sequence); i++) {
        Subreg place = sequence_place(sequence, i);
        if (16U * place.offset == offset && place.halves && offset + 16U * place.halves <= width)
            return settled(bits, pair_value(sequence, i), 16U * place.halves);
    }
    return known_nothing(16);
}

static Known of_sequence(const KnownBits *bits, const Inst *sequence, unsigned width)
{
    Known known = part_at(bits, sequence, 0, width);
    while (known.width < width)
        known = known_concat(part_at(bits, sequence, known.width, width), known);
    return known;
}

static Known of_copy(const KnownBits *bits, const Inst *copy, unsigned width)
{
    Operand source = copy->src[0];
    if (is_physical(source) && source.phys.halves == 2 && needs_value(source)) {
        EntryValue entry = function_entry_value(bits->function, source.phys.first / 2U);
        if (entry.max != UINT32_MAX && is_as_on_entry(copy, source.phys))
            return resized(known_bounded(32, entry.zeros, entry.max), width);
    }
    /* Between a 64-bit register and a smaller one, it is a lane mask that changes its form. */
    bool keeps_form = (operand_halves(source) > 2) == (width > 32);
    return keeps_form ? settled(bits, source, width) : known_nothing(width);
}

static Known of_narrow_load(NarrowLoad load, unsigned width)
{
    return known_extend(known_nothing(load.bits), width, load.is_signed);
}

/* A mask has a bit for each lane, and a lane that is read by its number may hold anything. */
static bool has_useful_term(const Inst *inst)
{
    return !has_trait(inst, TRAIT_GENERIC | TRAIT_CROSS_LANE) && type_of_result(inst) != TYPE_MASK;
}

static Known of_register(const KnownBits *bits, Pending pending)
{
    const Inst *def = pending.reg->def;
    unsigned width = 16U * pending.reg->class->halves;
    if (pending.term)
        return resized(of_operation(bits, def, pending.term), width);
    switch (op_of(def)) {
    case PHI:
        return of_phi(bits, def, width);
    case REG_SEQUENCE:
        return of_sequence(bits, def, width);
    case COPY:
        return of_copy(bits, def, width);
    default:
        return narrow_load_of(def).bits ? of_narrow_load(narrow_load_of(def), width)
                                        : known_nothing(width);
    }
}

/* ---- Settling ---- */

KnownBits *known_bits_new(const Function *function, unsigned banks, Arena *arena)
{
    KnownBits *bits = ARENA_NEW(arena, KnownBits);
    bits->function = function;
    bits->banks = banks;
    bits->arena = arena;
    return bits;
}

static void make_room(KnownBits *bits)
{
    uint32_t count = bits->function->regs.count;
    if (count <= bits->capacity)
        return;
    const Known **entries = ARENA_ARRAY(bits->arena, const Known *, count + count / 4);
    if (bits->capacity)
        memcpy(entries, bits->entries, bits->capacity * sizeof *entries);
    bits->entries = entries;
    bits->capacity = count + count / 4;
}

static void enqueue(KnownBits *bits, Operand operand)
{
    if (!is_tracked(operand) || bits->entries[operand.reg->index])
        return;
    const Inst *def = operand.reg->def;
    if (operand_banks(operand) & ~bits->banks || !def->dst_count || !is_virtual(def->dst[0]) ||
        def->dst[0].reg != operand.reg) {
        bits->entries[operand.reg->index] = &unknown;
        return;
    }
    Pending pending = {operand.reg,
                       has_useful_term(def) ? inst_term_in_any_mode(bits->function, def) : NULL};
    VECTOR_PUSH(bits->arena, bits->pending, pending);
}

/* Those that can tell anything about its result. */
static void enqueue_sources(KnownBits *bits, const Inst *def, const Term *term)
{
    if (term) {
        for (uint32_t rest = known_inputs_needed(term); rest; rest &= rest - 1)
            if (term->input_widths[trailing_zeros(rest)] > 1)
                enqueue(bits, inst_input(bits->function, def, trailing_zeros(rest)));
    } else if (op_of(def) == PHI || op_of(def) == REG_SEQUENCE || op_of(def) == COPY) {
        FOR_EACH_SOURCE (source, def)
            enqueue(bits, *source);
    }
}

static const Known *kept(KnownBits *bits, Known known)
{
    if (known_is_nothing(&known))
        return &unknown;
    Known *copy = arena_take(bits->arena, sizeof known);
    *copy = known;
    return copy;
}

static void settle(KnownBits *bits, Operand operand)
{
    make_room(bits);
    enqueue(bits, operand);
    while (bits->pending.count) {
        Pending pending = VECTOR_LAST(bits->pending);
        const Known **entry = &bits->entries[pending.reg->index];
        if (!*entry) {
            *entry = &waiting;
            enqueue_sources(bits, pending.reg->def, pending.term);
            continue;
        }
        if (*entry == &waiting)
            *entry = kept(bits, of_register(bits, pending));
        bits->pending.count--;
    }
}

Known known_bits_of(KnownBits *bits, Operand source)
{
    unsigned width = operand_halves(source) == 4 ? 64 : 32;
    if (source.modifiers)
        return known_nothing(width);
    settle(bits, source);
    Known known = is_immediate(source) ? known_constant(width, (uint64_t)source.value)
                                       : settled(bits, source, width);
    if (source.sel == SEL_DWORD)
        return known;
    return known_extend(
        known_field(known, selection_offset(source.sel), selection_width(source.sel)), width,
        false);
}

bool known_bits_peek(const KnownBits *bits, const Reg *reg, Known *known)
{
    const Known *entry = reg->index < bits->capacity ? bits->entries[reg->index] : NULL;
    *known = entry ? *entry : unknown;
    return known->width;
}

void known_bits_forget(KnownBits *bits, const Reg *reg)
{
    if (reg->index < bits->capacity)
        bits->entries[reg->index] = NULL;
}
