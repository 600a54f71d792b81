#ifndef GCNOPT_TESTS_BENCH_CLOCKS_H
#define GCNOPT_TESTS_BENCH_CLOCKS_H

#include <sys/resource.h>
#include <time.h>

static inline double elapsed_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Of RUSAGE_SELF or RUSAGE_CHILDREN. */
static inline double cpu_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

#endif
