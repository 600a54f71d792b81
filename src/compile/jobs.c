#include "compile/jobs.h"

#include "base/child.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *variable, *usual, *package;
} tools[] = {
    [TOOL_LLC] = {"GCNOPT_LLC", "llc-22", "llvm-22"},
    [TOOL_ASSEMBLER] = {"GCNOPT_ASSEMBLER", "llvm-mc-22", "llvm-22"},
    [TOOL_LINKER] = {"GCNOPT_LINKER", "ld.lld-22", "lld-22"},
};

/* ---- Files in memory ---- */

static ptrdiff_t read_descriptor(void *descriptor, char *bytes, size_t size)
{
    return read(*(int *)descriptor, bytes, size);
}

/* -1 on an error. */
static int file_holding(Text text)
{
    int file = memfd_create("gcn-opt", MFD_CLOEXEC);
    for (ssize_t done = 0, count; file >= 0 && (size_t)done < text.length; done += count) {
        count = pwrite(file, text.start + done, text.length - (size_t)done, done);
        if (count < 0) {
            close(file);
            return -1;
        }
    }
    return file;
}

static Text take_contents(Arena *arena, int file)
{
    lseek(file, 0, SEEK_SET);
    Text text = mir_read_all(arena, (MirSource){read_descriptor, &file});
    close(file);
    return text;
}

/* ---- Starting and stopping ---- */

/* With SIGCHLD ignored, as a parent may leave it, no child could be waited for. */
Jobs jobs_begin(Arena *arena, Writer *log, const char *subject)
{
    signal(SIGCHLD, SIG_DFL);
    return (Jobs){.arena = arena, .log = log, .subject = subject, .began = time(NULL)};
}

void jobs_end(Jobs *jobs)
{
    for (uint32_t i = 0; i < jobs->all.count; i++)
        if (jobs->all.items[i]->child)
            child_stop(jobs->all.items[i]->child);
}

Job *job_start(Jobs *jobs, Tool tool, Words arguments, Text input)
{
    const char *named = getenv(tools[tool].variable);
    const char **argv = ARENA_ARRAY(jobs->arena, const char *, arguments.count + 2);
    argv[0] = named && *named ? named : tools[tool].usual;
    memcpy(argv + 1, arguments.items, arguments.count * sizeof *argv);
    Job *job = ARENA_NEW(jobs->arena, Job);
    VECTOR_PUSH(jobs->arena, jobs->all, job);

    Streams streams = {file_holding(input), file_holding(TEXT("")), file_holding(TEXT(""))};
    bool has_files = streams.input >= 0 && streams.output >= 0 && streams.errors >= 0;
    pid_t child = has_files ? child_start(argv, streams) : -1;
    *job = (Job){.tool = tool,
                 .program = argv[0],
                 .child = child < 0 ? 0 : child,
                 .output_file = streams.output,
                 .errors_file = streams.errors,
                 .start_error = child < 0 ? errno : 0};
    close(streams.input);
    return job;
}

/* ---- Waiting ---- */

static int wait_with_progress(const Jobs *jobs, pid_t child, const char *stage)
{
    sigset_t ended, before;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ended, &before);
    int status = W_EXITCODE(1, 0);
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (jobs->subject)
            writer_show_progress(jobs->log, "gcn-opt: %s: %s (%ld s)", jobs->subject, stage,
                                 (long)(time(NULL) - jobs->began));
        sigtimedwait(&ended, NULL, &(struct timespec){.tv_sec = 1});
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    writer_flush(jobs->log);
    return status;
}

bool job_wait(Jobs *jobs, Job *job, const char *stage)
{
    if (job->child) {
        job->status = wait_with_progress(jobs, job->child, stage);
        job->child = 0;
        job->output = take_contents(jobs->arena, job->output_file);
        job->errors = take_contents(jobs->arena, job->errors_file);
    }
    return !job->start_error && !job->status && job->output.start;
}

const char *job_failure(Jobs *jobs, const Job *job)
{
    Buffer line = {.arena = jobs->arena};
    Text error = text_before(text_from(job->errors, TEXT("error: ")), TEXT("\n"));
    if (job->start_error)
        buffer_format(&line, "cannot run %s: %s; install %s, or set %s", job->program,
                      strerror(job->start_error), tools[job->tool].package,
                      tools[job->tool].variable);
    else if (WIFSIGNALED(job->status))
        buffer_format(&line, "%s died: %s", job->program, strsignal(WTERMSIG(job->status)));
    else
        buffer_format(&line, "%s failed%s%.*s", job->program, error.length ? " with " : "",
                      TEXT_ARGS(error));
    return buffer_text(&line).start;
}
