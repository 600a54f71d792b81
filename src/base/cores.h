/* The cores that the calling thread may run on. */
#ifndef GCNOPT_BASE_CORES_H
#define GCNOPT_BASE_CORES_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

unsigned count_cores(void);

/* All but the one that it is running on. It may be empty. */
cpu_set_t cores_but_this(void);

/* A kernel may leave a new thread waiting behind its creator for longer than a whole run takes, so
 * it is told where to go. With an empty set, that is anywhere. */
bool start_thread_on(const cpu_set_t *cores, pthread_t *id, void *(*run)(void *), void *argument);

/* Lets it run wherever the caller may, in case its own cores are busy with other programs. */
void let_thread_roam(pthread_t id);

#endif
