/* Each run has a folder and a process group of its own. Fatal signals wait until both are gone. */
#include "shell.h"

#include "base/child.h"
#include "complain.h"
#include "files.h"
#include "reduce/reduce.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Whether it is one program and its arguments, and does not say where the file goes. */
static bool is_simple(const char *command)
{
    char quote = 0;
    for (const char *at = command; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if ((!quote && strchr("|&;<()#\n", *at) &&
                  (*at != '&' || at == command || at[-1] != '>')) ||
                 (quote != '\'' && *at == '$' && at[1] && strchr("1@*", at[1 + (at[1] == '{')])))
            return false;
    }
    return true;
}

/* What the command leaves running becomes our child, so that its end can be waited for. */
ShellTest shell_test_for(Arena *arena, const char *command)
{
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return (ShellTest){is_simple(command) ? arena_format(arena, "%s \"$1\"", command) : command};
}

static void give_up(ShellTest *test, const char *what, const char *name)
{
    test->is_broken = true;
    complain("cannot %s %s: %s", what, name, strerror(errno));
}

/* SIGCHLD, and each fatal signal that is not ignored. */
static sigset_t awaited_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (const int *fatal = fatal_signals; *fatal; fatal++) {
        struct sigaction action;
        if (sigaction(*fatal, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, *fatal);
    }
    return set;
}

/* One run of the command. */
typedef struct Trial {
    char folder[PATH_MAX]; /* empty if there is none */
    pid_t child;           /* less than 1 if there is none */
} Trial;

/* A fatal signal ends all waiting, and is raised again for when it is no longer blocked. */
static bool exits_0(ShellTest *test, pid_t child, const sigset_t *awaited)
{
    siginfo_t end = {0};
    while (!test->is_broken && waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !end.si_pid) {
        int number = sigwaitinfo(awaited, NULL);
        if (number > 0 && number != SIGCHLD) {
            raise(number);
            test->is_broken = true;
        }
    }
    return end.si_pid && end.si_code == CLD_EXITED && end.si_status == 0;
}

/* Only the first run's messages are shown: they tell of a mistake in the command. */
static pid_t start_on(ShellTest *test, const char *path)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    Streams streams = {open(path, O_RDONLY | O_CLOEXEC), nowhere,
                       fcntl(test->has_run ? nowhere : STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
    test->has_run = true;
    const char *argv[] = {"/bin/sh", "-c", test->script, "sh", path, NULL};
    pid_t child = child_start_group(argv, streams);
    if (child < 0)
        give_up(test, "run", argv[0]);
    close(streams.input);
    close(streams.output);
    close(streams.errors);
    return child;
}

static bool write_file(const char *path, const char *text, size_t length)
{
    FILE *file = fopen(path, "we");
    bool is_whole = file && fwrite(text, 1, length, file) == length;
    return file && fclose(file) == 0 && is_whole;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
    (void)file, (void)kind, (void)walk;
    remove(path);
    return 0;
}

/* llc knows MIR by its suffix, and writes its own output beside its input. */
static void begin_trial(ShellTest *test, Trial *trial, const GcnOptInput *candidate)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    trial->child = 0;
    snprintf(trial->folder, sizeof trial->folder, "%s/gcn-opt-XXXXXX", parent);
    if (!mkdtemp(trial->folder)) {
        trial->folder[0] = '\0';
        give_up(test, "make a folder in", parent);
        return;
    }
    char path[PATH_MAX + sizeof "/candidate.mir"];
    snprintf(path, sizeof path, "%.*s/candidate.mir", PATH_MAX, trial->folder);
    if (write_file(path, candidate->text, candidate->length))
        trial->child = start_on(test, path);
    else
        give_up(test, "write", path);
}

static void end_trial(const Trial *trial)
{
    enum { MOST_OPEN_FOLDERS = 16 };
    if (trial->child > 0)
        child_stop_group(trial->child);
    if (trial->folder[0])
        nftw(trial->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Those after the first to pass are not waited for. */
size_t shell_first_to_pass(void *context, const GcnOptInput *candidates, size_t count)
{
    ShellTest *test = context;
    sigset_t awaited = awaited_signals(), before;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    Trial trials[MOST_AT_ONCE];
    size_t begun = 0, first = count;
    for (; begun < count && !test->is_broken; begun++)
        begin_trial(test, &trials[begun], &candidates[begun]);
    for (size_t i = 0; i < begun; i++) {
        if (first == count && exits_0(test, trials[i].child, &awaited))
            first = i;
        end_trial(&trials[i]);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return first;
}
