/* Input and output files. "-" names the standard one. Each function that fails has complained. */
#ifndef GCNOPT_CLI_FILES_H
#define GCNOPT_CLI_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>

/* If one is closed, the next file to be opened would take its place. */
void occupy_standard_descriptors(void);

typedef struct InputFile {
    const char *name;
    int descriptor; /* less than 0 until it is opened */
} InputFile;

bool input_open(InputFile *input, const char *path);

/* The first read opens it, so any number may wait. */
InputFile input_unopened(const char *path);

/* 0 unless it is a regular file. */
size_t input_size(const InputFile *input);

/* The text of an open file of this size, until the program exits. NULL if it is better read. */
const char *input_map(const InputFile *input, size_t size);

/* The end of the file closes it. A failure leaves its cause in errno, for the library to give. */
ptrdiff_t input_read(void *input, char *bytes, size_t size);
ptrdiff_t input_read_or_complain(void *input, char *bytes, size_t size);

/* Whether both paths name one regular file. */
bool is_same_file(const char *a, const char *b);

/* The signals after which no temporary file is left. It ends in 0. */
extern const int fatal_signals[];

/* A regular file is written under a temporary name beside it, and renamed once all is well. So a
 * failure leaves the old file as it was, and the output may be the input. */
typedef struct OutputFile {
    const char *name;
    FILE *stream;
    char destination[PATH_MAX]; /* empty if the stream is the output itself */
    char buffer[64 << 10];      /* file systems are quickest with whole blocks of this size */
} OutputFile;

bool output_open(OutputFile *output, const char *path);
bool output_write(void *output, const char *bytes, size_t size);

/* One of these ends every output that was opened. */
bool output_commit(OutputFile *output);
void output_abandon(OutputFile *output);

#endif
