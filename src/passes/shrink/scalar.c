/* Scalar arithmetic and compares with a literal, and the forms that hold the constant in the
 * instruction's own word. Most of those write their result over their source. */
#include "base/bits.h"
#include "passes/shrink/shrink.h"

/* `variable op constant`, in either order. */
typedef struct WithLiteral {
    Operand variable;
    uint32_t constant;
} WithLiteral;

static bool match_with_literal(const Rewrite *rw, const Inst *inst, WithLiteral *match)
{
    unsigned side = is_register(inst->src[0]);
    if (!is_register(inst->src[1 - side]) || !has_literal_at(rw, inst, side))
        return false;
    *match = (WithLiteral){inst->src[1 - side], (uint32_t)inst->src[side].value};
    return true;
}

static bool is_in_place(const Inst *inst, WithLiteral match)
{
    return same_value(inst->dst[0], match.variable);
}

static bool require_in_place(Rewrite *rw, const Inst *inst, WithLiteral match)
{
    return is_in_place(inst, match) ||
           refuse(rw, inst, "the short form would write over %s, and the result is %s",
                  name_of(rw, match.variable), name_of(rw, inst->dst[0]));
}

/* Makes it `op variable, constant`, for an operation with the same results. */
static Inst *edit_operation(Rewrite *rw, const Inst *inst, Op op, Operand variable,
                            uint32_t constant)
{
    Inst *draft = rewrite_edit(rw, inst);
    draft_set_form(rw, draft, op, ENCODING_FIXED);
    draft->src[0] = variable;
    draft->src[1] = immediate32(constant);
    return draft;
}

/* ---- Sixteen-bit constants ---- */

/* x = s_add x, k  ==>  x = s_addk x, k; and the same for a multiply
 * Both adds set SCC on signed overflow. */
static bool short_constant_in_place(Rewrite *rw, const Inst *inst)
{
    WithLiteral match;
    if (!match_with_literal(rw, inst, &match) || !require_in_place(rw, inst, match))
        return false;
    rewrite_vouch_for(rw, STATE_SCC);
    return edit_operation(rw, inst, op_of(inst) == S_ADD_I32 ? S_ADDK_I32 : S_MULK_I32,
                          match.variable, match.constant);
}

/* x = disjoint s_or x, k  ==>  x = s_addk x, k
 * They set SCC differently, so commit refuses this where SCC is read. */
static bool disjoint_or_to_addk(Rewrite *rw, const Inst *inst)
{
    WithLiteral match;
    if (!match_with_literal(rw, inst, &match) || !is_in_place(inst, match))
        return false;
    if (!(inst->flags & INST_DISJOINT))
        return refuse(rw, inst, "an OR is an add only if it is flagged disjoint");
    edit_operation(rw, inst, S_ADDK_I32, match.variable, match.constant)->flags &=
        ~(uint32_t)INST_DISJOINT;
    return true;
}

static bool is_long_scalar_compare(const Inst *inst)
{
    return has_trait(inst, TRAIT_SALU) && signature_of(inst)->src_slot[1] != SLOT_SIMM16;
}

/* s_cmp x, k  ==>  s_cmpk x, k
 * A signed compare extends k with its sign, an unsigned one with zeros. Equality can be either. */
static bool compare_short_constant(Rewrite *rw, const Inst *inst)
{
    WithLiteral match;
    if (!is_long_scalar_compare(inst) || type_of_source(inst, 0) != TYPE_B32 ||
        !match_with_literal(rw, inst, &match))
        return false;
    Predicate predicate;
    op_predicate(is_register(inst->src[0]) ? op_of(inst) : operations[op_of(inst)].swapped,
                 &predicate);
    if (predicate.relations == RELATION_EQUAL ||
        predicate.relations == (RELATION_LESS | RELATION_GREATER))
        predicate.is_signed = fits_signed((int32_t)match.constant, 16);
    return edit_operation(rw, inst, scalar_compare_k_for(predicate), match.variable,
                          match.constant);
}

/* ---- Masks ---- */

/* The bits that an AND or an OR with this constant changes. */
static uint32_t changed_bits(const Inst *inst, WithLiteral match)
{
    return op_of(inst) == S_AND_B32 ? ~match.constant : match.constant;
}

static bool changes_one_bit(const Inst *inst, WithLiteral match)
{
    return op_of(inst) != S_XOR_B32 && is_power_of_two(changed_bits(inst, match));
}

/* x = s_and x, ~(1 << n)  ==>  x = s_bitset0 n, x; and s_or of 1 << n likewise
 * S_BITSET leaves SCC alone, so commit refuses this where SCC is read. */
static bool set_one_bit(Rewrite *rw, const Inst *inst)
{
    WithLiteral match;
    if (!match_with_literal(rw, inst, &match) || !changes_one_bit(inst, match) ||
        !require_in_place(rw, inst, match))
        return false;
    Inst *draft = DRAFT(rw, op_of(inst) == S_AND_B32 ? S_BITSET0_B32 : S_BITSET1_B32,
                        immediate(trailing_zeros(changed_bits(inst, match))), match.variable);
    draft->src[1].flags = match.variable.flags & (OPERAND_KILLED | OPERAND_UNDEF);
    draft->flags = inst->flags;
    for (unsigned i = 0; i < inst->extra_count; i++)
        draft_add_extra(rw, draft, inst->extra[i]);
    return rewrite_replace(rw, inst, draft);
}

/* x = s_and x, k  ==>  x = s_andn2 x, ~k, if ~k is inline; and OR and XOR likewise
 * All six set SCC if the result is not zero. */
static bool invert_mask(Rewrite *rw, const Inst *inst)
{
    WithLiteral match;
    if (!match_with_literal(rw, inst, &match) || !require_inline_inverse(rw, match.constant) ||
        !require_in_place(rw, inst, match))
        return false;
    Op op = op_of(inst) == S_AND_B32  ? S_ANDN2_B32
            : op_of(inst) == S_OR_B32 ? S_ORN2_B32
                                      : S_XNOR_B32;
    rewrite_vouch_for(rw, STATE_SCC);
    edit_operation(rw, inst, op, match.variable, ~match.constant)->flags &=
        ~(uint32_t)INST_DISJOINT;
    return true;
}

/* ---- Before allocation ---- */

/* Whether it could shrink if its result and its source had one register. An add or a multiply of
 * two registers counts, since one may yet be replaced by a constant or a frame offset. */
static bool gains_in_place(Rewrite *rw, const Inst *inst, Operand *variable)
{
    *variable = inst->src[!is_register(inst->src[0])];
    if (op_of(inst) == S_ADD_I32 || op_of(inst) == S_MUL_I32)
        return is_register(*variable);
    WithLiteral match;
    if (!match_with_literal(rw, inst, &match))
        return false;
    if (is_inline_word(rw->target, ~match.constant))
        return true;
    if (!changes_one_bit(inst, match))
        return refuse(rw, NULL, "no shorter form takes %d, even in place", (int32_t)match.constant);
    return (inst->dst[1].flags & OPERAND_DEAD) ||
           refuse(rw, NULL, "SCC is read, and S_BITSET would not write it");
}

/* y = op x, k: y and x each prefer the other's register */
static bool hint_in_place(Rewrite *rw, const Inst *inst)
{
    Operand result = inst->dst[0], variable;
    if (!is_virtual(result) || !gains_in_place(rw, inst, &variable))
        return false;
    bool is_new = prefer_register(rw, result, variable);
    return prefer_register(rw, variable, result) || is_new;
}

/* ---- Habits ---- */

/* llc moves a constant to the right before it knows whether a short form will take it. */
static bool constant_to_the_right(Rewrite *rw, const Inst *inst)
{
    if (is_register(inst->src[0]))
        return false;
    bool looks = has_trait(inst, TRAIT_COMPARE)
                     ? is_long_scalar_compare(inst) && rw->target->generation < GFX12
                     : is_register(inst->src[1]);
    return looks && draft_commute(rw, rewrite_edit(rw, inst));
}

#define ARITHMETIC S_ADD_I32, S_MUL_I32
#define BITWISE S_AND_B32, S_OR_B32, S_XOR_B32

static const Rule rules[] = {
    {"short-constant-in-place", "a scalar add or multiply becomes S_ADDK or S_MULK",
     .at_inst = short_constant_in_place, .ops = OPS(ARITHMETIC)},
    {"compare-short-constant", "a scalar compare with a 16-bit constant becomes S_CMPK",
     .at_inst = compare_short_constant, .traits = TRAIT_COMPARE},
    {"set-one-bit", "a scalar AND or OR that changes one bit becomes S_BITSET",
     .at_inst = set_one_bit, .ops = OPS(S_AND_B32, S_OR_B32)},
    {"invert-mask", "a scalar mask becomes the inverse of an inline constant",
     .at_inst = invert_mask, .ops = OPS(BITWISE)},
    {"disjoint-or-to-addk", "a scalar OR that is flagged disjoint becomes S_ADDK",
     .at_inst = disjoint_or_to_addk, .ops = OPS(S_OR_B32), .scope = RULE_NOT_IN_LLC},
    {"hint-in-place", "a scalar result and its source ask for one register",
     .at_inst = hint_in_place, .ops = OPS(ARITHMETIC, BITWISE)},
    {"constant-to-the-right", "a scalar add, multiply or compare has its constant second",
     .at_inst = constant_to_the_right, .ops = OPS(ARITHMETIC), .traits = TRAIT_COMPARE,
     .scope = RULE_LLC_HABIT},
};

const RuleSet shrink_scalar_rules = RULE_SET(rules);
