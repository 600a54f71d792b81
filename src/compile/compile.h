/* Compiles that go through llc. It is a separate program, and so are the assembler and the linker.
 */
#ifndef GCNOPT_COMPILE_COMPILE_H
#define GCNOPT_COMPILE_COMPILE_H

#include <gcnopt/gcnopt.h>

typedef enum FileType { FILE_TYPE_MIR, FILE_TYPE_ASM, FILE_TYPE_OBJ, FILE_TYPE_HSACO } FileType;

typedef struct CompileRequest {
    GcnOptOptions options;
    FileType type;
    const char *start_before;     /* if so, the input is MIR that stands before this pass */
    const char *const *llc_flags; /* ends in NULL */
    GcnOptInput input;
    GcnOptOutput code;
    GcnOptOutput changes; /* for -diff and -dot */
} CompileRequest;

GcnOptStatus compile(const CompileRequest *request);

#endif
