/* The command of -reduce-while, run by the shell on each candidate. */
#ifndef GCNOPT_CLI_SHELL_H
#define GCNOPT_CLI_SHELL_H

#include "base/buffer.h"

#include <gcnopt/gcnopt.h>

typedef struct ShellTest {
    const char *script;
    bool has_run;
    bool is_broken; /* it could not be run, which has been said; it then always fails */
} ShellTest;

ShellTest shell_test_for(Arena *arena, const char *command);

/* Runs it on all the candidates at once, given each both on standard input and as the file that $1
 * names. Returns the index of the first on which it exits 0, or `count`. */
size_t shell_first_to_pass(void *context, const GcnOptInput *candidates, size_t count);

#endif
