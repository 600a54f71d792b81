/* MIR as text, with the flags that it must be read under. */
#ifndef GCNOPT_REDUCE_PROGRAM_H
#define GCNOPT_REDUCE_PROGRAM_H

#include "mir/mir.h"

typedef struct Program {
    Text module;   /* empty if there is no IR module */
    Text function; /* or several */
    const char *cpu, *features, *triple;
    unsigned llvm_version;
    bool is_terse; /* see MirOptions */
} Program;

typedef struct Parsed {
    MirReader *reader;
    Document document;
    Function *function; /* NULL if the text is bad */
} Parsed;

/* The module, then the function. */
Text program_file(Arena *arena, const Program *program);

MirReader *program_open(Arena *arena, const Program *program, Diagnostics *diagnostics);

/* Its first function. */
Parsed program_parse(Arena *arena, const Program *program, Diagnostics *diagnostics);
Text program_print(Arena *arena, const Parsed *parsed);

/* Whether it passes the verifier, and the GPU has every opcode in it. */
bool function_is_valid(const Function *function, Arena *scratch, Diagnostics *diagnostics);

#endif
