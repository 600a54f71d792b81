#include "rewrite/encode.h"

#include "check/legal.h"

/* The cheaper a source is to keep in place, the sooner it gets its turn at the constant bus. */
typedef enum SourceKind { SOURCE_INLINE, SOURCE_REGISTER, SOURCE_LITERAL, SOURCE_KINDS } SourceKind;

/* A draft whose sources are being replaced by registers that do not exist yet. */
typedef struct Legalisation {
    Inst *draft;
    Operand wanted[MAX_SOURCES];
    Reg placeholders[MAX_SOURCES];
} Legalisation;

static SourceKind kind_of(const Rewrite *rw, Type type, Operand source)
{
    if (is_register(source))
        return SOURCE_REGISTER;
    bool is_inline = is_immediate(source) && is_inline_constant(rw->target, type, source.value);
    return is_inline ? SOURCE_INLINE : SOURCE_LITERAL;
}

static const RegClass *class_to_hold(const Rewrite *rw, const Inst *draft, unsigned index,
                                     Bank bank)
{
    unsigned halves = type_bits(rw->target, type_of_source(draft, index)) / 16;
    if (halves == 1 && (bank == BANK_SGPR || draft->form.variant != VARIANT_TRUE16))
        halves = 2;
    return class_for(rw->target, bank, halves);
}

static void use_placeholder(const Rewrite *rw, Legalisation *work, unsigned index, Bank bank)
{
    Reg *placeholder = &work->placeholders[index];
    placeholder->class = class_to_hold(rw, work->draft, index, bank);
    work->draft->src[index] = with_value(work->wanted[index], virtual_register(placeholder));
}

static bool has_placeholder(const Legalisation *work, unsigned index)
{
    Operand source = work->draft->src[index];
    return is_virtual(source) && source.reg == &work->placeholders[index];
}

/* A VALU instruction can read anything from a VGPR, and a SALU one any constant from an SGPR. */
static bool can_be_moved(const Inst *draft, unsigned index)
{
    Operand source = draft->src[index];
    Type type = type_of_source(draft, index);
    if (type == TYPE_MASK || type == TYPE_SCC || is_vgpr(source))
        return false;
    return has_trait(draft, TRAIT_VALU) || !is_register(source);
}

/* Puts a source back in place if that is legal, or else a constant into an SGPR. */
static void relax(Rewrite *rw, Legalisation *work, unsigned index, Bank home)
{
    work->draft->src[index] = work->wanted[index];
    if (draft_is_legal(rw, work->draft))
        return;
    use_placeholder(rw, work, index, BANK_SGPR);
    if (is_register(work->wanted[index]) || !draft_is_legal(rw, work->draft))
        use_placeholder(rw, work, index, home);
}

/* Starts from the form with every source in a register, which is legal if any is. */
static bool fit_sources(Rewrite *rw, Legalisation *work)
{
    Inst *draft = work->draft;
    Bank home = has_trait(draft, TRAIT_VALU) ? BANK_VGPR : BANK_SGPR;
    for (unsigned i = 0; i < draft->src_count; i++) {
        work->wanted[i] = draft->src[i];
        if (can_be_moved(draft, i))
            use_placeholder(rw, work, i, home);
    }
    if (!draft_is_legal(rw, draft)) {
        Violation violation = legal_check(rw->function, draft);
        return refuse(rw, NULL, "%s %s", opcode_of(rw, draft),
                      violation ? violation : "cannot take these classes");
    }

    for (SourceKind kind = SOURCE_INLINE; kind < SOURCE_KINDS; kind++)
        for (unsigned i = 0; i < draft->src_count; i++)
            if (has_placeholder(work, i) &&
                kind_of(rw, type_of_source(draft, i), work->wanted[i]) == kind)
                relax(rw, work, i, home);
    return true;
}

/* Stages `move` just ahead of the change at `index`, since drafts go in the order staged. */
static Operand insert_ahead_of(Rewrite *rw, uint32_t index, Inst *move)
{
    Change user = rw->changes.items[index];
    Operand value = user.inst ? rewrite_insert_before(rw, user.inst, move)
                              : rewrite_insert_before_terminators(rw, user.block, move);
    Change *changes = rw->changes.items, inserted = VECTOR_LAST(rw->changes);
    for (uint32_t i = rw->changes.count - 1; i > index; i--) {
        changes[i] = changes[i - 1];
        if (change_removes(&changes[i]))
            changes[i].inst->change = i;
    }
    changes[index] = inserted;
    return value;
}

/* Leaves `index` at the same change, past the moves that now precede it. */
static bool encode_change(Rewrite *rw, uint32_t *index)
{
    Legalisation work = {.draft = rw->changes.items[*index].draft};
    Inst *draft = work.draft;
    if (!draft || !has_trait(draft, TRAIT_VALU | TRAIT_SALU) || has_trait(draft, TRAIT_GENERIC) ||
        draft_is_legal(rw, draft))
        return true;
    if (!fit_sources(rw, &work))
        return false;
    for (unsigned i = 0; i < draft->src_count; i++) {
        if (!has_placeholder(&work, i))
            continue;
        Operand holder = rewrite_new_register(rw, work.placeholders[i].class);
        Inst *move = draft_move(rw, holder, work.wanted[i]);
        if (!move)
            return refuse(rw, NULL, "no move can hold a source of %s", opcode_of(rw, draft));
        draft->src[i] = with_value(work.wanted[i], insert_ahead_of(rw, (*index)++, move));
    }
    return true;
}

bool require_encodable(Rewrite *rw)
{
    for (uint32_t i = 0; i < rw->changes.count; i++)
        if (!encode_change(rw, &i))
            return false;
    return true;
}
