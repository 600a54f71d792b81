/* The real llc, which takes the command lines that are not ours when we are called llc. */
#ifndef GCNOPT_CLI_REAL_LLC_H
#define GCNOPT_CLI_REAL_LLC_H

#include <stdbool.h>

/* Whether this process was itself started as the real llc, by a link, a copy or a wrapper. */
bool real_llc_was_us(void);

bool real_llc_exists(void);

/* Becomes it. Returns only after a complaint. */
void real_llc_exec(char **argv);

#endif
