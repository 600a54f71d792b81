/* How the MIR of older LLVMs differs from that of LLVM 22, whose forms the IR holds. */
#ifndef GCNOPT_MIR_DIALECT_H
#define GCNOPT_MIR_DIALECT_H

#include "base/bits.h"
#include "isa/op.h"

/* A set of LLVM versions. LLVM_22 stands for later ones too: what they add is kept as written. */
typedef uint8_t Dialects;

enum {
    OLDEST_LLVM = 19,
    LLVM_19 = 1 << 0,
    LLVM_20 = 1 << 1,
    LLVM_21 = 1 << 2,
    LLVM_22 = 1 << 3,
    BEFORE_21 = LLVM_19 | LLVM_20,
    BEFORE_22 = BEFORE_21 | LLVM_21,
    ANY_LLVM = BEFORE_22 | LLVM_22,
};

/* The differences that belong to no one opcode, each with the dialects that have it. */
enum {
    WITHOUT_REGISTER_FLAGS = LLVM_19,     /* an entry of `registers:` has no `flags:` */
    WITHOUT_POISON_POINTERS = LLVM_19,    /* a memory operand cannot be read with one */
    WITH_SEXT_AS_NEG = BEFORE_21,         /* SDWA's sext is the bit of neg, on an integer */
    WITHOUT_DEFAULT_TRUE16 = BEFORE_21,   /* gfx11 has it only if it is asked for */
    WITH_LANE_READS_INTO_M0 = BEFORE_21,  /* V_READLANE and V_READFIRSTLANE give an sreg_32 */
    WITHOUT_PRELOAD_COUNT = BEFORE_22,    /* there is no numKernargPreloadSGPRs */
    WITHOUT_GFX1250 = BEFORE_22,          /* LLVM 21 has its name, and few of its instructions */
    WITH_OTHER_CLASS_NUMBERS = BEFORE_22, /* in the flags of inline assembly */
};

/* How some dialects write the forms of some operations. */
typedef struct Respelling {
    Dialects dialects;
    uint8_t variant;        /* the Variant that it is about */
    const char *operations; /* patterns, as for name_matches */
    bool is_missing;        /* they cannot say it at all */
    uint8_t named_as;       /* the Variant whose name it has */
    uint8_t laid_out_as;    /* the Variant whose operands it has, */
    uint8_t more, fewer;    /* but for these Field bits, in a 64-bit encoding, */
    uint8_t unmodified;     /* and the modifiers of these sources */
    bool hides_scc;         /* it writes SCC without saying so */
} Respelling;

/* How one dialect writes the form: NULL if as LLVM 22 does. Sets `alike` to those that agree. */
const Respelling *respelling_of(Form form, Dialects dialect, Dialects *alike);

/* The operands that it has under a respelling, which may be NULL. */
Layout respelled_layout(Form form, const Respelling *respelling);

/* The class, or if one of these dialects lacks it, a smaller one that they have. */
const RegClass *class_in_dialects(const RegClass *class, Dialects dialects);

/* Those that may have written a module's `target datalayout`, or the fields of a function. 0 if the
 * text shows nothing. */
Dialects dialects_of_data_layout(Text layout);
Dialects dialects_of_frame(Text document);

/* 0 for a version that is too old. */
Dialects dialect_of_version(unsigned version);

/* One of a set that is not empty. */
static inline Dialects newest_dialect(unsigned dialects)
{
    return (Dialects)(1U << bit_length(dialects) >> 1);
}

#endif
