/* Runs of other programs, side by side. Their input and output are files in memory, so nothing is
 * left behind. */
#ifndef GCNOPT_COMPILE_JOBS_H
#define GCNOPT_COMPILE_JOBS_H

#include "base/vector.h"
#include "report/writer.h"

#include <sys/types.h>
#include <time.h>

typedef enum Tool { TOOL_LLC, TOOL_ASSEMBLER, TOOL_LINKER } Tool;

typedef VECTOR(const char *) Words;

typedef struct Job {
    Tool tool;
    const char *program;
    pid_t child; /* 0 unless it is running */
    int output_file, errors_file;

    /* The outcome, after job_wait. */
    int start_error; /* an errno */
    int status;      /* as waitpid gives it */
    Text output, errors;
} Job;

typedef struct Jobs {
    Arena *arena;
    Writer *log;
    const char *subject; /* of the line of progress; NULL for none */
    time_t began;
    VECTOR(Job *) all;
} Jobs;

Jobs jobs_begin(Arena *arena, Writer *log, const char *subject);

/* Kills those that are still running. */
void jobs_end(Jobs *jobs);

Job *job_start(Jobs *jobs, Tool tool, Words arguments, Text input);

/* Whether it succeeded. `stage` says, in the line of progress, what is being waited for. */
bool job_wait(Jobs *jobs, Job *job, const char *stage);

/* One line on why it did not succeed. */
const char *job_failure(Jobs *jobs, const Job *job);

#endif
