/* Reductions of the control-flow graph. */
#include "analysis/flow.h"
#include "mir/syntax.h"
#include "reduce/reductions.h"

/* A PHI reads at the end of a predecessor. */
static bool dominates_uses(const Flow *flow, const Inst *def)
{
    for (unsigned i = 0; i < def->dst_count; i++) {
        if (!def_of(def->dst[i]))
            continue;
        FOR_EACH_USE (use, def->dst[i].reg) {
            const Block *place = op_of(use->user) == PHI ? use->operand[1].block : use->user->block;
            if (flow_node(flow, place)->reachable && !flow_dominates(flow, def->block, place))
                return false;
        }
    }
    return true;
}

static void erase_bypassed_defs(Edit *edit, const Flow *flow)
{
    FOR_EACH_BLOCK (block, edit->function) {
        for (Inst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (!has_trait(inst, TRAIT_TERMINATOR) && !dominates_uses(flow, inst))
                edit_erase(edit, inst);
        }
    }
}

static void remove_unreachable_blocks(Edit *edit, const Flow *flow)
{
    Function *function = edit->function;
    bool *is_removed = ARENA_ARRAY(function->arena, bool, function->blocks.count);
    FOR_EACH_BLOCK (block, function) {
        is_removed[block->index] = !flow_node(flow, block)->reachable;
        if (!is_removed[block->index])
            continue;
        while (block->last)
            edit_erase(edit, block->last);
        ir_remove_edges_from(block);
    }
    ir_remove_blocks(function, is_removed);
}

static void erase_terminators(Edit *edit, Block *block)
{
    while (block->last && has_trait(block->last, TRAIT_TERMINATOR | TRAIT_DEBUG))
        edit_erase(edit, block->last);
    ir_remove_edges_from(block);
    block->syntax->has_evident_successors = true;
}

static void add_terminator(Function *function, Block *block, Op op, Operand operand)
{
    Inst draft = {.form = {.op = (uint16_t)op}, .traits = operations[op].traits};
    ir_allocate_operands(function->arena, &draft, 0, 1, 0);
    draft.src[0] = operand;
    ir_append(function, block, &draft);
}

static void add_branch(Function *function, Block *block, Block *target)
{
    add_terminator(function, block, S_BRANCH, (Operand){.kind = OPERAND_BLOCK, .block = target});
}

/* With no target, the program ends. */
static void jump_to(Edit *edit, Block *block, Block *target)
{
    Function *function = edit->function;
    erase_terminators(edit, block);
    if (!target) {
        add_terminator(function, block, S_ENDPGM, immediate(0));
        return;
    }
    ir_add_edge(function, block, target, 0);
    if (target != block_after(function, block))
        add_branch(function, block, target);
}

/* Whether it goes just where jump_to would send it. */
static bool jumps_to(const Block *block, const Block *target)
{
    const Inst *terminator = block_first_terminator(block);
    if (!target)
        return terminator && op_of(terminator) == S_ENDPGM;
    if (block->successors.count != 1 || block->successors.items[0].block != target)
        return false;
    return !terminator ||
           (op_of(terminator) == S_BRANCH && target != block_after(block->function, block));
}

typedef Block *Destination(const Block *block);

static void redirect(Edit *edit, Choice *choice, Destination *destination)
{
    if (!edit->function->blocks.count)
        return;
    FOR_EACH_BLOCK (block, edit->function) {
        Block *target = destination(block);
        if (!jumps_to(block, target) && !block->has_side_exit && is_chosen(choice))
            jump_to(edit, block, target);
    }
    const Flow *flow = flow_analyse(edit->function, edit->function->arena);
    erase_bypassed_defs(edit, flow);
    remove_unreachable_blocks(edit, flow);
}

static Block *next_block(const Block *block)
{
    return block_after(block->function, block);
}

static Block *first_successor(const Block *block)
{
    return block->successors.count ? block->successors.items[0].block : NULL;
}

static Block *last_successor(const Block *block)
{
    return block->successors.count ? VECTOR_LAST(block->successors).block : NULL;
}

static Block *nowhere(const Block *block)
{
    (void)block;
    return NULL;
}

/* Most goals need no branch at all, and with every block chosen this finds that in one step. */
void fall_through(Edit *edit, Choice *choice)
{
    redirect(edit, choice, next_block);
}

void keep_first_successor(Edit *edit, Choice *choice)
{
    redirect(edit, choice, first_successor);
}

void keep_last_successor(Edit *edit, Choice *choice)
{
    redirect(edit, choice, last_successor);
}

void end_program_early(Edit *edit, Choice *choice)
{
    redirect(edit, choice, nowhere);
}

/* ---- Merging ---- */

static void rename_block(const Inst *inst, const Block *old, Block *block)
{
    FOR_EACH_SOURCE (source, inst)
        if (source->kind == OPERAND_BLOCK && source->block == old)
            source->block = block;
}

static void rename_in_phis(const Block *successor, const Block *old, Block *block)
{
    FOR_EACH_PHI (phi, successor)
        rename_block(phi, old, block);
}

/* A PHI with one value is a copy. */
static void move_to_end(Function *function, Inst *inst, Block *block)
{
    Inst draft = *inst;
    if (op_of(inst) == PHI) {
        draft.form.op = COPY;
        ir_divide_operands(&draft, inst->dst, 1, 1);
    }
    ir_erase(inst);
    ir_append(function, block, &draft);
}

static void absorb(Function *function, Block *block, Block *next)
{
    ir_remove_edges_from(block);
    while (next->first)
        move_to_end(function, next->first, block);
    for (uint32_t i = 0; i < next->successors.count; i++) {
        Successor successor = next->successors.items[i];
        ir_add_edge(function, block, successor.block, successor.weight);
        rename_in_phis(successor.block, next, block);
    }
    ir_remove_edges_from(next);
    block->syntax->has_evident_successors = next->syntax->has_evident_successors;
}

/* A block joins the one before it, if control goes only from that to it. */
void merge_blocks(Edit *edit, Choice *choice)
{
    Function *function = edit->function;
    bool *is_removed = ARENA_ARRAY(function->arena, bool, function->blocks.count);
    Block *before = NULL;
    FOR_EACH_BLOCK (block, function) {
        is_removed[block->index] = before && block->predecessors.count == 1 &&
                                   before->successors.count == 1 &&
                                   first_successor(before) == block &&
                                   !block_first_terminator(before) && is_chosen(choice);
        if (is_removed[block->index])
            absorb(function, before, block);
        else
            before = block;
    }
    ir_remove_blocks(function, is_removed);
}

/* ---- Empty blocks ---- */

static bool has_edge(const Block *from, const Block *to)
{
    for (uint32_t i = 0; i < from->successors.count; i++)
        if (from->successors.items[i].block == to)
            return true;
    return false;
}

static bool only_passes_control_on(const Block *block)
{
    return block->index && block->predecessors.count == 1 && block->successors.count == 1 &&
           (!block->first || op_of(block->first) == S_BRANCH) &&
           !has_edge(block->predecessors.items[0], first_successor(block));
}

static void skip_block(Edit *edit, Block *block)
{
    Function *function = edit->function;
    Block *before = block->predecessors.items[0], *after = first_successor(block);
    if (block_after(function, before) == block &&
        !(before->last && has_trait(before->last, TRAIT_BARRIER)))
        add_branch(function, before, block);
    FOR_EACH_INST (inst, before)
        if (op_of(inst) != PHI)
            rename_block(inst, block, after);
    rename_in_phis(after, block, before);
    erase_terminators(edit, block);
    ir_redirect_edge(function, before, block, after);
}

void skip_empty_blocks(Edit *edit, Choice *choice)
{
    Function *function = edit->function;
    bool *is_removed = ARENA_ARRAY(function->arena, bool, function->blocks.count);
    FOR_EACH_BLOCK (block, function) {
        is_removed[block->index] = only_passes_control_on(block) && is_chosen(choice);
        if (is_removed[block->index])
            skip_block(edit, block);
    }
    ir_remove_blocks(function, is_removed);
}

/* A branch to the next block, and a list of successors that the branches imply. */
void drop_evident_control(Edit *edit, Choice *choice)
{
    FOR_EACH_BLOCK (block, edit->function) {
        Inst *last = block->last;
        if (last && op_of(last) == S_BRANCH && last->src_count &&
            last->src[0].block == next_block(block) && is_chosen(choice))
            ir_erase(last);
        if (!block->syntax->has_evident_successors && is_chosen(choice))
            block->syntax->has_evident_successors = true;
    }
}
