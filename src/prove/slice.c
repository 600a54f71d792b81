#include "prove/slice.h"

#include "interp/access.h"
#include "interp/opaque.h"
#include "ir/memory.h"
#include "prove/unknown.h"

/* The work for one rewrite is bounded by these, and by its own size. */
enum { LONGEST_SCAN = 8192, MOST_ADDED = 256 };

typedef struct Part {
    const Inst *inst;
    bool is_computed;
    bool is_followed;  /* its results may change, so their readers are looked at */
    unsigned distance; /* from a change, toward users and then toward defs */
} Part;

typedef struct Slicer {
    Slice *slice;
    Extent extent;
    VECTOR(Part *) computed, followed;
    Table sighted; /* the parts of stable registers that have a sighting */
    unsigned added;
} Slicer;

/* ---- Members ---- */

static Part *part_for(const Slice *slice, const Inst *inst)
{
    return table_get(&slice->members, KEY_OF(inst));
}

bool slice_computes(const Slice *slice, const Inst *inst)
{
    const Part *part = part_for(slice, inst);
    return part && part->is_computed;
}

/* Its results depend on its sources alone, so two that are given the same give the same. */
static bool is_pure(const Inst *inst)
{
    OpaqueKind kind = opaque_describe(inst, AUTHOR_OUR_PASSES).kind;
    return op_of(inst) != PHI && op_of(inst) != SI_IF_BREAK &&
           !is_of_family(inst, FAMILY_CROSS_LANE) &&
           (kind == OPAQUE_PURE ||
            (kind == OPAQUE_ACCESS && memory_op_of(inst)->kind == ACCESS_LOAD &&
             has_memory_flag(inst, MEMORY_INVARIANT)));
}

static Part *add_part(Slicer *slicer, const Inst *inst, bool is_computed)
{
    Slice *slice = slicer->slice;
    Part *part = part_for(slice, inst);
    if (part)
        return part;
    part = ARENA_NEW(slice->arena, Part);
    *part = (Part){inst, is_computed};
    table_put(slice->arena, &slice->members, KEY_OF(part->inst), part);
    if (is_computed)
        VECTOR_PUSH(slice->arena, slicer->computed, part);
    return part;
}

static void follow(Slicer *slicer, Part *part, unsigned distance)
{
    if (part->is_followed)
        return;
    part->is_followed = true;
    part->distance = distance;
    VECTOR_PUSH(slicer->slice->arena, slicer->followed, part);
}

/* ---- Registers that are written more than once ---- */

static bool has_register_mask(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == OPERAND_REGISTER_MASK)
            return true;
    return false;
}

static PhysReg physical_of(Unit unit)
{
    return unit.reg ? PHYS_NONE : (PhysReg){(uint16_t)unit.half, 1};
}

static bool writes_unit(const Inst *inst, Unit unit)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_def(*operand) && operand_has_unit(*operand, unit) && !is_side_def(inst, operand))
            return true;
    return !unit.reg &&
           (form_writes(inst->form) & phys_state(physical_of(unit)) || has_register_mask(inst));
}

const Inst *slice_writer(Slice *slice, Stage stage, const Block *block, const Inst *reader,
                         Unit unit)
{
    const View *view = &slice->views[stage];
    if (unit_is_stable(unit))
        return view_def(view, unit.reg);
    for (unsigned steps = 0; (reader = view_step(view, block, reader, BACKWARD)); steps++) {
        if (writes_unit(view_content(view, reader), unit))
            break;
        if (steps == LONGEST_SCAN) {
            slice->obstacle = "a register is written too far from where it is read";
            break;
        }
    }
    return reader;
}

static bool is_live_out(const Block *block, Unit unit)
{
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (may_be_live_in(block->successors.items[i].block, unit))
            return true;
    return false;
}

/* ---- Where changes show ---- */

static void add_sighting(Slicer *slicer, Sighting sighting)
{
    VECTOR_PUSH(slicer->slice->arena, slicer->slice->sightings, sighting);
}

/* One sighting stands for all readers of the same bits of a register that has one value. */
static bool is_first_of_its_kind(Slicer *slicer, const Inst *reader, const Operand *operand)
{
    Slice *slice = slicer->slice;
    uint64_t key[] = {(uintptr_t)operand->reg, operand->sub.offset, operand->sub.halves,
                      bits_read(reader, operand), reads_only_active_bits(reader, operand)};
    if (!def_of(*operand))
        return true;
    if (table_get(&slicer->sighted, KEY_OF(key)))
        return false;
    table_put(slice->arena, &slicer->sighted, text_copy(slice->arena, KEY_OF(key)), slicer);
    return true;
}

/* Some bits of a value may change if no reader minds, which shows once the reader is in the slice.
 */
static void note_reader(Slicer *slicer, const Inst *reader, const Operand *operand,
                        unsigned distance)
{
    const Part *part = part_for(slicer->slice, reader);
    if ((part && part->is_followed) || has_trait(reader, TRAIT_DEBUG))
        return;
    if (distance < slicer->extent.users && slicer->added < MOST_ADDED && is_computable(reader) &&
        !has_trait(reader, TRAIT_CROSS_LANE) && !(reader->writes & STATE_EXEC)) {
        slicer->added++;
        follow(slicer, add_part(slicer, reader, true), distance + 1);
    } else if (is_first_of_its_kind(slicer, reader, operand)) {
        add_sighting(slicer, (Sighting){reader->block, reader, {operand, operand}});
    }
}

static void note_users(Slicer *slicer, const Reg *reg, unsigned distance)
{
    FOR_EACH_USE (use, reg)
        if (needs_value(*use->operand))
            note_reader(slicer, use->user, use->operand, distance);
}

static bool reads_unit(Operand operand, Unit unit)
{
    States state = phys_state(physical_of(unit));
    bool shows_state = is_physical(operand) && operand.phys.first / 2 >= WORD_SRC_VCCZ &&
                       operand.phys.first / 2 <= WORD_SRC_SCC && phys_state(operand.phys) == state;
    return is_register(operand) && needs_value(operand) &&
           (operand_has_unit(operand, unit) || shows_state);
}

static Operand operand_for(Unit unit)
{
    return unit.reg
               ? operand_part(virtual_register((Reg *)unit.reg), (Subreg){(uint8_t)unit.half, 1})
               : physical_register(physical_of(unit));
}

/* A call may or may not overwrite a register, and a changed instruction does so on one side alone.
 */
static void note_later_readers(Slicer *slicer, Stage stage, const Part *writer, Unit unit)
{
    Slice *slice = slicer->slice;
    const View *view = &slice->views[stage];
    const Block *block = view_block(view, writer->inst);
    const Inst *inst = writer->inst;
    for (unsigned steps = 0; (inst = view_step(view, block, inst, FORWARD)); steps++) {
        const Inst *content = view_content(view, inst);
        const Part *part = part_for(slice, inst);
        if (steps == LONGEST_SCAN) {
            slice->obstacle = "a register is written too far from where it is read";
            return;
        }
        if (!part || !part->is_followed) {
            FOR_EACH_OPERAND (operand, inst)
                if (reads_unit(*operand, unit))
                    note_reader(slicer, inst, operand, writer->distance);
            if (operations[op_of(inst)].reads & phys_state(physical_of(unit)) &
                    (STATE_VCC | STATE_M0) ||
                (has_register_mask(inst) && phys_state(physical_of(unit)) == STATE_OTHER_REGISTERS))
                add_sighting(slicer, (Sighting){block, inst, .value = operand_for(unit)});
        }
        if (writes_unit(content, unit) && (part ? part->is_followed : true))
            return;
    }
    if (is_live_out(block, unit))
        add_sighting(slicer, (Sighting){block, .value = operand_for(unit)});
}

static bool had_dead_def(const Inst *old, Unit unit)
{
    FOR_EACH_OPERAND (operand, old)
        if (old->block && operand->flags & OPERAND_DEAD && operand_has_unit(*operand, unit))
            return true;
    return false;
}

static void note_def(Slicer *slicer, Stage stage, const Part *part, Operand def)
{
    bool stays =
        view_step(&slicer->slice->views[AFTER], NULL, part->inst, FORWARD) == part->inst->next;
    if (is_virtual(def) && unit_is_stable(unit_of(def, 0))) {
        note_users(slicer, def.reg, part->distance);
        return;
    }
    if (is_physical(def) && (phys_state(def.phys) == STATE_EXEC || !phys_state(def.phys)))
        return;
    for (unsigned i = 0; i < operand_halves(def); i++)
        if (!had_dead_def(part->inst, unit_of(def, i)) || (stage == AFTER && !stays))
            note_later_readers(slicer, stage, part, unit_of(def, i));
}

static bool is_in(const Slice *slice, Stage stage, const Inst *inst)
{
    const View *view = &slice->views[stage];
    const Block *block = view_block(view, inst);
    return block && view_step(view, block, view_step(view, block, inst, BACKWARD), FORWARD) == inst;
}

static void note_results(Slicer *slicer, const Part *part)
{
    const Slice *slice = slicer->slice;
    for (Stage stage = BEFORE; stage < STAGES; stage++) {
        if (!is_in(slice, stage, part->inst))
            continue;
        const Inst *content = view_content(&slice->views[stage], part->inst);
        FOR_EACH_OPERAND (operand, content)
            if (is_def(*operand) && !is_side_def(content, operand))
                note_def(slicer, stage, part, *operand);
        if (form_writes(content->form) & STATE_VCC)
            note_def(slicer, stage, part, mask_register(&slice->views->function->target, WORD_VCC));
    }
}

/* ---- The changes ---- */

static const Operand *next_given(const Inst *inst, const Operand *from, bool skips_address)
{
    while (from != inst->extra + inst->extra_count &&
           (!is_given(inst, from) || (skips_address && is_address_source(inst, from))))
        from++;
    return from != inst->extra + inst->extra_count ? from : NULL;
}

/* Whether both are one kind of global access, but with the address made of other parts. */
static bool has_new_address(const Function *function, const Inst *old, const Inst *draft)
{
    return has_summed_address(function, old) && has_summed_address(function, draft) &&
           memory_op_of(old)->format == FORMAT_GLOBAL &&
           old->unmodelled->family.identity == draft->unmodelled->family.identity &&
           (old->src_count != draft->src_count ||
            !same_name(*memory_source(old, MEMORY_OFFSET), *memory_source(draft, MEMORY_OFFSET)));
}

/* An instruction with no meaning is the same if it is given the same. False if it is another. */
static bool pair_givens(Slicer *slicer, const Inst *old, const Inst *draft)
{
    bool is_moved = has_new_address(slicer->slice->views->function, old, draft);
    if (!(is_moved || text_equal(inst_name(old), inst_name(draft))) ||
        old->dst_count != draft->dst_count)
        return false;
    if (is_moved)
        add_sighting(slicer, (Sighting){old->block,
                                        old,
                                        {memory_source(old, MEMORY_VADDR),
                                         memory_source(draft, MEMORY_VADDR)},
                                        .is_address = true});
    const Operand *before = next_given(old, old->dst, is_moved);
    const Operand *after = next_given(draft, draft->dst, is_moved);
    for (; before && after; before = next_given(old, before + 1, is_moved),
                            after = next_given(draft, after + 1, is_moved))
        if (is_register(*before) || !same_name(*before, *after))
            add_sighting(slicer, (Sighting){old->block, old, {before, after}});
    return !before && !after;
}

static bool writes_exec(const Inst *inst)
{
    States reads, writes;
    inst_find_states(inst, &reads, &writes);
    return writes & STATE_EXEC;
}

static bool has_effect(const Inst *inst)
{
    return has_trait(inst, TRAIT_EFFECTS | TRAIT_CALL | TRAIT_TERMINATOR) ||
           has_memory_flag(inst, MEMORY_ORDERED);
}

/* Returns why a slice cannot judge the change, or NULL. */
static const char *add_change(Slicer *slicer, const Change *change)
{
    const Inst *inst = change->kind == CHANGE_INSERT ? change->draft : change->inst;
    const Inst *draft = change->kind == CHANGE_REPLACE ? change->draft : inst;
    bool is_computed =
        (is_computable(inst) || is_pure(inst)) && (draft == inst || is_computable(draft));
    if (has_trait(inst, TRAIT_DEBUG))
        return NULL;
    follow(slicer, add_part(slicer, inst, is_computed), 0);
    if (is_computed && (writes_exec(inst) || writes_exec(draft))) {
        add_sighting(slicer, (Sighting){inst->block, inst,
                                        .value = mask_register(
                                            &slicer->slice->views->function->target, WORD_EXEC)});
        return change->kind == CHANGE_REPLACE && writes_exec(inst) && writes_exec(draft)
                   ? NULL
                   : "it changes where EXEC is set";
    }
    if (is_computed || (change->kind == CHANGE_REPLACE && pair_givens(slicer, inst, draft)))
        return NULL;
    if (op_of(inst) == PHI || op_of(draft) == PHI)
        return change->kind == CHANGE_ERASE && !inst->dst[0].reg->use_count ? NULL
                                                                            : "it changes a PHI";
    if (change->kind == CHANGE_ERASE && !has_effect(inst))
        return NULL;
    return has_trait(inst, TRAIT_TERMINATOR) || op_of(inst) == SI_END_CF ? "it changes a branch"
           : change->kind == CHANGE_MOVE ? "it moves an instruction that has no meaning here"
                                         : "it changes an instruction that has no meaning here";
}

/* ---- What the slice reads ---- */

/* These only pass values on, so they cost a query nothing. */
static bool only_moves(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (is_physical(*source) && phys_state(source->phys) & ~STATE_EXEC)
            return false;
    return has_trait(inst, TRAIT_GENERIC) || (inst->src_count == 1 && !is_register(inst->src[0])) ||
           op_is_among(op_of(inst), OPS(V_MOV_B32, S_MOV_B32, S_MOV_B64));
}

static void add_writers(Slicer *slicer, Stage stage, const Block *block, const Inst *reader,
                        Operand operand, unsigned distance)
{
    Slice *slice = slicer->slice;
    if (!is_register(operand) ||
        (is_physical(operand) && !(phys_state(operand.phys) & ~(STATE_EXEC | STATE_MODE))))
        return;
    for (unsigned i = 0; i < operand_halves(operand) && slicer->added < MOST_ADDED; i += 2) {
        Unit unit = view_forward(&slice->views[stage], unit_of(operand, i));
        const Inst *writer = slice_writer(slice, stage, block, reader, unit);
        if (!writer || part_for(slice, writer) || !(is_computable(writer) || is_pure(writer)))
            continue;
        unsigned further = distance + !(is_computable(writer) && only_moves(writer));
        if (further <= slicer->extent.defs) {
            slicer->added++;
            add_part(slicer, writer, true)->distance = further;
        }
    }
}

static void add_defs(Slicer *slicer)
{
    Slice *slice = slicer->slice;
    slicer->added = 0;
    for (Stage stage = BEFORE; stage < STAGES; stage++) {
        for (uint32_t i = 0; i < slice->sightings.count; i++) {
            const Sighting *seen = &slice->sightings.items[i];
            add_writers(slicer, stage, seen->block, seen->reader,
                        seen->operand[stage] ? *seen->operand[stage] : seen->value, 0);
            const Operand *base =
                seen->is_address
                    ? memory_source(view_content(&slice->views[stage], seen->reader), MEMORY_SADDR)
                    : NULL;
            if (base)
                add_writers(slicer, stage, seen->block, seen->reader, *base, 0);
        }
    }
    for (uint32_t i = 0; i < slicer->computed.count; i++) {
        const Part *part = slicer->computed.items[i];
        for (Stage stage = BEFORE; stage < STAGES; stage++) {
            const Inst *content = view_content(&slice->views[stage], part->inst);
            FOR_EACH_OPERAND (operand, content)
                if (needs_value(*operand) && is_in(slice, stage, part->inst))
                    add_writers(slicer, stage, view_block(&slice->views[stage], part->inst),
                                part->inst, *operand, part->is_followed ? 0 : part->distance);
        }
    }
}

Slice slice_of(Arena *arena, const Attempt *attempt, const Change *changes, size_t count,
               Extent extent)
{
    Slice slice = {arena,
                   {view_of(arena, attempt->function, NULL, 0),
                    view_of(arena, attempt->function, changes, count)}};
    Slicer slicer = {&slice, extent};
    for (size_t i = 0; i < count && !slice.obstacle; i++)
        if (changes[i].inst || changes[i].draft)
            slice.obstacle = add_change(&slicer, &changes[i]);
    for (size_t i = 0; i < count && !slice.obstacle; i++) {
        if (changes[i].kind != CHANGE_FORWARD)
            continue;
        const Inst *def = changes[i].reg->def;
        if (def && has_trait(def, TRAIT_LOAD) && !is_pure(def))
            slice.obstacle = "it replaces a load";
        note_users(&slicer, changes[i].reg, 0);
    }
    for (uint32_t i = 0; i < slicer.followed.count && !slice.obstacle; i++)
        note_results(&slicer, slicer.followed.items[i]);
    for (size_t i = 0; i < attempt->matched_count; i++)
        if (is_computable(attempt->matched[i].def) && attempt->matched[i].def->block)
            add_part(&slicer, attempt->matched[i].def, true);
    if (!slice.obstacle)
        add_defs(&slicer);
    return slice;
}
