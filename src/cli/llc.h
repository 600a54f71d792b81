/* -start-before: the real llc finishes the compile, from just after the pass that gcn-opt ran. */
#ifndef GCNOPT_CLI_LLC_H
#define GCNOPT_CLI_LLC_H

#include "flags.h"

/* Runs llc on the MIR that has been written to one stream, with its assembly going to the other.
 * False after a complaint. */
bool finish_with_llc(const Command *command, FILE *mir, FILE *assembly);

#endif
