/* One function as text, with the flags that it must be read under. */
#ifndef GCNOPT_TESTS_PROGRAM_H
#define GCNOPT_TESTS_PROGRAM_H

#include "mir/mir.h"

typedef struct Program {
    Text module; /* empty if there is no IR module */
    Text function;
    const char *cpu, *features;
} Program;

typedef struct Parsed {
    MirReader *reader;
    Document document;
    Function *function; /* NULL if the text is bad */
} Parsed;

/* Reads the module, then the function, as one file. */
MirReader *program_open(Arena *arena, const Program *program, Diagnostics *diagnostics);
Parsed program_parse(Arena *arena, const Program *program, Diagnostics *diagnostics);
Text program_print(Arena *arena, const Parsed *parsed);

/* The parser numbers instructions from 0, in order. NULL if there is none with this id. */
Inst *inst_with_id(const Function *function, uint32_t id);

/* Whether the block goes on to read the register after `inst`. It errs toward yes. */
bool is_read_later(const Inst *inst, PhysReg reg);

/* Whether it passes the verifier, and the GPU has every opcode in it. */
bool function_is_valid(const Function *function, Arena *scratch, Diagnostics *diagnostics);

#endif
