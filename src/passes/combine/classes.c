/* Tests of which class a 32-bit float is in: NaN, infinite, normal, denormal or zero. */
#include "passes/combine/combine.h"
#include "passes/combine/evaluate.h"
#include "passes/combine/masks.h"

/* The bit patterns of one class and sign, and the bit of V_CMP_CLASS's mask for them. */
typedef struct FloatClass {
    Range patterns;
    unsigned bit;
} FloatClass;

static const FloatClass float_classes[] = {
    {{0x00000000, 0x00000000}, 6}, {{0x80000000, 0x80000000}, 5}, /* zero */
    {{0x00000001, 0x007fffff}, 7}, {{0x80000001, 0x807fffff}, 4}, /* denormal */
    {{0x00800000, 0x7f7fffff}, 8}, {{0x80800000, 0xff7fffff}, 3}, /* normal */
    {{0x7f800000, 0x7f800000}, 9}, {{0xff800000, 0xff800000}, 2}, /* infinite */
    {{0x7f800001, 0x7fbfffff}, 0}, {{0xff800001, 0xffbfffff}, 0}, /* signalling NaN */
    {{0x7fc00000, 0x7fffffff}, 1}, {{0xffc00000, 0xffffffff}, 1}, /* quiet NaN */
};

typedef enum Truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* For which classes of x a test may be false, and for which it may be true. */
typedef struct ClassTest {
    Operand x;
    uint32_t may_be[2];
} ClassTest;

static void record_truth(ClassTest *test, const FloatClass *class, Truth truth)
{
    test->may_be[false] |= (uint32_t)(truth != TRUTH_TRUE) << class->bit;
    test->may_be[true] |= (uint32_t)(truth != TRUTH_FALSE) << class->bit;
}

/* A range that holds x & mask for every x in this one. */
static Range range_after_mask(Range range, uint32_t mask)
{
    uint32_t varying = (uint32_t)low_mask(bit_length(range.first ^ range.last));
    uint32_t cleared = varying & ~mask;
    if (!(cleared & (cleared + 1))) /* clearing only low bits keeps the order */
        return (Range){range.first & mask, range.last & mask};
    return (Range){range.first & mask & ~varying, (range.last | varying) & mask};
}

static void classify_bits(Rewrite *rw, const Compare *compare, Range range, ClassTest *test)
{
    uint32_t mask;
    if (!match_step_by(rw, compare->left, STEP_AND, &test->x, &mask)) {
        test->x = compare->left;
        mask = UINT32_MAX;
    }
    for (const FloatClass *class = float_classes; class < float_classes + COUNT_OF(float_classes);
         class++) {
        Range values = range_after_mask(class->patterns, mask);
        record_truth(test, class,
                     range_within(values, range)                     ? TRUTH_TRUE
                     : range_within(values, range_complement(range)) ? TRUTH_FALSE
                                                                     : TRUTH_UNKNOWN);
    }
}

/* Against itself, zero or infinity, or as a class test, one member speaks for a whole class. */
static bool classify_float(Rewrite *rw, const Inst *def, ClassTest *test)
{
    uint64_t k = 0;
    unsigned side = !is_vgpr(def->src[0]);
    bool is_reflexive = same_value(def->src[0], def->src[1]);
    bool is_class = op_of(def) == V_CMP_CLASS_F32;
    if (!def_of(def->src[side]) || form_selects(def->form) ||
        (is_class && (side || is_reflexive)) ||
        (!is_reflexive && !match_raw_constant(def, !side, &k)) ||
        (!is_class && (k & INT32_MAX) != 0 && (k & INT32_MAX) != EXPONENT_BITS))
        return false;
    if (is_reflexive && def->src[0].modifiers != def->src[1].modifiers)
        return false;
    test->x = value_of(def->src[side]);
    for (const FloatClass *class = float_classes; class < float_classes + COUNT_OF(float_classes);
         class++) {
        uint64_t sources[MAX_SOURCES] = {0}, holds;
        sources[side] = class->patterns.first;
        sources[!side] = is_reflexive ? sources[side] : k;
        if (!evaluate_exactly(rw, def, sources, &holds))
            return false;
        record_truth(test, class, holds ? TRUTH_TRUE : TRUTH_FALSE);
    }
    return true;
}

static bool classify(Rewrite *rw, Operand mask, ClassTest *test)
{
    const Inst *def = def_of(mask);
    Compare compare;
    Range range;
    *test = (ClassTest){0};
    if (match_compare(rw, mask, &compare)) {
        if (!compare_range(&compare, &range))
            return compare.how.type == TYPE_F32 && classify_float(rw, def, test);
        classify_bits(rw, &compare, range, test);
        return true;
    }
    return op_of(def) == V_CMP_CLASS_F32 && classify_float(rw, def, test) && look_through(rw, def);
}

/* The register that a compare is about, at a glance. */
static Operand subject_of(Rewrite *rw, Operand mask)
{
    const Inst *def = def_of(mask);
    if (!def || mask.sub.halves || !has_trait(def, TRAIT_VALU) || type_of_result(def) != TYPE_MASK)
        return NO_OPERAND;
    Operand tested = value_of(def->src[!is_vgpr(def->src[0])]), x;
    uint32_t bits;
    return match_step_by(rw, tested, STEP_AND, &x, &bits) ? x : tested;
}

/* isnan(x) | |x| == inf  ==>  class x, nan | inf
 * exponent(x) != 0 | mantissa(x) == 0  ==>  class x, ~denormal
 * and so for any AND or OR of two tests that depends only on the class of x. */
static bool merge_class_tests(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    ClassTest a, b;
    if (!as_logic(rw, inst, &logic) || !def_of(inst->dst[0]) ||
        (logic != LOGIC_AND && logic != LOGIC_OR))
        return false;
    Operand subject = subject_of(rw, inst->src[0]);
    if (!is_virtual(subject) || !same_value(subject, subject_of(rw, inst->src[1])) ||
        !classify(rw, inst->src[0], &a) || !classify(rw, inst->src[1], &b) ||
        !equal_sources(rw, a.x, b.x) || !require_one_result(rw, inst))
        return false;

    bool decisive = logic == LOGIC_OR;
    uint32_t may_be[2];
    may_be[decisive] = a.may_be[decisive] | b.may_be[decisive];
    may_be[!decisive] = a.may_be[!decisive] & b.may_be[!decisive];
    if (may_be[false] & may_be[true])
        return refuse(rw, NULL, "the result depends on more than the class of %s",
                      name_of(rw, a.x));
    return replace_if_cheaper(rw, inst, DRAFT(rw, V_CMP_CLASS_F32, a.x, immediate32(may_be[true])));
}

static const Rule rules[] = {
    {"merge-class-tests", "make one V_CMP_CLASS of two tests for NaN, infinity, denormal or zero",
     .at_inst = merge_class_tests, .ops = OPS(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64)},
};

const RuleSet class_rules = RULE_SET(rules);
