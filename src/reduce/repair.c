#include "reduce/repair.h"

#include <sys/param.h>

/* ---- Physical registers ---- */

static bool overwrites(const Inst *inst, PhysReg reg)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && is_def(*operand) && phys_covers(operand->phys, reg))
            return true;
    return false;
}

bool is_live_out(const Block *block, PhysReg reg)
{
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Block *next = block->successors.items[i].block;
        for (uint32_t j = 0; j < next->live_ins.count; j++)
            if (phys_overlap(next->live_ins.items[j].reg, reg))
                return true;
    }
    return false;
}

static bool is_read_from(const Block *block, const Inst *inst, PhysReg reg)
{
    for (; inst; inst = inst->next) {
        if (inst_reads_physical(inst, reg))
            return true;
        if (overwrites(inst, reg))
            return false;
    }
    return is_live_out(block, reg);
}

bool is_read_after(const Inst *inst, PhysReg reg)
{
    return is_read_from(inst->block, inst->next, reg);
}

bool is_read_from_start(const Block *block, PhysReg reg)
{
    return is_read_from(block, block->first, reg);
}

/* EXEC, MODE and M0 always have a value. */
bool feeds_physical_read(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_physical(*operand) && is_def(*operand) && !(operand->flags & OPERAND_DEAD) &&
            phys_state(operand->phys) & (STATE_VCC | STATE_SCC | STATE_OTHER_REGISTERS) &&
            is_read_after(inst, operand->phys))
            return true;
    return false;
}

void add_live_in(Block *block, PhysReg reg)
{
    for (uint32_t i = 0; i < block->live_ins.count; i++)
        if (phys_covers(block->live_ins.items[i].reg, reg))
            return;
    VECTOR_PUSH(block->function->arena, block->live_ins, ((LiveIn){reg, UINT64_MAX}));
}

static bool is_numbered(Operand operand)
{
    return is_physical(operand) &&
           phys_member(operand.phys) & (MEMBERS_SGPR | MEMBERS_VGPR | MEMBERS_AGPR);
}

/* ---- Observers ---- */

void add_observer(Function *function, Block *block, Inst *place, Operand value)
{
    Unmodelled *nop = ARENA_NEW(function->arena, Unmodelled);
    nop->name = TEXT("S_NOP");
    family_find(nop->name, &nop->family);
    Inst draft = {.unmodelled = nop, .traits = TRAIT_EFFECTS};
    ir_allocate_operands(function->arena, &draft, 0, 1, 1);
    draft.src[0] = immediate(0);
    draft.extra[0] = value;
    ir_insert_before(function, block, place, &draft);
}

bool is_observer(const Inst *inst)
{
    return text_is(inst_name(inst), "S_NOP") && inst->extra_count && !inst->bundling;
}

static bool is_optional(const Inst *inst, const Operand *operand)
{
    return !inst->bundling && !operand->tied_def && !is_def(*operand) &&
           (is_virtual(*operand) || is_numbered(*operand));
}

void replace_extras(Function *function, Inst *inst, const Operand *extras, unsigned count)
{
    Inst draft = *inst;
    ir_allocate_operands(function->arena, &draft, inst->dst_count, inst->src_count, count);
    memcpy(draft.dst, inst->dst, (size_t)(inst->extra - inst->dst) * sizeof *extras);
    memcpy(draft.extra, extras, count * sizeof *extras);
    ir_replace(function, inst, &draft);
}

static bool has_virtual_use(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && is_def(*operand) && operand->reg->use_count)
            return true;
    return false;
}

static bool has_read_result(const Inst *inst)
{
    return has_virtual_use(inst) || feeds_physical_read(inst);
}

static bool has_effects(const Inst *inst)
{
    return has_trait(inst, TRAIT_EFFECTS | TRAIT_TERMINATOR | TRAIT_CALL) || inst->bundling ||
           inst->writes & (STATE_EXEC | STATE_MODE | STATE_M0);
}

static bool has_lost_its_readers(const Edit *edit, const Inst *inst)
{
    return inst->id < edit->inst_ids && edit->was_read[inst->id] && !has_effects(inst) &&
           !has_read_result(inst);
}

static bool has_virtual_result(const Inst *inst)
{
    return inst->dst_count && is_virtual(inst->dst[0]);
}

/* These are not worth observing: an input, and a copy to the argument of a call that has gone. */
static void erase_leftovers(Edit *edit, Block *block)
{
    for (Inst *inst = block->last, *previous; inst; inst = previous) {
        previous = inst->prev;
        if ((is_input(inst) || !has_virtual_result(inst)) && has_lost_its_readers(edit, inst))
            edit_erase(edit, inst);
    }
}

static void observe_results(const Edit *edit, Block *block)
{
    Inst *end = (Inst *)block_first_terminator(block);
    for (const Inst *inst = block->first; inst != end; inst = inst->next)
        if (has_virtual_result(inst) && has_lost_its_readers(edit, inst))
            add_observer(edit->function, block, end, virtual_register(inst->dst[0].reg));
}

void drop_optional_operands(Function *function, Block *block, OperandTest *goes, void *context)
{
    for (Inst *inst = block->first, *next; inst; inst = next) {
        next = inst->next;
        Operand *kept = ARENA_ARRAY(function->arena, Operand, inst->extra_count);
        unsigned count = 0;
        FOR_EACH_BETWEEN (extra, inst->extra, inst->extra + inst->extra_count)
            if (!is_optional(inst, extra) || !goes(extra, context))
                kept[count++] = *extra;
        if (!count && is_observer(inst))
            ir_erase(inst);
        else if (count < inst->extra_count)
            replace_extras(function, inst, kept, count);
    }
}

/* What no longer has a def need not be observed. */
static bool has_no_def(const Operand *extra, void *unused)
{
    (void)unused;
    return is_virtual(*extra) && !extra->reg->def_count;
}

/* ---- Inputs ---- */

bool is_input(const Inst *inst)
{
    if (inst->block->index || !has_virtual_result(inst) || inst->dst[0].sub.halves)
        return false;
    if (op_of(inst) == IMPLICIT_DEF)
        return !inst->dst[0].reg->class->halves;
    return op_of(inst) == COPY && inst->src_count == 1 && is_numbered(inst->src[0]) &&
           (!inst->prev || (op_of(inst->prev) == COPY && has_virtual_result(inst->prev)) ||
            op_of(inst->prev) == IMPLICIT_DEF);
}

/* The first word of each bank that no input has. */
typedef struct FreeWords {
    unsigned sgpr, vgpr, agpr;
} FreeWords;

static unsigned *free_word_of(FreeWords *free, unsigned banks)
{
    return banks & BANK_VGPR ? &free->vgpr : banks & BANK_AGPR ? &free->agpr : &free->sgpr;
}

/* When the registers run out, inputs share them. */
static PhysReg take_register(FreeWords *free, const RegClass *class)
{
    enum { WORDS_IN_EVERY_GPU = 64 };
    unsigned *next = free_word_of(free, class->banks), words = (class->halves + 1U) / 2;
    unsigned base = next == &free->vgpr   ? WORD_VGPR0
                    : next == &free->agpr ? WORD_AGPR0
                                          : WORD_SGPR0;
    unsigned alignment = scalar_alignment(next == &free->sgpr || words < 2 ? words : 2);
    unsigned word = (*next + alignment - 1) / alignment * alignment;
    if (word + words > base + WORDS_IN_EVERY_GPU)
        word = base;
    *next = word + words;
    return (PhysReg){(uint16_t)(2 * word), class->halves};
}

static void add_input(Function *function, Inst *place, Reg *reg, FreeWords *free)
{
    Block *entry = function->blocks.items[0];
    bool is_copy = reg->class->halves && reg->class->banks;
    Inst draft = {.form = {.op = is_copy ? COPY : IMPLICIT_DEF}};
    draft.traits = operations[draft.form.op].traits;
    ir_allocate_operands(function->arena, &draft, 1, is_copy, 0);
    draft.dst[0] = virtual_register(reg);
    draft.dst[0].flags = OPERAND_DEF;
    if (is_copy)
        draft.src[0] = physical_register(take_register(free, reg->class));
    if (is_copy && function->tracks_liveness)
        add_live_in(entry, draft.src[0].phys);
    ir_insert_before(function, entry, place, &draft);
}

static void add_inputs(const Edit *edit)
{
    Function *function = edit->function;
    FreeWords free = {WORD_SGPR0, WORD_VGPR0, WORD_AGPR0};
    Inst *place = function->blocks.items[0]->first;
    for (; place && is_input(place); place = place->next) {
        edit->has_lost_def[place->dst[0].reg->index] = false;
        if (op_of(place) != COPY)
            continue;
        PhysReg taken = place->src[0].phys;
        unsigned *next = free_word_of(&free, phys_bank(taken));
        *next = MAX(*next, (taken.first + taken.halves + 1U) / 2);
    }
    for (uint32_t i = 0; i < function->regs.count; i++)
        if (edit->has_lost_def[i] && function->regs.items[i]->use_count)
            add_input(function, place, function->regs.items[i], &free);
}

/* ---- PHIs ---- */

static Operand *value_from(const Inst *phi, const Block *block)
{
    for (unsigned i = 0; i < pair_count(phi); i++)
        if (phi_block(phi, i) == block)
            return &phi->src[2 * i];
    return NULL;
}

/* A PHI forgets the edges that have gone. If one has come, it has no value for it, and goes. */
static void repair_phi(Edit *edit, Inst *phi)
{
    const Block *block = phi->block;
    Inst draft = *phi;
    ir_allocate_operands(edit->function->arena, &draft, 1, 2 * block->predecessors.count, 0);
    draft.dst[0] = phi->dst[0];
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Operand *pair = value_from(phi, block->predecessors.items[i]);
        if (!pair) {
            edit_erase(edit, phi);
            return;
        }
        memcpy(&draft.src[2 * i], pair, 2 * sizeof *pair);
    }
    if (draft.src_count != phi->src_count)
        ir_replace(edit->function, phi, &draft);
}

/* ---- Edits ---- */

Edit edit_begin(Function *function)
{
    Edit edit = {function, function->inst_ids,
                 ARENA_ARRAY(function->arena, bool, function->inst_ids),
                 ARENA_ARRAY(function->arena, bool, function->regs.count)};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            edit.was_read[inst->id] = has_read_result(inst);
    return edit;
}

void edit_erase(Edit *edit, Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst) {
        if (is_virtual(*operand) && is_def(*operand)) {
            edit->has_lost_def[operand->reg->index] = true;
            ir_drop_debug_uses(operand->reg);
        }
    }
    ir_erase(inst);
}

void edit_repair(Edit *edit)
{
    Function *function = edit->function;
    if (!function->blocks.count)
        return;
    FOR_EACH_BLOCK (block, function) {
        for (Inst *phi = block->first, *next; phi && op_of(phi) == PHI; phi = next) {
            next = phi->next;
            repair_phi(edit, phi);
        }
        drop_optional_operands(function, block, has_no_def, NULL);
    }
    for (uint32_t i = function->blocks.count; i--;)
        erase_leftovers(edit, function->blocks.items[i]);
    FOR_EACH_BLOCK (block, function)
        observe_results(edit, block);
    add_inputs(edit);
}
