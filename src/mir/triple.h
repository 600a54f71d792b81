/* Target triples. After LLVM 22 the architecture is "amdgpu", and may name the GPU: "amdgpu9.0a".
 */
#ifndef GCNOPT_MIR_TRIPLE_H
#define GCNOPT_MIR_TRIPLE_H

#include "isa/target.h"

bool triple_is_amdgpu(Text triple);

/* The GPU's name as -mcpu gives it, which may be one that is not known. Empty if it names none. */
Text triple_gpu(Arena *arena, Text triple);

#endif
