/* Bit provenance: which bit of which input each bit of a result is a copy of. Shifts, masks, field
 * extracts and inserts, permutes and packs all have one, once their other operands are constants.
 */
#ifndef GCNOPT_ANALYSIS_PROVENANCE_H
#define GCNOPT_ANALYSIS_PROVENANCE_H

#include "analysis/constant_nodes.h"

/* Each bit i of `mask` is a copy of the input's bit i + shift; or, if it is a sign, of bit `shift`.
 */
typedef struct BitCopy {
    uint64_t mask;
    int shift;
    bool is_sign;
    uint8_t input;
} BitCopy;

enum { MAX_BIT_COPIES = 8 };

/* The OR of `ones` and the copies, in each bit that is not undefined. */
typedef struct Provenance {
    uint64_t ones, undefined;
    unsigned count;
    BitCopy copies[MAX_BIT_COPIES];
} Provenance;

/* Of the wanted bits of the first result. False if any of them is made in some other way. */
bool provenance_of(const Term *term, const ConstantSources *sources, uint64_t wanted,
                   Provenance *provenance);

/* Whether, for some constants, its first result may have bits that are copies. */
bool may_copy_bits(const Term *term);

#endif
