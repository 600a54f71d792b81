/* The bits and the range that a value of up to 64 bits has in every lane, on every path.
 *
 * A register's facts are worked out when first asked for, and kept. They are about its value, so
 * they outlast any rewrite that keeps that value. One that does not calls known_bits_forget. */
#ifndef GCNOPT_ANALYSIS_KNOWN_BITS_H
#define GCNOPT_ANALYSIS_KNOWN_BITS_H

#include "analysis/known.h"
#include "ir/ir.h"

typedef struct KnownBits KnownBits;

/* Only the registers of these banks get facts. */
KnownBits *known_bits_new(const Function *function, unsigned banks, Arena *arena);

/* What a source supplies, after its selection: 64 bits of a register that has so many, and else 32.
 * Nothing is known of the bits above a 16-bit register, or of a source with a modifier. */
Known known_bits_of(KnownBits *bits, Operand source);

/* What has been worked out about the whole register so far. False if nothing has. */
bool known_bits_peek(const KnownBits *bits, const Reg *reg, Known *known);

void known_bits_forget(KnownBits *bits, const Reg *reg);

#endif
