/* Staging: the list of changes that an attempt would make. */
#include "analysis/lanes.h"
#include "check/legal.h"
#include "ir/edit.h"
#include "rewrite/rewrite.h"

/* A new change, for the caller to complete. */
static Change *stage(Rewrite *rw, ChangeKind kind)
{
    VECTOR_PUSH(rw->arena, rw->changes, (Change){0});
    VECTOR_LAST(rw->changes).kind = kind;
    return &VECTOR_LAST(rw->changes);
}

static Change *stage_for_register(Rewrite *rw, ChangeKind kind, const Reg *reg)
{
    Change *change = stage(rw, kind);
    change->reg = (Reg *)reg;
    return change;
}

/* Stages `draft` in place of `inst`, or with none its erasing, over whatever was staged for it. */
static void stage_removal(Rewrite *rw, const Inst *inst, Inst *draft)
{
    Change *change = rewrite_staged(rw, inst);
    if (!change) {
        ((Inst *)inst)->change = rw->changes.count;
        change = stage(rw, CHANGE_ERASE);
        change->inst = (Inst *)inst;
    }
    change->kind = draft ? CHANGE_REPLACE : CHANGE_ERASE;
    change->draft = draft;
}

Change *rewrite_staged(const Rewrite *rw, const Inst *inst)
{
    Change *change = inst->change < rw->changes.count ? &rw->changes.items[inst->change] : NULL;
    return change && change->inst == inst && change_removes(change) ? change : NULL;
}

Operand rewrite_new_register(Rewrite *rw, const RegClass *class)
{
    static const RegClass no_class = {0};
    Reg *reg = ir_allocate_register((Function *)rw->function);
    reg->class = class ? class : &no_class;
    reg->index = rw->function->regs.count + rw->new_registers.count;
    VECTOR_PUSH(rw->arena, rw->new_registers, ((NewRegister){.reg = reg}));
    return (Operand){.kind = OPERAND_VIRTUAL, .flags = OPERAND_DEF, .reg = reg};
}

NewRegister *rewrite_find_new(const Rewrite *rw, Operand operand)
{
    if (!is_virtual(operand))
        return NULL;
    uint32_t index = operand.reg->index - rw->function->regs.count;
    return index < rw->new_registers.count ? &rw->new_registers.items[index] : NULL;
}

/* ---- Results that a draft leaves empty ---- */

static bool has_result(const Inst *draft, unsigned index)
{
    return draft->dst[index].kind != OPERAND_NONE;
}

static const RegClass *result_class(const Rewrite *rw, const Inst *draft, Type type)
{
    if (type == TYPE_MASK)
        return class_for_mask(rw->target);
    if (signature_of(draft)->dst_slot != SLOT_USUAL)
        return legal_class_for(rw->function, draft, draft->dst);
    unsigned halves = type_bits(rw->target, type) / 16;
    if (halves == 1 && draft->form.variant != VARIANT_TRUE16)
        halves = 2;
    return class_for(rw->target, has_trait(draft, TRAIT_SALU) ? BANK_SGPR : BANK_VGPR, halves);
}

static Operand new_result(Rewrite *rw, const Inst *draft, unsigned index)
{
    Type type = (Type)signature_of(draft)->dst[index];
    Operand result;
    if (type == TYPE_SCC)
        result = physical_register(PHYS_SCC);
    else if (type == TYPE_MASK && draft->form.encoding == ENCODING_E32)
        result = mask_register(rw->target, WORD_VCC);
    else
        result = rewrite_new_register(rw, result_class(rw, draft, type));
    result.flags = index ? OPERAND_DEF | OPERAND_DEAD : OPERAND_DEF;
    return result;
}

/* A second result passes only to an operation whose second result is of the same kind. */
static bool inherits_result(const Inst *draft, const Inst *inst, unsigned index)
{
    return index < inst->dst_count &&
           (index == 0 || signature_of(draft)->dst[index] == signature_of(inst)->dst[index]);
}

void draft_fill_results(Rewrite *rw, Inst *draft, const Inst *replaced)
{
    for (unsigned i = 0; i < draft->dst_count; i++) {
        if (has_result(draft, i))
            continue;
        Operand result = replaced && inherits_result(draft, replaced, i) ? replaced->dst[i]
                                                                         : new_result(rw, draft, i);
        result.modifiers = draft->dst[i].modifiers;
        result.sel = draft->dst[i].sel;
        draft->dst[i] = result;
    }
}

/* ---- Instructions ---- */

static void inherit_location(Rewrite *rw, Inst *draft, const Inst *from)
{
    if (!from || draft->location.at)
        return;
    draft->location = from->location;
    if (draft->annotations || !from->annotations || !from->annotations->attachments.length)
        return;
    Text attachments = from->annotations->attachments, key = TEXT("debug-location ");
    const char *start = memmem(attachments.start, attachments.length, key.start, key.length);
    if (!start)
        return;
    /* It is the last attachment, and the only one that two instructions may share. */
    Annotations *inherited = ARENA_NEW(rw->function->arena, Annotations);
    inherited->attachments = text_between(start, text_end(attachments));
    draft->annotations = inherited;
}

Inst *rewrite_edit(Rewrite *rw, const Inst *inst)
{
    const Change *earlier = rewrite_staged(rw, inst);
    if (earlier && earlier->draft)
        return earlier->draft;
    Inst *draft = draft_copy(rw, inst);
    stage_removal(rw, inst, draft);
    return draft;
}

bool rewrite_replace(Rewrite *rw, const Inst *inst, Inst *draft)
{
    if (!draft)
        return false;
    draft_fill_results(rw, draft, inst);
    inherit_location(rw, draft, inst);
    stage_removal(rw, inst, draft);
    return true;
}

static Operand insert(Rewrite *rw, const Block *block, const Inst *place, Inst *draft)
{
    draft_fill_results(rw, draft, NULL);
    inherit_location(rw, draft, rw->anchor ? rw->anchor : place);
    Change *change = stage(rw, CHANGE_INSERT);
    change->inst = (Inst *)place;
    change->block = (Block *)block;
    change->draft = draft;
    Operand result = draft->dst_count ? value_of(draft->dst[0]) : NO_OPERAND;
    NewRegister *made = rewrite_find_new(rw, result);
    if (made)
        made->def = draft;
    return result;
}

/* Where `draft` may go, at the soonest, in the block of a PHI. PHIs stay together at the top, and
 * vector work on their values waits until all their lanes have rejoined. */
static const Inst *past_phis(Rewrite *rw, const Inst *phi, const Inst *draft)
{
    bool is_vector =
        has_trait(draft, TRAIT_VALU) || (draft->dst_count && is_vector_register(draft->dst[0]));
    const Inst *join = is_vector ? lanes_last_join(rewrite_lanes(rw), phi->block) : NULL;
    if (join)
        return join->next;
    const Inst *place = rw->last_phi && rw->last_phi->block == phi->block ? rw->last_phi : phi;
    for (; place && op_of(place) == PHI; place = place->next)
        rw->last_phi = place;
    return place;
}

Operand rewrite_insert_before(Rewrite *rw, const Inst *place, Inst *draft)
{
    bool is_among_phis = op_of(place) == PHI && op_of(draft) != PHI;
    return insert(rw, place->block, is_among_phis ? past_phis(rw, place, draft) : place, draft);
}

Operand rewrite_insert_after(Rewrite *rw, const Inst *place, Inst *draft)
{
    return insert(rw, place->block, op_of(place) == PHI ? past_phis(rw, place, draft) : place->next,
                  draft);
}

Operand rewrite_insert_before_terminators(Rewrite *rw, const Block *block, Inst *draft)
{
    return insert(rw, block, block_first_terminator(block), draft);
}

static void stage_move(Rewrite *rw, const Inst *inst, const Block *block, const Inst *place)
{
    Change *change = stage(rw, CHANGE_MOVE);
    change->inst = (Inst *)inst;
    change->block = (Block *)block;
    change->place = (Inst *)place;
}

void rewrite_move_before(Rewrite *rw, const Inst *inst, const Inst *place)
{
    stage_move(rw, inst, place ? place->block : inst->block, place);
}

void rewrite_move_before_terminators(Rewrite *rw, const Inst *inst, const Block *block)
{
    stage_move(rw, inst, block, block_first_terminator(block));
}

bool rewrite_erase(Rewrite *rw, const Inst *inst)
{
    stage_removal(rw, inst, NULL);
    return true;
}

/* ---- Registers ---- */

/* Whether the life of `value` ends at the instruction that defines `reg`. */
static bool hands_over(Operand value, const Reg *reg)
{
    if (!reg->def || op_of(reg->def) == PHI)
        return false;
    FOR_EACH_SOURCE (source, reg->def)
        if (same_value(*source, value) && (source->flags & OPERAND_KILLED))
            return true;
    return false;
}

void rewrite_forward(Rewrite *rw, const Reg *reg, Operand value)
{
    value = value_of(value);
    if (hands_over(value, reg))
        value.flags |= OPERAND_KILLED;
    stage_for_register(rw, CHANGE_FORWARD, reg)->value = value;
}

bool rewrite_to_value(Rewrite *rw, const Inst *inst, Operand value)
{
    Operand result = inst->dst[0];
    if (def_of(result) && is_virtual(value) && is_stable(value) && operand_class(value) &&
        class_contains(result.reg->class, operand_class(value))) {
        rewrite_forward(rw, result.reg, value);
        return rewrite_erase(rw, inst);
    }
    Inst *move = draft_move(rw, result, value);
    if (!move)
        return false;
    if (op_of(inst) != PHI)
        return rewrite_replace(rw, inst, move);
    rewrite_insert_after(rw, inst, move);
    return rewrite_erase(rw, inst);
}

void rewrite_revalue(Rewrite *rw, const Reg *reg)
{
    stage_for_register(rw, CHANGE_REVALUE, reg);
}

void rewrite_set_class(Rewrite *rw, const Reg *reg, const RegClass *class)
{
    stage_for_register(rw, CHANGE_CLASS, reg)->class = class;
    rw->changes_classes = true;
}

const RegClass *rewrite_class_of(const Rewrite *rw, const Reg *reg)
{
    for (uint32_t i = rw->changes_classes ? rw->changes.count : 0; i-- > 0;)
        if (rw->changes.items[i].kind == CHANGE_CLASS && rw->changes.items[i].reg == reg)
            return rw->changes.items[i].class;
    return reg->class;
}

/* The largest class within `whole` whose part `sub` is within `class`, or NULL. */
static const RegClass *narrowed(const RegClass *whole, Subreg sub, const RegClass *class)
{
    const RegClass *part = class_of_part(whole, sub), *best = NULL;
    if (!part || class_contains(class, part))
        return part ? whole : NULL;
    const RegClass *common = class_common(class, part);
    if (!sub.halves || !common)
        return common;
    for (unsigned i = 0; class_at(i); i++) {
        part = class_contains(whole, class_at(i)) ? class_of_part(class_at(i), sub) : NULL;
        if (part && class_contains(class, part) && (!best || class_contains(class_at(i), best)))
            best = class_at(i);
    }
    return best;
}

bool rewrite_narrow(Rewrite *rw, Operand operand, const RegClass *class)
{
    const RegClass *now = rewrite_class_of(rw, operand.reg);
    const RegClass *within = narrowed(now, operand.sub, class);
    if (within && within != now)
        rewrite_set_class(rw, operand.reg, within);
    return within;
}

void rewrite_hint(Rewrite *rw, const Reg *reg, Operand preferred)
{
    stage_for_register(rw, CHANGE_HINT, reg)->value = preferred;
}

void rewrite_vouch_for(Rewrite *rw, States states)
{
    rw->vouched |= states;
}
