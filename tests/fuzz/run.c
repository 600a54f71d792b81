#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *gpu_named_in(const char *text, size_t length)
{
    const char *flag = memmem(text, length, "-mcpu=", strlen("-mcpu="));
    const char *best = "";
    for (unsigned i = 0; flag && gcnopt_gpu_at(i); i++) {
        const char *name = flag + strlen("-mcpu="), *gpu = gcnopt_gpu_at(i);
        if (strlen(gpu) > strlen(best) && strlen(gpu) <= (size_t)(text + length - name) &&
            memcmp(name, gpu, strlen(gpu)) == 0)
            best = gpu;
    }
    return *best ? best : "gfx900";
}

static bool write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

Run run_on(GcnOptOptions options, const char *text, size_t length)
{
    Run run = {0};
    FILE *output = open_memstream(&run.output, &run.output_length);
    FILE *log = open_memstream(&run.log, &run.log_length);
    if (!output || !log)
        abort();
    options.log = (GcnOptOutput){.write = write_to, .context = log};
    GcnOpt *opt = gcnopt_open(&options, (GcnOptInput){.text = text, .length = length},
                              (GcnOptOutput){.write = write_to, .context = output});
    while (gcnopt_next_function(opt))
        if (gcnopt_run_passes(opt))
            gcnopt_print(opt);
    run.succeeded = gcnopt_close(opt) != GCNOPT_FAILED;
    fclose(output);
    fclose(log);
    return run;
}

void run_free(Run *run)
{
    free(run->output);
    free(run->log);
}

void run_require(const Run *run, bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s%sFAULT: %s\n", run->output, run->log, what);
    abort();
}
