/* What is known of the opcodes that the table leaves out. Only this folder reads their names. */
#ifndef GCNOPT_ISA_FAMILIES_H
#define GCNOPT_ISA_FAMILIES_H

#include "isa/memory.h"
#include "isa/op.h"

typedef enum FamilyFlag {
    FAMILY_SCALAR = 1 << 0,
    FAMILY_UNCLASSED = 1 << 1,   /* it asks no register class of its sources */
    FAMILY_WHOLE_QUAD = 1 << 2,  /* llc runs what feeds it in whole-quad or whole-wave mode */
    FAMILY_HARD_WAIT = 1 << 3,   /* a wait or delay that llc has worked out, and not a request */
    FAMILY_KILLS_LANES = 1 << 4, /* a kill or a demote */
    FAMILY_SETS_ROUND_MODE = 1 << 5,
    FAMILY_SETS_DENORM_MODE = 1 << 6,

    /* It only computes its results, from one lane's sources or from every lane's. The passes still
     * leave it in place, since they do not know its operands. */
    FAMILY_LANEWISE = 1 << 7,
    FAMILY_CROSS_LANE = 1 << 8,

    /* Moves of an SGPR to and from one lane of a VGPR. */
    FAMILY_SPILL_TO_LANE = 1 << 9,
    FAMILY_RESTORE_FROM_LANE = 1 << 10,

    FAMILY_BARRIER = 1 << 11,      /* it waits for the other waves of the work-group */
    FAMILY_EXPORT = 1 << 12,       /* its first source is the target */
    FAMILY_FENCE = 1 << 13,        /* its sources are an ordering and a scope */
    FAMILY_EXPLICIT_LOD = 1 << 14, /* it samples an image with no help from other lanes */
} FamilyFlag;

typedef struct Family {
    Traits traits;
    uint16_t flags; /* FamilyFlag bits */
    MemoryOp memory;
    uint64_t identity; /* see opcode_identity */
} Family;

/* False if the name is in no family, and so probably mistyped. `family` is filled in even then. */
bool family_find(Text name, Family *family);

/* The same for two opcodes that differ only in where their operands come from, as GLOBAL_ATOMIC_ADD
 * and GLOBAL_ATOMIC_ADD_SADDR do. */
uint64_t opcode_identity(Text name);

/* The name of a scratch or global access's form with a scalar address, given that with a vector
 * one. */
void print_saddr_opcode(Buffer *out, Text name);

/* For this folder alone. `patterns` are divided by spaces, and one that ends in * stands for all
 * that begins so. The words of a name are divided by underscores. */
bool name_matches(Text name, const char *patterns);
bool name_has_word(Text name, const char *patterns);

#endif
