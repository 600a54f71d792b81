/* Doing without the IR module. What it says of the functions goes into a stub of a few lines. */
#ifndef GCNOPT_REDUCE_STUB_H
#define GCNOPT_REDUCE_STUB_H

#include "reduce/program.h"

typedef VECTOR(Function *) Functions;

/* Takes out what names a value, a block or metadata of the IR. Globals stay. False if an operand
 * still needs the module. */
bool detach_from_module(Function *function);

/* A module that defines the functions, with the attributes that matter here, and declares the
 * globals that they name. `triple` is the old module's line, if it had one. */
Text stub_module(Arena *arena, Functions functions, Text triple);

/* Whether a stub would say anything but the GPU, which flags can say too. */
bool needs_stub(Functions functions);

#endif
