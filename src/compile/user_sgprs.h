/* Some of gfx11 need their user SGPRs padded. Before LLVM 22 no MIR can say so, and a resumed llc
 * writes too small a count in the kernel descriptor, though its code is right. */
#ifndef GCNOPT_COMPILE_USER_SGPRS_H
#define GCNOPT_COMPILE_USER_SGPRS_H

#include "base/buffer.h"

/* The assembly of a resumed llc, with the counts of llc's own in their order. Whether each then
 * belongs to the same kernel is left to the comparison of descriptors. */
Text restore_user_sgpr_counts(Arena *arena, Text resumed, Text own);

#endif
