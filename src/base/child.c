#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel kills it when its parent dies, however that happens, so no signal needs a handler.
 * posix_spawn cannot ask for that. Returns only on an error. */
static void become(const char *const *argv, Streams streams, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(streams.input, STDIN_FILENO) >= 0 && dup2(streams.output, STDOUT_FILENO) >= 0 &&
        dup2(streams.errors, STDERR_FILENO) >= 0)
        execvp(argv[0], (char *const *)argv);
}

static bool lead_group(void)
{
    sigset_t none;
    sigemptyset(&none);
    return setpgid(0, 0) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static pid_t start(const char *const *argv, Streams streams, bool leads_group)
{
    int report[2], error = 0; /* the pipe closes when the program starts, or brings the error */
    if (pipe2(report, O_CLOEXEC) != 0)
        return -1;
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        if (!leads_group || lead_group())
            become(argv, streams, parent);
        error = errno;
        _exit(write(report[1], &error, sizeof error) < 0);
    }
    if (child < 0)
        error = errno;
    close(report[1]);
    if (TEMP_FAILURE_RETRY(read(report[0], &error, sizeof error)) > 0)
        child_stop(child);
    close(report[0]);
    errno = error;
    return error ? -1 : child;
}

pid_t child_start(const char *const *argv, Streams streams)
{
    return start(argv, streams, false);
}

pid_t child_start_group(const char *const *argv, Streams streams)
{
    return start(argv, streams, true);
}

void child_stop_group(pid_t leader)
{
    kill(-leader, SIGKILL);
    while (TEMP_FAILURE_RETRY(waitpid(-leader, NULL, 0)) > 0) {
    }
}

void child_stop(pid_t child)
{
    kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}
