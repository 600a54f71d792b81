/* The command of -reduce-while, run by the shell on each candidate. */
#ifndef GCNOPT_CLI_SHELL_H
#define GCNOPT_CLI_SHELL_H

#include "base/buffer.h"

typedef struct ShellTest {
    const char *script;
    bool has_run;
    bool is_broken; /* it could not be run, which has been said; it then always fails */
} ShellTest;

ShellTest shell_test_for(Arena *arena, const char *command);

/* Whether it exits 0, given the text both on standard input and as the file that $1 names. */
bool shell_test_passes(void *test, const char *text, size_t length);

#endif
