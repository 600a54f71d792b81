/* The last touches: observers, debug uses, and kill and dead flags that are true. */
#include "builder.h"

#include "reduce/repair.h"

static void add_debug_use(Builder *b, Place place, Operand value)
{
    Inst draft = new_draft(b, (Form){.op = DBG_VALUE}, 0, 3);
    draft.src[0] = value;
    draft.src[1] = draft.src[2] = immediate(0);
    ir_insert_before(b->function, place.block, place.next, &draft);
}

/* Most results that nothing reads are observed, and a few that something does. A model marks as
 * dead those that its rule needs unread, such as a last carry. */
static bool deserves_observer(Builder *b, Operand result)
{
    if (is_virtual(result)) {
        unsigned if_unread = result.flags & OPERAND_DEAD ? 20 : 90;
        return result.reg->def && chance(b->random, result.reg->use_count ? 4 : if_unread);
    }
    if (!is_physical(result))
        return false;
    States state = phys_state(result.phys);
    return state == STATE_OTHER_REGISTERS
               ? b->function->is_allocated && chance(b->random, 70)
               : state & (STATE_VCC | STATE_SCC) && chance(b->random, 30);
}

static Place place_for_reader(Builder *b, Place after, Operand result)
{
    Place place = chance(b->random, 50) ? after : later_place(b, after);
    if (!is_physical(result))
        return place;
    /* No call may come between, and no edge, which would need a live-in. */
    for (const Inst *inst = after.next; inst != place.next; inst = inst->next)
        if (!inst || has_trait(inst, TRAIT_CALL))
            return after;
    return place.block == after.block ? place : after;
}

static void add_readers(Builder *b, const Inst *inst, unsigned percent_debugged)
{
    Place after = {inst->block, inst->next};
    while (after.next && (op_of(after.next) == PHI || op_of(after.next) == SI_END_CF))
        after.next = after.next->next;
    for (unsigned i = 0; i < inst->dst_count; i++) {
        Operand value = value_of(inst->dst[i]);
        if (deserves_observer(b, inst->dst[i])) {
            Place place = place_for_reader(b, after, value);
            add_observer(b->function, place.block, place.next, value);
        }
        if (def_of(value) && chance(b->random, percent_debugged))
            add_debug_use(b, place_for_reader(b, after, value), value);
    }
}

/* A later write ends the life of SCC alone, since some lanes of a VGPR may outlive it. */
static bool is_read_later(const Inst *inst, PhysReg reg)
{
    for (const Inst *later = inst->next; later; later = later->next) {
        if (inst_reads_physical(later, reg))
            return true;
        if (phys_equal(reg, PHYS_SCC) && later->writes & STATE_SCC)
            return false;
    }
    return false;
}

/* Whether nothing reads the register after `inst`. It errs toward no. */
static bool is_finished(const Builder *b, const Inst *inst, Operand operand)
{
    if (is_physical(operand))
        return phys_state(operand.phys) & (STATE_VCC | STATE_SCC | STATE_OTHER_REGISTERS) &&
               !is_read_later(inst, operand.phys) && !is_live_out(inst->block, operand.phys) &&
               (b->function->tracks_liveness || !inst->block->successors.count);
    const Reg *reg = operand.reg;
    if (is_def(operand) || !reg->def)
        return reg->def && !reg->use_count;
    return reg->use_count == 1 && op_of(inst) != PHI && !b->flow->is_irreducible &&
           (reg->def->block == inst->block || !flow_node(b->flow, inst->block)->loop);
}

static void set_flags(Builder *b, const Inst *inst, unsigned percent)
{
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_register(*operand))
            continue;
        operand->flags &= (uint8_t)~(OPERAND_KILLED | OPERAND_DEAD);
        if (!has_trait(inst, TRAIT_DEBUG) && !inst->bundling && chance(b->random, percent) &&
            is_finished(b, inst, *operand))
            operand->flags |= is_def(*operand) ? OPERAND_DEAD : OPERAND_KILLED;
    }
}

void finish(Builder *b)
{
    unsigned percent_debugged = chance(b->random, 20) ? 25 : 0;
    for (uint32_t i = 0; i < b->flow->count; i++)
        FOR_EACH_INST (inst, b->flow->depth_first[i])
            if (inst->id >= b->fixed_insts && !inst->bundling && !has_trait(inst, TRAIT_TERMINATOR))
                add_readers(b, inst, percent_debugged);

    unsigned percent_flagged = chance(b->random, 60) ? 85 : 0;
    FOR_EACH_BLOCK (block, b->function)
        FOR_EACH_INST (inst, block)
            set_flags(b, inst, percent_flagged);
}
