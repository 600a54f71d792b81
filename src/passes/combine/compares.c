/* Integer compares. */
#include "passes/combine/lanes.h"
#include "passes/combine/topics.h"

static bool match_range_test(const Inst *inst, Compare *compare, Range *range)
{
    return as_compare(inst, compare) && compare_range(compare, range);
}

/* The values of x for which `x >> shift` is in the range. */
static bool range_before_shift(Range *range, unsigned shift)
{
    uint32_t greatest = UINT32_MAX >> shift;
    if (!shift || range->first > greatest || range->first > range->last)
        return false;
    uint32_t last = range->last < greatest ? range->last : greatest;
    *range = (Range){range->first << shift, last << shift | (uint32_t)low_mask(shift)};
    return range->first != range->last + 1;
}

/* x + j == k  ==>  x == k - j
 * x >> s < k  ==>  x < k << s
 * and so for any range of x that one compare can test. */
static bool compare_before_operation(Rewrite *rw, const Inst *inst)
{
    Compare compare;
    Range range;
    Operand x;
    uint32_t k;
    if (!match_range_test(inst, &compare, &range) || !def_of(compare.left) ||
        compare.left.reg->use_count > 1)
        return false;
    if (match_step_by(rw, compare.left, STEP_ADD, &x, &k))
        range = (Range){range.first - k, range.last - k};
    else if (!match_step_by(rw, compare.left, STEP_SHR, &x, &k) ||
             !range_before_shift(&range, k & 31))
        return false;
    Inst *test = draft_range_test(rw, x, range);
    if (!test)
        return refuse(rw, NULL, "no one compare tests the range %#x to %#x", range.first,
                      range.last);
    return replace_if_cheaper(rw, inst, test);
}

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
    if (!as_compare(inst, &compare) || compare.how.type != TYPE_B64)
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
    Inst *narrow =
        draft_compare(rw, compare.how, half_of(compare.left, half), half_of(right, half));
    return narrow && rewrite_replace(rw, inst, narrow) && require_no_loss(rw);
}

static const Rule rules[] = {
    {"compare-before-operation", "compare a value itself, not its sum with a constant or its shift",
     .at_inst = compare_before_operation, .traits = TRAIT_COMPARE},
    {"compare-32-bits", "compare one half of 64-bit values, when the other cannot matter",
     .at_inst = compare_32_bits, .traits = TRAIT_COMPARE},
};

const RuleSet compare_rules = RULE_SET(rules);
