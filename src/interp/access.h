/* Loads, stores and spills: where each lane's bytes are, and how they fill a register. */
#ifndef GCNOPT_INTERP_ACCESS_H
#define GCNOPT_INTERP_ACCESS_H

#include "interp/machine.h"
#include "interp/memory.h"

typedef struct Addresses {
    Address lane[MAX_LANES];
    uint64_t undefined; /* the lanes whose address has undefined bits */
} Addresses;

/* Whether the source is among those that access_find_addresses reads. */
bool is_address_source(const Inst *inst, const Operand *source);

/* For an instruction that has_memory_layout. Of a pair's two elements, these are the first's. */
void access_find_addresses(Machine *machine, const Inst *inst, uint64_t lanes, Addresses *found);

/* Whether access_run can run it: it moves bytes, and is neither volatile nor atomic. */
bool is_simple_access(const Inst *inst);

/* `offset` is that of the word among the bytes that it loads. */
InputKey input_key_of_load(const Inst *load, uint32_t execution, uint64_t offset);

/* `execution` counts those that it has had in this run. */
void access_run(Machine *machine, Memory *memory, const Inst *inst, uint32_t execution);

/* Runs SI_SPILL_S32_TO_VGPR or SI_RESTORE_S32_FROM_VGPR. */
void access_run_lane_spill(Machine *machine, const Inst *inst);

#endif
