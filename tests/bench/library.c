/* bench-library FLAGS... FILE: does through the C API, on a file that is already in memory, what
 * gcn-opt does with those flags. It prints what bench-measure does, with no peak. With -steps it
 * takes one function at a time, and prints the seconds spent reading, in the passes and printing.
 */
#include "clocks.h"

#include <gcnopt/gcnopt.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef struct Request {
    GcnOptOptions options;
    GcnOptRuleFile rules;
    GcnOptGoal goal;
    bool in_steps;
} Request;

static bool count_bytes(void *context, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)context += size;
    return true;
}

/* Its text is NULL after an error. */
static GcnOptInput load(const char *path)
{
    struct stat file;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return (GcnOptInput){0};
    size_t length = (size_t)file.st_size;
    const char *text = mmap(NULL, length, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
    return (GcnOptInput){path, text == MAP_FAILED ? NULL : text, length};
}

static bool take_value(const char *flag, const char *name, const char **value)
{
    bool matches = strncmp(flag, name, strlen(name)) == 0;
    *value = matches ? flag + strlen(name) : *value;
    return matches;
}

static bool take_switch(const char *flag, const char *name, bool *on)
{
    *on |= strcmp(flag, name) == 0;
    return strcmp(flag, name) == 0;
}

static bool take_flag(Request *request, const char *flag)
{
    GcnOptOptions *options = &request->options;
    if (take_value(flag, "-rules=", &request->rules.name)) {
        GcnOptInput file = load(request->rules.name);
        request->rules = (GcnOptRuleFile){file.name, file.text, file.length};
        options->rule_files = &request->rules;
        options->rule_file_count = 1;
        return file.text;
    }
    return take_value(flag, "-mcpu=", &options->mcpu) ||
           take_value(flag, "-mtriple=", &options->mtriple) ||
           take_value(flag, "-run-pass=", &options->passes) ||
           take_value(flag, "-reduce=", &request->goal.rule) ||
           take_switch(flag, "-check", &options->check) ||
           take_switch(flag, "-prove", &options->prove) ||
           take_switch(flag, "-stats", &options->stats) ||
           take_switch(flag, "-steps", &request->in_steps);
}

static GcnOptStatus time_steps(const Request *request, GcnOptInput input, GcnOptOutput output)
{
    double start = elapsed_seconds(), passes = 0, printing = 0;
    GcnOpt *opt = gcnopt_open(&request->options, input, output);
    while (gcnopt_next_function(opt)) {
        double read = elapsed_seconds();
        gcnopt_run_passes(opt);
        double optimised = elapsed_seconds();
        gcnopt_print(opt);
        passes += optimised - read;
        printing += elapsed_seconds() - optimised;
    }
    GcnOptStatus status = gcnopt_close(opt);
    printf("%f %f %f\n", elapsed_seconds() - start - passes - printing, passes, printing);
    return status;
}

static GcnOptStatus time_whole(const Request *request, GcnOptInput input, GcnOptOutput output)
{
    double start = elapsed_seconds(), used = cpu_seconds(RUSAGE_SELF);
    GcnOptStatus status = request->goal.rule
                              ? gcnopt_reduce(&request->options, input, output, request->goal)
                              : gcnopt_run(&request->options, &input, 1, output);
    printf("%f %f 0\n", elapsed_seconds() - start,
           cpu_seconds(RUSAGE_SELF) - used + cpu_seconds(RUSAGE_CHILDREN));
    return status;
}

int main(int argc, char **argv)
{
    Request request = {0};
    for (int i = 1; i < argc - 1; i++)
        if (!take_flag(&request, argv[i]))
            return 1;
    GcnOptInput input = load(argv[argc - 1]);
    size_t printed = 0;
    GcnOptOutput output = {.write = count_bytes, .context = &printed};
    return !input.text ||
           (request.in_steps ? time_steps : time_whole)(&request, input, output) != GCNOPT_OK ||
           !printed;
}
