/* Which bits of a 32-bit or 16-bit value are the same in every lane, on every path.
 *
 * A register's facts are worked out when first asked for, and kept. They are about its value, so
 * they outlast any rewrite that keeps that value. One that does not calls known_bits_forget. */
#ifndef GCNOPT_ANALYSIS_KNOWN_BITS_H
#define GCNOPT_ANALYSIS_KNOWN_BITS_H

#include "analysis/formula.h"

typedef struct Known {
    uint32_t zeros, ones;
    uint32_t max; /* unsigned; a long sum of small numbers is far below what its bits suggest */
} Known;

#define NOTHING_KNOWN ((Known){0, 0, UINT32_MAX})

static inline Known known_constant(uint32_t value)
{
    return (Known){~value, value, value};
}

static inline bool known_is_constant(Known known)
{
    return (known.zeros | known.ones) == UINT32_MAX;
}

/* The facts about one 32-bit step. */
Known known_step(Step step, Known a, Known b);

typedef struct KnownBits KnownBits;

/* Only the registers of these banks get facts. */
KnownBits *known_bits_new(const Function *function, unsigned banks, Arena *arena);

/* What a source supplies, after its selection. Nothing is known of the bits above a 16-bit
 * register, of a wider one, or of a source with a modifier. */
Known known_bits_of(KnownBits *bits, Operand source);

void known_bits_forget(KnownBits *bits, const Reg *reg);

#endif
