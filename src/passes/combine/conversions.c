/* Saturating conversions of floats to integers.
 *
 * The hardware converts a NaN to 0, saturates at the ends of the 32-bit range, and keeps the order
 * of its inputs. So a select that bounds one is an integer minimum or maximum, or nothing. */
#include "isa/term/softfloat.h"
#include "passes/combine/combine.h"
#include "passes/combine/evaluate.h"
#include "passes/combine/masks.h"

#define CONVERSIONS OPS(V_CVT_I32_F32, V_CVT_U32_F32, V_CVT_I32_F64, V_CVT_U32_F64)

/* A converted value is replaced with `limit` where it is beyond it. */
typedef struct Bound {
    Step step;
    uint32_t limit;
} Bound;

static bool is_conversion(const Inst *inst)
{
    return inst && op_is_among(op_of(inst), CONVERSIONS) && is_plain_ssa(inst);
}

static bool converts_signed(const Inst *conversion)
{
    return op_of(conversion) == V_CVT_I32_F32 || op_of(conversion) == V_CVT_I32_F64;
}

static bool convert(Rewrite *rw, const Inst *conversion, uint64_t x, uint32_t *result)
{
    uint64_t wide = 0;
    bool is_certain = evaluate_exactly(rw, conversion, (uint64_t[MAX_SOURCES]){x}, &wide);
    *result = (uint32_t)wide;
    return is_certain;
}

static uint32_t apply_bound(const Rewrite *rw, Bound bound, uint32_t value)
{
    return step_fold(rw->function, bound.step, value, bound.limit);
}

static bool bounds_nothing(const Rewrite *rw, Bound bound)
{
    static const uint32_t extremes[] = {0, INT32_MAX, SIGN_BIT, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(extremes); i++)
        if (apply_bound(rw, bound, extremes[i]) != extremes[i])
            return false;
    return true;
}

/* The bound that takes effect on the conversion of x just where `mask` has this bit. */
static bool match_bound(Rewrite *rw, const Inst *conversion, Operand x, Operand mask, bool bit,
                        Bound *bound)
{
    Compare compare;
    if (!match_compare(rw, mask, &compare) || !compare.is_constant ||
        compare.how.type != type_of_source(conversion, 0) || !equal_sources(rw, compare.left, x) ||
        is_nan(compare.how.type, compare.constant) ||
        !convert(rw, conversion, compare.constant, &bound->limit))
        return false;
    unsigned relations = (bit ? compare.how : predicate_inverse(compare.how)).relations;
    bool is_upper = relations & RELATION_GREATER;
    bool is_signed = converts_signed(conversion);
    if (is_upper == (bool)(relations & RELATION_LESS))
        return false;
    if (is_upper)
        bound->step = is_signed ? STEP_MIN_I : STEP_MIN_U;
    else
        bound->step = is_signed ? STEP_MAX_I : STEP_MAX_U;
    return apply_bound(rw, *bound, 0) == (relations & RELATION_UNORDERED ? bound->limit : 0) ||
           refuse(rw, def_of(mask), "a NaN would end on the wrong side of the bound");
}

/* A select between a register and a constant in this arm, of 32 bits or of both halves of 64. */
static bool match_float_select(Rewrite *rw, Operand source, bool arm, Select *select, uint64_t *k)
{
    uint32_t low = 0, high = 0;
    Select upper;
    bool is_wide = operand_halves(source) == 4;
    if (!match_select(rw, is_wide ? operand_part(source, SUB0) : source, select) ||
        !match_constant(select->way[arm], &low))
        return false;
    if (is_wide) {
        if (!match_select(rw, operand_part(source, SUB1), &upper) ||
            !same_value(select->mask, upper.mask) || !match_constant(upper.way[arm], &high))
            return false;
        select->way[!arm] = whole_of(select->way[!arm], upper.way[!arm]);
    }
    *k = (uint64_t)high << 32 | low;
    return is_virtual(select->way[!arm]);
}

/* int(x <= k ? k : x)  ==>  max int(x), int(k), or just int(x) if k is the least integer */
static bool bound_before_conversion(Rewrite *rw, const Inst *inst)
{
    for (unsigned arm = 0; arm < 2; arm++) {
        Select select;
        Bound bound;
        uint64_t k;
        uint32_t chosen;
        if (!is_plain_ssa(inst) || !match_float_select(rw, inst->src[0], arm, &select, &k) ||
            !match_bound(rw, inst, select.way[!arm], select.mask, arm, &bound))
            continue;
        if (!convert(rw, inst, k, &chosen) || chosen != bound.limit)
            return refuse(rw, NULL, "the constant selected is not the one compared with");
        Inst *draft = DRAFT(rw, op_of(inst), select.way[!arm]);
        draft->flags = inst->flags & INST_NOFPEXCEPT;
        if (!bounds_nothing(rw, bound))
            draft =
                draft_step(rw, bound.step, immediate32(bound.limit), insert_at_anchor(rw, draft));
        return replace_if_cheaper(rw, inst, draft);
    }
    return false;
}

/* The conversion behind `value`, which may have been raised to a signed `floor`. */
static const Inst *match_conversion(Rewrite *rw, Operand value, uint32_t *floor)
{
    Operand converted;
    if (match_step_by(rw, value, STEP_MAX_I, &converted, floor))
        value = converted;
    return is_conversion(def_of(value)) ? producer_of(rw, value) : NULL;
}

/* x >= k ? int(k) : int(x)  ==>  min int(x), int(k), or just int(x) if k is the greatest integer
 * With a lower bound as well, it is med3. */
static bool bound_after_conversion(Rewrite *rw, const Inst *inst)
{
    for (unsigned arm = 0; arm < 2; arm++) {
        Select select;
        Bound bound;
        uint32_t chosen, floor = 0;
        const Inst *conversion = match_conversion(rw, inst->src[!arm], &floor);
        if (!conversion || !as_select(inst, &select) || !match_constant(select.way[arm], &chosen) ||
            !match_bound(rw, conversion, conversion->src[0], select.mask, arm, &bound))
            continue;
        DemandedBits demand;
        demanded_bits_of(inst->dst[0].reg, &demand);
        if ((chosen ^ bound.limit) & demand.bits)
            return refuse(rw, NULL, "the constant selected is not the one compared with");
        bool has_floor = conversion != def_of(select.way[!arm]);
        if (has_floor && (bound.step != STEP_MIN_I || (int32_t)floor > (int32_t)bound.limit))
            return refuse(rw, NULL, "the bounds cross");

        Operand converted = value_of(conversion->dst[0]), limit = immediate32(bound.limit);
        if (bounds_nothing(rw, bound))
            return replace_with_value(rw, inst, select.way[!arm]) &&
                   release_undemanded(rw, &demand);
        Inst *draft = has_floor ? DRAFT(rw, V_MED3_I32, converted, immediate32(floor), limit)
                                : draft_step(rw, bound.step, limit, converted);
        return replace_if_cheaper(rw, inst, draft) && release_undemanded(rw, &demand);
    }
    return false;
}

/* ---- Several selects at once ---- */

enum { MAX_GUARDS = 4 };

/* A select that gives `value` where the float has one of these relations to `constant`. */
typedef struct Guard {
    unsigned relations;
    uint64_t constant;
    uint32_t value;
} Guard;

typedef struct GuardedConversion {
    const Inst *conversion;
    Guard guards[MAX_GUARDS]; /* the outermost first */
    unsigned count, width;
} GuardedConversion;

/* The conversion at the end of a chain of selects, each of which has one constant way. */
static const Inst *conversion_behind(const Inst *inst)
{
    for (unsigned i = 0; inst && op_of(inst) == V_CNDMASK_B32 && i < MAX_GUARDS; i++)
        inst = def_of(inst->src[is_immediate(origin_of(inst->src[0]))]);
    return is_conversion(inst) ? inst : NULL;
}

static bool match_guard(Rewrite *rw, const Inst *conversion, const Select *select, bool arm,
                        Guard *guard)
{
    Compare compare;
    if (!match_constant(select->way[arm], &guard->value) ||
        !match_compare(rw, select->mask, &compare) ||
        compare.how.type != type_of_source(conversion, 0) ||
        !equal_sources(rw, compare.left, conversion->src[0]))
        return false;
    guard->relations = (arm ? compare.how : predicate_inverse(compare.how)).relations;
    guard->constant = compare.is_constant ? compare.constant : 0;
    if (compare.is_constant)
        return !is_nan(compare.how.type, compare.constant);
    /* A float equals itself unless it is a NaN. */
    guard->relations &= RELATION_EQUAL | RELATION_UNORDERED;
    guard->relations |= guard->relations & RELATION_EQUAL ? RELATION_LESS | RELATION_GREATER : 0;
    return equal_sources(rw, compare.left, compare.right);
}

static bool match_guards(Rewrite *rw, const Inst *inst, GuardedConversion *chain)
{
    for (; inst != chain->conversion; chain->count++) {
        Select select;
        bool arm = !is_immediate(origin_of(inst->src[0]));
        if (!as_select(inst, &select) ||
            !match_guard(rw, chain->conversion, &select, arm, &chain->guards[chain->count]))
            return false;
        inst = match_def(rw, select.way[!arm], op_of(def_of(select.way[!arm])));
        if (!inst)
            return false;
    }
    return true;
}

static uint32_t unguarded_value(const GuardedConversion *chain, uint64_t x)
{
    return (uint32_t)softfloat_to_integer(chain->width, 32, x, converts_signed(chain->conversion));
}

static uint32_t guarded_value(const GuardedConversion *chain, uint64_t x)
{
    for (const Guard *guard = chain->guards; guard < chain->guards + chain->count; guard++)
        if (softfloat_relation(chain->width, x, guard->constant) & guard->relations)
            return guard->value;
    return unguarded_value(chain, x);
}

/* Between two constants that are compared with, the chain is constant or keeps the order of its
 * inputs. So if it agrees with the bounds round each constant, it agrees everywhere. The
 * neighbours of a zero are the least denormals. */
static bool agrees_with_bounds(const Rewrite *rw, const GuardedConversion *chain, Bound low,
                               Bound high)
{
    uint64_t sign = float_sign(chain->width), infinity = float_infinity(chain->width);
    for (unsigned i = 0; i < chain->count; i++) {
        uint64_t k = chain->guards[i].constant;
        uint64_t points[] = {k,        k + 1,    k - 1,           0,           1,
                             sign | 1, infinity, infinity | sign, infinity + 1};
        for (size_t j = 0; j < COUNT_OF(points); j++) {
            uint64_t x = points[j] & low_mask(chain->width);
            if (guarded_value(chain, x) !=
                apply_bound(rw, high, apply_bound(rw, low, unguarded_value(chain, x))))
                return false;
        }
    }
    return true;
}

/* isnan(x) ? 0 : x > hi ? int(hi) : x < lo ? int(lo) : int(x)  ==>  med3 int(x), int(lo), int(hi)
 * or just int(x). No one of these selects need be a bound on its own. */
static bool saturate_conversion(Rewrite *rw, const Inst *inst)
{
    GuardedConversion chain = {conversion_behind(inst)};
    if (!chain.conversion || !match_guards(rw, inst, &chain))
        return false;
    chain.width = lane_bits(type_of_source(chain.conversion, 0));
    bool is_signed = converts_signed(chain.conversion);
    uint64_t infinity = float_infinity(chain.width);
    Bound low = {is_signed ? STEP_MAX_I : STEP_MAX_U,
                 guarded_value(&chain, infinity | float_sign(chain.width))};
    Bound high = {is_signed ? STEP_MIN_I : STEP_MIN_U, guarded_value(&chain, infinity)};
    if (!agrees_with_bounds(rw, &chain, low, high))
        return refuse(rw, NULL, "the selects do more than bound the integer");
    Operand converted = value_of(chain.conversion->dst[0]);
    if (bounds_nothing(rw, low) && bounds_nothing(rw, high))
        return replace_with_value(rw, inst, converted);
    return replace_if_cheaper(rw, inst,
                              DRAFT(rw, is_signed ? V_MED3_I32 : V_MED3_U32, converted,
                                    immediate32(low.limit), immediate32(high.limit)));
}

static const Rule rules[] = {
    {"bound-before-conversion", "bound the integer that a float converts to, or let it saturate",
     .at_inst = bound_before_conversion, .ops = CONVERSIONS},
    {"bound-after-conversion", "bound a converted integer without comparing the float",
     .at_inst = bound_after_conversion, .ops = OPS(V_CNDMASK_B32)},
    {"saturate-conversion", "remove the selects that give a conversion its limits, and 0 for a NaN",
     .at_inst = saturate_conversion, .ops = OPS(V_CNDMASK_B32)},
};

const RuleSet conversion_rules = RULE_SET(rules);
