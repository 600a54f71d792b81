/* As much of the IR module as mending needs. It is found by llc's layout of the text, so a module
 * that was written by hand may have no definitions here, and is then left alone. */
#ifndef GCNOPT_RESUME_OUTLINE_H
#define GCNOPT_RESUME_OUTLINE_H

#include "base/table.h"
#include "base/vector.h"

typedef struct Definition {
    Text text; /* whole lines, from any comment on its attributes to its "}" */
    Text name;
    Text local_linkage; /* "internal" or "private"; else empty */
    Text body;
    bool is_kernel, is_callable_shader, names_dynamic_lds;
    bool is_referenced, has_mir;
} Definition;

typedef struct Outline {
    Text text;
    VECTOR(Definition) definitions;
    Table by_name;     /* Definition */
    Table dynamic_lds; /* the name of each array whose size is set at launch */
    bool has_calls;    /* some body names a function that is defined here */
    bool has_locals;
} Outline;

Outline outline_module(Arena *arena, Text text);

#endif
