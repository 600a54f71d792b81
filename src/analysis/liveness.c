#include "analysis/liveness.h"

enum { TRACKED = STATE_VCC | STATE_SCC };

struct Liveness {
    const Function *function;
    Arena *arena;
    VECTOR(States) after; /* by instruction id */
    States *out;          /* by block index */
};

/* The states that it overwrites entirely. In wave64, a write of $vcc_lo spares half of VCC. */
static States overwritten_by(const Liveness *liveness, const Inst *inst)
{
    if (!(inst->writes & TRACKED))
        return 0;
    PhysReg vcc = phys_mask(&liveness->function->target, WORD_VCC);
    States states = 0;
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind == OPERAND_REGISTER_MASK)
            return TRACKED;
        if (is_physical(*operand) && is_def(*operand) && !is_side_def(inst, operand) &&
            (phys_covers(operand->phys, vcc) || phys_equal(operand->phys, PHYS_SCC)))
            states |= phys_state(operand->phys);
    }
    return states;
}

typedef struct LiveInStates {
    const Block *block;
    States states; /* live on entry to it */
} LiveInStates;

/* Marks `states` live after `inst` and back to their writes. Returns those that reach the top of
 * the block and were not known to. */
static States mark_back_from(const Liveness *liveness, const Inst *inst, States states)
{
    for (; inst && states; inst = inst->prev) {
        States *known = &liveness->after.items[inst->id];
        states &= (States) ~*known;
        *known |= states;
        states &= (States)~overwritten_by(liveness, inst);
    }
    return states;
}

static void mark_live_in(const Liveness *liveness, const Block *block, States states)
{
    VECTOR(LiveInStates) work = {0};
    for (LiveInStates live_in = {block, states}; live_in.states;
         live_in = work.count ? VECTOR_POP(work) : (LiveInStates){0}) {
        for (uint32_t i = 0; i < live_in.block->predecessors.count; i++) {
            const Block *from = live_in.block->predecessors.items[i];
            States fresh = live_in.states & (States)~liveness->out[from->index];
            liveness->out[from->index] |= fresh;
            fresh = mark_back_from(liveness, from->last, fresh);
            if (fresh)
                VECTOR_PUSH(liveness->arena, work, ((LiveInStates){from, fresh}));
        }
    }
}

/* Where a side exit leads, either may be read. */
static States read_by(const Inst *inst)
{
    return inst_is_side_exit(inst) ? TRACKED : inst->reads & TRACKED;
}

void liveness_note_reads(Liveness *liveness, const Inst *inst)
{
    if (read_by(inst))
        mark_live_in(liveness, inst->block, mark_back_from(liveness, inst->prev, read_by(inst)));
}

States live_after(const Liveness *liveness, const Inst *inst)
{
    return liveness->after.items[inst->id];
}

States live_before(const Liveness *liveness, const Inst *inst)
{
    States through = live_after(liveness, inst) & (States)~overwritten_by(liveness, inst);
    return through | read_by(inst);
}

States live_out(const Liveness *liveness, const Block *block)
{
    return liveness->out[block->index];
}

Liveness *liveness_analyse(const Function *function, Arena *arena)
{
    Liveness *liveness = ARENA_NEW(arena, Liveness);
    liveness->function = function;
    liveness->arena = arena;
    liveness->out = ARENA_ARRAY(arena, States, function->blocks.count);
    liveness->after.count = function->inst_ids;
    liveness->after.capacity = function->inst_ids + function->inst_ids / 8;
    liveness->after.items = ARENA_ARRAY(arena, States, liveness->after.capacity);

    FOR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < block->live_ins.count; i++)
            mark_live_in(liveness, block, phys_state(block->live_ins.items[i].reg) & TRACKED);
        FOR_EACH_INST (inst, block)
            liveness_note_reads(liveness, inst);
    }
    return liveness;
}

void liveness_note_arrival(Liveness *liveness, const Inst *inst)
{
    if (inst->id == liveness->after.count)
        VECTOR_PUSH(liveness->arena, liveness->after, 0);
    liveness->after.items[inst->id] =
        inst->next ? live_before(liveness, inst->next) : live_out(liveness, inst->block);
    liveness_note_reads(liveness, inst);
}
