/* bench-measure COMMAND...: runs a command with its output discarded, and prints its elapsed
 * seconds, CPU seconds and peak kilobytes. A child's peak starts from its parent's size, so the
 * parent cannot be Python. */
#include "clocks.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 1;
    double start = elapsed_seconds();
    pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
            execvp(argv[1], argv + 1);
        _exit(1);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        return 1;
    printf("%f %f %ld\n", elapsed_seconds() - start, cpu_seconds(RUSAGE_CHILDREN), usage.ru_maxrss);
    return 0;
}
