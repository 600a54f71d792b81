/* Selects: V_CNDMASK_B32. */
#include "passes/combine/combine.h"
#include "passes/combine/masks.h"

/* x != 0 ? 1 : 0  ==>  min x, 1
 * x < 0 ? 1 : 0  ==>  x >> 31, and the arithmetic shift for -1 */
static bool flag_from_bits(Rewrite *rw, const Inst *inst)
{
    Select select;
    Compare compare;
    Range range;
    uint32_t way[2];
    if (!match_constant(inst->src[0], &way[0]) || !match_constant(inst->src[1], &way[1]) ||
        (way[0] && way[1]) || !as_select(inst, &select) ||
        !match_compare(rw, select.mask, &compare) || !compare_range(&compare, &range))
        return false;
    uint32_t flag = way[0] | way[1];
    if (way[0])
        range = range_complement(range);
    if (!range.first && !range.last && flag == 1)
        return refuse(rw, def_of(select.mask),
                      "the flag is set when %s is zero, and a minimum gives the opposite",
                      name_of(rw, compare.left));
    if (range.last != UINT32_MAX)
        return false;

    Operand x = compare.left;
    if (range.first == 1 && flag == 1)
        return replace_if_cheaper(rw, inst, draft_step(rw, STEP_MIN_U, immediate(1), x));
    if (range.first != SIGN_BIT || (flag != 1 && flag != UINT32_MAX))
        return false;
    return replace_if_cheaper(rw, inst,
                              draft_step(rw, flag == 1 ? STEP_SHR : STEP_SAR, x, immediate(31)));
}

/* A select between these values on this mask in the anchor's block, or NULL. */
static const Inst *find_select(Rewrite *rw, Operand if_clear, Operand if_set, Operand mask)
{
    if (!def_of(mask) || mask.reg->use_count > MAX_USES_SEARCHED)
        return NULL;
    FOR_EACH_USE (use, mask.reg) {
        Select select;
        if (use->user->block == rw->anchor->block && as_select(use->user, &select) &&
            same_value(select.mask, mask) && equal_sources(rw, select.way[0], if_clear) &&
            equal_sources(rw, select.way[1], if_set))
            return use->user;
    }
    return NULL;
}

/* c ? (x >> s) + j : (y >> s) + k  ==>  (z >> s) + (c ? j - k : 0) + k, where z is c ? x : y
 * This is the exponent of a float that was scaled up if it was denormal. */
static bool reuse_select(Rewrite *rw, const Inst *inst)
{
    Select select;
    Operand shifted, value[2];
    uint32_t bias[2], shift[2];
    /* Where VOP3 takes no literal, the two constants would cost what the shifts save. */
    if (!target_has(rw->target, FEATURE_VOP3_LITERAL) || !as_select(inst, &select))
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (!match_step_by(rw, select.way[i], STEP_ADD, &shifted, &bias[i]) ||
            !match_step_by(rw, shifted, STEP_SHR, &value[i], &shift[i]))
            return false;
    const Inst *twin =
        shift[0] == shift[1] ? find_select(rw, value[0], value[1], select.mask) : NULL;
    if (!twin)
        return refuse(rw, NULL, "nothing selects between the values before their shift");
    bool is_later = order_precedes(rewrite_order(rw), inst, twin);

    Operand z = value_of(twin->dst[0]);
    if (is_later) {
        z = insert_at_anchor(rw, draft_select(rw, value[0], value[1], select.mask));
        rewrite_to_value(rw, twin, z);
    }
    Operand field = insert_at_anchor(rw, draft_step(rw, STEP_SHR, z, immediate32(shift[0])));
    Operand extra = insert_at_anchor(
        rw, draft_select(rw, immediate(0), immediate32(bias[1] - bias[0]), select.mask));
    return replace_if_cheaper(rw, inst, DRAFT(rw, V_ADD3_U32, field, extra, immediate32(bias[0])));
}

/* (c ? k : 0) | (d ? k : 0)  ==>  c | d ? k : 0, and AND and XOR likewise */
static bool logic_on_flags(Rewrite *rw, const Inst *inst)
{
    uint32_t left[2], right[2];
    Operand c, d;
    if (!is_plain_ssa(inst) || !match_constant_select(rw, inst->src[0], left, &c) ||
        !match_constant_select(rw, inst->src[1], right, &d) || left[0] || right[0])
        return false;
    if (left[1] != right[1])
        return refuse(rw, def_of(inst->src[1]), "the two flags are different numbers, %#x and %#x",
                      left[1], right[1]);
    Op op = op_of(inst);
    Logic logic = op == V_AND_B32 ? LOGIC_AND : op == V_OR_B32 ? LOGIC_OR : LOGIC_XOR;
    Operand mask = insert_logic(rw, logic, c, d);
    return replace_if_cheaper(rw, inst, draft_select(rw, immediate(0), immediate32(left[1]), mask));
}

/* The other side of `mask`, if that is this logic on `part`. */
static bool match_part(Rewrite *rw, Operand mask, Logic logic, Operand part, Operand *rest)
{
    Logic actual;
    const Inst *def = match_logic(rw, mask, &actual);
    Operand sides[2];
    if (!def || actual != logic || !order_sources(rw, def, part, sides))
        return false;
    *rest = sides[0];
    return true;
}

/* (m ? 0 : x) | (c ? y : 0)  ==>  c ? y : (m ? 0 : x), when c is m & d
 *                            ==>  c ? y : (d ? 0 : x), when m is c | d
 * The OR is what LLVM's own folding leaves of two selects in a row. */
static bool or_to_select(Rewrite *rw, const Inst *inst)
{
    Select cleared, placed;
    for (unsigned side = 0; side < 2; side++) {
        Operand otherwise = value_of(inst->src[side]), d;
        if (!match_select(rw, inst->src[side], &cleared) || !holds_constant(cleared.way[1], 0) ||
            !match_select(rw, inst->src[!side], &placed) || !holds_constant(placed.way[0], 0) ||
            !is_plain_ssa(inst))
            continue;
        if (match_part(rw, cleared.mask, LOGIC_OR, placed.mask, &d))
            otherwise = insert_at_anchor(rw, draft_select(rw, cleared.way[0], immediate(0), d));
        else if (!match_part(rw, placed.mask, LOGIC_AND, cleared.mask, &d))
            return refuse(rw, NULL, "both sides may be nonzero at once");
        return replace_if_cheaper(rw, inst,
                                  draft_select(rw, otherwise, placed.way[1], placed.mask));
    }
    return false;
}

static const Rule rules[] = {
    {"flag-from-bits", "compute a zero test or a sign test as a number, with no select",
     .at_inst = flag_from_bits, .ops = OPS(V_CNDMASK_B32)},
    {"reuse-select", "take a biased field from a select that exists, not from both of its arms",
     .at_inst = reuse_select, .ops = OPS(V_CNDMASK_B32)},
    {"logic-on-flags", "do logic on two masks, not on the numbers selected by them",
     .at_inst = logic_on_flags, .ops = OPS(V_AND_B32, V_OR_B32, V_XOR_B32)},
    {"or-to-select", "replace the OR of two values, of which one is always zero, with a select",
     .at_inst = or_to_select, .ops = OPS(V_OR_B32)},
};

const RuleSet select_rules = RULE_SET(rules);
