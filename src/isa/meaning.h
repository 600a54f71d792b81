/* What each operation computes in one lane, for the interpreter and for constant folding.
 *
 * Every NaN that arithmetic makes is the default quiet NaN. The manuals do not say whose payload
 * survives, and compilers commute float operations freely. */
#ifndef GCNOPT_ISA_MEANING_H
#define GCNOPT_ISA_MEANING_H

#include "base/bits.h"
#include "isa/op.h"
#include "isa/selection.h"

/* A value, and which of its bits nothing may rely on. Those bits of `value` hold junk, as they do
 * in a real register, and `undefined` errs only toward too many. So a rewrite is wrong exactly when
 * it changes a bit of `value` that was defined before it. */
typedef struct Bits {
    uint64_t value, undefined;
} Bits;

/* `width` bits from `offset` up, zero-extended. */
static inline Bits bits_field(Bits bits, unsigned offset, unsigned width)
{
    return (Bits){bits.value >> offset & low_mask(width),
                  bits.undefined >> offset & low_mask(width)};
}

/* `whole` with the low `width` bits of `part` at `offset`. */
static inline Bits bits_insert(Bits whole, Bits part, unsigned offset, unsigned width)
{
    uint64_t place = low_mask(width) << offset;
    return (Bits){(whole.value & ~place) | (part.value << offset & place),
                  (whole.undefined & ~place) | (part.undefined << offset & place)};
}

/* How a source is read, or how dst[0] is written. */
typedef struct Access {
    uint8_t modifiers; /* Modifier bits */
    uint8_t sel;       /* Selection */
} Access;

/* All of an instruction but its operands' values: the same for every lane. */
typedef struct Computation {
    const Target *target;
    FpMode mode;
    Form form;
    Access src[MAX_SOURCES], dst;
    uint8_t unused; /* Unused */
    uint8_t omod;   /* Omod */
    bool clamp;
    bool no_signed_zeros; /* nsz: the sign of a zero result is undefined */
    bool no_nans;         /* nnan: with a NaN source or result, the result is undefined */
} Computation;

typedef struct Results {
    Bits dst[MAX_RESULTS];
} Results;

/* Operands are in the signature's order, as their registers hold them; a lane's bit of a TYPE_MASK,
 * and SCC, are 0 or 1. `preserved` is what UNUSED_PRESERVE keeps.
 *
 * A source gets its selection and extension, op_sel, abs, then neg. A result gets omod, clamp, then
 * its selection. A 16-bit result is a whole 32-bit register, its other half as the GPU leaves it.
 * An operation with no exact meaning is an unknown but fixed function of its modified sources. */
Results meaning_evaluate(const Computation *computation, const Bits sources[MAX_SOURCES],
                         Bits preserved);

/* False for the operations that are unknown functions, such as reciprocals. */
bool meaning_is_exact(Op op);

/* The bits that an immediate, as MIR writes it, supplies to a source of this type. */
uint64_t meaning_of_immediate(Type type, int64_t immediate);

/* dst[0] of an integer operation on constants, with no modifier or clamp, zero-extended from the
 * result's type. Bits beyond a source's type are ignored. False if the operation reads or makes a
 * float, or has no exact meaning. */
bool meaning_fold(const Target *target, Op op, const uint64_t sources[MAX_SOURCES],
                  uint64_t *result);

#endif
