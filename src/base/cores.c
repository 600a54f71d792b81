#include "base/cores.h"

/* Empty if they are not known. */
static cpu_set_t allowed_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        CPU_ZERO(&cores);
    return cores;
}

unsigned count_cores(void)
{
    cpu_set_t cores = allowed_cores();
    return CPU_COUNT(&cores) ? (unsigned)CPU_COUNT(&cores) : 1;
}

cpu_set_t cores_but_this(void)
{
    cpu_set_t cores = allowed_cores();
    CPU_CLR((size_t)sched_getcpu(), &cores);
    return cores;
}

bool start_thread_on(const cpu_set_t *cores, pthread_t *id, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (CPU_COUNT(cores))
        pthread_attr_setaffinity_np(&attributes, sizeof *cores, cores);
    bool has_started = pthread_create(id, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void let_thread_roam(pthread_t id)
{
    cpu_set_t cores = allowed_cores();
    pthread_setaffinity_np(id, sizeof cores, &cores);
}
