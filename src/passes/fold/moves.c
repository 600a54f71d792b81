/* Folding into copies and lane reads, which become moves themselves. */
#include "passes/fold/fold.h"

static bool is_copied(const Use *use)
{
    return inst_is_move(use->user) && source_index(use) == 0;
}

enum { PLAIN_CONSTANT, ANY_CONSTANT };

/* t = move k; r = copy t  ==>  r = move k */
static bool copy_of_constant(Rewrite *rw, const Inst *def, const Use *use)
{
    if (!is_copied(use))
        return false;
    Operand value = folded_constant(def, use), result = use->user->dst[0];
    if (value.kind == OPERAND_NONE || operand_halves(result) > operand_halves(*use->operand))
        return false;
    if (is_physical(result) && (operand_banks(result) & operand_banks(def->dst[0])))
        return refuse(rw, use->user, "the register coalescer will put the constant in %s",
                      name_of(rw, result));
    if (operand_halves(result) == 1)
        value = operand_part(value, LO16);
    bool is_other = op_of(def) == V_ACCVGPR_WRITE_B32 ||
                    (!(operand_banks(result) & BANK_AGPR) && takes_two_moves(rw, result, value));
    if (!rewrite_choose_case(rw, is_other ? ANY_CONSTANT : PLAIN_CONSTANT))
        return false;
    Inst *move = value.kind == OPERAND_NONE ? NULL : draft_move(rw, result, value);
    if (!move)
        return refuse(rw, use->user, "no instruction moves that constant into %s",
                      name_of(rw, result));
    return rewrite_replace(rw, use->user, move);
}

/* llc makes the copy a move before it finds that the constant does not fit, and leaves it so. */
static bool copy_to_move(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *copy = use->user;
    Operand result = copy->dst[0];
    if (!is_copied(use) || op_of(def) == V_ACCVGPR_WRITE_B32 ||
        folded_constant(def, use).kind == OPERAND_NONE ||
        (is_physical(result) && (operand_banks(result) & operand_banks(def->dst[0]))))
        return false;
    Inst *move = draft_move(rw, result, immediate(0));
    if (!move || signature_of(move)->dst_slot == SLOT_VGPR_OR_AGPR)
        return false;
    move->src[0] = *use->operand;
    return draft_fit_class(rw, move, move->src) && rewrite_replace(rw, copy, move);
}

/* t = copy x; r = copy t  ==>  r = copy x */
static bool copy_of_copy(Rewrite *rw, const Inst *def, const Use *use)
{
    if (!is_copied(use) || !is_virtual(use->user->dst[0]))
        return false;
    if (!inst_is_move(def))
        return refuse(rw, def, "%s does not just pass its source on", mention(rw, def));
    Operand value = folded_value(def, use);
    if (!is_register(value))
        return false;
    return rewrite_replace(rw, use->user, draft_with(rw, use, value));
}

/* t = move x; r = readlane t  ==>  r = move x, for a constant or an SGPR */
static bool read_uniform_lane(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *read = use->user;
    if (source_index(use) != 0)
        return false;
    Operand value = folded_value(def, use);
    if (value.kind == OPERAND_NONE || (is_register(value) && !is_sgpr(value)))
        return false;
    return rewrite_replace(rw, read, draft_move(rw, read->dst[0], value));
}

static const Rule rules[] = {
    {"copy-of-constant", "a copy of a constant becomes a move of it", .at_use = copy_of_constant,
     .ops = FOLDABLE, .users = OPS(COPY), .case_id = PLAIN_CONSTANT},
    {"copy-of-any-constant", "the same, of one that takes two moves or is in an AGPR",
     .at_use = copy_of_constant, .ops = FOLDABLE, .users = OPS(COPY), .case_id = ANY_CONSTANT,
     .scope = RULE_NOT_IN_LLC},
    {"copy-to-move", "the copy becomes a move even if the constant does not fit",
     .at_use = copy_to_move, .ops = OPS(MOVE_OPS), .users = OPS(COPY), .scope = RULE_LLC_HABIT},
    {"copy-of-copy", "a copy of a copy reads the first one's source", .at_use = copy_of_copy,
     .ops = OPS(COPY), .users = OPS(COPY), .llc_exec_scan = LLC_EXEC_SCAN},
    {"read-uniform-lane", "a lane read of a constant or an SGPR becomes a scalar move",
     .at_use = read_uniform_lane, .ops = FOLDABLE,
     .users = OPS(V_READFIRSTLANE_B32, V_READLANE_B32), .llc_exec_scan = LLC_EXEC_SCAN},
};

const RuleSet fold_move_rules = RULE_SET(rules);
