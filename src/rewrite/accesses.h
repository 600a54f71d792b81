/* Drafts of memory instructions. */
#ifndef GCNOPT_REWRITE_ACCESSES_H
#define GCNOPT_REWRITE_ACCESSES_H

#include "ir/memory.h"
#include "rewrite/rewrite.h"

/* A draft of `like` under another opcode. A field that only the new one has is left empty. */
Inst *draft_access(Rewrite *rw, const Inst *like, Text opcode);

/* The draft must have the field. */
static inline Operand *draft_field(Inst *draft, MemoryField field)
{
    return &draft->src[draft->unmodelled->memory_sources[field]];
}

#endif
