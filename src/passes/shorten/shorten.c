/* Arranges compares and selects so that they can be shrunk. Their 32-bit encodings pass the mask in
 * VCC and want a VGPR for src1. */
#include "passes/passes.h"

#include "rewrite/conditions.h"
#include "rewrite/cost.h"
#include "rewrite/match.h"

/* A mask that lives longer would keep VCC from others, and tie the scheduler's hands. */
enum { LONGEST_PIN = 16, MOST_SELECTS = 16 };

/* The virtual mask of a V_CMP that is only read by a few selects; else NULL. */
static const Reg *mask_for_selects(Rewrite *rw, const Inst *compare)
{
    if (!has_trait(compare, TRAIT_VALU) || compare->form.encoding != ENCODING_E64 ||
        def_of(compare->dst[0]) != compare || !inst_is_pure(compare))
        return NULL;
    const Reg *mask = compare->dst[0].reg;
    if (!mask->uses || mask->use_count > MOST_SELECTS)
        return NULL;
    FOR_EACH_USE (use, mask) {
        if (op_of(use->user) != V_CNDMASK_B32 || source_index(use) != 2 || !def_of(*use->operand)) {
            refuse(rw, use->user, "%s is also used by %s", name_of(rw, compare->dst[0]),
                   mention(rw, use->user));
            return NULL;
        }
    }
    return mask;
}

/* select(c, a, b)  ==>  select(!c, b, a)
 * The opposite of a float compare is the one that is true for NaN where the first is false. */
static bool invert_selects(Rewrite *rw, const Inst *compare)
{
    Predicate predicate;
    if (!op_predicate(op_of(compare), &predicate) || !mask_for_selects(rw, compare))
        return false;
    const Reg *mask = compare->dst[0].reg;
    bool would_help = false;
    FOR_EACH_USE (use, mask)
        would_help |= !is_vgpr(use->user->src[1]);
    if (!would_help)
        return false;
    FOR_EACH_USE (use, mask) {
        if (!require_same_block(rw, use->user, compare))
            return false;
        Inst *select = rewrite_edit(rw, use->user);
        select->src[0] = use->user->src[1];
        select->src[1] = use->user->src[0];
    }
    Op opposite = vector_compare_for(predicate_inverse(predicate));
    if (opposite == UNMODELLED)
        return false;
    draft_set_form(rw, rewrite_edit(rw, compare), opposite, ENCODING_E64);
    rewrite_revalue(rw, mask);
    return require_gain(rw);
}

/* Whether it reads a constant that only a move of its own supplies. */
static bool reads_own_literal(const Inst *compare)
{
    uint32_t value = 0;
    for (unsigned side = 0; side < 2; side++) {
        Operand source = compare->src[side];
        if (is_virtual(source) && source.reg->use_count == 1 && match_constant(source, &value) &&
            is_vgpr(compare->src[1 - side]) && inst_is_plain(compare))
            return true;
    }
    return false;
}

static bool shrinks_with_vcc(const Inst *select)
{
    return inst_is_plain(select) && is_vgpr(select->src[1]);
}

/* m = compare; select(m, ...)  ==>  vcc = compare; select(vcc, ...)
 * Left to itself, the allocator gives VCC to one of several masks that the scheduler has made
 * overlap. Before gfx10 a select must wait for VCC, so it only pays if a literal gets in too. */
static bool pin_to_vcc(Rewrite *rw, const Inst *compare)
{
    const Reg *mask = mask_for_selects(rw, compare);
    if (!mask)
        return false;
    bool is_before_gfx10 = rw->target->generation < GFX10;
    if (is_before_gfx10 && !reads_own_literal(compare))
        return refuse(rw, NULL, "before gfx10 it pays only if the compare takes a literal");
    Operand vcc = mask_register(rw->target, WORD_VCC);
    const InstOrder *order = rewrite_order(rw);
    const Inst *last = compare;
    bool would_help = false;
    FOR_EACH_USE (use, mask) {
        if (!require_same_block(rw, use->user, compare))
            return false;
        if (order_precedes(order, last, use->user))
            last = use->user;
        would_help |= shrinks_with_vcc(use->user);
        rewrite_edit(rw, use->user)->src[2] = vcc;
    }
    if (!would_help && !is_before_gfx10)
        return refuse(rw, last, "no select would get shorter");
    if (order_distance(order, compare, last) > LONGEST_PIN)
        return refuse(rw, last, "%s is too far away", mention(rw, last));
    vcc.flags = OPERAND_DEF;
    rewrite_edit(rw, compare)->dst[0] = vcc;
    return require_free(rw, STATE_VCC, compare, last);
}

static const Rule rules[] = {
    {"invert-selects", "invert a compare, so that its selects get a VGPR for their second source",
     .at_inst = invert_selects, .traits = TRAIT_COMPARE},
    {"pin-to-vcc", "pass a mask from its compare to its selects in VCC", .at_inst = pin_to_vcc,
     .traits = TRAIT_COMPARE},
};

static const RuleSet shorten_rules = RULE_SET(rules);

const Pass shorten_pass = {
    .name = "shorten-selects",
    .summary = "choose the compares and selects that have 32-bit encodings",
    .sets = SETS(&shorten_rules),
};
