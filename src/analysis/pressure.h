/* An estimate of how many registers are in use at each point of a function, and of how many may be.
 *
 * The blocks are laid end to end in reverse postorder, and a value is taken to be live from its def
 * to its last use, or to the end of a loop that uses it from outside. That is close to exact for
 * structured control flow, and takes linear time. */
#ifndef GCNOPT_ANALYSIS_PRESSURE_H
#define GCNOPT_ANALYSIS_PRESSURE_H

#include "analysis/flow.h"

typedef struct Pressure Pressure;

/* A stretch of the function, in the estimate's own coarse points. */
typedef struct LiveRange {
    uint16_t first, last;
} LiveRange;

/* The 32-bit registers that it occupies. */
static inline int reg_words(const Reg *reg)
{
    return (reg->class->halves + 1) / 2;
}

static inline Bank reg_bank(const Reg *reg)
{
    return reg->class->banks == BANK_SGPR ? BANK_SGPR : BANK_VGPR;
}

/* False if it is unused or undefined, and so takes no room. */
bool reg_holds_value(const Reg *reg);

Pressure *pressure_analyse(const Function *function, const Flow *flow, Arena *arena);

/* The life of a value that is made at `from` and read at `to`. */
LiveRange pressure_between(const Pressure *pressure, const Inst *from, const Inst *to);

/* The life of a register, as last worked out. */
LiveRange pressure_live_range(const Pressure *pressure, const Reg *reg);

/* Whether `words` more registers of the bank are to be had for the whole range. */
bool pressure_has_room(const Pressure *pressure, Bank bank, int words, LiveRange range);

/* Records that they have been taken. */
void pressure_add(Pressure *pressure, Bank bank, int words, LiveRange range);

/* Records a new life for the register; an empty range if it has gone. */
void pressure_set_live_range(Pressure *pressure, const Reg *reg, LiveRange life);

/* Records that the register may have lost uses. */
void pressure_note_fewer_uses(Pressure *pressure, const Reg *reg);

#endif
