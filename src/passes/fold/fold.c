/* si-fold-operands: walks each move's uses, and gives them the move's source. */
#include "passes/fold/fold.h"

#include "passes/passes.h"

/* A register's part, if the move that defines it gives a constant. */
static Operand constant_of_move(const Inst *move, Subreg part)
{
    if (!move || !inst_is_move(move) || is_register(move->src[0]))
        return NO_OPERAND;
    bool is_whole = part.halves == operand_halves(move->dst[0]);
    Operand constant = operand_part(move->src[0], is_whole ? WHOLE_REGISTER : part);
    return is_immediate(constant) || is_symbolic(constant) ? constant : NO_OPERAND;
}

static Operand constant_of_sequence(const Inst *sequence, Subreg part)
{
    Operand source = sequence_part(sequence, part);
    return is_virtual(source) ? constant_of_move(def_of(source), source.sub) : NO_OPERAND;
}

Operand folded_constant(const Inst *def, const Use *use)
{
    Subreg part = use->operand->sub;
    return op_of(def) == REG_SEQUENCE ? constant_of_sequence(def, part)
                                      : constant_of_move(def, part);
}

Operand folded_value(const Inst *def, const Use *use)
{
    if (!inst_is_move(def) || !is_register(def->src[0]))
        return folded_constant(def, use);
    Operand source = value_of(def->src[0]), read = *use->operand;
    /* Instructions have no name for half an SGPR: a 16-bit source is given the whole register. */
    if (is_sgpr(source) && subreg_equal(source.sub, LO16) && source.reg->class->halves == 2)
        source.sub = WHOLE_REGISTER;
    bool reads_low_half = operand_halves(source) == 2 && operand_halves(read) == 1 &&
                          !read.sub.offset && (is_sgpr(source) || op_of(use->user) == COPY);
    bool reads_all = !read.sub.halves && operand_halves(source) == operand_halves(read);
    return (reads_all || reads_low_half) && (is_virtual(source) || is_stable(source)) ? source
                                                                                      : NO_OPERAND;
}

bool takes_two_moves(const Rewrite *rw, Operand result, Operand value)
{
    return operand_halves(result) == 4 && is_immediate(value) && !fits_unsigned(value.value, 31) &&
           !is_inline_constant(rw->target, TYPE_B64, value.value) &&
           !is_long_literal(rw->target, value.value);
}

bool is_named_source(const Use *use)
{
    return !has_trait(use->user, TRAIT_GENERIC) && source_index(use) < use->user->src_count;
}

Type type_read_by(const Use *use)
{
    return is_named_source(use) ? type_of_source(use->user, source_index(use)) : TYPE_NONE;
}

Inst *draft_with(Rewrite *rw, const Use *use, Operand value)
{
    Inst *draft = draft_copy(rw, use->user);
    draft->src[source_index(use)] = with_value(*use->operand, value);
    return draft;
}

const Pass fold_pass = {
    .name = "si-fold-operands",
    .summary = "fold constants, addresses and copies into their users, and form omod and clamp",
    .sets = SETS(&repair_rules, &fold_simplify_rules, &fold_agpr_rules, &fold_constant_rules,
                 &fold_move_rules, &fold_memory_rules, &fold_packed_rules, &fold_operand_rules,
                 &fold_frame_rules, &fold_carry_rules, &fold_cleanup_rules, &fold_output_rules),
    .walk = WALK_DEPTH_FIRST,
};
