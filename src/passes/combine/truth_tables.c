/* V_BITOP3 computes any bitwise function of three values, given as a truth table. The table of a
 * tree of logic is its result for the three columns of inputs. */
#include "passes/combine/combine.h"

#include "ir/meaning.h"

#define LOGIC_OPS                                                                     \
    OPS(V_NOT_B32, V_AND_B32, V_OR_B32, V_XOR_B32, V_XNOR_B32, V_OR3_B32, V_XOR3_B32, \
        V_AND_OR_B32, V_BFI_B32, V_BITOP3_B32)

enum { MAX_INNER = 5 };

static const uint8_t COLUMNS[MAX_SOURCES] = {0xf0, 0xcc, 0xaa};

typedef struct LogicTree {
    const Inst *inner[MAX_INNER]; /* the logic that only the anchor needs, users first */
    unsigned inner_count;
    unsigned opened; /* a bit for each that the table takes in */
    Operand leaves[MAX_SOURCES];
    unsigned leaf_count;
} LogicTree;

/* A truth table counts as a modifier to other rules, but not to this one. */
static bool is_plain_logic(const Inst *inst)
{
    if (op_of(inst) != V_BITOP3_B32)
        return op_is_among(op_of(inst), LOGIC_OPS) && is_plain_ssa(inst);
    FOR_EACH_OPERAND (operand, inst)
        if (has_modifiers(*operand) || !(is_immediate(*operand) || def_of(*operand)))
            return false;
    return !inst->extra_count;
}

static void add_inner_sources(Rewrite *rw, LogicTree *tree, const Inst *user)
{
    FOR_EACH_SOURCE (source, user) {
        const Inst *def = def_of(*source);
        if (def && tree->inner_count < MAX_INNER && is_plain_logic(def) &&
            source->reg->use_count == 1 && !source->sub.halves && def->block == user->block &&
            look_through(rw, def))
            tree->inner[tree->inner_count++] = def;
    }
}

/* NOLINTBEGIN(misc-no-recursion): MAX_INNER bounds it */
static bool table_of(Rewrite *rw, LogicTree *tree, const Inst *inst, uint64_t *table);

static bool table_of_source(Rewrite *rw, LogicTree *tree, Operand source, uint64_t *table)
{
    for (unsigned i = 0; i < tree->inner_count; i++)
        if (tree->opened >> i & 1 && def_of(source) == tree->inner[i])
            return table_of(rw, tree, tree->inner[i], table);
    *table = holds_constant(source, 0) ? 0 : UINT8_MAX;
    if (holds_constant(source, 0) || holds_constant(source, UINT32_MAX))
        return true;
    unsigned leaf = 0;
    while (leaf < tree->leaf_count && !equal_sources(rw, tree->leaves[leaf], source))
        leaf++;
    if (leaf == MAX_SOURCES)
        return false;
    if (leaf == tree->leaf_count)
        tree->leaves[tree->leaf_count++] = value_of(source);
    *table = COLUMNS[leaf];
    return true;
}

/* False if it has more than three leaves. */
static bool table_of(Rewrite *rw, LogicTree *tree, const Inst *inst, uint64_t *table)
{
    uint64_t sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < inst->src_count; i++)
        if (!table_of_source(rw, tree, inst->src[i], &sources[i]))
            return false;
    *table = meaning_fold(inst_term(rw->function, inst), sources).value & UINT8_MAX;
    return true;
}
/* NOLINTEND(misc-no-recursion) */

/* Whether the user of each instruction that is opened is the anchor, or is opened too. */
static bool is_connected(const Rewrite *rw, const LogicTree *tree)
{
    for (unsigned i = 0; i < tree->inner_count; i++) {
        const Inst *user = reg_sole_user(tree->inner[i]->dst[0].reg);
        bool is_reached = user == rw->anchor;
        for (unsigned j = 0; j < i; j++)
            is_reached |= tree->opened >> j & 1 && tree->inner[j] == user;
        if (tree->opened >> i & 1 && !is_reached)
            return false;
    }
    return true;
}

/* (a & b) ^ ~c  ==>  bitop3 a, b, c   and so for the largest tree that has three leaves */
static bool logic_by_table(Rewrite *rw, const Inst *inst)
{
    if (!target_has(rw->target, FEATURE_BITOP3) || !is_plain_logic(inst))
        return false;
    LogicTree tree = {0}, best = {0};
    uint64_t table = 0, best_table = 0;
    add_inner_sources(rw, &tree, inst);
    for (unsigned i = 0; i < tree.inner_count; i++)
        add_inner_sources(rw, &tree, tree.inner[i]);
    for (tree.opened = 1; tree.opened < 1U << tree.inner_count; tree.opened++) {
        tree.leaf_count = 0;
        if (count_ones(tree.opened) > count_ones(best.opened) && is_connected(rw, &tree) &&
            table_of(rw, &tree, inst, &table)) {
            best = tree;
            best_table = table;
        }
    }
    if (!best.opened)
        return tree.inner_count && refuse(rw, NULL, "the logic has more than three inputs");
    while (best.leaf_count < MAX_SOURCES)
        best.leaves[best.leaf_count++] = immediate(0);
    Inst *draft = draft_op(rw, V_BITOP3_B32, best.leaves, MAX_SOURCES);
    draft->immediate = (uint8_t)best_table;
    return replace_if_cheaper(rw, inst, draft);
}

static const Rule rules[] = {
    {"logic-by-table", "make one BITOP3 of a tree of logic on three values",
     .at_inst = logic_by_table, .ops = LOGIC_OPS},
};

const RuleSet truth_table_rules = RULE_SET(rules);
