/* A vector that is filled in one element at a time, in the arms of branches, is a chain of wide
 * PHIs. llc's allocator copies the whole tuple wherever two of them overlap, so each is split here
 * into PHIs of the elements that do change. */
#include "passes/passes.h"

#include "rewrite/match.h"

enum { MOST_WORDS = 32, MOST_INPUTS = 8 };

static Subreg word_at(unsigned index)
{
    return (Subreg){(uint8_t)(2 * index), 2};
}

/* The earliest VGPR that holds a word of a tuple; NO_OPERAND if the word is undefined. */
static Operand source_of_word(Operand tuple, unsigned index)
{
    Operand source = operand_part(value_of(tuple), word_at(index)), word = source;
    for (unsigned i = 0; i < LONGEST_CHAIN && is_virtual(word) && is_stable(word); i++) {
        if (is_undefined_value(word))
            return NO_OPERAND;
        if (!is_vgpr(word) || operand_halves(word) != 2)
            break;
        source = value_of(word);
        word = copied_from(word);
    }
    return source;
}

/* ---- Splitting ---- */

/* What one word of a PHI is on each of its edges. */
typedef struct PhiWord {
    Operand inputs[MOST_INPUTS];
    Operand only; /* its one defined value, if that is at hand on every edge */
    bool is_defined;
} PhiWord;

static bool hold_the_same(Operand a, Operand b)
{
    Operand constant = vector_move_constant(def_of(a));
    return same_value(a, b) ||
           (constant.kind && same_value(constant, vector_move_constant(def_of(b))));
}

static bool is_at_hand(Rewrite *rw, Operand input, const Inst *phi)
{
    const Inst *def = def_of(input);
    return def && def->block != phi->block &&
           flow_dominates(rewrite_flow(rw), def->block, phi->block);
}

static PhiWord word_of_phi(Rewrite *rw, const Inst *phi, unsigned index)
{
    PhiWord word = {0};
    bool varies = false;
    for (unsigned i = 0; i < pair_count(phi); i++) {
        Operand input = word.inputs[i] = source_of_word(pair_value(phi, i), index);
        if (input.kind == OPERAND_NONE)
            continue;
        varies |= word.is_defined && !hold_the_same(input, word.only);
        if (!is_at_hand(rw, word.only, phi))
            word.only = input;
        word.is_defined = true;
    }
    if (varies || !is_at_hand(rw, word.only, phi))
        word.only = NO_OPERAND;
    return word;
}

static Operand new_word(Rewrite *rw)
{
    return rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
}

static Operand stage_word_phi(Rewrite *rw, const Inst *phi, const PhiWord *word)
{
    Inst *draft = draft_copy(rw, phi);
    draft->dst[0] = new_word(rw);
    for (size_t i = 0; i < pair_count(phi); i++) {
        Operand input = word->inputs[i];
        if (input.kind == OPERAND_NONE)
            input = rewrite_insert_before_terminators(
                rw, phi_block(phi, i), draft_generic(rw, IMPLICIT_DEF, new_word(rw), NULL, 0));
        draft->src[2 * i] = input;
    }
    return rewrite_insert_before(rw, phi, draft);
}

static bool is_wide_vgpr_phi(const Inst *phi)
{
    unsigned halves = operand_halves(phi->dst[0]);
    for (unsigned i = 0; i < pair_count(phi); i++)
        if (!is_vgpr(pair_value(phi, i)) || !is_virtual(pair_value(phi, i)))
            return false;
    return def_of(phi->dst[0]) && is_vgpr(phi->dst[0]) && halves > 4 && halves <= 2 * MOST_WORDS &&
           pair_count(phi) <= MOST_INPUTS;
}

/* phi({a, b}, {a, c})  ==>  {a, phi(b, c)}
 * A word that is undefined on one edge may as well have the value that it has on the others. */
static bool split_tuple_phi(Rewrite *rw, const Inst *phi)
{
    Operand pairs[2 * MOST_WORDS];
    unsigned count = 0, phis = 0, words = operand_halves(phi->dst[0]) / 2;
    bool has_undefined = false;
    for (unsigned i = 0; i < words; i++) {
        PhiWord word = word_of_phi(rw, phi, i);
        for (unsigned edge = 0; edge < pair_count(phi); edge++)
            has_undefined |= word.inputs[edge].kind == OPERAND_NONE &&
                             !is_undefined_value(pair_value(phi, edge));
        if (!word.is_defined)
            continue;
        phis += !is_virtual(word.only);
        pairs[count++] = is_virtual(word.only) ? word.only : stage_word_phi(rw, phi, &word);
        pairs[count++] = subreg_index(word_at(i));
    }
    if (phis == words && !has_undefined)
        return refuse(rw, NULL, "every word of %s changes", name_of(rw, phi->dst[0]));
    rewrite_insert_after(
        rw, phi, draft_generic(rw, count ? REG_SEQUENCE : IMPLICIT_DEF, phi->dst[0], pairs, count));
    return rewrite_erase(rw, phi);
}

static void split_in_block(Rewrite *rw, const Block *block)
{
    FOR_EACH_PHI (inst, block) {
        if (!inst->block || !is_wide_vgpr_phi(inst))
            continue;
        rewrite_begin(rw, inst);
        if (split_tuple_phi(rw, inst))
            rewrite_commit(rw);
    }
}

static void split_tuple_phis(Rewrite *rw, const Function *function)
{
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t i = 0; i < flow->count && function->is_ssa; i++)
        split_in_block(rw, flow->reverse_postorder[i]);
}

static const Rule rules[] = {
    {"split-tuple-phi", "keep a PHI only for those words of a wide tuple that change",
     .at_function = split_tuple_phis, .ops = OPS(PHI)},
};

static const RuleSet tuple_rules = RULE_SET(rules);

const Pass tuples_pass = {
    .name = "split-tuples",
    .summary = "take wide PHIs apart",
    .sets = SETS(&tuple_rules),
    .erases_dead = true,
};
