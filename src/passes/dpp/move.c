/* A DPP move goes into all its users or into none. Where the move writes nothing, because of its
 * masks or because the other lane is off, a user computes on the move's old value. Its DPP form
 * would not run there at all, so what that old value is decides how to fold. */
#include "passes/dpp/dpp.h"

/* ---- The old value ---- */

static bool is_left_out_of_sequence(Operand part)
{
    const Inst *def = def_of(part);
    if (op_of(def) != REG_SEQUENCE || !part.sub.halves)
        return false;
    for (unsigned i = 0; i < pair_count(def); i++)
        if (subreg_overlap(sequence_place(def, i), part.sub))
            return false;
    return true;
}

static bool holds_nothing(Operand value)
{
    for (unsigned i = 0; i < LONGEST_CHAIN && def_of(value); i++, value = copied_from(value))
        if (op_of(def_of(value)) == IMPLICIT_DEF || is_left_out_of_sequence(value))
            return true;
    return is_undefined_value(value);
}

/* The same, even if it were not flagged undef. */
static bool register_holds_nothing(Operand value)
{
    if (is_virtual(value) && value.reg->def)
        value.flags &= (uint8_t)~OPERAND_UNDEF;
    return holds_nothing(value);
}

/* An old value that holds nothing, to be read again. It is flagged undef just where no def of it
 * comes first. */
static Operand reread_undefined(Rewrite *rw, const Inst *move)
{
    Operand old = dpp_old(move);
    const Inst *def = is_virtual(old) ? old.reg->def : NULL;
    if (def && op_of(def) == IMPLICIT_DEF && def->block == move->block &&
        order_precedes(rewrite_order(rw), def, move))
        old.flags &= (uint8_t)~OPERAND_UNDEF;
    else if (def_of(old) && is_left_out_of_sequence(old))
        old.flags |= OPERAND_UNDEF;
    return old;
}

/* Whether the old value is this constant in every lane of the move. */
static bool match_old(Rewrite *rw, const Inst *move, uint64_t *value)
{
    match_origin(rw, dpp_old(move));
    return match_number(dpp_old(move), type_of_result(move), value);
}

/* Has the users write every lane, with 0 for a source that is missing. An old value that holds
 * nothing spares the allocator a copy. */
static void write_every_lane(Rewrite *rw, DppFold *fold)
{
    fold->dpp = (Dpp){fold->dpp.control, .row_mask = 15, .bank_mask = 15, .bound_ctrl = 1};
    if (register_holds_nothing(dpp_old(fold->move))) {
        fold->old = reread_undefined(rw, fold->move);
        return;
    }
    Operand result = rewrite_new_register(rw, fold->move->dst[0].reg->class);
    fold->old =
        rewrite_insert_before(rw, fold->move, draft_generic(rw, IMPLICIT_DEF, result, NULL, 0));
}

static DppFold plan_fold(Rewrite *rw, const Inst *move)
{
    DppFold fold = {.move = move, .dpp = move->dpp};
    uint64_t old = 0;
    bool is_constant = !dpp_writes_every_lane(move->dpp) && match_old(rw, move, &old);
    if (dpp_writes_every_lane(move->dpp) || (is_constant && !old && dpp_masks_nothing(move->dpp))) {
        write_every_lane(rw, &fold);
    } else if (holds_nothing(dpp_old(move))) {
        fold.needs = DPP_UNDEFINED_OLD;
        write_every_lane(rw, &fold);
    } else if (is_constant && !old) {
        /* Skipping a lane now does the same as reading 0 there. */
        fold.needs = DPP_IDENTITY;
        fold.dpp.bound_ctrl = 0;
    } else {
        fold.needs = move->dpp.bound_ctrl ? DPP_OTHER_USER : DPP_IDENTITY;
    }
    return fold;
}

/* ---- The uses ---- */

/* The users of a tuple take the move too, if they read just the part that it fills. */
static bool fold_through_sequence(Rewrite *rw, DppFold *fold, const Use *use)
{
    const Inst *sequence = use->user;
    Subreg place = sequence_place(sequence, source_index(use) / 2);
    if (!require_stable(rw, sequence, sequence->dst[0]))
        return false;
    if (rewrite_staged(rw, sequence))
        return refuse(rw, sequence, "%s holds the moved value twice", mention(rw, sequence));
    const Reg *tuple = sequence->dst[0].reg;
    if (!tuple->use_count)
        return false;
    if (tuple->use_count > MANY_OPERANDS)
        return refuse(rw, sequence, "%s has too many users", name_of(rw, sequence->dst[0]));
    bool is_still_read = false;
    FOR_EACH_USE (part, tuple) {
        if (!subreg_overlap(operand_extent(*part->operand), place))
            is_still_read = true;
        else if (!subreg_equal(part->operand->sub, place))
            return refuse(rw, part->user, "%s reads more of %s than was moved",
                          mention(rw, part->user), name_of(rw, sequence->dst[0]));
        else if (!fold_into_user(rw, fold, part))
            return false;
    }
    if (!is_still_read)
        return rewrite_erase(rw, sequence);
    rewrite_edit(rw, sequence)->src[source_index(use)].flags = OPERAND_UNDEF;
    rewrite_revalue(rw, tuple);
    return true;
}

/* d = move_dpp old, x; op d, y  ==>  op_dpp x, y */
static bool fold_move(Rewrite *rw, const Inst *move)
{
    if (!is_dpp_move(move) || !require_stable(rw, move, move->dst[0]) ||
        !is_virtual(move->dst[0]) || !move->dst[0].reg->use_count ||
        !require_stable(rw, move, move->src[0]) || !require_stable(rw, move, dpp_old(move)))
        return false;
    DppFold fold = plan_fold(rw, move);
    if (!rewrite_choose_case(rw, fold.needs))
        return false;
    FOR_EACH_USE (use, move->dst[0].reg) {
        if (use->operand->sub.halves)
            return refuse(rw, use->user, "%s reads only a part of what was moved",
                          mention(rw, use->user));
        if (op_of(use->user) == REG_SEQUENCE ? !fold_through_sequence(rw, &fold, use)
                                             : !fold_into_user(rw, &fold, use))
            return false;
    }
    return rewrite_choose_case(rw, fold.needs) && rewrite_erase(rw, move);
}

#define FOLD(name, summary, ...) \
    {name, summary, .at_inst = fold_move, .ops = DPP_MOVES, .case_id = __VA_ARGS__}

static const Rule rules[] = {
    FOLD("dpp-into-users", "a DPP move that writes every lane, or leaves 0, goes into its users",
         DPP_EVERY_LANE),
    FOLD("dpp-over-identity", "the same, if its old value is the identity of each user",
         DPP_IDENTITY),
    FOLD("dpp-over-undefined", "the same, if its old value is undefined", DPP_UNDEFINED_OLD,
         .scope = RULE_NOT_IN_LLC),
    FOLD("dpp-into-other-users",
         "the same, into a select, a carry or a MAC, or over the other source of a min or max",
         DPP_OTHER_USER, .scope = RULE_NOT_IN_LLC),
};

const RuleSet dpp_fold_rules = RULE_SET(rules);
