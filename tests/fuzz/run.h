/* One run of the library over text in memory, for the fuzzers. */
#ifndef GCNOPT_TESTS_FUZZ_RUN_H
#define GCNOPT_TESTS_FUZZ_RUN_H

#include <gcnopt/gcnopt.h>

typedef struct Run {
    bool succeeded;
    char *output, *log; /* each ends in NUL */
    size_t output_length, log_length;
} Run;

/* libFuzzer calls this with each input. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The GPU that the text names after "-mcpu=", as a lit test does; else gfx900. */
const char *gpu_named_in(const char *text, size_t length);

Run run_on(GcnOptOptions options, const char *text, size_t length);
void run_free(Run *run);

/* Unless `holds`, shows what the run printed and aborts, which is how a fuzzer hears of a fault. */
void run_require(const Run *run, bool holds, const char *what);

#endif
