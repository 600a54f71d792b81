#include "ir/edit.h"

#include <assert.h>

Rarities *ir_edit_rarities(Function *function, Reg *reg)
{
    if (!reg->rarities)
        reg->rarities = ARENA_NEW(function->arena, Rarities);
    return reg->rarities;
}

/* ---- Use lists ---- */

static Use **list_of(const Use *use)
{
    Reg *reg = use->operand->reg;
    return has_trait(use->user, TRAIT_DEBUG) ? &reg->rarities->debug_uses : &reg->uses;
}

static void link_use(Function *function, Use *use)
{
    Reg *reg = use->operand->reg;
    if (has_trait(use->user, TRAIT_DEBUG))
        ir_edit_rarities(function, reg);
    else
        reg->use_count++;
    reg->has_kills |= (use->operand->flags & OPERAND_KILLED) != 0;

    Use **list = list_of(use);
    use->next = NULL;
    if (*list) {
        use->prev = (*list)->prev;
        use->prev->next = use;
    } else {
        *list = use;
    }
    (*list)->prev = use;
}

static void unlink_use(const Use *use)
{
    Use **list = list_of(use);
    (use->next ? use->next : *list)->prev = use->prev;
    if (use == *list)
        *list = use->next;
    else
        use->prev->next = use->next;
    use->operand->reg->use_count -= !has_trait(use->user, TRAIT_DEBUG);
}

static bool is_virtual_use(Operand operand)
{
    return is_virtual(operand) && !is_def(operand);
}

static bool has_sole_def(const Reg *reg)
{
    return reg->def_count == 1 && !reg->has_partial_def && !reg->has_implicit_def;
}

static void link_def(Function *function, Inst *inst, const Operand *def)
{
    Reg *reg = def->reg;
    reg->def_count++;
    reg->has_dead_def |= (def->flags & OPERAND_DEAD) != 0;
    reg->has_partial_def |= def->sub.halves != 0;
    reg->has_implicit_def |= def >= inst->extra && op_of(inst) != UNMODELLED;
    if (!has_sole_def(reg)) {
        ir_edit_rarities(function, reg)->def_sum += (uintptr_t)reg->def + (uintptr_t)inst;
        function->has_had_rival_defs = true;
    }
    reg->def = has_sole_def(reg) ? inst : NULL;
}

static void unlink_def(const Inst *inst, Reg *reg)
{
    reg->def_count--;
    if (!reg->def)
        reg->rarities->def_sum -= (uintptr_t)inst;
    reg->def = NULL;
    if (has_sole_def(reg)) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the sum of one address is that address */
        reg->def = (Inst *)reg->rarities->def_sum;
        reg->rarities->def_sum = 0;
    }
}

static void link_operands(Function *function, Inst *inst)
{
    uint16_t needed = 0;
    FOR_EACH_OPERAND (operand, inst) {
        if (is_virtual_use(*operand))
            needed++;
        else if (is_virtual(*operand))
            link_def(function, inst, operand);
    }
    if (needed > inst->use_capacity) {
        inst->uses = arena_take(function->arena, needed * sizeof(Use));
        inst->use_capacity = needed;
        function->uses_made += needed;
    }
    inst->use_count = needed;
    Use *use = inst->uses;
    for (Operand *operand = inst->dst; needed; operand++) {
        if (is_virtual_use(*operand)) {
            *use = (Use){.user = inst, .operand = operand};
            link_use(function, use++);
            needed--;
        }
    }
    inst_find_states(inst, &inst->reads, &inst->writes);
    function->has_had[op_of(inst)] = true;
    function->writes_mode |= (inst->writes & STATE_MODE) != 0;
}

static void unlink_operands(Inst *inst)
{
    for (; inst->use_count; inst->use_count--) {
        const Use *use = &inst->uses[inst->use_count - 1];
        if (is_virtual(*use->operand)) /* a dropped debug use is not */
            unlink_use(use);
    }
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && is_def(*operand))
            unlink_def(inst, operand->reg);
}

/* ---- Kill and dead flags ---- */

static void clear_kills(Reg *reg)
{
    for (const Use *use = reg->has_kills ? reg->uses : NULL; use; use = use->next)
        use->operand->flags &= (uint8_t)~OPERAND_KILLED;
    reg->has_kills = false;
}

static void lengthen_life(Reg *reg)
{
    clear_kills(reg);
    if (!reg->has_dead_def || !reg->def)
        return;
    FOR_EACH_OPERAND (operand, reg->def)
        if (is_virtual(*operand) && operand->reg == reg)
            operand->flags &= (uint8_t)~OPERAND_DEAD;
    reg->has_dead_def = false;
}

/* A miss only costs a flag, so the search is bounded. */
static bool is_seen_to_read(const Inst *inst, const Reg *reg)
{
    for (unsigned i = 0; i < inst->use_count && i < MANY_OPERANDS; i++)
        if (is_virtual(*inst->uses[i].operand) && inst->uses[i].operand->reg == reg)
            return true;
    return false;
}

/* Settles the flags of each register that `draft` reads and `old`, if any, did not. */
static void lengthen_new_lives(const Inst *draft, const Inst *old)
{
    FOR_EACH_OPERAND (operand, draft) {
        if (!is_virtual_use(*operand) || has_trait(draft, TRAIT_DEBUG))
            continue;
        if (old && is_seen_to_read(old, operand->reg))
            continue;
        lengthen_life(operand->reg);
        /* A register that had no use before dies here, if its rule says so. */
        if (operand->reg->use_count)
            operand->flags &= (uint8_t)~OPERAND_KILLED;
    }
}

/* ---- Blocks and registers ---- */

/* Room for the edges of most blocks. It has a pool, so that walks of the graph read densely. */
typedef struct UsualEdges {
    Successor successors[2];
    Block *predecessors[2];
} UsualEdges;

Block *ir_allocate_block(Function *function)
{
    Block *block = pool_take_zeroed(&function->block_pool, function->arena, sizeof *block);
    UsualEdges *edges = pool_take_zeroed(&function->edge_pool, function->arena, sizeof *edges);
    block->successors.items = edges->successors;
    block->successors.capacity = COUNT_OF(edges->successors);
    block->predecessors.items = edges->predecessors;
    block->predecessors.capacity = COUNT_OF(edges->predecessors);
    return block;
}

Reg *ir_allocate_register(Function *function)
{
    return pool_take_zeroed(&function->reg_pool, function->arena, sizeof(Reg));
}

void ir_append_block(Function *function, Block *block)
{
    block->function = function;
    block->index = function->blocks.count;
    VECTOR_PUSH(function->arena, function->blocks, block);
}

void ir_add_edge(Function *function, Block *from, Block *to, uint32_t weight)
{
    VECTOR_PUSH(function->arena, from->successors, ((Successor){to, weight}));
    VECTOR_PUSH(function->arena, to->predecessors, from);
}

static void remove_predecessor(Block *block, const Block *predecessor)
{
    Block **entry = block->predecessors.items;
    while (*entry != predecessor)
        entry++;
    *entry = VECTOR_POP(block->predecessors);
}

void ir_remove_edges_from(Block *block)
{
    while (block->successors.count)
        remove_predecessor(VECTOR_POP(block->successors).block, block);
}

void ir_redirect_edge(Function *function, Block *from, Block *old, Block *to)
{
    Successor *edge = from->successors.items;
    while (edge->block != old)
        edge++;
    edge->block = to;
    remove_predecessor(old, from);
    VECTOR_PUSH(function->arena, to->predecessors, from);
}

void ir_remove_blocks(Function *function, const bool *is_removed)
{
    uint32_t count = function->blocks.count;
    function->blocks.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_removed[i])
            ir_append_block(function, function->blocks.items[i]);
}

static void renumber_register(Function *function, Reg *reg, bool *is_done)
{
    if (is_done[reg->index])
        return;
    is_done[reg->index] = true;
    reg->number = function->next_number++;
    if (reg->rarities)
        reg->rarities->name = NULL;
}

void ir_renumber(Function *function)
{
    bool *is_done = ARENA_ARRAY(function->arena, bool, function->regs.count);
    function->next_number = 0;
    FOR_EACH_BLOCK (block, function) {
        block->number = block->index;
        FOR_EACH_INST (inst, block)
            FOR_EACH_OPERAND (operand, inst)
                if (is_virtual(*operand) && is_def(*operand))
                    renumber_register(function, operand->reg, is_done);
    }
    for (uint32_t i = 0; i < function->regs.count; i++)
        renumber_register(function, function->regs.items[i], is_done);
}

void ir_add_register(Function *function, Reg *reg)
{
    reg->index = function->regs.count;
    VECTOR_PUSH(function->arena, function->regs, reg);
    if (!reg_name(reg) && reg->number >= function->next_number)
        function->next_number = reg->number + 1;
}

void ir_add_new_register(Function *function, Reg *reg)
{
    reg->number = function->next_number;
    ir_add_register(function, reg);
}

void ir_set_class(Reg *reg, const RegClass *class)
{
    reg->class = class;
}

void ir_set_annotations(Inst *inst, const Annotations *annotations)
{
    inst->annotations = annotations;
}

void ir_set_hint(Function *function, Reg *reg, Operand preferred)
{
    if (is_virtual(preferred) || reg->rarities)
        ir_edit_rarities(function, reg)->hint = is_virtual(preferred) ? preferred.reg : NULL;
    reg->physical_hint = is_physical(preferred) ? preferred.phys : PHYS_NONE;
}

/* ---- Instructions ---- */

void ir_divide_operands(Inst *draft, Operand *operands, unsigned dst_count, unsigned src_count)
{
    draft->dst_count = (uint16_t)dst_count;
    draft->src_count = (uint16_t)src_count;
    draft->dst = operands;
    draft->src = operands + dst_count;
    draft->extra = draft->src + src_count;
}

void ir_allocate_operands(Arena *arena, Inst *draft, unsigned dst_count, unsigned src_count,
                          unsigned extra_count)
{
    draft->extra_count = (uint16_t)extra_count;
    ir_divide_operands(draft, ARENA_ARRAY(arena, Operand, dst_count + src_count + extra_count),
                       dst_count, src_count);
}

void ir_copy_draft(Inst *inst, const Inst *from, Operand *operands)
{
    memcpy(inst, from, offsetof(Inst, reads));
    const Operand *next = from->dst;
    for (Operand *to = operands, *end = to + operand_count(from); to != end; to++)
        *to = *next++;
    ir_divide_operands(inst, operands, from->dst_count, from->src_count);
}

/* It stops at once, unless a write of EXEC has come or gone just before `inst`. */
static void renumber_regions(Inst *inst)
{
    for (; inst && inst->region != region_after(inst->prev); inst = inst->next)
        inst->region = region_after(inst->prev);
}

static void link_into_block(Inst *inst, Inst *place)
{
    inst->prev = place ? place->prev : inst->block->last;
    inst->next = place;
    *(inst->prev ? &inst->prev->next : &inst->block->first) = inst;
    *(inst->next ? &inst->next->prev : &inst->block->last) = inst;
    inst->block->length += !has_trait(inst, TRAIT_DEBUG);
    inst->block->has_side_exit |= inst_is_side_exit(inst);
    inst->region = region_after(inst->prev);
    renumber_regions(inst->next);
}

static void unlink_from_block(const Inst *inst)
{
    *(inst->prev ? &inst->prev->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &inst->block->last) = inst->prev;
    inst->block->length -= !has_trait(inst, TRAIT_DEBUG);
    renumber_regions(inst->next);
}

static Inst *insert(Function *function, Block *block, Inst *place, const Inst *draft)
{
    size_t size = sizeof(Inst) + operand_count(draft) * sizeof(Operand);
    Inst *inst = arena_take(function->arena, size);
    ir_copy_draft(inst, draft, (Operand *)(inst + 1));
    memset(&inst->reads, 0, sizeof(Inst) - offsetof(Inst, reads));
    inst->block = block;
    inst->id = function->inst_ids++;
    link_operands(function, inst);
    link_into_block(inst, place);
    return inst;
}

Inst *ir_append(Function *function, Block *block, const Inst *draft)
{
    return insert(function, block, NULL, draft);
}

Inst *ir_insert_before(Function *function, Block *block, Inst *place, const Inst *draft)
{
    assert(!place || place->block == block);
    lengthen_new_lives(draft, NULL);
    for (unsigned i = 0; i < draft->dst_count; i++)
        if (is_virtual(draft->dst[i]))
            clear_kills(draft->dst[i].reg); /* its def may be moving up */
    return insert(function, block, place, draft);
}

void ir_replace(Function *function, Inst *inst, const Inst *draft)
{
    assert(inst->block && draft->dst != inst->dst);
    lengthen_new_lives(draft, inst);
    unlink_operands(inst);
    Operand *operands = inst->dst;
    if (operand_count(draft) > operand_count(inst))
        operands = ARENA_ARRAY(function->arena, Operand, operand_count(draft));
    ir_copy_draft(inst, draft, operands);
    link_operands(function, inst);
    renumber_regions(inst->next);
}

void ir_move_before(Inst *inst, Block *block, Inst *place)
{
    assert(place != inst && (!place || place->block == block));
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && (!is_def(*operand) || block != inst->block))
            clear_kills(operand->reg);
    unlink_from_block(inst);
    inst->block = block;
    link_into_block(inst, place);
}

static void move_uses(Function *function, Use *const *list, Operand value)
{
    while (*list) {
        Use *use = *list;
        unlink_use(use);
        use->operand->reg = value.reg;
        use->operand->sub = subreg_compose(value.sub, use->operand->sub);
        use->operand->flags |= value.flags & OPERAND_UNDEF;
        link_use(function, use);
    }
}

void ir_replace_uses(Function *function, Reg *reg, Operand value)
{
    assert(is_virtual(value) && value.reg != reg);
    if (!(value.flags & OPERAND_KILLED)) {
        clear_kills(reg);
        lengthen_life(value.reg);
    }
    move_uses(function, &reg->uses, value);
    if (reg->rarities)
        move_uses(function, &reg->rarities->debug_uses, value);
}

void ir_flag_kill(Operand *source)
{
    source->flags |= OPERAND_KILLED;
    source->reg->has_kills = true;
}

void ir_drop_debug_uses(Reg *reg)
{
    if (!reg->rarities)
        return;
    for (const Use *use = reg->rarities->debug_uses; use; use = use->next)
        *use->operand = physical_register(PHYS_NONE);
    reg->rarities->debug_uses = NULL;
}

void ir_erase(Inst *inst)
{
    unlink_operands(inst);
    unlink_from_block(inst);
    inst->block = NULL;
}
