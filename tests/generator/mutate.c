/* Small changes to an instruction, which turn a pattern into its near misses. */
#include "builder.h"

static Operand *random_source(Builder *b, const Inst *draft)
{
    return &draft->src[random_below(b->random, draft->src_count)];
}

static void change_constant(Builder *b, Inst *draft)
{
    Operand *source = random_source(b, draft);
    if (!is_immediate(*source))
        source = random_source(b, draft);
    Type type = type_of(draft, source);
    if (type == TYPE_NONE)
        return;
    bool stays_near = is_immediate(*source) && chance(b->random, 50);
    *source = with_value(*source, immediate(stays_near ? random_neighbour(b->random, source->value)
                                                       : random_constant(b->random, type)));
}

/* Where no class is known for the operand, the new value is within the old one's. */
static void change_register(Builder *b, Place place, Inst *draft)
{
    Operand *source = random_source(b, draft);
    Type type = type_of(draft, source);
    unsigned banks = operand_banks(*source);
    unsigned halves = operand_halves(*source);
    if (type != TYPE_NONE && (!banks || chance(b->random, 20))) {
        banks = chance(b->random, 50) ? BANK_VGPR : BANK_SGPR;
        halves = type_bits(b->target, type) > 32 ? 4 : 2;
    }
    if (type == TYPE_NONE && draft->extra_count && is_virtual(draft->extra[draft->extra_count - 1]))
        return; /* it may have to be part of that register, as in V_MOVRELS */
    if (!halves || !is_power_of_two(banks) || (type == TYPE_NONE && !is_virtual(*source)))
        return;
    Operand value = any_value(b, place, (Bank)banks, halves, type);
    const RegClass *wanted = operand_class(*source), *offered = operand_class(value);
    if (value.kind && (type != TYPE_NONE || (wanted && offered && class_contains(wanted, offered))))
        *source = with_value(*source, value);
}

static void swap_sources(Builder *b, Inst *draft)
{
    Operand *first = random_source(b, draft);
    Operand *second = random_source(b, draft);
    Operand kept = *first;
    if (type_of(draft, first) == TYPE_NONE)
        return;
    *first = *second;
    if (chance(b->random, 70))
        *second = kept;
}

static void change_modifier(Builder *b, Inst *draft)
{
    if (type_of(draft, draft->src) != TYPE_NONE)
        vary_modifiers(b, draft);
}

static void change_flags(Builder *b, Inst *draft)
{
    static const uint32_t flags[] = {INST_NSZ, INST_NNAN, INST_NOFPEXCEPT};
    if (type_is_float(type_of(draft, draft->src)))
        draft->flags ^= ONE_OF(b->random, flags);
}

static void change_encoding(Builder *b, Place place, Inst *draft)
{
    if (draft->form.encoding == ENCODING_FIXED)
        return;
    draft->form = form_for(b->target, op_of(draft),
                           (Encoding)(1 + random_below(b->random, ENCODING_COUNT - 1)));
    complete_form(b, place, draft);
}

/* Rows that lie near each other in the table are alike: other conditions, signs and widths. */
static void change_op(Builder *b, Inst *draft)
{
    for (unsigned tries = 0; tries < 6 && is_inventable(op_of(draft)); tries++) {
        unsigned near = op_of(draft) + random_below(b->random, 17) - 8;
        Op op = near < OP_COUNT && chance(b->random, 60) ? (Op)near : random_op(b);
        const Signature *signature = &operations[op].signature;
        Inst trial = *draft;
        trial.form = form_for(b->target, op, (Encoding)draft->form.encoding);
        trial.traits = form_traits(trial.form);
        if (is_inventable(op) && signature->dst_count == draft->dst_count &&
            signature->src_count == draft->src_count && is_legal(b, &trial)) {
            *draft = trial;
            return;
        }
    }
}

/* A near twin of an instruction, for the rules that share or merge two. */
static void echo(Builder *b, Place place, Inst *draft)
{
    if (!b->function->is_ssa || b->function->is_allocated || draft->reads & STATE_OTHER_REGISTERS)
        return;
    for (unsigned i = 0; i < draft->dst_count; i++)
        if (is_virtual(draft->dst[i]))
            draft->dst[i].reg = new_result(b, draft->dst[i].reg->class).reg;
    try_insert(b, place, draft);
}

/* A changed mask could switch on lanes that never ran. It may pass through `phis` PHIs. */
static bool makes_control_mask(const Inst *inst, unsigned phis)
{
    if (is_control(inst))
        return true;
    if (!inst->dst_count || !is_virtual(inst->dst[0]))
        return false;
    FOR_EACH_USE (use, inst->dst[0].reg)
        if (op_of(use->user) == PHI ? phis && makes_control_mask(use->user, phis - 1)
                                    : is_control(use->user))
            return true;
    return false;
}

static bool is_mutable(const Builder *b, const Inst *inst)
{
    return inst && inst->id >= b->fixed_insts && inst->src_count && !inst->bundling &&
           !has_trait(inst, TRAIT_TERMINATOR | TRAIT_CALL | TRAIT_DEBUG) &&
           !(inst->writes & STATE_MODE) && !makes_control_mask(inst, 2);
}

/* It then reads anything, while other reads of the same register are as they were. */
static void flag_source_undef(Builder *b, Inst *draft)
{
    Operand *source = random_source(b, draft);
    if (is_virtual(*source))
        source->flags |= OPERAND_UNDEF;
}

void mutate(Builder *b)
{
    static void (*const mutations[])(Builder *, Inst *) = {
        change_constant, change_constant, change_constant, swap_sources, change_modifier,
        change_modifier, change_flags,    change_op,       change_op,    flag_source_undef};

    Place place = random_place(b);
    for (unsigned tries = 0; tries < 8 && !is_mutable(b, place.next); tries++)
        place = random_place(b);
    if (!is_mutable(b, place.next))
        return;

    Inst *inst = place.next;
    bool echoes = chance(b->random, 15) && inst->dst_count && !has_trait(inst, TRAIT_EFFECTS);
    Inst draft = copy_draft(b, inst, 0);
    if (chance(b->random, 20))
        change_register(b, place, &draft);
    else if (chance(b->random, 12))
        change_encoding(b, place, &draft);
    else
        ONE_OF(b->random, mutations)(b, &draft);

    if (echoes)
        echo(b, later_place(b, (Place){place.block, inst->next}), &draft);
    else if (is_legal(b, &draft))
        ir_replace(b->function, inst, &draft);
}

void redefine(Builder *b)
{
    Place place = random_place(b);
    Bank bank = chance(b->random, 60) ? BANK_VGPR : BANK_SGPR;
    Inst draft = new_draft(b, (Form){.op = COPY}, 1, 1);
    draft.src[0] = any_value(b, place, bank, 2, TYPE_B32);
    draft.dst[0] = find_value(b, place, bank, 2);
    draft.dst[0].flags = OPERAND_DEF;
    const Inst *def = def_of(draft.dst[0]);
    if (def && def->id >= b->fixed_insts && is_legal(b, &draft))
        ir_insert_before(b->function, place.block, place.next, &draft);
}
