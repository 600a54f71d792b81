/* Another program, run as a child process. It cannot outlive the thread that started it. */
#ifndef GCNOPT_BASE_CHILD_H
#define GCNOPT_BASE_CHILD_H

#include <sys/types.h>

/* The descriptors that become its standard ones. Each must be above those. */
typedef struct Streams {
    int input, output, errors;
} Streams;

/* Looks for argv[0] on the path. Returns its process id, or -1 with errno set. */
pid_t child_start(const char *const *argv, Streams streams);

/* The same, for a program that may start others. It leads a process group, with no signal blocked.
 */
pid_t child_start_group(const char *const *argv, Streams streams);

/* Kills it and waits for it. */
void child_stop(pid_t child);

/* Kills all that are left of its group, and waits for those that are this process's children. */
void child_stop_group(pid_t leader);

#endif
