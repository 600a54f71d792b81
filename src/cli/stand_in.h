/* Standing in for llc: which command lines are ours, and handing over the rest. */
#ifndef GCNOPT_CLI_STAND_IN_H
#define GCNOPT_CLI_STAND_IN_H

#include "flags.h"

typedef GcnOptStatus Runner(Command *command);

/* True if the command line is ours; standard input is then still unread. Otherwise the process
 * becomes the real llc, or this is false after a complaint. `run` is used for a trial. */
bool stand_in_keeps(int argc, char **argv, Runner *run);

#endif
