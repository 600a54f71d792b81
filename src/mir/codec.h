/* What parsing and printing keep from one function to the next. None of it changes a result. */
#ifndef GCNOPT_MIR_CODEC_H
#define GCNOPT_MIR_CODEC_H

#include "isa/meaning.h"
#include "mir/mir.h"
#include "mir/opcodes.h"

struct MirCodec {
    Arena *arena;
    MirOptions options;
    Opcodes opcodes;
    TermCache terms;
    Table classes, registers; /* those met so far, by name */
    Buffer out;
};

#endif
