/* Integer instructions as one or two steps, so that a rule about addition or shifting is written
 * once for the scalar, vector, reversed and fused operations alike. The steps are read from their
 * terms. */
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
 * selection has a say. A source may still have a selection. Here and below, the instruction
 * must be in a block. */
bool formula_of(const Inst *inst, Formula *formula);

/* Whether its carry-out or SCC, which no formula describes, is absent or unused. */
bool has_one_result(const Inst *inst);

/* The step of an operation that has just one, or else STEP_NONE. */
Step sole_step(const Inst *inst);

/* Whether its operation, on 16-bit or 32-bit integers, may have a bit provenance. */
bool inst_may_copy_bits(const Inst *inst);

/* The full-rate 32-bit VALU operation that rules draft for these steps, or UNMODELLED. `reversed`
 * tells whether it takes b before a. */
Op formula_operation(const Function *function, Step first, Step second, bool *reversed);

/* The result of that operation, for one step. */
uint32_t step_fold(const Function *function, Step step, uint32_t a, uint32_t b);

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
