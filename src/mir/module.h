/* What the IR module says about each function. The IR itself is only passed along. */
#ifndef GCNOPT_MIR_MODULE_H
#define GCNOPT_MIR_MODULE_H

#include "base/table.h"
#include "mir/dialect.h"
#include "mir/mir.h"
#include "mir/scanner.h"

typedef struct IrFunction IrFunction;

typedef struct Module {
    Arena *arena;
    const MirOptions *options;
    Diagnostics *diagnostics;
    Target default_target;   /* that of -mcpu or the triple, before -mattr */
    Table functions;         /* IrFunction by name */
    Table groups;            /* Attributes by "#0" */
    IrFunction *open_header; /* a definition whose "{" is still to come */
    int open_parentheses;    /* of its parameters */
    Dialects dialects;       /* as its data layout shows them, or 0 */
    bool is_present, warned_of_cpu;
} Module;

Module module_start(Arena *arena, const MirOptions *options, Diagnostics *diagnostics);
void module_read_line(Module *module, Location line);

/* Gives a function, whose name and location are set, its target and its attributes. Diagnoses a
 * name that the module lacks. */
void module_describe_function(const Module *module, Function *function, Diagnostics *diagnostics);

#endif
