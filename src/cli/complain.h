/* The program's own error messages. Those about the input come from the library. */
#ifndef GCNOPT_CLI_COMPLAIN_H
#define GCNOPT_CLI_COMPLAIN_H

#include <stdbool.h>

/* Always false, so that a caller can return it. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
