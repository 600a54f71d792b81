/* Instructions that are not computable. */
#ifndef GCNOPT_PROVE_UNKNOWN_H
#define GCNOPT_PROVE_UNKNOWN_H

#include "prove/execute.h"

/* A source as the instruction finds it, in chunks of up to 64 bits. */
typedef struct Given {
    bool is_vector, is_constant;
    unsigned count;
    Symbolic *chunks;
    uint64_t demanded; /* of each chunk */
} Given;

typedef VECTOR(Given) Givens;

/* False for a def, and for an implicit EXEC. */
bool is_given(const Inst *inst, const Operand *operand);

/* Whether it is a mask, of which the instruction looks only at the bits of active lanes. */
static inline bool reads_only_active_bits(const Inst *inst, const Operand *operand)
{
    return operand == inst->src && (op_of(inst) == SI_IF || op_of(inst) == SI_IF_BREAK);
}

Given read_register(Executor *executor, Operand operand);
Given read_given(Executor *executor, const Inst *inst, const Operand *operand);
Givens read_givens(Executor *executor, const Inst *inst);

/* Whether it is a global or scalar access whose address is a sum of its sources. */
bool has_summed_address(const Function *function, const Inst *inst);
Given read_address(Executor *executor, const Inst *inst);

/* 1 bit: whether `after` can be told from `before`. `active` says whether this lane is. */
Ref given_differs(Graph *graph, const Given *before, const Given *after, Ref active);

/* One value for all instructions of an opcode that are given the same in one epoch. One bit says
 * whether it is undefined. `givens` may be NULL. */
Symbolic digest_of(Graph *graph, const Inst *inst, const Givens *givens, uint64_t epoch);

/* A word of the instruction's operand `index`: a function of the digest, and perhaps of the lane.
 */
Ref unknown_result(Graph *graph, Symbolic digest, const Operand *result, size_t index,
                   unsigned word);

/* That word, extended if the instruction is a narrow load. */
Symbolic as_loaded(Graph *graph, const Inst *inst, Ref word);

void write_unknown_results(Executor *executor, const Inst *inst, Symbolic digest);

/* The same for an instruction that gives the same results wherever it stands. */
void write_pure_results(Executor *executor, const Inst *inst);

#endif
