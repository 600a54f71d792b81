#include "analysis/formula.h"

#include "analysis/provenance.h"
#include "ir/meaning.h"

/* What rules ask about an operation too often to read it from its term each time. */
typedef struct OpSummary {
    bool is_filled;
    uint8_t first, second; /* Step */
    bool reversed;
    bool copies_bits;
} OpSummary;

/* ---- Reading steps from a term ---- */

static const Node *argument(const Term *term, const Node *node, unsigned index)
{
    return &term->nodes[node->args[index]];
}

/* The value of which the node is the low `width` bits, or NULL. */
static const Node *truncated(const Term *term, const Node *node, unsigned width)
{
    bool matches = node->primitive == PRIM_EXTRACT && !node->parameter && node->width == width;
    return matches ? argument(term, node, 0) : NULL;
}

static const Node *extended_from_24(const Term *term, const Node *node)
{
    return node->primitive == PRIM_EXTEND ? truncated(term, argument(term, node, 0), 24) : NULL;
}

/* The step that ends in this node, and its operands. Either may be NULL, which is no match. */
static Step step_of(const Term *term, const Node *node, const Node *operands[2])
{
    const Node *x = operands[0] = argument(term, node, 0),
               *y = operands[1] = argument(term, node, 1);
    switch (node->primitive) {
    case PRIM_AND:
        return STEP_AND;
    case PRIM_OR:
        return STEP_OR;
    case PRIM_XOR:
        return STEP_XOR;
    case PRIM_ADD:
        return STEP_ADD;
    case PRIM_SUB:
        return STEP_SUB;
    case PRIM_MIN:
        return node->is_signed ? STEP_MIN_I : STEP_MIN_U;
    case PRIM_MAX:
        return node->is_signed ? STEP_MAX_I : STEP_MAX_U;
    case PRIM_MUL:
        if (!extended_from_24(term, x) || x->is_signed != y->is_signed)
            return STEP_MUL;
        operands[0] = extended_from_24(term, x);
        operands[1] = extended_from_24(term, y);
        return x->is_signed ? STEP_MUL_I24 : STEP_MUL_U24;
    case PRIM_SHL:
    case PRIM_SHR:
        operands[1] = truncated(term, y, trailing_zeros(node->width));
        return node->primitive == PRIM_SHL ? STEP_SHL : node->is_signed ? STEP_SAR : STEP_SHR;
    default:
        return STEP_NONE;
    }
}

static bool is_source(const Node *node, unsigned index, unsigned width)
{
    return node && node->primitive == PRIM_INPUT && node->parameter == index &&
           node->width == width;
}

static void find_steps(const Term *term, unsigned width, OpSummary *summary)
{
    /* A 16-bit result is the low half of the register. */
    const Node *node = &term->nodes[term->results[0]], *operands[2];
    if (width == 16 && node->x_width != 16)
        return;
    Step first = step_of(term, width == 16 ? argument(term, node, 0) : node, operands);
    Step second = STEP_NONE;
    if (first && operands[0] && is_source(operands[1], 2, width)) {
        second = first;
        first = step_of(term, operands[0], operands);
    }
    bool reversed = is_source(operands[0], 1, width);
    if (first && is_source(operands[reversed], 0, width) &&
        is_source(operands[!reversed], 1, width))
        *summary =
            (OpSummary){.first = (uint8_t)first, .second = (uint8_t)second, .reversed = reversed};
}

SELDOM static void summarise(const Function *function, Op op, OpSummary *summary)
{
    Type type = operations[op].signature.dst[0];
    if (!(operations[op].traits & (TRAIT_GENERIC | TRAIT_EFFECTS | TRAIT_CROSS_LANE))) {
        const Term *term = op_term(function, op);
        if (type == TYPE_B16 || type == TYPE_B32) {
            find_steps(term, lane_bits(type), summary);
            summary->copies_bits = may_copy_bits(term);
        }
    }
    summary->is_filled = true;
}

ALWAYS_INLINE OpSummary summary_of(const Function *function, Op op)
{
    TermCache *terms = function->terms;
    if (!terms->summaries)
        terms->summaries = ARENA_ARRAY(terms->arena, OpSummary, OP_COUNT);
    if (!terms->summaries[op].is_filled)
        summarise(function, op, &terms->summaries[op]);
    return terms->summaries[op];
}

/* ---- Formulas ---- */

bool formula_of(const Inst *inst, Formula *formula)
{
    OpSummary summary = summary_of(inst->block->function, op_of(inst));
    if (!summary.first || inst->clamp || has_modifiers(inst->dst[0]))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (source->modifiers)
            return false;
    *formula = (Formula){
        .first = summary.first,
        .second = summary.second,
        .a = &inst->src[summary.reversed],
        .b = &inst->src[!summary.reversed],
        .c = summary.second ? &inst->src[2] : NULL,
        .width = lane_bits(type_of_result(inst)),
    };
    return true;
}

Step sole_step(const Inst *inst)
{
    OpSummary summary = summary_of(inst->block->function, op_of(inst));
    return summary.second ? STEP_NONE : summary.first;
}

bool inst_may_copy_bits(const Inst *inst)
{
    return summary_of(inst->block->function, op_of(inst)).copies_bits;
}

Op formula_operation(const Function *function, Step first, Step second, bool *reversed)
{
    /* Where two would do, the first that the GPU has is the better. */
    static const Op fused[] = {V_OR3_B32, V_AND_OR_B32, V_LSHL_OR_B32, V_ADD3_U32,   V_LSHL_ADD_U32,
                               V_XAD_U32, V_XOR3_B32,   V_MAD_U32_U24, V_MAD_I32_I24};
    static const Op single[] = {V_AND_B32,     V_OR_B32,      V_XOR_B32,     V_ADD_U32,
                                V_ADD_CO_U32,  V_LSHLREV_B32, V_LSHRREV_B32, V_ASHRREV_I32,
                                V_MUL_U32_U24, V_MUL_I32_I24, V_MIN_U32,     V_MAX_U32,
                                V_MIN_I32,     V_MAX_I32};
    const Target *target = &function->target;
    size_t count = second ? COUNT_OF(fused) : COUNT_OF(single);
    const Op *choices = second ? fused : single;
    for (size_t i = 0; i < count; i++) {
        OpSummary summary = summary_of(function, choices[i]);
        if (summary.first == first && summary.second == second &&
            form_exists(target, form_for(target, choices[i], ENCODING_E64))) {
            *reversed = summary.reversed;
            return choices[i];
        }
    }
    return UNMODELLED;
}

uint32_t step_fold(const Function *function, Step step, uint32_t a, uint32_t b)
{
    bool reversed = false;
    const Term *term = op_term(function, formula_operation(function, step, STEP_NONE, &reversed));
    uint64_t sources[MAX_SOURCES] = {reversed ? b : a, reversed ? a : b};
    return (uint32_t)meaning_fold(term, sources).value;
}

bool has_one_result(const Inst *inst)
{
    if (inst->dst_count < 2)
        return true;
    Operand second = inst->dst[1];
    return is_virtual(second) ? !second.reg->use_count : second.flags & OPERAND_DEAD;
}
