/* Integer instructions as formulas, so that a fact about addition or shifting is stated once for
 * the scalar, vector, reversed, 16-bit and fused operations alike. */
#ifndef GCNOPT_ANALYSIS_FORMULA_H
#define GCNOPT_ANALYSIS_FORMULA_H

#include "ir/ir.h"

typedef enum Step {
    STEP_NONE,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_ADD,
    STEP_SUB,
    STEP_MUL,
    STEP_MUL_U24,
    STEP_MUL_I24,
    STEP_SHL,
    STEP_SHR,
    STEP_SAR,
    STEP_MIN_U,
    STEP_MAX_U,
    STEP_MIN_I,
    STEP_MAX_I,
} Step;

/* `first(a, b)`, or `second(first(a, b), c)` if there is a second step. A shift moves a by b. */
typedef struct Formula {
    Step first, second;
    const Operand *a, *b, *c;
    unsigned width; /* 16 or 32 */
} Formula;

/* What dst[0] is. False for other operations, and where a clamp, a modifier or a destination
 * selection has a say. A source may still have a selection. */
bool formula_of(const Inst *inst, Formula *formula);

/* Whether its carry-out or SCC, which no formula describes, is absent or unused. */
bool has_one_result(const Inst *inst);

/* The step of an operation that has just one, or else STEP_NONE. */
Step sole_step(Op op);

/* The full-rate 32-bit VALU operation that rules draft for these steps, or UNMODELLED. `reversed`
 * tells whether it takes b before a. */
Op formula_operation(const Target *target, Step first, Step second, bool *reversed);

static inline bool step_shifts(Step step)
{
    return step == STEP_SHL || step == STEP_SHR || step == STEP_SAR;
}

/* Whether the operands may be exchanged. */
static inline bool step_commutes(Step step)
{
    return step != STEP_SUB && !step_shifts(step);
}

#endif
