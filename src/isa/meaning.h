/* What an instruction computes, as a term: the meaning in its operation's row, with its modifiers,
 * selections, clamp and omod around it.
 *
 * DPP comes first and last. Within it, a source gets its selection and extension, op_sel, abs, then
 * neg. A result gets omod, clamp, then its selection. A 16-bit result is a whole 32-bit register,
 * its other half as the GPU leaves it.
 */
#ifndef GCNOPT_ISA_MEANING_H
#define GCNOPT_ISA_MEANING_H

#include "base/arena.h"
#include "isa/selection.h"
#include "isa/term.h"

/* The inputs of these terms. Those below MAX_SOURCES are the sources, as their registers hold them.
 * Of a TYPE_MASK, and of VCC, a lane has its own bit alone. */
enum {
    INPUT_PRESERVED = MAX_SOURCES, /* what the result's register held before */
    INPUT_VCC,                     /* where it is read but is no source */
    INPUT_EXEC,                    /* the whole mask */
    INPUT_COUNT
};

/* Their results are dst[0] and dst[1], and then the whole of EXEC if a scalar operation sets it. */
enum { RESULT_EXEC = MAX_RESULTS };

/* How a source is read, or how dst[0] is written. */
typedef struct Access {
    uint8_t modifiers; /* Modifier bits */
    uint8_t sel;       /* Selection */
} Access;

/* Flags that make a result undefined where they do not hold. */
typedef enum Promise {
    PROMISE_NO_SIGNED_ZEROS = 1 << 0, /* the sign of a zero result */
    PROMISE_NO_NANS = 1 << 1,         /* all of it, with a NaN source or result */
    PROMISE_DISJOINT = 1 << 2,        /* all of an OR, with a bit that is set in both sources */
} Promise;

/* All of an instruction but its operands' values. It has no padding, and is compared as bytes. */
typedef struct Computation {
    Form form;
    Access src[MAX_SOURCES], dst;
    uint8_t unused; /* Unused */
    uint8_t omod;   /* Omod */
    bool clamp;
    uint8_t promises;   /* Promise bits */
    uint8_t generation; /* Generation */
    uint8_t wave_size;
    FpMode mode;
    Dpp dpp;
    uint16_t immediate; /* of FIELD_IMMEDIATE */
} Computation;

/* An operation that reads and writes its operands whole. */
Computation computation_plain(const Target *target, FpMode mode, Form form);

/* The operation must have a signature. */
const Term *meaning_expand(const Computation *computation, Arena *arena);

/* Terms that have been expanded. Start one as (TermCache){.arena = arena}. */
typedef struct TermCache {
    Arena *arena;
    struct CachedTerm *slots;
    uint32_t count, capacity;
    struct OpSummary *summaries; /* what analysis/formula.c has read from terms, by Op */
} TermCache;

const Term *meaning_of(TermCache *cache, const Computation *computation);

/* dst[0] for these sources. Its bits are all undefined if it depends on anything else: the lane, a
 * register that is no source, or an unknown function. */
Bits meaning_fold(const Term *term, const uint64_t sources[MAX_SOURCES]);

/* The bits that an immediate, as MIR writes it, supplies to a source of this type. */
uint64_t meaning_of_immediate(Type type, int64_t immediate);

#endif
