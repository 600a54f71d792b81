#include "support/own_pass.h"

GcnOptStatus run_own_pass(const Pass *pass, GcnOptOptions options, const char *mir, Buffer *log)
{
    options.mcpu = "gfx900";
    options.passes = "none";
    options.log = (GcnOptOutput){.write = mir_sink_into(log).write, .context = log};
    GcnOptInput input = {.name = "in.mir", .text = mir, .length = strlen(mir)};
    GcnOpt *opt = gcnopt_open(&options, input, (GcnOptOutput){0});
    VECTOR_PUSH(&opt->arena, opt->pipeline, pass);
    while (gcnopt_next_function(opt))
        gcnopt_run_passes(opt);
    return gcnopt_close(opt);
}
