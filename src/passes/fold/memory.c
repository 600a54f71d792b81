/* Folding into instructions with no signature, which are mostly memory accesses. */
#include "ir/memory.h"
#include "passes/fold/fold.h"

static bool has_format(const Inst *inst, MemoryFormat format)
{
    return memory_op_of(inst)->format == format;
}

/* t = move k; buffer_load ..., soffset t  ==>  buffer_load ..., soffset k */
static bool fold_buffer_offset(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *access = use->user;
    if (!has_format(access, FORMAT_BUFFER) || !is_memory_source(use, MEMORY_SOFFSET))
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
    const Operand *soffset = memory_source(access, MEMORY_SOFFSET);
    if (memory_op_of(access)->mode != BUFFER_OFFEN || !is_memory_source(use, MEMORY_VADDR) ||
        !soffset || folded_constant(def, use).kind != OPERAND_FRAME_INDEX)
        return false;
    if (!uses_scratch_descriptor(rw->function, access))
        return refuse(rw, access, "the descriptor is not the function's scratchRSrcReg");
    if (!same_value(*soffset, immediate(0)))
        return refuse(rw, access, "soffset is not 0, so the address is not relative to the frame");
    return rewrite_replace(rw, access, draft_with(rw, use, folded_constant(def, use)));
}

/* t = move %stack.n; scratch_load t  ==>  scratch_load_saddr %stack.n */
static bool fold_slot_into_scratch(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *access = use->user;
    if (!has_format(access, FORMAT_SCRATCH))
        return false;
    Operand slot = folded_constant(def, use);
    const Unmodelled *scalar_form = access->unmodelled->scalar_form;
    if (slot.kind != OPERAND_FRAME_INDEX ||
        !is_memory_source(use, scalar_form ? MEMORY_VADDR : MEMORY_SADDR))
        return false;
    Inst *draft = draft_with(rw, use, slot);
    if (scalar_form)
        draft->unmodelled = scalar_form;
    return rewrite_replace(rw, access, draft);
}

bool is_stored_data(const Use *use)
{
    const MemoryOp *op = memory_op_of(use->user);
    /* DS_WRITE2's two elements must be in one bank, and a spill's opcode names its bank. */
    return op->kind == ACCESS_STORE && is_memory_source(use, MEMORY_DATA) &&
           !memory_op_has(op, MEMORY_DATA1) && op->format != FORMAT_SMEM &&
           op->format != FORMAT_SPILL;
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
    case INLINEASM_BR:
    case SI_RETURN_TO_EPILOG:
    case SI_CALL:
    case SI_TCRETURN:
        return false;
    default:
        return !is_of_family(inst, FAMILY_UNCLASSED) && !has_trait(inst, TRAIT_CALL);
    }
}

/* What such an operand may be is not known, except from the register that is there now. */
static const RegClass *class_known_to_fit(const Rewrite *rw, const Use *use)
{
    const RegClass *class = use->operand->reg->class;
    if (has_format(use->user, FORMAT_SMEM) && is_memory_source(use, MEMORY_DATA) &&
        class->halves == 2)
        return class_within(2, MEMBERS_SCALAR & ~(MEMBERS_EXEC | MEMBER_M0));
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
    if (!is_virtual(value))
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
     .llc_exec_scan = LLC_EXEC_SCAN},
};

const RuleSet fold_memory_rules = RULE_SET(rules);
