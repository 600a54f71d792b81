/* Finds values for an instruction to read, and makes them when there are none. */
#include "builder.h"

#include "check/legal.h"

/* After allocation, results go to a few registers, so that they often overwrite one another. */
enum { WORDS_IN_USE = 8 };

Inst new_draft(Builder *b, Form form, unsigned dst_count, unsigned src_count)
{
    Inst draft = {.form = form, .traits = form_traits(form)};
    ir_allocate_operands(b->function->arena, &draft, dst_count, src_count, 0);
    return draft;
}

Inst copy_draft(Builder *b, const Inst *inst, unsigned more_extras)
{
    Inst draft = *inst;
    draft.block = NULL;
    draft.spelling = 0;
    ir_allocate_operands(b->function->arena, &draft, inst->dst_count, inst->src_count,
                         inst->extra_count + more_extras);
    memcpy(draft.dst, inst->dst, operand_count(inst) * sizeof(Operand));
    return draft;
}

static bool is_beyond_wave(const Builder *b, Operand operand)
{
    return is_physical(operand) && phys_state(operand.phys) == STATE_VCC &&
           !phys_covers(phys_mask(b->target, WORD_VCC), operand.phys);
}

bool is_legal(const Builder *b, const Inst *draft)
{
    FOR_EACH_OPERAND (operand, draft)
        if (operand->kind == OPERAND_NONE || is_beyond_wave(b, *operand))
            return false;
    if (b->function->is_allocated && op_of(draft) == REG_SEQUENCE)
        return false;
    return !legal_check(b->function, draft);
}

static const Inst *inst_before(Place place)
{
    return place.next ? place.next->prev : place.block->last;
}

static bool is_defined(Place place, PhysReg reg)
{
    for (const Inst *inst = inst_before(place); inst; inst = inst->prev) {
        /* Calls and control flow only clobber. */
        if (inst_writes_physical(inst, reg))
            return !has_trait(inst, TRAIT_GENERIC) || op_of(inst) == COPY;
    }
    for (uint32_t i = 0; i < place.block->live_ins.count; i++)
        if (phys_covers(place.block->live_ins.items[i].reg, reg))
            return true;
    return false;
}

/* Gives VCC or SCC a value at `place`, unless it has one. */
static void ensure_defined(Builder *b, Place place, PhysReg reg)
{
    States state = phys_state(reg);
    if (!(state & (STATE_VCC | STATE_SCC)) || is_defined(place, reg))
        return;

    bool is_scc = state == STATE_SCC;
    Inst draft = new_draft(
        b, is_scc ? (Form){.op = S_CMP_LT_U32} : form_for(b->target, V_CMP_LT_U32, ENCODING_E64), 1,
        2);
    draft.dst[0] = physical_register(is_scc ? PHYS_SCC : phys_mask(b->target, WORD_VCC));
    draft.dst[0].flags = OPERAND_DEF;
    FOR_EACH_SOURCE (source, &draft) {
        *source = find_value(b, place, is_scc ? BANK_SGPR : BANK_VGPR, 2);
        if (!source->kind || operand_banks(*source) & BANK_AGPR)
            *source = immediate(random_below(b->random, 2));
    }
    ir_insert_before(b->function, place.block, place.next, &draft);
}

bool try_insert(Builder *b, Place place, const Inst *draft)
{
    if (!is_legal(b, draft))
        return false;
    FOR_EACH_OPERAND (operand, draft) {
        if (is_virtual(*operand) && is_def(*operand))
            ir_add_new_register(b->function, operand->reg);
        else if (is_physical(*operand) && !is_def(*operand))
            ensure_defined(b, place, operand->phys);
    }
    ir_insert_before(b->function, place.block, place.next, draft);
    return true;
}

Operand new_result(Builder *b, const RegClass *class)
{
    if (!class)
        return NO_OPERAND;

    Operand result;
    if (b->function->is_allocated) {
        unsigned first = class->banks & BANK_SGPR   ? WORD_SGPR0
                         : class->banks & BANK_VGPR ? WORD_VGPR0
                                                    : WORD_AGPR0;
        unsigned slot = random_below(b->random, 2U * WORDS_IN_USE / class->halves);
        result = physical_register(
            (PhysReg){(uint16_t)(2 * first + slot * class->halves), class->halves});
    } else {
        result = virtual_register(ARENA_NEW(b->function->arena, Reg));
        result.reg->class = class;
    }
    result.flags = OPERAND_DEF;
    return result;
}

/* `whole` or a part of it, if that is of this size and in one of these banks. */
static Operand fitting_part(Builder *b, Operand whole, unsigned banks, unsigned halves)
{
    unsigned size = operand_halves(whole);
    bool is_special = is_physical(whole) && phys_state(whole.phys) != STATE_OTHER_REGISTERS;
    if (!(operand_banks(whole) & banks) || size < halves || is_special ||
        (is_virtual(whole) && !whole.reg->def))
        return NO_OPERAND;

    whole.flags = whole.modifiers = whole.sel = whole.tied_def = 0;
    if (size == halves)
        return whole;
    unsigned offset = halves * random_below(b->random, size / halves);
    return operand_part(whole, (Subreg){(uint8_t)offset, (uint8_t)halves});
}

/* A search that goes from the newest value to the oldest. */
typedef struct Search {
    unsigned banks, halves;
    unsigned seen;
    bool takes_any; /* else it stops early more often than not */
    Operand found;
} Search;

static bool is_settled_by(Builder *b, Search *search, Operand whole)
{
    Operand part = fitting_part(b, whole, search->banks, search->halves);
    if (!part.kind)
        return false;
    bool settled = !search->takes_any && chance(b->random, 55);
    if (settled || !random_below(b->random, ++search->seen))
        search->found = part;
    return settled;
}

/* Physical registers are read only after allocation, and within their block. */
Operand find_value(Builder *b, Place place, unsigned banks, unsigned halves)
{
    Search search = {banks, halves, .takes_any = chance(b->random, 35)};
    bool physical = b->function->is_allocated;
    for (; place.block; place = (Place){flow_node(b->flow, place.block)->dominator, NULL}) {
        for (const Inst *inst = inst_before(place); inst; inst = inst->prev) {
            if (physical && has_trait(inst, TRAIT_CALL))
                return search.found;
            if (inst->dst_count && is_physical(inst->dst[0]) == physical &&
                !has_trait(inst, TRAIT_TERMINATOR) && is_settled_by(b, &search, inst->dst[0]))
                return search.found;
        }
        if (physical)
            break;
    }
    for (uint32_t i = 0; physical && i < place.block->live_ins.count; i++)
        is_settled_by(b, &search, physical_register(place.block->live_ins.items[i].reg));
    return search.found;
}

/* The result of a draft, as a source; NO_OPERAND if the draft is not legal. */
static Operand result_of(Builder *b, Place place, const Inst *draft)
{
    return try_insert(b, place, draft) ? value_of(draft->dst[0]) : NO_OPERAND;
}

static Operand make_unary(Builder *b, Place place, Form form, const RegClass *class, Operand source)
{
    Inst draft = new_draft(b, form, 1, 1);
    draft.dst[0] = new_result(b, class);
    draft.src[0] = source;
    return result_of(b, place, &draft);
}

static Operand make_constant(Builder *b, Place place, Bank bank, unsigned halves, Type type)
{
    static const Op moves[][2] = {{V_MOV_B32, V_MOV_B64_PSEUDO}, {S_MOV_B32, S_MOV_B64}};
    if (halves != 2 && halves != 4)
        return NO_OPERAND;
    Op op = moves[bank == BANK_SGPR][halves == 4];
    int64_t value = random_constant(b->random, type);
    if (op == S_MOV_B64 && !fits_signed(value, 32))
        op = S_MOV_B64_IMM_PSEUDO;
    Form form = form_for(b->target, op, op == V_MOV_B32 ? ENCODING_E32 : ENCODING_FIXED);
    return make_unary(b, place, form, class_for(b->target, bank, halves), immediate(value));
}

static Operand make_sequence(Builder *b, Place place, Bank bank, unsigned halves)
{
    if (halves < 4)
        return NO_OPERAND;
    Inst draft = new_draft(b, (Form){.op = REG_SEQUENCE}, 1, halves);
    draft.dst[0] = new_result(b, class_for(b->target, bank, halves));
    for (unsigned at = 0; at < halves; at += 2) {
        draft.src[at] = any_value(b, place, chance(b->random, 20) ? BANK_SGPR : bank, 2, TYPE_B32);
        draft.src[at + 1] = subreg_index((Subreg){(uint8_t)at, 2});
    }
    return result_of(b, place, &draft);
}

static Operand make_copy(Builder *b, Place place, Bank bank, unsigned halves, Type type)
{
    Bank from = chance(b->random, 50) ? BANK_SGPR : bank == BANK_AGPR ? BANK_VGPR : bank;
    Operand source = chance(b->random, 50) ? make_constant(b, place, from, halves, type)
                                           : find_value(b, place, from, halves);
    return make_unary(b, place, (Form){.op = COPY}, class_for(b->target, bank, halves), source);
}

static Operand make_undefined(Builder *b, Place place, Bank bank, unsigned halves)
{
    Inst draft = new_draft(b, (Form){.op = IMPLICIT_DEF}, 1, 0);
    draft.dst[0] = new_result(b, class_for(b->target, bank, halves));
    Operand value = result_of(b, place, &draft);
    if (value.kind && chance(b->random, 40))
        value.flags |= OPERAND_UNDEF;
    return value;
}

static Operand make_value(Builder *b, Place place, Bank bank, unsigned halves, Type type)
{
    if (chance(b->random, 2))
        return make_undefined(b, place, bank, halves);
    if (halves > 2 && chance(b->random, 50))
        return make_sequence(b, place, bank, halves);
    if (bank == BANK_AGPR || chance(b->random, 30))
        return make_copy(b, place, bank, halves, type);
    return make_constant(b, place, bank, halves, type);
}

Operand any_value(Builder *b, Place place, Bank bank, unsigned halves, Type type)
{
    Operand found = find_value(b, place, bank, halves);
    if (found.kind && chance(b->random, 80))
        return found;
    Operand made = make_value(b, place, bank, halves, type);
    return made.kind ? made : found;
}

Operand any_mask(Builder *b, Place place)
{
    static const Op compares[] = {V_CMP_LT_U32, V_CMP_GE_I32, V_CMP_EQ_U32, V_CMP_NE_U32,
                                  V_CMP_GT_F32, V_CMP_U_F32,  V_CMP_LT_U64, V_CMP_CLASS_F32};
    unsigned halves = target_wave_size(b->target) / 16;
    if (chance(b->random, 60))
        invent(b, place, ONE_OF(b->random, compares));
    return any_value(b, place, BANK_SGPR, halves, TYPE_MASK);
}
