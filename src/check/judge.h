/* What the parts of the legality check share. For src/check alone. */
#ifndef GCNOPT_CHECK_JUDGE_H
#define GCNOPT_CHECK_JUDGE_H

#include "check/legal.h"

/* One instruction under judgement. */
typedef struct Judge {
    const Target *target;
    const Inst *inst;
    const Signature *signature;
    bool is_lenient; /* see legal_check_leniently */
} Judge;

/* The registers that may stand in an operand's place. */
typedef struct Room {
    unsigned members;                      /* Member bits */
    unsigned scalar_halves, vector_halves; /* they differ for a true16 source */
} Room;

Room room_for_result(const Judge *judge, unsigned index);
Room room_for_source(const Judge *judge, unsigned index);

/* Whether a source that is not a register takes a literal. */
bool needs_literal(const Judge *judge, unsigned index);

/* Each operand on its own: its kind, its register class and the range of its constant. */
Violation check_each_operand(const Judge *judge, Layout layout);

/* An instruction with no signature. */
Violation check_generic(const Judge *judge);

#endif
