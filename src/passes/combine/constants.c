/* Results that are constants, or one of two. */
#include "passes/combine/combine.h"
#include "passes/combine/evaluate.h"
#include "passes/combine/masks.h"

/* The sources of an instruction, when a mask's bit is clear and when it is set. */
typedef struct Cases {
    uint64_t sources[2][MAX_SOURCES];
    Operand mask; /* none if the two are the same */
} Cases;

static bool match_cases(Rewrite *rw, const Inst *inst, Cases *cases)
{
    *cases = (Cases){0};
    for (unsigned i = 0; i < inst->src_count; i++) {
        uint32_t way[2];
        Operand mask;
        Type type = type_of_source(inst, i);
        if (type == TYPE_MASK || type == TYPE_SCC)
            return false;
        if (match_raw_constant(inst, i, &cases->sources[0][i])) {
            cases->sources[1][i] = cases->sources[0][i];
            continue;
        }
        if (!match_constant_select(rw, value_of(inst->src[i]), way, &mask))
            return false;
        if (cases->mask.kind != OPERAND_NONE && !same_value(mask, cases->mask))
            return refuse(rw, def_of(inst->src[i]), "the selects are on different masks, %s and %s",
                          name_of(rw, cases->mask), name_of(rw, mask));
        cases->mask = mask;
        cases->sources[0][i] = way[0];
        cases->sources[1][i] = way[1];
    }
    return true;
}

/* Rules out nearly every instruction at a glance: a move of a constant, and a select between two,
 * have an immediate for src[0]. */
static bool may_have_cases(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst) {
        const Inst *def = def_of(*source);
        if (def ? !def->src_count || !is_immediate(def->src[0]) : !is_immediate(*source))
            return false;
    }
    return inst->src_count && inst->dst_count && def_of(inst->dst[0]) && has_one_result(inst) &&
           !inst_is_move(inst);
}

/* f(j, k)  ==>  the constant
 * f(c ? i : j, k)  ==>  c ? f(i, k) : f(j, k), which for a compare is c or its inverse */
static bool fold_constants(Rewrite *rw, const Inst *inst)
{
    Cases cases;
    uint64_t result[2];
    if (!may_have_cases(inst) || !match_cases(rw, inst, &cases))
        return false;
    bool is_compare = type_of_result(inst) == TYPE_MASK;
    if (!is_compare && operand_halves(inst->dst[0]) != 2)
        return false;
    if (!evaluate_exactly(rw, inst, cases.sources[0], &result[0]) ||
        !evaluate_exactly(rw, inst, cases.sources[1], &result[1]))
        return refuse(rw, NULL, "the hardware's result is not certain in every bit");

    if (is_compare && result[0] == result[1])
        return replace_with_truth(rw, inst, result[0]);
    if (is_compare)
        return replace_with_mask(rw, inst, cases.mask, result[0]);
    Operand clear = immediate32((uint32_t)result[0]), set = immediate32((uint32_t)result[1]);
    if (result[0] == result[1])
        return replace_with_value(rw, inst, clear);
    return replace_if_cheaper(rw, inst, draft_select(rw, clear, set, cases.mask));
}

static const Rule rules[] = {
    {"fold-constants", "evaluate an operation on constants, or on selects between constants",
     .at_inst = fold_constants, .traits = TRAIT_VALU | TRAIT_SALU},
};

const RuleSet constant_rules = RULE_SET(rules);
