/* The part of a function that one rewrite can affect, and the places where its effect would show.
 *
 * The slice is computed before and after. What it reads from outside is unknown, but the same both
 * times; which holds by induction, once every such place is shown to get the same values. */
#ifndef GCNOPT_PROVE_SLICE_H
#define GCNOPT_PROVE_SLICE_H

#include "prove/view.h"

/* A value that something outside the slice may see. */
typedef struct Sighting {
    const Block *block;
    const Inst *reader;             /* NULL for the end of the block */
    const Operand *operand[STAGES]; /* of the reader, if it has one */
    Operand value;   /* else this register; EXEC stands for what the reader leaves there */
    bool is_address; /* the operand stands for the whole address that it is a part of */
} Sighting;

/* How far a slice reaches beyond the changes and what the rule matched. */
typedef struct Extent {
    unsigned users, defs; /* in steps */
} Extent;

typedef struct Slice {
    Arena *arena;
    View views[STAGES];
    Table members; /* by address */
    VECTOR(Sighting) sightings;
    const char *obstacle; /* why it takes more than a slice to judge the rewrite; or NULL */
} Slice;

Slice slice_of(Arena *arena, const Attempt *attempt, const Change *changes, size_t count,
               Extent extent);

/* Whether its results are computed, and not unknown. */
bool slice_computes(const Slice *slice, const Inst *inst);

/* The instruction whose write of a unit reaches `reader`, or the end of its block. NULL if none in
 * the block does, or if the register has lost its def. */
const Inst *slice_writer(Slice *slice, Stage stage, const Block *block, const Inst *reader,
                         Unit unit);

#endif
