/* Integer compares, and the masks that compares make. */
#include "passes/combine/combine.h"
#include "passes/combine/masks.h"

static Operand half_of(Operand whole, Subreg half)
{
    return origin_of(operand_part(whole, half));
}

/* Whether the low halves cannot matter: x < h:0 is hi(x) < h, and x > h:-1 is hi(x) > h. */
static bool high_halves_decide(const Compare *compare)
{
    unsigned relations = compare->how.relations;
    bool equal = relations & RELATION_EQUAL, less = relations & RELATION_LESS;
    if (!compare->is_constant || less == (bool)(relations & RELATION_GREATER))
        return false;
    return (uint32_t)compare->constant == (less == equal ? UINT32_MAX : 0);
}

/* h:x < h:y  ==>  x < y, unsigned
 * x < h:0  ==>  hi(x) < h */
static bool compare_32_bits(Rewrite *rw, const Inst *inst)
{
    Compare compare;
    if (type_of_source(inst, 0) != TYPE_B64 || !as_compare(inst, &compare))
        return false;
    Operand right = compare.is_constant ? immediate((int64_t)compare.constant) : compare.right;
    Subreg half = SUB1;
    if (!high_halves_decide(&compare)) {
        Known a = known_of(rw, half_of(compare.left, SUB1)), b = known_of(rw, half_of(right, SUB1));
        if (!known_is_constant(a) || !known_is_constant(b) || a.ones != b.ones)
            return refuse(rw, NULL, "the high halves may differ");
        half = SUB0;
        compare.how.is_signed = false;
    }
    compare.how.type = TYPE_B32;
    Inst *narrow = DRAFT(rw, vector_compare_for(compare.how), half_of(compare.left, half),
                         half_of(right, half));
    return rewrite_replace(rw, inst, narrow) && require_no_loss(rw);
}

static const Rule rules[] = {
    {"compare-32-bits", "compare one half of 64-bit values, when the other cannot matter",
     .at_inst = compare_32_bits, .traits = TRAIT_COMPARE},
};

const RuleSet compare_rules = RULE_SET(rules);
