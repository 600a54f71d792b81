/* One run of the library over text in memory, for the fuzzers. */
#ifndef GCNOPT_TESTS_FUZZ_RUN_H
#define GCNOPT_TESTS_FUZZ_RUN_H

#include <gcnopt/gcnopt.h>

typedef struct Run {
    bool succeeded;     /* whatever a check said */
    char *output, *log; /* each ends in NUL */
    size_t output_length, log_length;
} Run;

/* libFuzzer calls the first with each input, and the next two, if a program has them, to make
 * inputs. The last is its own way to make one. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* The GPU that the text names after "-mcpu=", as a lit test does; else gfx900. */
const char *gpu_named_in(const char *text, size_t length);

Run run_on(GcnOptOptions options, const char *text, size_t length);
void run_free(Run *run);

/* Unless `holds`, shows what the run printed and aborts, which is how a fuzzer hears of a fault. */
void run_require(const Run *run, bool holds, const char *what);

#endif
