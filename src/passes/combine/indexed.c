#include "passes/combine/indexed.h"

static Halves before_copies(Rewrite *rw, Halves value)
{
    return (Halves){before_copy(rw, value.low), before_copy(rw, value.high)};
}

/* ---- Products ---- */

/* high:low is x * 2^k when its halves are x << k and x >> 32 - k. For k = 0, x is extended. */
static bool match_shifted_halves(Rewrite *rw, Halves value, Product *product)
{
    uint32_t right, left;
    Operand x, same;
    bool is_negative = match_constant(value.low, &left) && left >= SIGN_BIT;
    *product = (Product){value_of(value.low), immediate(1), is_negative};
    if (holds_constant(value.high, is_negative ? UINT32_MAX : 0))
        return true;
    const Inst *high = match_step_by(rw, value.high, STEP_SAR, &x, &right);
    product->is_signed = high;
    if (high && equal_sources(rw, x, value.low))
        return right == 31 ||
               refuse(rw, high, "a shift by %u, not 31, does not extend the sign of %s", right,
                      name_of(rw, x));
    if ((!high && !match_step_by(rw, value.high, STEP_SHR, &x, &right)) ||
        !match_step_by(rw, value.low, STEP_SHL, &same, &left) || !left || left > 30 ||
        left + right != 32 || !equal_sources(rw, x, same))
        return false;
    *product = (Product){x, immediate(1 << left), product->is_signed};
    return true;
}

/* A signed multiply reads 2^31 as negative. */
static bool scale(Product *product, uint32_t shift)
{
    uint32_t factor;
    if (!match_constant(product->y, &factor) || shift > 30 || factor > (uint32_t)INT32_MAX >> shift)
        return false;
    product->y = immediate(factor << shift);
    return true;
}

bool as_product(Rewrite *rw, const Inst *inst, Product *product)
{
    Op op = op_of(inst);
    uint64_t addend;
    if (op == V_MAD_U64_U32 || op == V_MAD_I64_I32) {
        *product = (Product){value_of(inst->src[0]), value_of(inst->src[1]), op == V_MAD_I64_I32};
        return match_constant64(inst->src[2], &addend) && !addend;
    }
    bool is_left = op_is_among(op, OPS(V_LSHLREV_B64, V_LSHL_B64, S_LSHL_B64));
    bool is_reversed = op_is_among(op, OPS(V_LSHLREV_B64, V_LSHRREV_B64, V_ASHRREV_I64));
    uint32_t amount;
    if ((!is_left && !is_reversed) || !is_virtual(inst->src[is_reversed]) ||
        !match_constant(inst->src[!is_reversed], &amount))
        return false;
    Halves shifted = halves_of(inst->src[is_reversed]);
    if (is_left)
        return match_shifted_halves(rw, before_copies(rw, shifted), product) &&
               scale(product, amount);
    /* x:0 >> n is how a shift left and an extension are often written. */
    *product = (Product){origin_of(shifted.high), immediate(1), op == V_ASHRREV_I64};
    return holds_constant(shifted.low, 0) && amount <= 32 && scale(product, 32 - amount);
}

static bool match_product(Rewrite *rw, Halves value, Product *product)
{
    Operand whole = whole_of(value.low, value.high);
    if (!is_virtual(whole))
        return match_shifted_halves(rw, value, product);
    const Inst *def = has_trait(def_of(whole), TRAIT_GENERIC) ? NULL : producer_of(rw, whole);
    return def && as_product(rw, def, product);
}

/* ---- Sums ---- */

/* Where there is a choice, the product should be a real one; then the base one register, or scalar;
 * then the product a constant. */
static int merit(const Indexed *indexed)
{
    Halves base = indexed->base;
    bool is_pair =
        is_virtual(whole_of(base.low, base.high)) || (is_sgpr(base.low) && is_sgpr(base.high));
    return 1 + 4 * !holds_constant(indexed->product.y, 1) + 2 * is_pair +
           is_immediate(indexed->product.x);
}

static void consider(Rewrite *rw, Halves scaled, uint32_t shift, Halves base, Indexed *best,
                     int *best_merit)
{
    Indexed found = {.low = best->low, .high = best->high, .scaled = scaled.high};
    if (!match_product(rw, before_copies(rw, scaled), &found.product) ||
        (shift && !scale(&found.product, shift)))
        return;
    found.base = before_copies(rw, base);
    if (merit(&found) > *best_merit) {
        *best = found;
        *best_merit = merit(&found);
    }
}

bool as_indexed(Rewrite *rw, const Inst *inst, Indexed *indexed)
{
    enum { LONGEST_SHIFT = 4 }; /* of V_LSHL_ADD_U64 */
    Op op = op_of(inst);
    const Inst *low = op == V_ADDC_U32 ? def_of(inst->src[2]) : inst;
    *indexed = (Indexed){.low = low, .high = inst};
    if (!low || !is_plain_ssa(low) || !is_plain_ssa(inst))
        return false;
    if (op == V_MAD_U64_U32 || op == V_MAD_I64_I32) {
        as_product(rw, inst, &indexed->product);
        indexed->base = before_copies(rw, halves_of(inst->src[2]));
        return true;
    }

    int best = 0;
    uint32_t shift;
    if (op == V_LSHL_ADD_U64 && match_constant(inst->src[1], &shift) && shift <= LONGEST_SHIFT) {
        consider(rw, halves_of(inst->src[0]), shift, halves_of(inst->src[2]), indexed, &best);
        if (!shift)
            consider(rw, halves_of(inst->src[2]), 0, halves_of(inst->src[0]), indexed, &best);
    }
    for (unsigned i = 0; i < 4 && op == V_ADDC_U32 && op_of(low) == V_ADD_CO_U32; i++) {
        unsigned l = i & 1, h = i >> 1;
        consider(rw, (Halves){low->src[l], inst->src[h]}, 0, (Halves){low->src[!l], inst->src[!h]},
                 indexed, &best);
    }
    return best;
}

bool match_indexed(Rewrite *rw, Halves halves, Indexed *indexed)
{
    Operand whole = whole_of(halves.low, halves.high);
    const Inst *high = producer_of(rw, is_virtual(whole) ? whole : halves.high);
    if (!high || !has_one_result(high) || (op_of(high) == V_ADDC_U32) == is_virtual(whole) ||
        !as_indexed(rw, high, indexed))
        return false;
    return is_virtual(whole) ||
           (producer_of(rw, halves.low) == indexed->low && indexed->low->block == high->block);
}

/* ---- Pairs ---- */

Operand in_vgpr(Rewrite *rw, const Inst *place, Operand value)
{
    if (is_vgpr(value))
        return value_of(value);
    Operand copy = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
    return rewrite_insert_before(rw, place, draft_move(rw, copy, value_of(value)));
}

Operand pair_at(Rewrite *rw, const Inst *place, Halves halves)
{
    Operand whole = whole_of(halves.low, halves.high);
    if (is_virtual(whole))
        return whole;
    bool is_scalar = is_sgpr(halves.low) && is_sgpr(halves.high);
    Operand pair =
        rewrite_new_register(rw, class_for(rw->target, is_scalar ? BANK_SGPR : BANK_VGPR, 4));
    if (!is_scalar) {
        halves.low = in_vgpr(rw, place, halves.low);
        halves.high = in_vgpr(rw, place, halves.high);
    }
    return rewrite_insert_before(rw, place, draft_pair(rw, pair, halves.low, halves.high));
}
