#include "passes/share/merge.h"

#include "ir/memory.h"
#include "rewrite/conditions.h"
#include "rewrite/hoist.h"
#include "rewrite/match.h"

#include <sys/param.h>

/* One attempt. For a plain hoist, `twin` is `kept`. */
typedef struct Merge {
    Rewrite *rw;
    const Flow *flow;
    Pressure *pressure;
    const Inst *kept, *twin;
    HoistPoint place; /* where its copy goes; the neighbour is `kept` itself if it stays */
} Merge;

Operand constant_held_by(const Reg *reg)
{
    const Inst *def = reg->def;
    uint64_t value = 0;
    if (!def)
        return NO_OPERAND;
    if (op_of(def) == SI_PC_ADD_REL_OFFSET)
        return def->src[0];
    if (op_of(def) == REG_SEQUENCE)
        return match_constant64(value_of(def->dst[0]), &value) ? immediate((int64_t)value)
                                                               : NO_OPERAND;
    bool moves_immediate = def->src_count == 1 && is_immediate(def->src[0]) && inst_is_move(def);
    return moves_immediate ? def->src[0] : NO_OPERAND;
}

bool takes_over_register(const Use *use)
{
    switch (op_of(use->user)) {
    case PHI:
    case COPY:
    case REG_SEQUENCE:
    case INSERT_SUBREG:
    case SUBREG_TO_REG:
        return true;
    default:
        return use->operand->tied_def ||
               (has_trait(use->user, TRAIT_TIED) && source_index(use) == 2);
    }
}

bool is_constant_register(Operand operand)
{
    return is_virtual(operand) && constant_held_by(operand.reg).kind != OPERAND_NONE;
}

/* ---- What can be shared ---- */

static bool has_shareable_results(const Inst *inst)
{
    if (!inst->dst_count || def_of(inst->dst[0]) != inst)
        return false;
    for (unsigned i = 1; i < inst->dst_count; i++)
        if (def_of(inst->dst[i]) != inst && !is_physical(inst->dst[i]))
            return false;
    return !(inst->writes & (States)~STATE_SCC);
}

bool is_shareable(Rewrite *rw, const Inst *inst)
{
    /* SI_IF_BREAK reads EXEC, though it does not say so. */
    if (op_of(inst) == PHI || op_of(inst) == SI_IF_BREAK || has_trait(inst, TRAIT_CROSS_LANE) ||
        !has_shareable_results(inst))
        return false;
    if (op_of(inst) == UNMODELLED ? !inst_is_invariant_load(inst)
                                  : inst->extra_count || !inst_is_pure(inst))
        return false;
    if (inst->reads & (States) ~(STATE_EXEC | STATE_MODE))
        return false;
    for (unsigned i = 0; i < inst->extra_count; i++)
        if (is_virtual(inst->extra[i]))
            return false;
    FOR_EACH_SOURCE (source, inst)
        if (!is_stable(*source))
            return false;
    return !inst->writes || !(live_after(rewrite_liveness(rw), inst) & STATE_SCC);
}

/* ---- Hoisting ---- */

static bool is_defined_by_place(const Merge *merge, Operand source)
{
    const Inst *def = def_of(source);
    if (!def)
        return true;
    if (def->block != merge->place.neighbour->block)
        return flow_dominates(merge->flow, def->block, merge->place.neighbour->block);
    return !merge->place.before ||
           order_precedes(rewrite_order(merge->rw), def, merge->place.before);
}

/* On a path that had no need of it, it must neither fault nor raise a flag. */
static bool require_harmless(Rewrite *rw, const Inst *inst)
{
    if (has_trait(inst, TRAIT_LOAD))
        return has_memory_flag(inst, MEMORY_GOT) ||
               refuse(rw, inst, "the load might fault on a path that did not make it");
    return !inst_may_raise_exception(inst) ||
           refuse(rw, inst, "it might raise an exception on a path that did not run it");
}

static bool require_movable(const Merge *merge)
{
    FOR_EACH_SOURCE (source, merge->kept)
        if (!is_defined_by_place(merge, *source) && !is_constant_register(*source))
            return refuse(merge->rw, def_of(*source), "%s is not defined where both paths begin",
                          name_of(merge->rw, *source));
    return require_harmless(merge->rw, merge->kept) && require_harmless(merge->rw, merge->twin);
}

/* ---- Pressure ---- */

static LiveRange merged_range(const Merge *merge)
{
    LiveRange life =
        pressure_between(merge->pressure, merge->place.neighbour, merge->place.neighbour);
    const Inst *both[] = {merge->kept, merge->twin};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        LiveRange until_made = pressure_between(merge->pressure, merge->place.neighbour, both[i]);
        LiveRange own = pressure_live_range(merge->pressure, both[i]->dst[0].reg);
        life.last = MAX(life.last, MAX(until_made.last, own.last));
    }
    return life;
}

/* The registers of a bank that only the two read, and that the merged result takes the place of. */
static int words_freed(const Merge *merge, Bank bank)
{
    int words = 0;
    FOR_EACH_SOURCE (source, merge->kept)
        if (def_of(*source) && reg_bank(source->reg) == bank &&
            source->reg->use_count == 1U + (merge->twin != merge->kept) &&
            !is_constant_register(*source))
            words += reg_words(source->reg);
    return words;
}

/* The merged life covers the two old ones, and needs new room before and between them. */
static bool require_spare_registers(const Merge *merge)
{
    const Reg *reg = merge->kept->dst[0].reg;
    Bank bank = reg_bank(reg);
    int words = reg_words(reg) - words_freed(merge, bank);
    LiveRange life = merged_range(merge), first = pressure_live_range(merge->pressure, reg);
    LiveRange second = pressure_live_range(merge->pressure, merge->twin->dst[0].reg);
    LiveRange gaps[] = {{life.first, first.first},
                        {first.last, second.first},
                        {MAX(first.last, second.last), life.last}};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (!pressure_has_room(merge->pressure, bank, words, gaps[i]))
            return refuse(merge->rw, merge->kept, "there is no %s to spare for keeping %s",
                          bank == BANK_SGPR ? "SGPR" : "VGPR",
                          name_of(merge->rw, merge->kept->dst[0]));
    return true;
}

/* ---- Staging ---- */

static Operand insert_at_place(const Merge *merge, Inst *draft)
{
    return merge->place.before ? rewrite_insert_before(merge->rw, merge->place.before, draft)
                               : rewrite_insert_after(merge->rw, merge->place.neighbour, draft);
}

/* A draft that does what `inst` does. A constant made of two halves becomes one move. */
static Inst *draft_again(Rewrite *rw, const Inst *inst)
{
    if (op_of(inst) == REG_SEQUENCE && is_constant_register(inst->dst[0]))
        return draft_move(rw, inst->dst[0], constant_held_by(inst->dst[0].reg));
    Inst *draft = draft_copy(rw, inst);
    FOR_EACH_OPERAND (operand, draft) {
        operand->flags &= (uint8_t)~OPERAND_KILLED;
        if (is_physical(*operand) && is_def(*operand))
            operand->flags |= OPERAND_DEAD;
    }
    return draft;
}

/* Constants that it reads are made again beside it. */
static void stage_hoist(const Merge *merge)
{
    Rewrite *rw = merge->rw;
    Inst *draft = draft_again(rw, merge->kept);
    draft->flags &= merge->twin->flags;
    FOR_EACH_SOURCE (source, draft) {
        if (is_defined_by_place(merge, *source))
            continue;
        Inst *constant = draft_again(rw, source->reg->def);
        constant->dst[0] = rewrite_new_register(rw, source->reg->class);
        source->reg = insert_at_place(merge, constant).reg;
    }
    insert_at_place(merge, draft);
    rewrite_erase(rw, merge->kept);
}

static void stage_merge(const Merge *merge)
{
    const Inst *kept = merge->kept, *twin = merge->twin;
    if (merge->place.neighbour != kept)
        stage_hoist(merge);
    else if (kept->flags & ~twin->flags)
        rewrite_edit(merge->rw, kept)->flags &= twin->flags;
    if (twin == kept)
        return;
    for (unsigned i = 0; i < twin->dst_count; i++)
        if (is_virtual(twin->dst[i]))
            rewrite_forward(merge->rw, twin->dst[i].reg, kept->dst[i]);
    rewrite_erase(merge->rw, twin);
}

static const Inst *commit_merge(const Merge *merge)
{
    const Inst *kept = merge->kept, *twin = merge->twin;
    if (inst_depends_on_mode(kept) && !require_same_mode(merge->rw, merge->place.neighbour, twin))
        return NULL;
    if (!require_spare_registers(merge))
        return NULL;
    const Reg *result = kept->dst[0].reg;
    LiveRange life = merged_range(merge);
    stage_merge(merge);
    if (!rewrite_commit(merge->rw))
        return NULL;
    pressure_set_live_range(merge->pressure, twin->dst[0].reg, (LiveRange){life.first, life.first});
    pressure_set_live_range(merge->pressure, result, life);
    FOR_EACH_SOURCE (source, twin)
        if (is_virtual(*source))
            pressure_note_fewer_uses(merge->pressure, source->reg);
    return result->def;
}

static const Inst *commit_hoist(Merge *merge, const Block *block)
{
    bool can_move = find_hoist_point(merge->rw, block, merge->kept, merge->twin, &merge->place) &&
                    require_movable(merge);
    return can_move ? commit_merge(merge) : NULL;
}

/* ---- Attempts ---- */

static Merge begin_merge(Rewrite *rw, const Inst *kept, const Inst *twin)
{
    rewrite_begin(rw, twin);
    return (Merge){.rw = rw,
                   .flow = rewrite_flow(rw),
                   .pressure = rewrite_pressure(rw),
                   .kept = kept,
                   .twin = twin,
                   .place = {kept, kept}};
}

const Inst *merge_twins(Rewrite *rw, const Inst *kept, const Inst *twin)
{
    /* An operation without a signature has as many results as were written. */
    if (kept->dst_count != twin->dst_count)
        return NULL;
    Merge attempt = begin_merge(rw, kept, twin);
    /* Twins may read one constant from different registers. */
    for (unsigned i = 0; i < kept->src_count; i++)
        if (!(i < twin->src_count && same_value(kept->src[i], twin->src[i])))
            match_origin(rw, kept->src[i]);
    if (can_serve_in_place(rw, kept, twin))
        return commit_merge(&attempt);
    return commit_hoist(&attempt, flow_common_dominator(attempt.flow, kept->block, twin->block));
}

const Inst *hoist_from_loop(Rewrite *rw, const Inst *inst)
{
    Merge attempt = begin_merge(rw, inst, inst);
    const Block *header = flow_node(attempt.flow, inst->block)->loop->header;
    return commit_hoist(&attempt, flow_node(attempt.flow, header)->dominator);
}
