/* ELF object files, as far as comparing two needs. */
#ifndef GCNOPT_COMPILE_OBJECT_H
#define GCNOPT_COMPILE_OBJECT_H

#include "base/arena.h"
#include "base/text.h"

/* Whether both are objects for the same GPU, and would load the same bytes. Their symbol tables may
 * differ: an assembler keeps local symbols that llc drops. */
bool objects_load_alike(Text a, Text b);

/* From gfx10 a kernel descriptor's count of SGPRs is reserved, and the assembler writes 0. An older
 * llc fills it in. */
Text object_without_sgpr_counts(Arena *arena, Text file);

#endif
