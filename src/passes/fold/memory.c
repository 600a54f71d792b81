/* Folding into instructions with no signature, which are mostly memory accesses. */
#include "passes/fold/fold.h"

static bool name_starts_with(const Inst *inst, Text prefix)
{
    return op_of(inst) == UNMODELLED && text_starts_with(*inst->name, prefix);
}

static bool is_buffer_access(const Inst *inst)
{
    return name_starts_with(inst, TEXT("BUFFER_")) || name_starts_with(inst, TEXT("TBUFFER_"));
}

/* A buffer access reads data, vaddr, its descriptor and soffset, in that order, and may lack the
 * first two. This is the descriptor's place, or src_count if it is not all there. */
static unsigned descriptor_index(const Inst *access)
{
    for (unsigned i = 0; i + 1U < access->src_count; i++)
        if (is_sgpr(access->src[i]) && operand_halves(access->src[i]) == 8)
            return i;
    return access->src_count;
}

/* t = move k; buffer_load ..., soffset t  ==>  buffer_load ..., soffset k */
static bool fold_buffer_offset(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *access = use->user;
    if (!is_buffer_access(access) || source_index(use) != descriptor_index(access) + 1 ||
        source_index(use) >= access->src_count)
        return false;
    Operand offset = folded_constant(def, use);
    if (!is_immediate(offset))
        return false;
    if (rw->target->generation >= GFX12 || !is_inline_constant(rw->target, TYPE_B32, offset.value))
        return refuse(rw, access, "soffset takes only an inline constant, and from gfx12 none");
    return rewrite_replace(rw, access, draft_with(rw, use, offset));
}

/* t = move %stack.n; buffer_load_offen t, stack, 0  ==>  buffer_load_offen %stack.n, stack, 0 */
static bool fold_slot_into_buffer(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *access = use->user;
    if (!is_buffer_access(access) || folded_constant(def, use).kind != OPERAND_FRAME_INDEX)
        return false;
    unsigned descriptor = descriptor_index(access);
    if (source_index(use) + 1 != descriptor || descriptor == access->src_count ||
        !text_contains(*access->name, TEXT("_OFFEN")))
        return false;
    if (!same_value(access->src[descriptor], physical_register(rw->function->scratch_descriptor)))
        return refuse(rw, access, "the descriptor is not the function's scratchRSrcReg");
    if (!same_value(access->src[descriptor + 1], immediate(0)))
        return refuse(rw, access, "soffset is not 0, so the address is not relative to the frame");
    return rewrite_replace(rw, access, draft_with(rw, use, folded_constant(def, use)));
}

/* The name of a scratch access's form with a scalar address: _SADDR goes before any _t16. */
static const Text *scalar_address_name(Rewrite *rw, Text name)
{
    bool is_true16 = text_strip_suffix(&name, TEXT("_t16"));
    Buffer renamed = {.arena = rw->function->arena};
    buffer_format(&renamed, "%.*s_SADDR%s", TEXT_ARGS(name), is_true16 ? "_t16" : "");
    Text *text = ARENA_NEW(rw->function->arena, Text);
    *text = buffer_text(&renamed);
    return text;
}

/* t = move %stack.n; scratch_load t  ==>  scratch_load_saddr %stack.n */
static bool fold_slot_into_scratch(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *access = use->user;
    bool is_store = name_starts_with(access, TEXT("SCRATCH_STORE_"));
    if (!is_store && !name_starts_with(access, TEXT("SCRATCH_LOAD_")))
        return false;
    Operand slot = folded_constant(def, use);
    /* A store's data comes first. The SVS form has a vector address and then a scalar one. */
    unsigned address = (unsigned)is_store + text_contains(*access->name, TEXT("_SVS"));
    if (slot.kind != OPERAND_FRAME_INDEX || source_index(use) != address)
        return false;
    Inst *draft = draft_with(rw, use, slot);
    if (!is_sgpr(*use->operand))
        draft->name = scalar_address_name(rw, *access->name);
    return rewrite_replace(rw, access, draft);
}

bool is_stored_data(const Use *use)
{
    const Inst *store = use->user;
    if (name_starts_with(store, TEXT("BUFFER_STORE_")) ||
        name_starts_with(store, TEXT("SCRATCH_STORE_")))
        return source_index(use) == 0;
    return source_index(use) == 1 && (name_starts_with(store, TEXT("GLOBAL_STORE_")) ||
                                      name_starts_with(store, TEXT("FLAT_STORE_")) ||
                                      name_starts_with(store, TEXT("DS_WRITE_B")));
}

/* Whether llc gives the instruction's sources classes. It folds nothing into the others. */
static bool has_classed_sources(const Inst *inst)
{
    switch (op_of(inst)) {
    case COPY:
    case PHI:
    case REG_SEQUENCE:
    case INSERT_SUBREG:
    case EXTRACT_SUBREG:
    case SUBREG_TO_REG:
    case KILL:
    case BUNDLE:
    case INLINEASM:
    case SI_RETURN_TO_EPILOG:
    case SI_CALL:
    case SI_TCRETURN:
        return false;
    default: /* a REG_SEQUENCE whose places overlap is not modelled, and is known by its name */
        return !name_starts_with(inst, TEXT("G_")) &&
               !name_starts_with(inst, TEXT("REG_SEQUENCE")) && !has_trait(inst, TRAIT_CALL);
    }
}

/* What such an operand may be is not known, except from the register that is there now. */
static const RegClass *class_known_to_fit(const Rewrite *rw, const Use *use)
{
    const RegClass *class = use->operand->reg->class;
    if (class->banks == BANK_SGPR || class->halves < 2)
        return class;
    bool takes_agprs = target_has(rw->target, FEATURE_GFX90A) && is_stored_data(use);
    if (!takes_agprs && class->halves == 2)
        return class;
    /* A tuple needs only the alignment that this GPU asks of all. */
    return class_for(rw->target, takes_agprs ? BANK_VGPR | BANK_AGPR : class->banks, class->halves);
}

/* t = copy x; store t  ==>  store x */
static bool fold_copy_of_same_class(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    if (!has_classed_sources(user) || source_index(use) >= user->src_count ||
        use->operand->flags & OPERAND_IMPLICIT)
        return false;
    Operand value = folded_value(def, use);
    if (!is_virtual(value) || !require_foldable(rw, def, value, user))
        return false;
    const RegClass *wanted = class_known_to_fit(rw, use);
    if (!wanted || !rewrite_narrow(rw, value, wanted))
        return refuse(rw, user, "%s may not be able to read a register of %s's class",
                      mention(rw, user), name_of(rw, value));
    return rewrite_replace(rw, user, draft_with(rw, use, value));
}

static const Rule rules[] = {
    {"fold-buffer-offset", "a buffer access takes an inline constant as its soffset",
     .at_use = fold_buffer_offset, .ops = FOLDABLE, .user_traits = TRAIT_GENERIC},
    {"fold-slot-into-buffer", "a buffer access to the stack takes a frame index as its address",
     .at_use = fold_slot_into_buffer, .ops = FOLDABLE, .user_traits = TRAIT_GENERIC},
    {"fold-slot-into-scratch", "a scratch access takes a frame index as its scalar address",
     .at_use = fold_slot_into_scratch, .ops = FOLDABLE, .user_traits = TRAIT_GENERIC},
    {"fold-copy-of-same-class", "an instruction that is not modelled reads a copy's source",
     .at_use = fold_copy_of_same_class, .ops = OPS(MOVE_OPS), .user_traits = TRAIT_GENERIC,
     .llc_horizon = LLC_EXEC_HORIZON},
};

const RuleSet fold_memory_rules = RULE_SET(rules);
