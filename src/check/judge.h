/* What the parts of the legality check share. For src/check alone. */
#ifndef GCNOPT_CHECK_JUDGE_H
#define GCNOPT_CHECK_JUDGE_H

#include "check/legal.h"
#include "mir/dialect.h"

/* One instruction under judgement. */
typedef struct Judge {
    const Target *target;
    const Inst *inst;
    const Signature *signature;
    Dialects dialects;
    bool excuses_frame_index;
    bool is_lenient; /* see legal_check_leniently */
} Judge;

static inline Judge judge_of(const Function *function, const Inst *inst)
{
    return (Judge){&function->target, inst, signature_of(inst), function->dialects, false};
}

/* A pseudo that llc splits into two halves joined by a carry. */
static inline bool is_wide_sum(Op op)
{
    return op == V_ADD_U64_PSEUDO || op == V_SUB_U64_PSEUDO;
}

/* The registers that may stand in an operand's place. */
typedef struct OperandConstraint {
    uint16_t members;                     /* Member bits */
    uint8_t scalar_halves, vector_halves; /* they differ for a true16 source */
} OperandConstraint;

OperandConstraint constraint_for_result(const Judge *judge, unsigned index);
OperandConstraint constraint_for_source(const Judge *judge, unsigned index);

/* Whether a source takes a literal: a word that follows the instruction. */
bool needs_literal(const Judge *judge, unsigned index);

/* Whether a 32-bit literal gives this value to an operand of this type. */
bool word_holds(const Judge *judge, Type type, int64_t value);

/* Each operand on its own: its kind, its register class and the range of its constant. */
Violation check_each_operand(const Judge *judge, Layout layout);

/* Whether an older llc can be told an instruction that LLVM 22 could. */
Violation check_dialects(const Judge *judge);

/* An instruction with no signature. */
Violation check_generic(const Judge *judge);

#endif
