/* Selects: V_CNDMASK_B32. */
#include "passes/combine/lanes.h"
#include "passes/combine/topics.h"

static bool replace_select(Rewrite *rw, const Inst *inst, const Select *select)
{
    if (equal_sources(select->way[0], select->way[1]))
        return replace_with_value(rw, inst, select->way[0]);
    rewrite_replace(rw, inst, draft_select(rw, select->way[0], select->way[1], select->mask));
    return require_no_loss(rw);
}

/* 0 ? x : y  ==>  y
 * ~c ? x : y  ==>  c ? y : x */
static bool simplify_condition(Rewrite *rw, const Inst *inst)
{
    Select select;
    if (!as_select(inst, &select))
        return false;
    bool is_set;
    if (match_uniform_mask(select.mask, &is_set))
        return replace_with_value(rw, inst, select.way[is_set]);

    Operand original;
    if (!match_inverse(rw, select.mask, &original))
        return false;
    return replace_select(rw, inst, &(Select){{select.way[1], select.way[0]}, original});
}

/* c ? (d ? x : y) : z  ==>  c ? x : z, when c implies d
 * and likewise for the other arm, and for the opposite implication. */
static bool skip_implied_select(Rewrite *rw, const Inst *inst)
{
    Select outer, inner;
    if (!as_select(inst, &outer))
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        if (!match_select(rw, outer.way[arm], &inner))
            continue;
        Truth truth = mask_given(rw, inner.mask, outer.mask, arm);
        if (truth == TRUTH_UNKNOWN)
            continue;
        outer.way[arm] = inner.way[truth];
        return replace_select(rw, inst, &outer);
    }
    return false;
}

/* c ? (d ? x : y) : y  ==>  c & d ? x : y
 * and likewise wherever the two share a value. */
static bool merge_selects(Rewrite *rw, const Inst *inst)
{
    Select outer, inner;
    if (!as_select(inst, &outer))
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        Operand shared = outer.way[!arm];
        if (!match_select(rw, outer.way[arm], &inner))
            continue;
        for (unsigned other = 0; other < 2; other++) {
            if (!equal_sources(inner.way[!other], shared))
                continue;
            /* inner.way[other] is chosen where c is `arm` and d is `other`. */
            Operand c = outer.mask, d = inner.mask, own = inner.way[other];
            if (!arm && !other)
                return replace_if_cheaper(
                    rw, inst, draft_select(rw, own, shared, emit_logic(rw, LOGIC_OR, c, d)));
            Operand mask = arm ? emit_logic(rw, other ? LOGIC_AND : LOGIC_AND_NOT, c, d)
                               : emit_logic(rw, LOGIC_AND_NOT, d, c);
            return replace_if_cheaper(rw, inst, draft_select(rw, shared, own, mask));
        }
    }
    return false;
}

static bool match_integer_select(Rewrite *rw, const Inst *inst, Select *select, Compare *compare)
{
    return as_select(inst, select) && match_compare(rw, select->mask, compare) &&
           compare->how.type == TYPE_B32;
}

/* x == y ? y : z  ==>  x == y ? x : z
 * which frees a constant y, and is just x when z is. */
static bool select_compared_value(Rewrite *rw, const Inst *inst)
{
    Select select;
    Compare compare;
    if (!match_integer_select(rw, inst, &select, &compare))
        return false;
    bool arm = compare.how.relations == RELATION_EQUAL;
    if (!arm && compare.how.relations != (RELATION_LESS | RELATION_GREATER))
        return false;
    if (!equal_sources(select.way[arm], compare.right))
        return false;
    if (equal_sources(select.way[!arm], compare.left))
        return replace_with_value(rw, inst, compare.left);
    select.way[arm] = compare.left;
    return compare.is_constant &&
           replace_if_cheaper(rw, inst,
                              draft_select(rw, select.way[0], select.way[1], select.mask));
}

/* The step that gives x within `kept`, and `bound` outside it. */
static Step bounding_step(Range kept, uint32_t bound)
{
    if (!(kept.first & INT32_MAX) && bound - kept.last <= 1 && bound != kept.first)
        return kept.first ? STEP_MIN_I : STEP_MIN_U;
    if (!((kept.last + 1) & INT32_MAX) && kept.first - bound <= 1 && bound != kept.last)
        return kept.last == INT32_MAX ? STEP_MAX_I : STEP_MAX_U;
    return STEP_NONE;
}

/* x < y ? x : y  ==>  min x, y
 * x < 128 ? x : 127  ==>  min x, 127
 * and max likewise. */
static bool select_to_min_max(Rewrite *rw, const Inst *inst)
{
    Select select;
    Compare compare;
    if (!match_integer_select(rw, inst, &select, &compare))
        return false;
    bool arm = equal_sources(select.way[1], compare.left);
    if (!arm && !equal_sources(select.way[0], compare.left))
        return false;
    if (!arm)
        compare = compare_inverse(compare);

    Operand other = select.way[!arm];
    unsigned order = compare.how.relations & ~(unsigned)RELATION_EQUAL;
    Step step = STEP_NONE;
    Range kept;
    uint32_t bound;
    if (compare_range(&compare, &kept) && match_constant(other, &bound))
        step = bounding_step(kept, bound);
    else if (equal_sources(other, compare.right) && order == RELATION_LESS)
        step = compare.how.is_signed ? STEP_MIN_I : STEP_MIN_U;
    else if (equal_sources(other, compare.right) && order == RELATION_GREATER)
        step = compare.how.is_signed ? STEP_MAX_I : STEP_MAX_U;
    return step && replace_if_cheaper(rw, inst, draft_step(rw, step, compare.left, other));
}

/* x != 0 ? 1 : 0  ==>  min x, 1
 * x < 0 ? 1 : 0  ==>  x >> 31, and the arithmetic shift for -1 */
static bool flag_from_bits(Rewrite *rw, const Inst *inst)
{
    Select select;
    Compare compare;
    Range range;
    uint32_t way[2];
    if (!match_constant(inst->src[0], &way[0]) || !match_constant(inst->src[1], &way[1]) ||
        (way[0] && way[1]) || !match_integer_select(rw, inst, &select, &compare) ||
        !compare_range(&compare, &range))
        return false;
    uint32_t flag = way[0] | way[1];
    if (way[0])
        range = range_complement(range);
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

/* c ? f(x, k) : f(y, k)  ==>  f(c ? x : y, k) */
static bool select_before_operation(Rewrite *rw, const Inst *inst)
{
    Select select;
    if (!as_select(inst, &select))
        return false;
    const Inst *clear = def_of(select.way[0]), *set = def_of(select.way[1]);
    if (!clear || !set || !form_equal(clear->form, set->form) || !has_trait(clear, TRAIT_VALU) ||
        has_trait(clear, TRAIT_CROSS_LANE | TRAIT_EFFECTS) || (clear->reads & STATE_MODE) ||
        clear->dst[0].reg->use_count > 1 || set->dst[0].reg->use_count > 1 ||
        !producer_of(rw, select.way[0]) || !producer_of(rw, select.way[1]))
        return false;

    Operand sources[MAX_SOURCES];
    unsigned differences = 0;
    for (unsigned i = 0; i < clear->src_count; i++) {
        sources[i] = value_of(clear->src[i]);
        if (equal_sources(clear->src[i], set->src[i]))
            continue;
        if (differences++ || signature_of(clear)->src[i] != TYPE_B32)
            return false;
        sources[i] = emit(rw, draft_select(rw, sources[i], value_of(set->src[i]), select.mask));
    }
    return replace_if_cheaper(rw, inst, draft_op(rw, op_of(clear), sources, clear->src_count));
}

/* (c ? k : 0) | (d ? k : 0)  ==>  c | d ? k : 0, and AND and XOR likewise */
static bool logic_on_flags(Rewrite *rw, const Inst *inst)
{
    uint32_t left[2], right[2];
    Operand c, d;
    if (!is_ordinary(inst) || !match_constant_select(rw, inst->src[0], left, &c) ||
        !match_constant_select(rw, inst->src[1], right, &d) || left[0] || right[0] ||
        left[1] != right[1])
        return false;
    Op op = op_of(inst);
    Operand mask = emit_logic(rw,
                              op == V_AND_B32  ? LOGIC_AND
                              : op == V_OR_B32 ? LOGIC_OR
                                               : LOGIC_XOR,
                              c, d);
    return replace_if_cheaper(rw, inst, draft_select(rw, immediate(0), immediate32(left[1]), mask));
}

/* Whether `value` is zero wherever `mask` has this bit. */
static bool is_zero_given(Rewrite *rw, Operand value, Operand mask, bool bit)
{
    Select select;
    if (!match_select(rw, value, &select))
        return false;
    Truth truth = mask_given(rw, select.mask, mask, bit);
    return truth != TRUTH_UNKNOWN && is_constant(select.way[truth], 0);
}

/* x | (c ? y : 0)  ==>  c ? y : x, when x is 0 wherever c holds */
static bool or_to_select(Rewrite *rw, const Inst *inst)
{
    Select select;
    if (!is_ordinary(inst))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        Operand x = value_of(inst->src[!side]);
        if (!match_select(rw, inst->src[side], &select))
            continue;
        bool zero_arm = is_constant(select.way[1], 0);
        if (!is_constant(select.way[zero_arm], 0) || !is_zero_given(rw, x, select.mask, !zero_arm))
            continue;
        select.way[zero_arm] = x;
        return replace_if_cheaper(rw, inst,
                                  draft_select(rw, select.way[0], select.way[1], select.mask));
    }
    return false;
}

static const Rule rules[] = {
    {"simplify-condition", "Resolve a select on a constant mask, or on an inverted one",
     .at_inst = simplify_condition, .ops = OPS(V_CNDMASK_B32)},
    {"skip-implied-select", "Look through an inner select that the outer condition decides",
     .at_inst = skip_implied_select, .ops = OPS(V_CNDMASK_B32)},
    {"select-to-min-max", "Make a minimum or maximum of a compare and a select",
     .at_inst = select_to_min_max, .ops = OPS(V_CNDMASK_B32)},
    {"select-compared-value", "Select a register in place of the constant that it equals",
     .at_inst = select_compared_value, .ops = OPS(V_CNDMASK_B32)},
    {"flag-from-bits", "Compute a zero test or a sign test as a number, with no select",
     .at_inst = flag_from_bits, .ops = OPS(V_CNDMASK_B32)},
    {"select-before-operation", "Select between operands, not between two like results",
     .at_inst = select_before_operation, .ops = OPS(V_CNDMASK_B32)},
    {"merge-selects", "Make one select of two that share a value", .at_inst = merge_selects,
     .ops = OPS(V_CNDMASK_B32)},
    {"logic-on-flags", "Do logic on two masks, not on the numbers selected by them",
     .at_inst = logic_on_flags, .ops = OPS(V_AND_B32, V_OR_B32, V_XOR_B32)},
    {"or-to-select", "Replace the OR of two values, of which one is always zero, with a select",
     .at_inst = or_to_select, .ops = OPS(V_OR_B32)},
};

const RuleSet select_rules = RULE_SET(rules);
