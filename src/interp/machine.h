/* The registers of one wave. Every lane is modelled, but only active lanes cost time. */
#ifndef GCNOPT_INTERP_MACHINE_H
#define GCNOPT_INTERP_MACHINE_H

#include "interp/inputs.h"
#include "isa/meaning.h"

typedef enum Storage {
    STORAGE_CONSTANT,
    STORAGE_UNDEFINED,
    STORAGE_SCALAR,
    STORAGE_VECTOR
} Storage;

/* Where an operand's bits are: in a run of the machine's halves, or in `constant`. */
typedef struct Place {
    Storage storage;
    uint32_t halves;
    union {
        uint64_t first;
        uint64_t constant;
    };
} Place;

typedef struct Cell Cell;

typedef struct Machine {
    Arena *arena;
    const Function *function;
    const Inputs *inputs;
    uint64_t exec;              /* a copy of the register */
    FpMode mode;                /* what the MODE register says */
    bool control_was_undefined; /* EXEC or MODE has been set from undefined bits */
    bool trusts_flags;          /* nsz, nnan and the like make results undefined */
    const Term *(*terms)[2];    /* by Inst.id and trusts_flags, under the function's own mode */

    Cell *cells;          /* one for each word: physical, virtual, then the virtuals' inboxes */
    uint32_t *first_cell; /* by Reg.index */
    uint32_t virtual_cells;
    VECTOR(uint32_t) cells_in_use;
} Machine;

Machine machine_for(Arena *arena, const Function *function, const Inputs *inputs);

/* Starts a run: physical registers hold the inputs, and virtual ones are undefined. */
void machine_reset(Machine *machine);

Place place_of(const Machine *machine, Operand operand);

/* As much of the part as lies within the place. */
Place place_part(Place place, unsigned offset, unsigned halves);

/* Where a value waits on its way to the PHI whose result is at `place`. */
Place place_inbox(const Machine *machine, Place place);

/* The lanes in which to compute a result: the active ones, or for a scalar the first of them. */
static inline uint64_t lanes_for(const Machine *machine, Place result)
{
    if (result.storage == STORAGE_VECTOR)
        return machine->exec;
    return machine->exec ? machine->exec & -machine->exec : 1;
}

/* These carry the first 64 bits of a place. Bits beyond its end are read as undefined, as are lanes
 * of a virtual register that nothing has written. */
void machine_read(Machine *machine, Place place, uint64_t lanes, Wave *wave);
void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave);

/* The same for one value: of the first active lane, and for every active lane. */
Bits machine_get(Machine *machine, Operand operand);
void machine_set(Machine *machine, Operand operand, Bits bits);

/* Copies a place of any size. */
void machine_move(Machine *machine, Place to, Place from, uint64_t lanes);

/* The key of the input that a place's first word was made from, or 0. It is only a hint. */
uint64_t machine_input_key(const Machine *machine, Place place);
void machine_note_input(Machine *machine, Place place, uint64_t key);

/* Makes the active lanes of a register undefined. */
void machine_clobber(Machine *machine, Operand operand);

/* EXEC or VCC, as wide as the wave. */
static inline Operand machine_mask(const Machine *machine, unsigned word)
{
    return mask_register(&machine->function->target, word);
}

/* Lists the physical registers that the run has read as inputs, with their values in this lane. */
void machine_describe_inputs(const Machine *machine, unsigned lane, Buffer *out);

#endif
