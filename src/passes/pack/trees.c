/* Superword-level parallelism, from the instruction that packs two halves back toward its sources.
 *
 * Where both halves come from one kind of operation, a packed one may do for the two, and its
 * sources are pairs in turn. A plan counts the instructions of each way, and keeps the shorter. */
#include "passes/pack/pack.h"

#include "rewrite/encode.h"
#include "rewrite/pairs.h"

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */

enum { MAX_DEPTH = 6 };

typedef enum Method {
    GATHER,         /* leave both as they are computed, and bring them together */
    PACKED,         /* one V_PK operation */
    BITWISE,        /* one 32-bit operation, to which halves mean nothing */
    SMALL_INTEGERS, /* see conversions.c */
    MIXED,          /* two conversions from f32, each straight into its half */
    WIDE_SELECTS,   /* select whole words, and gather their high halves */
} Method;

typedef struct Plan {
    Method method;
    int cost; /* the instructions that it adds, less those that it frees */
    Pair pair;
    const Inst *defs[2];
    const struct Plan *sources[MAX_SOURCES];
    SmallIntegers integers;
} Plan;

/* ---- Planning ---- */

static const Plan *plan_pair(Rewrite *rw, Pair pair, bool is_in_order, unsigned depth);

static Op bitwise_operation(Op op)
{
    switch (op) {
    case V_AND_B16:
    case V_AND_B32:
        return V_AND_B32;
    case V_OR_B16:
    case V_OR_B32:
        return V_OR_B32;
    case V_XOR_B16:
    case V_XOR_B32:
        return V_XOR_B32;
    case V_CNDMASK_B16:
    case V_CNDMASK_B32:
        return V_CNDMASK_B32;
    default:
        return UNMODELLED;
    }
}

static unsigned value_count(const Inst *inst)
{
    return type_of_source(inst, 2) == TYPE_MASK ? 2 : inst->src_count;
}

/* Plans each pair of sources, none of which may have these modifiers. */
static bool plan_sources(Rewrite *rw, Plan *plan, unsigned forbidden, unsigned depth)
{
    plan->cost = -1;
    for (unsigned i = 0; i < value_count(plan->defs[0]); i++) {
        Operand low = plan->defs[0]->src[i], high = plan->defs[1]->src[i];
        Pair pair = {{subword_read_by(low), subword_read_by(high)}};
        if ((low.modifiers | high.modifiers) & forbidden || !subword_is_half(pair.half[0]) ||
            !subword_is_half(pair.half[1]))
            return false;
        plan->sources[i] = plan_pair(rw, pair, plan->method == BITWISE, depth + 1);
        plan->cost += plan->sources[i]->cost;
    }
    return true;
}

static bool plan_packed(Rewrite *rw, Plan *plan, unsigned depth)
{
    unsigned negated;
    Op op = packed_operation(op_of(plan->defs[0]), &negated);
    plan->method = PACKED;
    return op != UNMODELLED && op == packed_operation(op_of(plan->defs[1]), &negated) &&
           plan->defs[0]->clamp == plan->defs[1]->clamp &&
           plan_sources(rw, plan, MODIFIER_ABS, depth);
}

static bool plan_bitwise(Rewrite *rw, Plan *plan, unsigned depth)
{
    const Inst *low = plan->defs[0], *high = plan->defs[1];
    Op op = bitwise_operation(op_of(low));
    plan->method = BITWISE;
    return op != UNMODELLED && op == bitwise_operation(op_of(high)) &&
           (op != V_CNDMASK_B32 ||
            (def_of(low->src[2]) && same_value(low->src[2], high->src[2]))) &&
           plan_sources(rw, plan, MODIFIER_ABS | MODIFIER_NEG, depth);
}

static bool plan_conversions(Rewrite *rw, Plan *plan)
{
    if (match_small_integers(rw, plan->defs, &plan->integers)) {
        plan->method = SMALL_INTEGERS;
        plan->cost = plan->integers.cost;
        return true;
    }
    plan->method = MIXED;
    plan->cost = -2 * ((int)op_cycles(rw->target, V_CVT_F16_F32) - 1);
    for (size_t i = 0; i < 2; i++)
        if (op_of(plan->defs[i]) != V_CVT_F16_F32 || form_selects(plan->defs[i]->form))
            return false;
    return mixes_exactly(rw);
}

/* The word whose high half one way of a select is. NO_OPERAND if there is none. */
static Operand widened_way(Rewrite *rw, Operand way, unsigned *freed)
{
    Subword half = trace_half(rw, subword_read_by(way));
    *freed += half.freed;
    if (is_immediate(half.word))
        return constant_pair(0, (uint32_t)half.word.value);
    return subword_is_high(half) ? half.word : NO_OPERAND;
}

/* This is how a rounding to bf16 ends. */
static bool plan_wide_selects(Rewrite *rw, Plan *plan)
{
    unsigned freed = 0;
    for (size_t i = 0; i < 2; i++) {
        const Inst *select = plan->defs[i];
        if (op_of(select) != V_CNDMASK_B32 || !inst_is_plain(select) || !def_of(select->src[2]) ||
            !widened_way(rw, select->src[0], &freed).kind ||
            !widened_way(rw, select->src[1], &freed).kind)
            return false;
    }
    plan->method = WIDE_SELECTS;
    plan->cost = 1 - (int)freed;
    return true;
}

static const Plan *plan_pair(Rewrite *rw, Pair pair, bool is_in_order, unsigned depth)
{
    Plan *best = ARENA_NEW(rw->drafts, Plan), joint = {0};
    for (size_t i = 0; i < 2; i++) {
        best->pair.half[i] = trace_half(rw, pair.half[i]);
        joint.defs[i] = sole_producer(rw, best->pair.half[i]);
    }
    best->cost =
        is_in_order ? cost_to_gather_in_order(rw, best->pair) : cost_to_gather(rw, best->pair);
    if (depth < MAX_DEPTH && joint.defs[0] && joint.defs[1] &&
        (plan_packed(rw, &joint, depth) || plan_bitwise(rw, &joint, depth) ||
         plan_conversions(rw, &joint) || plan_wide_selects(rw, &joint)) &&
        joint.cost < best->cost && look_through(rw, joint.defs[0]) &&
        look_through(rw, joint.defs[1])) {
        joint.pair = best->pair;
        *best = joint;
    }
    best->cost -= (int)(best->pair.half[0].freed + best->pair.half[1].freed);
    return best;
}

/* ---- Drafting ---- */

static Inst *draft_plan(Rewrite *rw, const Plan *plan);

static Operand plain_source(Rewrite *rw, const Plan *plan)
{
    return plan->method == GATHER ? gather_in_order(rw, plan->pair)
                                  : emit(rw, draft_plan(rw, plan));
}

static bool is_negated(const Inst *inst, unsigned index)
{
    unsigned negated = 0;
    packed_operation(op_of(inst), &negated);
    return (bool)(inst->src[index].modifiers & MODIFIER_NEG) != (bool)(negated >> index & 1);
}

static Inst *draft_packed(Rewrite *rw, const Plan *plan)
{
    const Inst *low = plan->defs[0], *high = plan->defs[1];
    Operand sources[MAX_SOURCES];
    unsigned negated;
    for (unsigned i = 0; i < low->src_count; i++) {
        const Plan *source = plan->sources[i];
        sources[i] = source->method == GATHER ? gather(rw, source->pair)
                                              : as_packed(plain_source(rw, source));
        sources[i].modifiers |=
            (is_negated(low, i) ? MODIFIER_NEG : 0) | (is_negated(high, i) ? MODIFIER_NEG_HI : 0);
    }
    Inst *draft = draft_op(rw, packed_operation(op_of(low), &negated), sources, low->src_count);
    draft->clamp = low->clamp;
    draft->flags = low->flags & high->flags & INST_NOFPEXCEPT;
    return draft;
}

static Inst *draft_bitwise(Rewrite *rw, const Plan *plan)
{
    Op op = bitwise_operation(op_of(plan->defs[0]));
    Operand a = plain_source(rw, plan->sources[0]), b = plain_source(rw, plan->sources[1]);
    return op == V_CNDMASK_B32 ? draft_with_mask(rw, op, a, b, value_of(plan->defs[0]->src[2]))
                               : DRAFT(rw, op, a, b);
}

static Inst *draft_wide_selects(Rewrite *rw, const Plan *plan)
{
    Operand words[2];
    unsigned freed = 0;
    for (size_t i = 0; i < 2; i++) {
        const Operand *ways = plan->defs[i]->src;
        words[i] = emit(rw, draft_with_mask(rw, V_CNDMASK_B32, widened_way(rw, ways[0], &freed),
                                            widened_way(rw, ways[1], &freed), value_of(ways[2])));
    }
    return DRAFT(rw, V_PERM_B32, words[1], words[0], constant_pair(0x0302, 0x0706));
}

static Inst *draft_plan(Rewrite *rw, const Plan *plan)
{
    switch (plan->method) {
    case PACKED:
        return draft_packed(rw, plan);
    case BITWISE:
        return draft_bitwise(rw, plan);
    case SMALL_INTEGERS:
        return draft_small_integers(rw, &plan->integers);
    case WIDE_SELECTS:
        return draft_wide_selects(rw, plan);
    default:
        return draft_narrowing_mix(
            rw, V_FMA_MIXHI_F16, plan->defs[1],
            emit(rw, draft_narrowing_mix(rw, V_FMA_MIXLO_F16, plan->defs[0], NO_OPERAND)));
    }
}
/* NOLINTEND(misc-no-recursion) */

/* ---- The rule ---- */

/* Most ORs and tuples join no halves, and are settled here. */
static bool may_join_halves(const Inst *inst)
{
    if (!def_of(inst->dst[0]) || operand_halves(inst->dst[0]) != 2 || !is_vgpr(inst->dst[0]))
        return false;
    return op_of(inst) != V_LSHL_OR_B32 || holds_constant(inst->src[1], 16);
}

/* pack(a * b, c * d)  ==>  pk_mul pack(a, c), pack(b, d)  and so on, back through the sources */
static bool pack_operations(Rewrite *rw, const Inst *inst)
{
    if (rw->target->generation < GFX9 || !may_join_halves(inst))
        return false;
    Pair pair;
    for (size_t i = 0; i < 2; i++) {
        pair.half[i] = half_of(inst->dst[0], i);
        pair.half[i].is_shared = false;
        if (!trace_one_step(rw, &pair.half[i], 16))
            return false;
    }
    const Plan *plan = plan_pair(rw, pair, true, 0);
    Inst *draft = plan->method == GATHER ? draft_in_place(rw, plan->pair) : draft_plan(rw, plan);
    if (!draft)
        return sole_producer(rw, plan->pair.half[0]) && sole_producer(rw, plan->pair.half[1]) &&
               refuse(rw, NULL, "computing the halves together would be no shorter");
    /* Wide selects only exchange each constant for another, which as many users will share. */
    return rewrite_replace(rw, inst, draft) &&
           (plan->method == WIDE_SELECTS ? require_encodable(rw) : require_gain(rw));
}

static const Rule rules[] = {
    {"pack-operations", "make packed operations of those that compute the two halves of a register",
     .at_inst = pack_operations,
     .ops = OPS(V_PACK_B32_F16, V_PERM_B32, V_LSHL_OR_B32, REG_SEQUENCE)},
};

const RuleSet pack_tree_rules = RULE_SET(rules);
