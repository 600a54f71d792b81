/* 64-bit arithmetic, which the VALU does in halves except for its multiply-add. */
#include "passes/combine/combine.h"

/* A 64-bit value as the product of two 32-bit ones. */
typedef struct Product {
    Operand x, y;
    bool is_signed;
} Product;

/* high:low is x * 1 when it is x extended. */
static bool match_extension(Rewrite *rw, Operand low, Operand high, Product *product)
{
    Operand x;
    uint32_t shift;
    *product = (Product){value_of(low), immediate(1), !holds_constant(high, 0)};
    if (!product->is_signed)
        return true;
    const Inst *sign = match_step_by(rw, high, STEP_SAR, &x, &shift);
    if (!sign || !equal_sources(rw, x, low))
        return false;
    return shift == 31 || refuse(rw, sign, "a shift by %u, not 31, does not extend the sign of %s",
                                 shift, name_of(rw, x));
}

/* extend(x) << k is x * 2^k. */
static bool match_scaled_index(Rewrite *rw, const Inst *shift, Product *product)
{
    bool reversed = op_of(shift) == V_LSHLREV_B64;
    Operand index = value_of(shift->src[reversed]);
    uint32_t amount;
    if ((!reversed && op_of(shift) != V_LSHL_B64) || !is_virtual(index) ||
        !match_constant(shift->src[!reversed], &amount) || amount > 30 ||
        !match_extension(rw, operand_part(index, SUB0), operand_part(index, SUB1), product))
        return false;
    product->x = origin_of(product->x);
    product->y = immediate(1 << amount);
    return true;
}

static bool match_product(Rewrite *rw, Operand low, Operand high, Product *product)
{
    Operand whole = whole_of(low, high);
    const Inst *def = is_virtual(whole) ? producer_of(rw, whole) : NULL;
    uint64_t addend;
    if (!def)
        return false;
    if (op_of(def) != V_MAD_U64_U32 && op_of(def) != V_MAD_I64_I32)
        return match_scaled_index(rw, def, product);
    *product = (Product){value_of(def->src[0]), value_of(def->src[1]), op_of(def) == V_MAD_I64_I32};
    return match_constant64(def->src[2], &addend) && !addend;
}

/* Half of a scalar base is copied to a VGPR, to keep within the constant bus. */
static Operand before_copy(Rewrite *rw, Operand half)
{
    const Inst *copy = match_def(rw, half, COPY);
    return origin_of(copy && is_sgpr(copy->src[0]) ? copy->src[0] : half);
}

static Operand in_vgpr(Rewrite *rw, const Inst *place, Operand value)
{
    if (is_vgpr(value))
        return value_of(value);
    Operand copy = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
    return rewrite_insert_before(rw, place, draft_move(rw, copy, value_of(value)));
}

/* A 64-bit source with these halves, which `place` reads or could read. */
static Operand pair_at(Rewrite *rw, const Inst *place, Operand low, Operand high)
{
    Operand whole = whole_of(low, high);
    if (is_virtual(whole))
        return whole;
    Operand pair = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 4));
    low = in_vgpr(rw, place, low);
    return rewrite_insert_before(rw, place, draft_pair(rw, pair, low, in_vgpr(rw, place, high)));
}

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

/* A 64-bit sum is an add and an add-with-carry, of which `high` is the second. Gives the register
 * that holds the product. */
static bool stage_multiply_add(Rewrite *rw, const Inst *high, const Reg **multiplied)
{
    const Inst *low = def_of(high->src[2]);
    if (!low || op_of(low) != V_ADD_CO_U32 || !is_plain_ssa(low) || !is_plain_ssa(high))
        return false;
    for (unsigned i = 0; i < 4; i++) {
        unsigned l = i & 1, h = i >> 1;
        Product product;
        if (!match_product(rw, low->src[l], high->src[h], &product))
            continue;
        if (!has_one_result(high))
            return refuse(rw, NULL, "the carry out of the high half is used");
        if (!require_sole_user(rw, high->src[2].reg, high) || !require_same_block(rw, low, high))
            return false;

        *multiplied = whole_of(low->src[l], high->src[h]).reg;
        Operand base_high = before_copy(rw, high->src[!h]);
        const Inst *place = is_used_before(rw, low->dst[0].reg, high) ? low : high;
        if (!is_defined_before(rw, base_high, place))
            return refuse(rw, low, "the low half is read before the high half's operand is made");
        Operand base = pair_at(rw, place, before_copy(rw, low->src[!l]), base_high);
        Op op = product.is_signed ? V_MAD_I64_I32 : V_MAD_U64_U32;
        return replace_halves(rw, place, DRAFT(rw, op, product.x, product.y, base), low, high);
    }
    return false;
}

/* base + (extend(x) << k)  ==>  mad64 x, 2^k, base
 * base + mad64(x, y, 0)  ==>  mad64 x, y, base
 * The product goes only if every sum with it is rewritten, so those of one block go together. */
static bool add_to_multiply_add(Rewrite *rw, const Inst *inst)
{
    const Reg *product = NULL, *same = NULL;
    if (!stage_multiply_add(rw, inst, &product))
        return false;
    for (const Use *use = product->use_count <= MAX_USES_SEARCHED ? product->uses : NULL; use;
         use = use->next) {
        const Inst *user = use->user;
        if (op_of(user) == V_ADDC_U32 && user->block == inst->block && !rewrite_staged(rw, user) &&
            !stage_multiply_add(rw, user, &same))
            return false;
    }
    return require_gain(rw);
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
     .at_inst = add_to_multiply_add, .ops = OPS(V_ADDC_U32)},
    {"multiply-once", "get the low and high halves of a product from one instruction",
     .at_inst = multiply_once, .ops = OPS(V_MUL_HI_U32, V_MUL_HI_I32)},
};

const RuleSet wide_rules = RULE_SET(rules);
