/* 64-bit arithmetic, which the VALU does in halves except for its multiply-add. */
#include "passes/combine/indexed.h"

#include <sys/param.h>

/* Stages one multiply-add before `place`, whose halves stand in for two instructions' results. */
static bool replace_halves(Rewrite *rw, const Inst *place, Inst *mad, const Inst *low,
                           const Inst *high)
{
    Operand result = rewrite_insert_before(rw, place, mad);
    return rewrite_to_value(rw, low, operand_part(result, SUB0)) &&
           rewrite_to_value(rw, high, operand_part(result, SUB1));
}

static bool is_used_before(Rewrite *rw, const Reg *reg, const Inst *place)
{
    if (reg->use_count > MAX_USES_SEARCHED)
        return true;
    FOR_EACH_USE (use, reg) {
        if (use->user->block == place->block && op_of(use->user) != PHI &&
            !order_precedes(rewrite_order(rw), place, use->user))
            return true;
    }
    return false;
}

static bool is_defined_before(Rewrite *rw, Operand value, const Inst *place)
{
    const Inst *def = def_of(value);
    return !def || def->block != place->block || order_precedes(rewrite_order(rw), def, place);
}

/* An unsigned multiply-add has the carry-out of its 64-bit sum. */
static bool stage_multiply_add(Rewrite *rw, const Inst *inst, Operand *scaled)
{
    Indexed sum;
    if (!as_indexed(rw, inst, &sum))
        return false;
    *scaled = sum.scaled;
    bool is_whole = sum.low == inst, gives_carry = !has_one_result(inst);
    if (gives_carry && (sum.product.is_signed || !def_of(inst->dst[1])))
        return refuse(rw, NULL, "the carry out of the high half is used");
    if (!is_whole &&
        (!require_sole_user(rw, inst->src[2].reg, inst) || !require_same_block(rw, sum.low, inst)))
        return false;

    const Inst *place = !is_whole && is_used_before(rw, sum.low->dst[0].reg, inst) ? sum.low : inst;
    if (!is_defined_before(rw, sum.base.high, place))
        return refuse(rw, sum.low, "the low half is read before the high half's operand is made");
    Inst *mad = DRAFT(rw, sum.product.is_signed ? V_MAD_I64_I32 : V_MAD_U64_U32, sum.product.x,
                      sum.product.y, pair_at(rw, place, sum.base));
    if (gives_carry) {
        mad->dst[1] = rewrite_new_register(rw, inst->dst[1].reg->class);
        rewrite_forward(rw, inst->dst[1].reg, mad->dst[1]);
    }
    return is_whole ? rewrite_replace(rw, inst, mad)
                    : replace_halves(rw, place, mad, sum.low, inst);
}

/* base + (extend(x) << k)  ==>  mad64 x, 2^k, base
 * base + mad64(x, y, 0)  ==>  mad64 x, y, base
 * The product goes only if every sum with it is rewritten, so those of one block go together. */
static bool add_to_multiply_add(Rewrite *rw, const Inst *inst)
{
    Operand scaled, same;
    if (!stage_multiply_add(rw, inst, &scaled))
        return false;
    bool has_few_uses = is_virtual(scaled) && scaled.reg->use_count <= MAX_USES_SEARCHED &&
                        is_register(origin_of(scaled));
    for (const Use *use = has_few_uses ? scaled.reg->uses : NULL; use; use = use->next) {
        const Inst *user = use->user;
        if (op_of(user) == op_of(inst) && user->block == inst->block && !rewrite_staged(rw, user) &&
            !stage_multiply_add(rw, user, &same))
            return false;
    }
    return op_of(inst) == V_LSHL_ADD_U64 && is_register(origin_of(scaled)) ? require_no_loss(rw)
                                                                           : require_gain(rw);
}

/* extend(x) << k  ==>  x >> 32 - k : x << k */
static bool shift_in_halves(Rewrite *rw, const Inst *inst)
{
    Product product;
    uint32_t factor;
    if (!is_plain_ssa(inst) || !as_product(rw, inst, &product) ||
        !match_constant(product.y, &factor) || factor < 2 || count_ones(factor) != 1)
        return false;
    unsigned shift = trailing_zeros(factor);
    Step right = product.is_signed ? STEP_SAR : STEP_SHR;
    Known known = known_of(rw, halves_of(inst->dst[0]).high);
    Operand low = insert_at_anchor(rw, draft_step(rw, STEP_SHL, product.x, immediate(shift)));
    Operand high =
        known_is_constant(known)
            ? in_vgpr(rw, inst, immediate32((uint32_t)known.ones))
            : insert_at_anchor(rw, draft_step(rw, right, product.x, immediate(32 - shift)));
    return replace_if_cheaper(rw, inst, draft_pair(rw, inst->dst[0], low, high));
}

static bool only_low_half_is_read(const Inst *inst)
{
    const Reg *reg = inst->dst[0].reg;
    if (!reg->uses || reg->use_count > MAX_USES_SEARCHED)
        return false;
    FOR_EACH_USE (use, reg) {
        Subreg part = operand_extent(*use->operand);
        if (part.offset + part.halves > 2)
            return false;
    }
    return has_one_result(inst);
}

/* x * k + z, if k has one or two bits set; else NULL. */
static Inst *draft_shifted_sums(Rewrite *rw, Operand x, uint32_t k, Operand z)
{
    if (count_ones(k) == 2) {
        z = insert_at_anchor(rw, DRAFT(rw, V_LSHL_ADD_U32, x, immediate(trailing_zeros(k)), z));
        k &= k - 1;
    }
    return count_ones(k) == 1 ? DRAFT(rw, V_LSHL_ADD_U32, x, immediate(trailing_zeros(k)), z)
                              : NULL;
}

/* x * y + z in 32 bits, if there is a way without the slow vector multiplier; else NULL. */
static Inst *draft_quick_multiply_add(Rewrite *rw, Operand x, Operand y, Operand z)
{
    enum { LARGEST = 0xffffff };
    Known a = known_of(rw, x), b = known_of(rw, y);
    if (a.max <= LARGEST && b.max <= LARGEST)
        return DRAFT(rw, V_MAD_U32_U24, x, y, z);
    if (fits_signed(MIN(a.signed_min, b.signed_min), 24) &&
        fits_signed(MAX(a.signed_max, b.signed_max), 24))
        return DRAFT(rw, V_MAD_I32_I24, x, y, z);
    if (is_vector_register(x) || is_vector_register(y))
        return known_is_constant(b) ? draft_shifted_sums(rw, x, (uint32_t)b.ones, z) : NULL;
    return draft_step(rw, STEP_ADD, insert_at_anchor(rw, DRAFT(rw, S_MUL_I32, x, y)), z);
}

/* low half of mad64 x, y, z  ==>  x * y + low half of z */
static bool narrow_multiply_add(Rewrite *rw, const Inst *inst)
{
    if (!is_plain_ssa(inst) || !only_low_half_is_read(inst))
        return false;
    Inst *narrow = draft_quick_multiply_add(rw, origin_of(inst->src[0]), origin_of(inst->src[1]),
                                            origin_of(halves_of(inst->src[2]).low));
    if (!narrow)
        return refuse(rw, NULL, "the factors are not scalar, of 24 bits, or two shifts");
    Operand low = insert_at_anchor(rw, narrow);
    FOR_EACH_USE (use, inst->dst[0].reg) {
        Inst *user = rewrite_edit(rw, use->user);
        Operand *read = &user->src[source_index(use)];
        *read = with_value(*read,
                           operand_part(low, read->sub.halves == 2 ? WHOLE_REGISTER : read->sub));
    }
    return rewrite_erase(rw, inst) && require_gain(rw);
}

/* The low multiply of the same factors in the same block, or NULL. */
static const Inst *find_low_product(Rewrite *rw, const Inst *high)
{
    Operand x = high->src[!is_vgpr(high->src[0])], y = high->src[is_vgpr(high->src[0])];
    if (!is_virtual(x) || x.reg->use_count > MAX_USES_SEARCHED)
        return NULL;
    FOR_EACH_USE (use, x.reg) {
        const Inst *low = use->user;
        if (op_of(low) == V_MUL_LO_U32 && low->block == high->block && is_plain_ssa(low) &&
            same_value(*use->operand, x) && equal_sources(rw, low->src[!source_index(use)], y))
            return low;
    }
    return NULL;
}

/* mul_lo x, y;  mul_hi x, y  ==>  mad64 x, y, 0 */
static bool multiply_once(Rewrite *rw, const Inst *high)
{
    const Inst *low = is_plain_ssa(high) ? find_low_product(rw, high) : NULL;
    if (!low)
        return false;
    const Inst *first = order_precedes(rewrite_order(rw), low, high) ? low : high;
    Inst *mad = DRAFT(rw, op_of(high) == V_MUL_HI_I32 ? V_MAD_I64_I32 : V_MAD_U64_U32,
                      value_of(first->src[0]), value_of(first->src[1]), immediate(0));
    return replace_halves(rw, first, mad, low, high) && require_gain(rw);
}

static const Rule rules[] = {
    {"add-to-multiply-add", "make one 64-bit multiply-add of a base and a scaled index or product",
     .at_inst = add_to_multiply_add, .ops = OPS(V_ADDC_U32, V_LSHL_ADD_U64)},
    {"shift-in-halves", "make two 32-bit shifts of an extension and a 64-bit shift",
     .at_inst = shift_in_halves, .ops = OPS(V_LSHLREV_B64, V_LSHRREV_B64, V_ASHRREV_I64)},
    {"narrow-multiply-add", "multiply in 32 bits, where the high half of the result is not read",
     .at_inst = narrow_multiply_add, .ops = OPS(V_MAD_U64_U32, V_MAD_I64_I32)},
    {"multiply-once", "get the low and high halves of a product from one instruction",
     .at_inst = multiply_once, .ops = OPS(V_MUL_HI_U32, V_MUL_HI_I32)},
};

const RuleSet wide_rules = RULE_SET(rules);
