/* Legality of the instructions that only move values about: COPY, PHI and REG_SEQUENCE. */
#include "check/judge.h"

static bool is_scc(Operand operand)
{
    return is_physical(operand) && phys_equal(operand.phys, PHYS_SCC);
}

/* Whether `value` can be moved into `halves` halves of the register `to`. */
static Violation check_move(const Judge *judge, Operand to, unsigned halves, Operand value)
{
    if (!is_register(value))
        return "takes only registers";
    if (is_virtual(value) && value.reg->class->members &&
        !class_members_of_part(value.reg->class, value.sub))
        return "reads a subregister that its register lacks";
    if (judge->is_lenient)
        return NULL;

    if (is_sgpr(to) && is_vector_register(value))
        return "would move a vector register into a scalar one";
    /* A move of SCC, or between a half and a word, is a conversion that llc knows how to make. */
    unsigned given = operand_halves(value);
    bool is_half_and_word = (given == 1 && halves == 2) || (given == 2 && halves == 1);
    if (given == halves || !given || !halves || is_half_and_word || is_scc(to) || is_scc(value))
        return NULL;
    return "has registers of different sizes";
}

static Violation check_pairs(const Judge *judge, OperandKind second)
{
    const Inst *inst = judge->inst;
    Violation violation = inst->src_count % 2 ? "has an operand without its partner" : NULL;
    for (unsigned i = 0; i < pair_count(inst) && !violation; i++) {
        Operand partner = inst->src[2 * i + 1];
        if (partner.kind != second)
            return second == OPERAND_BLOCK ? "needs a block after each value"
                                           : "needs a subregister index after each value";
        unsigned halves =
            second == OPERAND_BLOCK ? operand_halves(inst->dst[0]) : partner.sub.halves;
        violation = check_move(judge, inst->dst[0], halves, pair_value(inst, i));
    }
    return violation;
}

Violation check_generic(const Judge *judge)
{
    const Inst *inst = judge->inst;
    Op op = op_of(inst);
    if (op != COPY && op != PHI && op != REG_SEQUENCE)
        return NULL;
    if (inst->dst_count != 1 || !is_register(inst->dst[0]))
        return "needs one register for its result";
    if (op != COPY && is_physical(inst->dst[0]))
        return "needs a virtual register for its result";
    if (op != COPY)
        return check_pairs(judge, op == PHI ? OPERAND_BLOCK : OPERAND_SUBREG_INDEX);
    if (inst->src_count != 1)
        return "needs one source";
    return check_move(judge, inst->dst[0], operand_halves(inst->dst[0]), inst->src[0]);
}
