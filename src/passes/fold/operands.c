/* Folding into the sources of ALU instructions: in place, commuted, or under another opcode. */
#include "isa/meaning.h"
#include "passes/fold/fold.h"

/* A source of two words takes its high one from an immediate's low one. That only matters if the
 * high word is read, and the move put something else there. */
static bool require_same_words(Rewrite *rw, const Use *use, Operand value)
{
    Type type = type_read_by(use);
    if (!is_immediate(value) || (type != TYPE_PK_F32 && type != TYPE_PK_B32))
        return true;
    bool reads_high = use->operand->modifiers & (MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI);
    return !reads_high || meaning_of_immediate(type, value.value) == (uint64_t)value.value ||
           refuse(rw, use->user, "as an immediate, %s would have another high word",
                  name_of(rw, *use->operand));
}

/* The value for a named source, if there is one and it may be read there. */
static bool match_source_fold(Rewrite *rw, const Inst *def, const Use *use, Operand *value)
{
    if (!is_named_source(use))
        return false;
    *value = folded_value(def, use);
    return value->kind != OPERAND_NONE && require_same_words(rw, use, *value);
}

enum { ONE_MOVE, TWO_MOVES };

/* t = move x; op t, y  ==>  op x, y */
static bool fold_source(Rewrite *rw, const Inst *def, const Use *use)
{
    Operand value;
    if (!match_source_fold(rw, def, use, &value))
        return false;
    bool is_split =
        op_of(use->user) == V_MOV_B64_PSEUDO && takes_two_moves(rw, use->user->dst[0], value);
    if (!rewrite_choose_case(rw, is_split ? TWO_MOVES : ONE_MOVE))
        return false;
    Inst *draft = draft_with(rw, use, value);
    /* V_DIV_SCALE's first source must be one of the other two, so equal sources change together. */
    if (op_of(draft) == V_DIV_SCALE_F32 || op_of(draft) == V_DIV_SCALE_F64)
        FOR_EACH_SOURCE (source, draft)
            if (same_value(*source, *use->operand))
                *source = with_value(*source, value);
    return draft_fit_class(rw, draft, &draft->src[source_index(use)]) &&
           rewrite_replace(rw, use->user, draft);
}

/* t = move x; op y, t  ==>  reversed-op x, y
 * Only src0 of the e32 encoding takes an SGPR or a constant. */
static bool commute_to_fold(Rewrite *rw, const Inst *def, const Use *use)
{
    Operand value;
    if (use->user->form.encoding != ENCODING_E32 || source_index(use) != 1 ||
        !match_source_fold(rw, def, use, &value))
        return false;
    Inst *draft = draft_with(rw, use, value);
    if (!draft_commute(rw, draft))
        return refuse(rw, use->user, "%s has no reversed form on this GPU", mention(rw, use->user));
    return rewrite_replace(rw, use->user, draft);
}

Op untied_form_of(Op op)
{
    switch (op) {
    case V_MAC_F16:
        return V_MAD_F16;
    case V_MAC_F32:
        return V_MAD_F32;
    case V_FMAC_F16:
        return V_FMA_F16;
    case V_FMAC_F32:
        return V_FMA_F32;
    case V_FMAC_F64:
        return V_FMA_F64;
    case V_FMAC_LEGACY_F32:
        return V_FMA_LEGACY_F32;
    default:
        return UNMODELLED;
    }
}

/* t = move x; mac a, b, t  ==>  mad a, b, x
 * A MAC's accumulator is its result's register, so it can only be a VGPR. */
static bool untie_to_fold(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    Op untied = untied_form_of(op_of(user));
    Operand value;
    if (untied == UNMODELLED || user->form.encoding != ENCODING_E64 ||
        !match_source_fold(rw, def, use, &value))
        return false;
    Inst *draft = draft_with(rw, use, value);
    draft_set_form(rw, draft, untied, ENCODING_E64);
    return rewrite_replace(rw, user, draft);
}

/* loop { t = move k; mac a, b, t }  ==>  loop { s = move k; mad a, b, s }
 * An SGPR is not overwritten, so its move can then leave the loop. */
static bool untie_for_scalar(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    Op untied = untied_form_of(op_of(user));
    Operand addend = value_of(*use->operand);
    uint64_t value;
    if (untied == UNMODELLED || source_index(use) != 2 || user->form.encoding != ENCODING_E64 ||
        def->block != user->block || operand_halves(addend) < 2 ||
        !match_number(addend, type_read_by(use), &value) ||
        !flow_node(rewrite_flow(rw), user->block)->loop)
        return false;
    bool is_wide = operand_halves(addend) == 4;
    Operand scalar = rewrite_new_register(rw, class_for(rw->target, BANK_SGPR, is_wide ? 4 : 2));
    Operand constant = is_wide ? immediate((int64_t)value) : immediate32((uint32_t)value);
    scalar = rewrite_insert_before(rw, user, draft_move(rw, scalar, constant));
    Inst *draft = draft_with(rw, use, scalar);
    draft_set_form(rw, draft, untied, ENCODING_E64);
    return rewrite_replace(rw, user, draft);
}

/* t = move k; s_fmac a, b, t  ==>  s_fmaak a, b, k */
static bool fold_scalar_addend(Rewrite *rw, const Inst *def, const Use *use)
{
    Operand value = folded_constant(def, use);
    if (source_index(use) != 2 || !is_immediate(value))
        return false;
    Inst *draft = draft_with(rw, use, value);
    draft_set_form(rw, draft, S_FMAAK_F32, ENCODING_FIXED);
    return rewrite_replace(rw, use->user, draft);
}

/* t = move k; s_fmac a, t, c  ==>  s_fmamk a, k, c
 * It is the same size, and frees the result from the accumulator's register. */
static bool fold_scalar_factor(Rewrite *rw, const Inst *def, const Use *use)
{
    Operand value = folded_constant(def, use);
    if (source_index(use) > 1 || !is_immediate(value))
        return false;
    if (is_inline_constant(rw->target, TYPE_F32, value.value))
        return refuse(rw, use->user, "an inline constant fits the shorter S_FMAC");
    Inst *draft = draft_with(rw, use, value);
    if (source_index(use) == 0)
        draft_commute(rw, draft);
    draft_set_form(rw, draft, S_FMAMK_F32, ENCODING_FIXED);
    return rewrite_replace(rw, use->user, draft);
}

/* t = move k; s_setreg t  ==>  s_setreg_imm32 k */
static bool fold_into_setreg(Rewrite *rw, const Inst *def, const Use *use)
{
    Op op = op_of(use->user);
    if (source_index(use) != 0)
        return false;
    Operand value = folded_constant(def, use);
    if (!is_immediate(value))
        return false;
    Inst *draft = draft_with(rw, use, value);
    draft_set_form(rw, draft, op == S_SETREG_B32 ? S_SETREG_IMM32_B32 : S_SETREG_IMM32_B32_mode,
                   ENCODING_FIXED);
    return rewrite_replace(rw, use->user, draft);
}

enum { ALL_EQUAL, SOME_DIFFER };

static bool is_splat(const Inst *sequence)
{
    for (unsigned i = 1; i < pair_count(sequence); i++)
        if (!same_value(origin_of(pair_value(sequence, i)), origin_of(pair_value(sequence, 0))))
            return false;
    return true;
}

/* t = sequence j, k; op t  ==>  op (k << 32 | j) */
static bool fold_constant_pair(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *sequence = op_of(def) == COPY ? def_of(def->src[0]) : def;
    Type type = type_read_by(use);
    uint64_t value = 0;
    if ((type != TYPE_B64 && type != TYPE_F64) || !sequence || op_of(sequence) != REG_SEQUENCE ||
        !match_constant64(value_of(*use->operand), &value) ||
        !rewrite_choose_case(rw, is_splat(sequence) ? ALL_EQUAL : SOME_DIFFER))
        return false;
    if (!is_inline_constant(rw->target, type, (int64_t)value))
        return refuse(rw, sequence, "the pair %s is not an inline constant",
                      name_of(rw, *use->operand));
    return rewrite_replace(rw, use->user, draft_with(rw, use, immediate((int64_t)value)));
}

/* t = copy x; op t.part  ==>  op x.part */
static bool fold_register_part(Rewrite *rw, const Inst *def, const Use *use)
{
    Subreg part = use->operand->sub;
    if (!part.halves ||
        !(is_named_source(use) || (op_of(use->user) == COPY && source_index(use) == 0)))
        return false;
    Operand value = op_of(def) == REG_SEQUENCE ? sequence_part(def, part)
                    : inst_is_move(def)        ? operand_part(def->src[0], part)
                                               : NO_OPERAND;
    if (!is_virtual(value) || operand_halves(value) != part.halves)
        return false;
    Inst *draft = draft_with(rw, use, value);
    return draft_fit_class(rw, draft, &draft->src[source_index(use)]) &&
           rewrite_replace(rw, use->user, draft);
}

static const Rule rules[] = {
    {"fold-scalar-factor", "S_FMAC by a literal becomes S_FMAMK", .at_use = fold_scalar_factor,
     .ops = FOLDABLE, .users = OPS(S_FMAC_F32), .scope = RULE_NOT_IN_LLC},
    {"fold-splat", "a pair of equal constants becomes one inline constant",
     .at_use = fold_constant_pair, .ops = OPS(COPY, REG_SEQUENCE), .case_id = ALL_EQUAL},
    {"fold-constant-pair", "a pair of constants becomes one 64-bit inline constant",
     .at_use = fold_constant_pair, .ops = OPS(COPY, REG_SEQUENCE), .case_id = SOME_DIFFER,
     .scope = RULE_NOT_IN_LLC},
    {"fold-source", "a source takes the constant or register that it was moved from",
     .at_use = fold_source, .ops = FOLDABLE, .user_traits = TRAIT_VALU | TRAIT_SALU,
     .llc_exec_scan = LLC_EXEC_SCAN},
    {"fold-into-wide-move", "the same, for a 64-bit constant that then takes two moves",
     .at_use = fold_source, .ops = FOLDABLE, .case_id = TWO_MOVES, .scope = RULE_NOT_IN_LLC},
    {"commute-to-fold", "exchange the sources of an e32 instruction so that a fold fits",
     .at_use = commute_to_fold, .ops = FOLDABLE, .user_traits = TRAIT_VALU,
     .llc_exec_scan = LLC_EXEC_SCAN},
    {"untie-to-fold", "MAC becomes MAD, and FMAC becomes FMA, so that a fold fits",
     .at_use = untie_to_fold, .ops = FOLDABLE, .user_traits = TRAIT_TIED,
     .llc_exec_scan = LLC_EXEC_SCAN},
    {"untie-for-scalar", "in a loop, a MAC's constant addend moves to an SGPR",
     .at_use = untie_for_scalar, .ops = FOLDABLE, .user_traits = TRAIT_TIED,
     .scope = RULE_NOT_IN_LLC},
    {"fold-scalar-addend", "S_FMAC of a constant becomes S_FMAAK", .at_use = fold_scalar_addend,
     .ops = FOLDABLE, .users = OPS(S_FMAC_F32)},
    {"fold-into-setreg", "S_SETREG of a constant becomes S_SETREG_IMM32",
     .at_use = fold_into_setreg, .ops = FOLDABLE, .users = OPS(S_SETREG_B32, S_SETREG_B32_mode)},
    {"fold-register-part", "a subregister is read from where it was copied or assembled from",
     .at_use = fold_register_part, .ops = OPS(COPY, REG_SEQUENCE), .scope = RULE_NOT_IN_LLC},
};

const RuleSet fold_operand_rules = RULE_SET(rules);
