/* What happens to a value on its way into an operation and out of it: selections and modifiers. */
#ifndef GCNOPT_ISA_MEANING_ACCESS_H
#define GCNOPT_ISA_MEANING_ACCESS_H

#include "isa/meaning/lane.h"

/* The type of each half of a packed type; TYPE_NONE for any other. */
Type half_type(Type type);

/* What the operation sees of a register that holds `bits`. */
Bits read_source(Access access, Type type, Bits bits);

/* The lane's float result after omod and clamp. */
uint64_t modify_result(const Lane *lane, uint64_t result);

/* The register after `result` is written to it. */
Bits write_result(const Computation *computation, Bits result, Bits preserved);

#endif
