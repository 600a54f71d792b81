/* A function parsed from a few lines of MIR, for tests to work on. */
#ifndef GCNOPT_TESTS_SUPPORT_SAMPLE_H
#define GCNOPT_TESTS_SUPPORT_SAMPLE_H

#include "mir/mir.h"
#include "support/unit.h"

typedef struct Sample {
    Arena arena;
    Diagnostics diagnostics;
    MirOptions options;
    Text unread;
    MirReader *reader;
    Function *function;
} Sample;

/* Parses `body`, which is block labels and instructions, a line each, with no indentation. It fails
 * the test if that is not valid. */
void sample_parse(Sample *sample, const char *cpu, const char *body);
void sample_free(Sample *sample);

/* The whole function as MIR. */
const char *sample_text(Sample *sample);

/* The register %number, and the instruction that is `index`-th in layout order. */
Reg *sample_reg(const Sample *sample, unsigned number);
Inst *sample_inst(const Sample *sample, unsigned index);

/* One instruction as MIR. */
const char *sample_inst_text(Sample *sample, unsigned index);

#endif
