/* Instructions that are not in the table. Most are unknown functions of their inputs. */
#ifndef GCNOPT_INTERP_OPAQUE_H
#define GCNOPT_INTERP_OPAQUE_H

#include "interp/equiv.h"
#include "interp/trace.h"

typedef enum OpaqueKind {
    OPAQUE_EFFECT, /* must happen, in order */
    OPAQUE_PURE,   /* may be dropped, repeated or moved; seen only through its results */
    OPAQUE_LOAD,   /* the same, but its results change when memory may have */
    OPAQUE_ACCESS, /* moves bytes; see access.h */
    OPAQUE_LANE_SPILL,
} OpaqueKind;

typedef struct Located {
    const Operand *operand;
    Place place;      /* a symbol's is another in each run */
    uint64_t ignored; /* the bits of an argument that it does not read */
} Located;

/* What is worked out once for each such instruction. */
typedef struct Opaque {
    const Inst *inst;
    uint64_t action;
    OpaqueKind kind;
    bool is_vector;
    bool ignores_exec;
    bool is_unordered_store; /* an effect that other accesses may pass, if they do not overlap */
    uint32_t executions, in_run; /* of an access: how many it has had in that run */
    uint32_t mode_field;         /* the bits of MODE that it sets from its first source */
    const Operand *address;      /* the first source of one that is sampled, or NULL */
    VECTOR(Located) arguments, results;
} Opaque;

Opaque opaque_describe(const Inst *inst, Author author);

/* Finds its operands in the machine, which it needs before it can run there. */
void opaque_locate(const Machine *machine, Opaque *opaque);

/* In wave32, an implicit $vcc or $exec stands for its low half. */
Operand operand_as_meant(const Function *function, const Inst *inst, const Operand *operand);

/* A narrow store reads only the bits that it stores. */
uint64_t bits_read(const Inst *inst, const Operand *operand);

/* Adds what reaches the instruction to `samples`. */
Event opaque_observe(Machine *machine, const Opaque *opaque, Samples *samples);

/* Makes up its results. Unless it is pure they depend on `time`, which tells how far the run is. */
void opaque_finish(Machine *machine, const Opaque *opaque, const Samples *samples,
                   const Event *event, uint64_t time);

#endif
