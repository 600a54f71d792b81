/* Instructions whose meaning is not modelled, as unknown functions of their inputs. */
#ifndef GCNOPT_INTERP_OPAQUE_H
#define GCNOPT_INTERP_OPAQUE_H

#include "interp/trace.h"

typedef enum Role {
    ROLE_PURE,  /* may be dropped, repeated or moved; seen only through its results */
    ROLE_LOAD,  /* may be dropped, and moved between effects */
    ROLE_EFFECT /* must happen, in order */
} Role;

/* The little that is known of such an instruction. */
typedef struct Opaque {
    const Inst *inst;
    uint64_t action;
    Role role;
    bool reads_memory; /* that effects may change */
    bool is_vector;
    bool kills_lanes;

    /* A stack access is known by its address: the offset, plus the bases that it has. */
    const Operand *offset, *bases, *bases_end;

    const Operand *data; /* of a store that writes only some of its bits */
    uint32_t stored_bits;
    uint8_t loaded_width; /* of a load that extends what it reads; else 0 */
    bool sign_extends;

    uint32_t mode_field; /* the bits of MODE that it sets from its first source */
} Opaque;

Opaque opaque_describe(const Inst *inst);

/* Adds what reaches the instruction to `samples`. */
Event opaque_observe(Machine *machine, const Opaque *opaque, Samples *samples);

/* Makes up its results. `effects` counts those that came before it. */
void opaque_finish(Machine *machine, const Opaque *opaque, const Samples *samples,
                   const Event *event, uint32_t effects);

#endif
