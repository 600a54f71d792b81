/* One instruction, run on symbolic values. Whoever runs it says what its registers hold. */
#ifndef GCNOPT_PROVE_EXECUTE_H
#define GCNOPT_PROVE_EXECUTE_H

#include "prove/symbolic.h"
#include "prove/view.h"

/* What a unit holds: 16 bits of a value, from bit `offset`. */
typedef struct Half {
    Symbolic whole;
    unsigned offset;
} Half;

/* The lanes for which a vector register is read or written. */
typedef enum Reach { ACTIVE_LANES, ALL_LANES } Reach;

typedef struct Write {
    Unit unit;
    Half half;
    Reach reach;
} Write;

typedef struct Executor {
    Graph *graph;
    const Function *function;
    Half (*read)(struct Executor *executor, Unit unit, Reach reach);
    VECTOR(Write) writes; /* the caller takes them */
} Executor;

/* Whether it is a copy or an operation of the table. Nothing is known of the others' results. */
bool is_computable(const Inst *inst);

void execute(Executor *executor, const Inst *inst);

/* Up to four halves of an operand. Those beyond its end are undefined. */
Symbolic read_part(Executor *executor, Operand operand, unsigned first, unsigned halves);

/* As wide as the wave. */
Symbolic read_mask(Executor *executor, Operand operand);
Symbolic read_exec(Executor *executor);

void write_part(Executor *executor, Operand operand, unsigned first, Symbolic value, Reach reach);
void write_undefined(Executor *executor, Operand operand);

/* Copies an operand of any size. */
void write_copy(Executor *executor, Operand to, Operand from);

#endif
