/* Three-operand instructions. Instruction selection fuses greedily, and within one block. */
#include "passes/combine/chain.h"
#include "passes/combine/combine.h"

/* A tree of one operation, whose inner results have no other use. */
typedef struct Tree {
    Chain chain;
    unsigned instructions;
    uint32_t constant; /* all its constant leaves, joined */
} Tree;

static Step last_step(const Formula *formula)
{
    return formula->second ? formula->second : formula->first;
}

static bool match_inner(Rewrite *rw, Operand source, Formula *formula)
{
    const Inst *def = def_of(source);
    return def && source.reg->use_count == 1 && def->block == rw->anchor->block &&
           has_trait(def, TRAIT_VALU) && match_formula(def, formula) && has_one_result(def) &&
           !source.sub.halves && look_through(rw, def);
}

/* Before gfx10, fusing would push a literal out into a move. */
static bool fits_three_operands(const Rewrite *rw, const Formula *formula)
{
    uint32_t k;
    return target_has(rw->target, FEATURE_VOP3_LITERAL) ||
           !(match_constant(*formula->a, &k) || match_constant(*formula->b, &k)) ||
           is_inline_word(rw->target, k);
}

static void add_leaf(Tree *tree, Step step, Operand a, Operand b)
{
    tree->chain.leaves[tree->chain.count++] = (Leaf){step, value_of(a), value_of(b)};
}

/* Replaces a leaf that is a whole instruction with that instruction's own leaves. */
static void open_formula(Tree *tree, const Formula *formula)
{
    if (formula->first == tree->chain.joint) {
        add_leaf(tree, STEP_NONE, *formula->a, NO_OPERAND);
        add_leaf(tree, STEP_NONE, *formula->b, NO_OPERAND);
    } else {
        add_leaf(tree, formula->first, *formula->a, *formula->b);
    }
    if (formula->c)
        add_leaf(tree, STEP_NONE, *formula->c, NO_OPERAND);
    tree->instructions++;
}

static void remove_leaf(Chain *chain, unsigned index)
{
    chain->leaves[index] = chain->leaves[--chain->count];
}

/* Constants take no leaf, so the instructions need a bound of their own. */
static bool has_room_to_open(const Tree *tree)
{
    return tree->chain.count + 2 <= MAX_LEAVES && tree->instructions < 4 * MAX_LEAVES;
}

static void gather_tree(Rewrite *rw, const Formula *root, Tree *tree)
{
    Chain *chain = &tree->chain;
    open_formula(tree, root);
    for (unsigned i = 0; i < chain->count && has_room_to_open(tree);) {
        Leaf leaf = chain->leaves[i];
        Formula inner;
        uint32_t k;
        if (!leaf.step && match_constant(leaf.a, &k)) {
            tree->constant = step_fold(rw->function, chain->joint, tree->constant, k);
            remove_leaf(chain, i);
        } else if (!leaf.step && match_inner(rw, leaf.a, &inner) &&
                   (last_step(&inner) == chain->joint ||
                    (!inner.second && chain_can_fuse(rw, chain, inner.first) &&
                     fits_three_operands(rw, &inner)))) {
            remove_leaf(chain, i);
            open_formula(tree, &inner);
        } else {
            i++;
        }
    }
}

static bool has_immediate(const Inst *inst)
{
    return is_immediate(inst->src[0]) || is_immediate(inst->src[1]);
}

/* Says what keeps apart the smallest tree, (x + y) + z, where one instruction could do for it. Two
 * sums that both carry out are no such tree: they are the low halves of wider ones. */
static bool refuse_pair(Rewrite *rw, const Inst *outer)
{
    Step step = sole_step(outer);
    for (unsigned side = 0; step && side < 2; side++) {
        const Inst *inner = def_of(outer->src[side]);
        bool reversed;
        if (!inner || op_of(inner) != op_of(outer) || inner->block != outer->block ||
            (!has_one_result(inner) && !has_one_result(outer)))
            continue;
        if (!(has_immediate(inner) && has_immediate(outer)) &&
            formula_operation(rw->function, step, step, &reversed) == UNMODELLED)
            continue;
        if (!require_plain_ssa(rw, outer) || !require_one_result(rw, outer) ||
            !require_plain_ssa(rw, inner) || !require_one_result(rw, inner) ||
            !require_sole_user(rw, outer->src[side].reg, outer))
            break;
    }
    return false;
}

/* or3 (x & m), (y << s), z  ==>  and_or x, m, (lshl_or y, s, z)
 * (x + j) + (y + k)  ==>  add3 x, y, j + k
 * and so for any tree of OR, XOR or addition that can be done in fewer instructions. */
static bool regroup_tree(Rewrite *rw, const Inst *inst)
{
    Formula root;
    bool has_inner = false;
    FOR_EACH_SOURCE (source, inst)
        has_inner |= def_of(*source) && source->reg->use_count == 1;
    if (!has_inner || !match_formula(inst, &root) || !has_one_result(inst))
        return refuse_pair(rw, inst);
    Tree tree; /* its leaves are many, and are not worth clearing */
    tree.chain.joint = last_step(&root);
    tree.chain.count = tree.instructions = tree.constant = 0;
    gather_tree(rw, &root, &tree);
    if (tree.instructions < 2)
        return refuse_pair(rw, inst);
    if (tree.constant && tree.chain.count == MAX_LEAVES)
        return false;
    if (tree.constant)
        add_leaf(&tree, STEP_NONE, immediate32(tree.constant), NO_OPERAND);

    unsigned length = chain_length(rw, &tree.chain);
    return length && length < tree.instructions &&
           replace_if_cheaper(rw, inst, draft_chain(rw, &tree.chain));
}

static const Rule rules[] = {
    {"regroup-tree", "rebuild a tree of OR, XOR or addition from three-operand instructions",
     .at_inst = regroup_tree,
     .ops = OPS(V_OR_B32, V_OR3_B32, V_AND_OR_B32, V_LSHL_OR_B32, V_XOR_B32, V_XOR3_B32, V_ADD_U32,
                V_ADD_CO_U32, V_ADD3_U32, V_LSHL_ADD_U32, V_XAD_U32, V_MAD_U32_U24, V_MAD_I32_I24)},
};

const RuleSet tree_rules = RULE_SET(rules);
