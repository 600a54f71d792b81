/* Selects: V_CNDMASK_B32. */
#include "passes/combine/combine.h"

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

static const Rule rules[] = {
    {"reuse-select", "take a biased field from a select that exists, not from both of its arms",
     .at_inst = reuse_select, .ops = OPS(V_CNDMASK_B32)},
};

const RuleSet select_rules = RULE_SET(rules);
