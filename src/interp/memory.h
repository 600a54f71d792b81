/* Memory, as one function sees it in one run.
 *
 * Barriers, calls and other effects divide a run into epochs. Other threads may write memory in
 * between, so each epoch starts with fresh contents. Within one, a lane sees only those contents
 * and its own stores: to see another lane's would be a data race. */
#ifndef GCNOPT_INTERP_MEMORY_H
#define GCNOPT_INTERP_MEMORY_H

#include "interp/byte_map.h"
#include "interp/inputs.h"

/* Up to a word of a load or store, in one lane. */
typedef struct Transfer {
    const Inst *inst;
    Address address;
    uint32_t mask; /* 0xff for each byte */
    uint32_t lane;
} Transfer;

/* Made up as the first function loads them; the second finds them there. */
typedef struct Contents {
    ByteMap of_epochs, invariant;
} Contents;

typedef struct Memory {
    Arena *arena;
    const Inputs *inputs;
    const struct Memory *first; /* for the second function, the first's; else NULL */
    bool trusts_alias_analysis; /* accesses that name different IR pointers do not overlap */

    Contents *contents;
    ByteMap stored;
    VECTOR(Transfer) stores; /* in order; each address is that of its bytes in `stored` */
    uint64_t transfers, bytes_stored;
    uint32_t epoch, earlier_stores; /* how many came before this epoch */

    bool has_undefined_address;
    uint32_t undefined_stores; /* instructions, so far */
    Transfer unmatched_load;   /* the second's latest of bytes that the first did not load */
} Memory;

void memory_reset(Memory *memory);
void memory_end_epoch(Memory *memory);

/* Bytes that nothing has stored or loaded come from the input of this origin and key. */
Bytes memory_load(Memory *memory, const Transfer *load, Origin origin, InputKey key);
void memory_store(Memory *memory, const Transfer *store, Bytes bytes);

/* Spill slots last from epoch to epoch, and nothing outside the function can see them. */
Bytes memory_restore(const Memory *memory, const Transfer *load);
void memory_spill(Memory *memory, const Transfer *store, Bytes bytes);

#endif
