/* What the files of gcn-dpp-combine share. */
#ifndef GCNOPT_PASSES_DPP_DPP_H
#define GCNOPT_PASSES_DPP_DPP_H

#include "rewrite/conditions.h"
#include "rewrite/match.h"

extern const RuleSet dpp_fold_rules, dpp_wide_rules;

/* The cases that the folding rules are named by. A fold goes by the last that it needs. */
typedef enum DppCase {
    DPP_EVERY_LANE,
    DPP_IDENTITY,
    DPP_UNDEFINED_OLD,
    DPP_OTHER_USER,
} DppCase;

/* ---- The move (move.c) ---- */

#define DPP_MOVES OPS(V_MOV_B32, V_MOV_B64, V_MOV_B64_DPP_PSEUDO)

static inline bool is_dpp_move(const Inst *inst)
{
    return form_is_dpp(inst->form) && inst->extra_count == 1 && op_is_among(op_of(inst), DPP_MOVES);
}

/* What a move gives in the lanes that it does not write. */
static inline Operand dpp_old(const Inst *move)
{
    return value_of(move->extra[0]);
}

static inline bool dpp_masks_nothing(Dpp dpp)
{
    return dpp.row_mask == 15 && dpp.bank_mask == 15;
}

static inline bool dpp_writes_every_lane(Dpp dpp)
{
    return dpp_masks_nothing(dpp) && dpp.bound_ctrl;
}

/* ---- Its users (users.c) ---- */

typedef struct DppFold {
    const Inst *move;
    Dpp dpp;     /* for the users */
    Operand old; /* for the users; NO_OPERAND if each is to keep its second source instead */
    DppCase needs;
} DppFold;

/* Gives a draft a DPP encoding, and then, if that form has one, its old value. */
void draft_set_dpp(Inst *draft, Encoding encoding, Dpp dpp);
void draft_keep_old(Rewrite *rw, Inst *draft, Operand old);

/* Stages the user of `use` as a DPP form that does the move itself. */
bool fold_into_user(Rewrite *rw, DppFold *fold, const Use *use);

#endif
