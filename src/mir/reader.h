/* What lasts from one document to the next. */
#ifndef GCNOPT_MIR_READER_H
#define GCNOPT_MIR_READER_H

#include "isa/meaning.h"
#include "mir/lines.h"
#include "mir/module.h"
#include "mir/opcodes.h"

struct MirReader {
    Arena *arena;
    MirOptions options;
    Diagnostics *diagnostics;
    Lines lines;
    Module module;
    bool in_module, past_first_document;
    Opcodes opcodes;
    TermCache terms;
    Table classes, registers; /* those met so far, by name */
    Buffer out;
};

#endif
