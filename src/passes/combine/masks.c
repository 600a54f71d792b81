/* Scalar logic on lane masks. */
#include "passes/combine/lanes.h"
#include "passes/combine/topics.h"

static bool is_and_or(Rewrite *rw, const Inst *inst, Logic *logic)
{
    return as_logic(rw, inst, logic) && (*logic == LOGIC_AND || *logic == LOGIC_OR);
}

/* exec & m  ==>  m, when m was made under this EXEC */
static bool drop_and_with_exec(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    Operand exec = physical_register(phys_mask(rw->target, WORD_EXEC));
    if (!as_logic(rw, inst, &logic) || logic != LOGIC_AND)
        return false;
    Operand mask = inst->src[same_value(inst->src[0], exec)];
    if (!is_virtual(mask) || (!same_value(inst->src[0], exec) && !same_value(inst->src[1], exec)))
        return false;
    if (!mask_is_within_exec(rw, mask))
        return refuse(rw, def_of(mask), "%s may have bits set for inactive lanes",
                      name_of(rw, mask));
    return replace_with_value(rw, inst, mask);
}

/* a & b  ==>  a, when a implies b
 * a | b  ==>  a, when b implies a */
static bool drop_implied_mask(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    if (!is_and_or(rw, inst, &logic) || !is_ordinary(inst))
        return false;
    bool open = logic == LOGIC_AND; /* the value of one side that leaves it to the other */
    for (unsigned i = 0; i < 2; i++) {
        Operand kept = inst->src[i], dropped = inst->src[!i];
        if (mask_given(rw, dropped, kept, open) != (open ? TRUTH_TRUE : TRUTH_FALSE))
            continue;
        if (!mask_is_within_exec(rw, open ? kept : dropped))
            return refuse(rw, NULL, "the two may differ in inactive lanes");
        return replace_with_value(rw, inst, kept);
    }
    return false;
}

/* (a & b) | (a & c)  ==>  a & (b | c), and likewise with AND and OR exchanged */
static bool factor_masks(Rewrite *rw, const Inst *inst)
{
    Logic outer, inner, other;
    if (!is_and_or(rw, inst, &outer))
        return false;
    const Inst *left = match_logic(rw, inst->src[0], &inner);
    const Inst *right = left ? match_logic(rw, inst->src[1], &other) : NULL;
    if (!right || inner != other || inner > LOGIC_OR)
        return false;
    for (unsigned i = 0; i < 4; i++) {
        unsigned l = i & 1, r = i >> 1;
        if (!equal_sources(left->src[l], right->src[r]))
            continue;
        Operand rest = emit_logic(rw, outer, left->src[!l], right->src[!r]);
        return replace_if_cheaper(rw, inst, draft_logic(rw, inner, left->src[l], rest));
    }
    return false;
}

/* The union of two ranges that overlap or touch, unless it is everything. */
static bool join_ranges(Range a, Range b, Range *joined)
{
    for (unsigned turn = 0; turn < 2; turn++) {
        Range low = turn ? b : a, high = turn ? a : b;
        *joined = (Range){low.first, high.last};
        if (range_within(low, *joined) && range_within(high, *joined) &&
            high.first - low.first <= (uint64_t)(low.last - low.first) + 1)
            return joined->last + 1 != joined->first;
    }
    return false;
}

static bool tests_nan(const Compare *compare)
{
    return compare->how.relations == RELATION_UNORDERED &&
           equal_sources(compare->left, compare->right);
}

/* One compare that holds when either does, or when neither does if `inverted`. */
static Inst *draft_either(Rewrite *rw, Compare a, Compare b, bool inverted)
{
    Range first, second, joined;
    if (tests_nan(&a) && tests_nan(&b)) {
        a.right = b.left;
    } else if (!equal_sources(a.left, b.left)) {
        return NULL;
    } else if (equal_sources(a.right, b.right) && a.how.is_signed == b.how.is_signed) {
        a.how.relations |= b.how.relations;
    } else if (compare_range(&a, &first) && compare_range(&b, &second) &&
               join_ranges(first, second, &joined)) {
        return draft_range_test(rw, a.left, inverted ? range_complement(joined) : joined);
    } else {
        return NULL;
    }
    return draft_compare(rw, inverted ? compare_inverse(a).how : a.how, a.left, a.right);
}

/* x < y | x == y  ==>  x <= y
 * x < 3 | x == 3  ==>  x < 4
 * isnan(x) | isnan(y)  ==>  unordered(x, y)
 * and AND likewise, as the inverse of the OR of the inverses. */
static bool merge_compares(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    Compare a, b;
    if (!is_and_or(rw, inst, &logic) || !match_compare(rw, inst->src[0], &a) ||
        !match_compare(rw, inst->src[1], &b) || a.how.type != b.how.type)
        return false;
    Inst *merged = logic == LOGIC_OR
                       ? draft_either(rw, a, b, false)
                       : draft_either(rw, compare_inverse(a), compare_inverse(b), true);
    return merged && replace_if_cheaper(rw, inst, merged);
}

/* exec ^ (x < y),  exec & ~(x < y)  ==>  x >= y */
static bool invert_compare(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    Compare compare;
    Operand exec = physical_register(phys_mask(rw->target, WORD_EXEC));
    if (!as_logic(rw, inst, &logic) || (logic != LOGIC_XOR && logic != LOGIC_AND_NOT))
        return false;
    bool exec_is_first = same_value(inst->src[0], exec);
    if ((!exec_is_first && (logic != LOGIC_XOR || !same_value(inst->src[1], exec))) ||
        !match_compare(rw, inst->src[exec_is_first], &compare))
        return false;
    Inst *inverse = draft_compare(rw, compare_inverse(compare).how, compare.left, compare.right);
    return inverse && replace_if_cheaper(rw, inst, inverse);
}

static const Rule rules[] = {
    {"drop-and-with-exec", "Remove an AND with EXEC from a mask that was made under it",
     .at_inst = drop_and_with_exec, .ops = OPS(S_AND_B32, S_AND_B64)},
    {"drop-implied-mask", "Remove the side of an AND or OR that the other side decides",
     .at_inst = drop_implied_mask, .ops = OPS(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64)},
    {"factor-masks", "Take a common mask out of both sides of an AND or OR",
     .at_inst = factor_masks, .ops = OPS(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64)},
    {"merge-compares", "Make one compare of the AND or OR of two", .at_inst = merge_compares,
     .ops = OPS(S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64)},
    {"invert-compare", "Replace the inverse of a compare with the opposite compare",
     .at_inst = invert_compare, .ops = OPS(S_XOR_B32, S_XOR_B64, S_ANDN2_B32, S_ANDN2_B64)},
};

const RuleSet mask_rules = RULE_SET(rules);
