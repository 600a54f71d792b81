#include "analysis/known_bits.h"

#include "base/bits.h"

#include <sys/param.h>

/* ---- Facts from facts ---- */

/* Lets the bound and the bits sharpen each other. */
static Known bounded(uint32_t zeros, uint32_t ones, uint64_t max)
{
    if (max > (uint32_t)~zeros)
        max = (uint32_t)~zeros;
    return (Known){zeros | ~(uint32_t)low_mask(bit_length(max)), ones, (uint32_t)max};
}

static Known at_most(uint64_t max)
{
    return bounded(0, 0, max);
}

static Known either(Known a, Known b)
{
    return (Known){a.zeros & b.zeros, a.ones & b.ones, MAX(a.max, b.max)};
}

static Known inverted(Known a)
{
    return bounded(a.ones, a.zeros, UINT32_MAX);
}

static Known masked(Known a, uint32_t mask)
{
    return bounded(a.zeros | ~mask, a.ones & mask, a.max);
}

/* A carry is known where the least and the greatest operands agree on it. */
static Known sum(Known a, Known b, uint32_t carry_in)
{
    uint32_t least = a.ones + b.ones + carry_in, greatest = ~a.zeros + ~b.zeros + carry_in;
    uint32_t open_carries = (least ^ a.ones ^ b.ones) ^ (greatest ^ a.zeros ^ b.zeros);
    uint32_t settled = (a.zeros | a.ones) & (b.zeros | b.ones) & ~open_carries;
    return bounded(~least & settled, least & settled, (uint64_t)a.max + b.max + carry_in);
}

static Known product(Known a, Known b)
{
    if (known_is_constant(a) && known_is_constant(b))
        return known_constant(a.ones * b.ones);
    unsigned low_zeros = trailing_zeros(~a.zeros) + trailing_zeros(~b.zeros);
    return bounded((uint32_t)low_mask(low_zeros), 0, (uint64_t)a.max * b.max);
}

static Known shifted_left(Known a, Known amount)
{
    amount = masked(amount, 31);
    uint64_t max = (uint64_t)a.max << amount.max;
    if (!known_is_constant(amount))
        return bounded((uint32_t)low_mask(trailing_zeros(~a.zeros) + amount.ones), 0, max);
    return bounded(~(~a.zeros << amount.ones), a.ones << amount.ones, max);
}

static Known shifted_right(Known a, Known amount)
{
    amount = masked(amount, 31);
    if (!known_is_constant(amount))
        return at_most(a.max >> amount.ones);
    return bounded(~(~a.zeros >> amount.ones), a.ones >> amount.ones, a.max >> amount.ones);
}

static Known shifted_with_sign(Known a, Known amount)
{
    if (a.zeros >> 31)
        return shifted_right(a, amount);
    if (a.ones >> 31)
        return inverted(shifted_right(inverted(a), amount));
    return either(shifted_right(masked(a, INT32_MAX), amount),
                  inverted(shifted_right(masked(inverted(a), INT32_MAX), amount)));
}

static Known least_of(Known a, Known b)
{
    return bounded(a.zeros & b.zeros, a.ones & b.ones, MIN(a.max, b.max));
}

Known known_step(Step step, Known a, Known b)
{
    switch (step) {
    case STEP_AND:
        return bounded(a.zeros | b.zeros, a.ones & b.ones, least_of(a, b).max);
    case STEP_OR:
        return bounded(a.zeros & b.zeros, a.ones | b.ones, (uint64_t)a.max + b.max);
    case STEP_XOR:
        return bounded((a.zeros & b.zeros) | (a.ones & b.ones),
                       (a.zeros & b.ones) | (a.ones & b.zeros), (uint64_t)a.max + b.max);
    case STEP_ADD:
        return sum(a, b, 0);
    case STEP_SUB: {
        Known difference = sum(a, inverted(b), 1);
        return a.ones >= b.max ? bounded(difference.zeros, difference.ones, a.max - b.ones)
                               : difference;
    }
    case STEP_MUL:
        return product(a, b);
    case STEP_MUL_U24:
        return product(masked(a, 0xffffff), masked(b, 0xffffff));
    case STEP_SHL:
        return shifted_left(a, b);
    case STEP_SHR:
        return shifted_right(a, b);
    case STEP_SAR:
        return shifted_with_sign(a, b);
    case STEP_MIN_U:
        return least_of(a, b);
    case STEP_MIN_I:
        return (a.zeros & b.zeros) >> 31 ? least_of(a, b) : either(a, b);
    case STEP_MAX_I:
        /* Against a number that is not negative, a negative one never wins. */
        return (a.zeros | b.zeros) >> 31 ? masked(either(a, b), INT32_MAX) : either(a, b);
    case STEP_MAX_U:
        return either(a, b);
    default:
        return NOTHING_KNOWN;
    }
}

/* ---- Facts about instructions ---- */

typedef enum Progress { UNVISITED, WAITING, SETTLED } Progress;

typedef struct Entry {
    Known known;
    Progress progress;
} Entry;

struct KnownBits {
    const Function *function;
    unsigned banks; /* Bank bits */
    Arena *arena;
    Entry *entries; /* by register index */
    uint32_t capacity;
    VECTOR(const Reg *) pending;
};

static Known only_low_half(Known a)
{
    return (Known){a.zeros & 0xffff, a.ones & 0xffff, UINT32_MAX};
}

static bool is_tracked(Operand operand)
{
    return def_of(operand) && operand.reg->class->halves <= 2;
}

/* What has been settled about a source. A value on a cycle through a PHI is still waiting when its
 * own def asks for it, and counts as unknown there. */
static Known settled(const KnownBits *bits, Operand source)
{
    Known known = NOTHING_KNOWN;
    if (source.modifiers)
        return known;
    if (is_immediate(source))
        known = known_constant((uint32_t)source.value);
    else if (is_tracked(source) && bits->entries[source.reg->index].progress == SETTLED)
        known = bits->entries[source.reg->index].known;

    if (source.sub.halves == 1)
        known = only_low_half(shifted_right(known, known_constant(16U * source.sub.offset)));
    if (source.sel != SEL_DWORD)
        known = masked(shifted_right(known, known_constant(selection_offset(source.sel))),
                       (uint32_t)low_mask(selection_width(source.sel)));
    return known;
}

static Known of_formula(const KnownBits *bits, const Inst *inst, const Formula *formula)
{
    Known a = settled(bits, *formula->a), b = settled(bits, *formula->b);
    if (formula->width == 32) {
        Known first = known_step(formula->first, a, b);
        return formula->c ? known_step(formula->second, first, settled(bits, *formula->c)) : first;
    }
    bool shifts = step_shifts(formula->first);
    Known low = known_step(formula->first, masked(a, 0xffff), masked(b, shifts ? 15 : 0xffff));
    return form_high_half(&bits->function->target, inst->form) == HIGH_HALF_ZEROED
               ? masked(low, 0xffff)
               : only_low_half(low);
}

static Known of_phi(const KnownBits *bits, const Inst *phi)
{
    Known known = pair_count(phi) ? settled(bits, pair_value(phi, 0)) : NOTHING_KNOWN;
    for (size_t i = 1; i < pair_count(phi); i++)
        known = either(known, settled(bits, pair_value(phi, i)));
    return known;
}

static Known of_halves(const KnownBits *bits, const Inst *sequence)
{
    uint32_t zeros = 0, ones = 0;
    for (size_t i = 0; i < pair_count(sequence); i++) {
        Known half = only_low_half(settled(bits, pair_value(sequence, i)));
        unsigned offset = sequence_place(sequence, i).offset ? 16 : 0;
        zeros |= half.zeros << offset;
        ones |= half.ones << offset;
    }
    return bounded(zeros, ones, UINT32_MAX);
}

static Known of_bit_field(Known value, Known offset, Known width)
{
    width = masked(width, 31);
    Known field = masked(shifted_right(value, offset), (uint32_t)low_mask(width.max));
    return known_is_constant(width) ? field : at_most(field.max);
}

/* The median is at most the greater of any two, and at least the lesser. */
static Known of_signed_median(Known a, Known b, Known c)
{
    return known_step(STEP_MAX_I, known_step(STEP_MIN_I, a, b),
                      known_step(STEP_MIN_I, known_step(STEP_MAX_I, a, b), c));
}

static Known of_operation(const KnownBits *bits, const Inst *inst)
{
    Known src[MAX_SOURCES] = {NOTHING_KNOWN, NOTHING_KNOWN, NOTHING_KNOWN};
    for (unsigned i = 0; i < inst->src_count && i < MAX_SOURCES; i++)
        src[i] = settled(bits, inst->src[i]);

    switch (op_of(inst)) {
    case V_MOV_B16:
        return only_low_half(src[0]);
    case V_NOT_B32:
    case S_NOT_B32:
        return inverted(src[0]);
    case V_CNDMASK_B16:
        return only_low_half(either(src[0], src[1]));
    case V_CNDMASK_B32:
    case S_CSELECT_B32:
        return either(src[0], src[1]);
    case V_BFE_U32:
        return of_bit_field(src[0], src[1], src[2]);
    case V_BFI_B32:
        return known_step(STEP_OR, known_step(STEP_AND, src[0], src[1]),
                          known_step(STEP_AND, inverted(src[0]), src[2]));
    case V_MED3_I32:
        return of_signed_median(src[0], src[1], src[2]);
    case V_MUL_HI_U32:
    case S_MUL_HI_U32:
        return at_most((uint64_t)src[0].max * src[1].max >> 32);
    default:
        return src[0];
    }
}

/* Whether anything can be said of its first result. */
static bool is_understood(const Inst *inst)
{
    Formula formula;
    switch (op_of(inst)) {
    case PHI:
    case REG_SEQUENCE:
    case COPY:
    case S_MOV_B32:
    case V_MOV_B32:
    case V_MOV_B16:
    case V_NOT_B32:
    case S_NOT_B32:
    case V_CNDMASK_B16:
    case V_CNDMASK_B32:
    case S_CSELECT_B32:
    case V_BFE_U32:
    case V_BFI_B32:
    case V_MED3_I32:
    case V_MUL_HI_U32:
    case S_MUL_HI_U32:
        return !has_modifiers(inst->dst[0]) && !inst->clamp;
    default:
        return formula_of(inst, &formula);
    }
}

static Known of_register(const KnownBits *bits, const Reg *reg)
{
    const Inst *def = reg->def;
    Formula formula;
    Known known = formula_of(def, &formula)    ? of_formula(bits, def, &formula)
                  : op_of(def) == PHI          ? of_phi(bits, def)
                  : op_of(def) == REG_SEQUENCE ? of_halves(bits, def)
                                               : of_operation(bits, def);
    return reg->class->halves == 2 ? known : only_low_half(known);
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
    Entry *entries = ARENA_ARRAY(bits->arena, Entry, count + count / 4);
    if (bits->capacity)
        memcpy(entries, bits->entries, bits->capacity * sizeof *entries);
    bits->entries = entries;
    bits->capacity = count + count / 4;
}

static void enqueue(KnownBits *bits, Operand operand)
{
    if (!is_tracked(operand) || bits->entries[operand.reg->index].progress != UNVISITED)
        return;
    const Inst *def = operand.reg->def;
    if (!(operand_banks(operand) & ~bits->banks) && is_understood(def) && is_virtual(def->dst[0]) &&
        def->dst[0].reg == operand.reg)
        VECTOR_PUSH(bits->arena, bits->pending, operand.reg);
    else
        bits->entries[operand.reg->index] = (Entry){NOTHING_KNOWN, SETTLED};
}

Known known_bits_of(KnownBits *bits, Operand source)
{
    make_room(bits);
    enqueue(bits, source);
    while (bits->pending.count) {
        const Reg *reg = VECTOR_LAST(bits->pending);
        Entry *entry = &bits->entries[reg->index];
        if (entry->progress == UNVISITED) {
            entry->progress = WAITING;
            FOR_EACH_SOURCE (operand, reg->def)
                enqueue(bits, *operand);
            continue;
        }
        if (entry->progress == WAITING)
            *entry = (Entry){of_register(bits, reg), SETTLED};
        bits->pending.count--;
    }
    return settled(bits, source);
}

void known_bits_forget(KnownBits *bits, const Reg *reg)
{
    if (reg->index < bits->capacity)
        bits->entries[reg->index].progress = UNVISITED;
}
