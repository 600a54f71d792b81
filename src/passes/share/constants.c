/* Shares the constants and addresses that are made more than once. Spare registers go first to
 * those that are made most often. */
#include "passes/passes.h"
#include "passes/share/merge.h"

#include <stdlib.h>

/* One instruction that puts a constant in a register. */
typedef struct Materialisation {
    const Reg *reg;
    Operand value;
    uint32_t rank; /* in reverse postorder */
    bool is_in_tuple;
} Materialisation;

typedef VECTOR(Materialisation) Materialisations;

/* The members of one constant in one kind of register. */
typedef struct Group {
    const Materialisation *members;
    uint32_t count;
} Group;

/* ---- Collecting ---- */

/* The constant that an instruction makes, if its users only read it; else NO_OPERAND. */
static Operand shareable_constant(const Inst *inst)
{
    bool reads_registers = inst->use_count && op_of(inst) != REG_SEQUENCE;
    if (reads_registers || !inst->dst_count || def_of(inst->dst[0]) != inst ||
        !inst->dst[0].reg->uses)
        return NO_OPERAND;
    Operand constant = constant_held_by(inst->dst[0].reg);
    if (constant.kind == OPERAND_NONE)
        return constant;
    FOR_EACH_USE (use, inst->dst[0].reg)
        if (takes_over_register(use) && op_of(use->user) != REG_SEQUENCE)
            return NO_OPERAND;
    return constant;
}

static bool goes_into_tuple(const Reg *reg)
{
    FOR_EACH_USE (use, reg)
        if (op_of(use->user) == REG_SEQUENCE)
            return true;
    return false;
}

static Materialisations collect(Rewrite *rw, const Function *function, OperandKind kind)
{
    Materialisations members = {0};
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && function->is_ssa; i++) {
        FOR_EACH_INST (inst, flow_block_in_walk(flow->reverse_postorder, flow->count, i, 1)) {
            if ((op_of(inst) == SI_PC_ADD_REL_OFFSET) != (kind == OPERAND_GLOBAL))
                continue;
            Operand value = shareable_constant(inst);
            if (value.kind == kind)
                VECTOR_PUSH(rw->arena, members,
                            ((Materialisation){inst->dst[0].reg, value, members.count,
                                               goes_into_tuple(inst->dst[0].reg)}));
        }
    }
    return members;
}

/* ---- Grouping ---- */

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_symbols(const Text *a, const Text *b)
{
    int order = compare_numbers((int64_t)a->length, (int64_t)b->length);
    return order ? order : memcmp(a->start, b->start, a->length);
}

static int compare_constants(const Materialisation *a, const Materialisation *b)
{
    int order = is_immediate(a->value) ? compare_numbers(a->value.value, b->value.value)
                                       : compare_symbols(a->value.text, b->value.text);
    if (!order)
        order = compare_numbers(a->reg->class->banks, b->reg->class->banks);
    return order ? order : compare_numbers(a->reg->class->halves, b->reg->class->halves);
}

static int by_constant_then_rank(const void *left, const void *right)
{
    const Materialisation *a = left, *b = right;
    int order = compare_constants(a, b);
    return order ? order : compare_numbers(a->rank, b->rank);
}

static int by_falling_count(const void *left, const void *right)
{
    const Group *a = left, *b = right;
    int order = compare_numbers(b->count, a->count);
    return order ? order : compare_numbers(a->members->rank, b->members->rank);
}

/* ---- Sharing ---- */

/* An address is grouped by the symbol of its low half, but each half names one. */
static bool make_the_same(const Inst *a, const Inst *b)
{
    return op_of(a) != SI_PC_ADD_REL_OFFSET ||
           (a->src_count == 2 && b->src_count == 2 && same_name(a->src[1], b->src[1]));
}

/* Tuples that follow each other can keep a constant in one place. Further apart they seldom do, and
 * a move takes the place of the one that was saved. */
static bool may_merge(const Inst *kept, const Inst *twin, bool is_in_tuple)
{
    return make_the_same(kept, twin) && (!is_in_tuple || twin->block == kept->block);
}

/* A member has lost its def if it was only half of a pair that has been shared. */
static void share_group(Rewrite *rw, Group group)
{
    const Inst *kept = NULL;
    bool is_in_tuple = false;
    for (const Materialisation *next = group.members; next < group.members + group.count; next++) {
        const Inst *twin = next->reg->def;
        if (!twin)
            continue;
        const Inst *merged = kept && may_merge(kept, twin, is_in_tuple || next->is_in_tuple)
                                 ? merge_twins(rw, kept, twin)
                                 : NULL;
        if (merged || !kept || is_in_tuple || !next->is_in_tuple) {
            is_in_tuple = next->is_in_tuple || (merged && is_in_tuple);
            kept = merged ? merged : twin;
        }
    }
}

static void share_groups(Rewrite *rw, Materialisations members)
{
    if (members.count < 2)
        return;
    qsort(members.items, members.count, sizeof(Materialisation), by_constant_then_rank);
    Group *groups = ARENA_ARRAY(rw->arena, Group, members.count);
    size_t count = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        if (!count || compare_constants(groups[count - 1].members, &members.items[i]))
            groups[count++].members = &members.items[i];
        groups[count - 1].count++;
    }
    qsort(groups, count, sizeof(Group), by_falling_count);
    for (size_t i = 0; i < count; i++)
        share_group(rw, groups[i]);
}

static int by_constant(const void *left, const void *right)
{
    return compare_constants(left, right);
}

/* Says why a constant that goes into a PHI does not join its like among the sorted members. */
static void refuse_phi_inputs(Rewrite *rw, const Inst *phi, Materialisations members)
{
    for (size_t i = 0; i < pair_count(phi); i++) {
        Operand input = pair_value(phi, i);
        if (!def_of(input))
            continue;
        Materialisation key = {input.reg, constant_held_by(input.reg), 0};
        if (is_immediate(key.value) &&
            bsearch(&key, members.items, members.count, sizeof(Materialisation), by_constant)) {
            rewrite_begin(rw, input.reg->def);
            refuse(rw, phi, "%s needs a move of its own in any case", mention(rw, phi));
        }
    }
}

/* a = address of g ... b = address of g  ==>  one of them, where it dominates both */
static void share_address(Rewrite *rw, const Function *function)
{
    share_groups(rw, collect(rw, function, OPERAND_GLOBAL));
}

/* a = k ... b = k  ==>  one of them, where it dominates both */
static void share_constant(Rewrite *rw, const Function *function)
{
    Materialisations members = collect(rw, function, OPERAND_IMMEDIATE);
    share_groups(rw, members);
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && members.count; i++)
        for (const Inst *inst = flow->reverse_postorder[i]->first; inst && op_of(inst) == PHI;
             inst = inst->next)
            refuse_phi_inputs(rw, inst, members);
}

/* loop { a = k }  ==>  a = k; loop { }
 * llc has done this for its own constants, but not for those that rewrites have added since. */
static void hoist_constant(Rewrite *rw, const Function *function)
{
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && function->is_ssa; i++) {
        const Block *block = flow_block_in_walk(flow->reverse_postorder, flow->count, i, 1);
        for (const Inst *inst = flow_node(flow, block)->loop ? block->first : NULL; inst;
             inst = inst->next)
            if (inst->block && shareable_constant(inst).kind != OPERAND_NONE &&
                !goes_into_tuple(inst->dst[0].reg))
                hoist_from_loop(rw, inst);
    }
}

static const Rule addresses[] = {
    {"share-address", "work out a symbol's address once for several users",
     .at_function = share_address, .ops = OPS(SI_PC_ADD_REL_OFFSET)},
};

const RuleSet address_rules = RULE_SET(addresses);

static const Rule moves[] = {
    {"share-constant", "keep one register for a constant that is moved several times",
     .at_function = share_constant},
    {"hoist-constant", "make a constant before the loop that uses it",
     .at_function = hoist_constant},
};

static const RuleSet move_rules = RULE_SET(moves);

const Pass share_constants_pass = {
    .name = "share-constants",
    .summary = "make each constant as seldom as the spare registers allow",
    .sets = SETS(&invariant_rules, &move_rules, &pair_rules),
    .erases_dead = true,
};
