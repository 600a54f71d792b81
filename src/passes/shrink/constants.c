/* Moves and multiply-adds of a literal, which have shorter forms once registers are allocated. */
#include "base/bits.h"
#include "passes/shrink/shrink.h"

/* ---- Moves ---- */

/* The literal that a move gives. The e64 form is left until it has shrunk. */
static bool match_literal_move(const Rewrite *rw, const Inst *move, uint32_t *value)
{
    Encoding encoding = move->form.encoding;
    if (encoding == ENCODING_E64 || form_selects(move->form) || !has_literal_at(rw, move, 0))
        return false;
    *value = (uint32_t)move->src[0].value;
    return true;
}

/* Later passes fold a plain move, and the allocator repeats one rather than spill it. */
static bool replace_move(Rewrite *rw, const Inst *move, Op op, uint32_t source)
{
    if ((is_virtual(move->dst[0]) || op_of(move) == V_MOV_B32) && !require_allocated(rw))
        return false;
    Inst *draft = rewrite_edit(rw, move);
    draft_set_form(rw, draft, op, move->form.encoding);
    draft->src[0] = immediate32(source);
    return true;
}

/* s_mov k  ==>  s_movk k, if k is a signed 16-bit number */
static bool move_short_constant(Rewrite *rw, const Inst *move)
{
    uint32_t value = 0;
    if (!match_literal_move(rw, move, &value))
        return false;
    if (fits_signed((int32_t)value, 16))
        return replace_move(rw, move, S_MOVK_I32, value);
    return value <= UINT16_MAX &&
           refuse(rw, NULL, "%u is too large for S_MOVK, which extends the sign of 16 bits", value);
}

/* v_mov k  ==>  v_not ~k, if ~k is inline. S_NOT would write SCC. */
static bool move_inverted_constant(Rewrite *rw, const Inst *move)
{
    uint32_t value = 0;
    return match_literal_move(rw, move, &value) && require_inline_inverse(rw, value) &&
           replace_move(rw, move, V_NOT_B32, ~value);
}

/* mov k  ==>  brev reverse(k), if reverse(k) is inline */
static bool move_reversed_constant(Rewrite *rw, const Inst *move)
{
    uint32_t value = 0;
    Op reverse = op_of(move) == S_MOV_B32 ? S_BREV_B32 : V_BFREV_B32;
    return match_literal_move(rw, move, &value) &&
           is_inline_word(rw->target, reverse_bits(value)) &&
           replace_move(rw, move, reverse, reverse_bits(value));
}

/* ---- Multiply-adds ---- */

typedef struct MultiplyAdd {
    Op general, with_addend, with_factor;
} MultiplyAdd;

static const MultiplyAdd *multiply_add_of(Op op)
{
    static const MultiplyAdd families[] = {{V_MAD_F32, V_MADAK_F32, V_MADMK_F32},
                                           {V_MAD_F16, V_MADAK_F16, V_MADMK_F16},
                                           {V_FMA_F32, V_FMAAK_F32, V_FMAMK_F32},
                                           {V_FMA_F16, V_FMAAK_F16, V_FMAMK_F16},
                                           {V_FMA_F64, V_FMAAK_F64, V_FMAMK_F64}};
    const MultiplyAdd *family = families;
    while (family->general != op)
        family++;
    return family;
}

static bool replace_multiply_add(Rewrite *rw, const Inst *inst, Op op, bool commutes)
{
    if (!require_allocated(rw) || !require_no_modifiers(rw, inst))
        return false;
    Inst *draft = rewrite_edit(rw, inst);
    if (commutes) {
        draft_commute(rw, draft);
        draft->dst[0].flags &= (uint8_t)~OPERAND_RENAMABLE; /* as llc writes it */
    }
    draft_set_form(rw, draft, op, ENCODING_FIXED);
    return true;
}

/* fma a, b, k  ==>  fmaak a, b, k; b must be a VGPR */
static bool literal_addend(Rewrite *rw, const Inst *inst)
{
    return has_literal_at(rw, inst, 2) &&
           replace_multiply_add(rw, inst, multiply_add_of(op_of(inst))->with_addend,
                                !is_vgpr(inst->src[1]));
}

/* fma a, k, c  ==>  fmamk a, k, c; c must be a VGPR */
static bool literal_factor(Rewrite *rw, const Inst *inst)
{
    bool is_second = has_literal_at(rw, inst, 1);
    return (is_second || has_literal_at(rw, inst, 0)) &&
           replace_multiply_add(rw, inst, multiply_add_of(op_of(inst))->with_factor, !is_second);
}

#define MULTIPLY_ADDS OPS(V_MAD_F32, V_MAD_F16, V_FMA_F32, V_FMA_F16, V_FMA_F64)

static const Rule rules[] = {
    {"move-short-constant", "a scalar move of a 16-bit constant becomes S_MOVK",
     .at_inst = move_short_constant, .ops = OPS(S_MOV_B32)},
    {"move-inverted-constant", "a vector move of a literal becomes the NOT of an inline constant",
     .at_inst = move_inverted_constant, .ops = OPS(V_MOV_B32)},
    {"move-reversed-constant", "a move of a literal becomes the bit reversal of an inline constant",
     .at_inst = move_reversed_constant, .ops = OPS(S_MOV_B32, V_MOV_B32)},
    {"literal-addend", "a multiply-add of a literal addend becomes MADAK or FMAAK",
     .at_inst = literal_addend, .ops = MULTIPLY_ADDS},
    {"literal-factor", "a multiply-add of a literal factor becomes MADMK or FMAMK",
     .at_inst = literal_factor, .ops = MULTIPLY_ADDS},
};

const RuleSet shrink_constant_rules = RULE_SET(rules);
