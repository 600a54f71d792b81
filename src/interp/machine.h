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

/* Memory for registers. Machines that never run at the same time may share one. */
typedef struct RegisterFile {
    Cell *cells; /* one for each word: the physical registers, then the virtual ones */
    VECTOR(uint32_t) cells_in_use;
} RegisterFile;

/* Where a cell keeps the words of some lanes, by their rank. */
typedef struct Slots {
    uint64_t lanes;
    unsigned last_rank;
    unsigned capacity;          /* that a cell needs for them */
    bool are_ranks;             /* each is in the slot of its rank */
    uint8_t of_rank[MAX_LANES]; /* the rest of the last group have the slot of its first */
} Slots;

typedef struct Machine {
    Arena *arena;
    const Function *function;
    const Inputs *inputs;
    uint64_t exec;              /* a copy of the register */
    FpMode mode;                /* what the MODE register says */
    bool has_usual_mode;        /* that is the function's own */
    bool control_was_undefined; /* EXEC or MODE has been set from undefined bits */
    bool trusts_flags;          /* nsz, nnan and the like make results undefined */

    const struct Decoded **decoded[2]; /* compute.c's, by trusts_flags and Inst.id */
    struct Decoded *spare;
    RegisterFile *registers;
    Place *places; /* of the whole registers, by Reg.index */
    uint32_t cell_count;
    /* The lanes that start active come first, and fill whole groups of slots. */
    uint8_t slot_of_lane[MAX_LANES];
    unsigned first_slots;
    Slots slots, all_slots; /* of the lanes that were last used, and of the whole wave */
    uint32_t junk; /* what an undefined word holds in this run, unless it is a lane's own */
} Machine;

/* It cannot run until it is given registers. */
Machine machine_for(Arena *arena, const Function *function, const Inputs *inputs);
RegisterFile *register_file_for(Arena *arena, uint32_t cell_count);

/* Starts a run: physical registers hold the inputs, and virtual ones are undefined. */
void machine_reset(Machine *machine);

Place place_of(const Machine *machine, Operand operand);

/* As much of the part as lies within the place. */
static inline Place place_part(Place place, unsigned offset, unsigned halves)
{
    if (offset >= place.halves)
        return (Place){.storage = STORAGE_UNDEFINED, .halves = halves};
    if (place.storage == STORAGE_CONSTANT)
        place.constant >>= 16 * offset;
    else
        place.first += offset;
    place.halves = halves < place.halves - offset ? halves : place.halves - offset;
    return place;
}

/* Where a value waits on its way to a PHI's result, which is at `place`. */
Place place_of_phi_temporary(Operand result, Place place);

/* As a mask. With none active, it is lane 0. */
static inline uint64_t first_active_lane(const Machine *machine)
{
    return machine->exec ? machine->exec & -machine->exec : 1;
}

/* The lanes in which to compute a result: the active ones, or for a scalar the first of them. */
static inline uint64_t lanes_for(const Machine *machine, Place result)
{
    return result.storage == STORAGE_VECTOR ? machine->exec : first_active_lane(machine);
}

/* These carry up to the first 64 bits of a place. Bits beyond its end are read as undefined, as are
 * lanes of a virtual register that nothing has written. */
void machine_read(Machine *machine, Place place, uint64_t lanes, unsigned width, Wave *wave);
void machine_write(Machine *machine, Place place, uint64_t lanes, const Wave *wave);

/* The same for one value: of the first active lane, and for every active lane. */
Bits machine_get(Machine *machine, Operand operand);
void machine_fill(Machine *machine, Place place, Bits bits);

static inline void machine_set(Machine *machine, Operand operand, Bits bits)
{
    machine_fill(machine, place_of(machine, operand), bits);
}

/* Copies a place of any size. */
void machine_move(Machine *machine, Place to, Place from, uint64_t lanes);

/* The key of the input that a place's first word was made from, or 0. It is only a hint. */
InputKey machine_input_key(const Machine *machine, Place place);
void machine_note_input(Machine *machine, Place place, InputKey key);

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
