/* Whatever parses must survive the passes, and come out as MIR that parses. What the verifier
 * accepts before them, it must accept after each. The reports and the check must survive it too. */
#include "run.h"

#include <string.h>

static bool is_valid(GcnOptOptions options, const char *text, size_t size)
{
    options.passes = "none";
    options.verify_machineinstrs = true;
    Run run = run_on(options, text, size);
    run_free(&run);
    return run.succeeded;
}

/* A verdict of "different" is no fault here, since the input's flags may be false. */
static void run_reports(GcnOptOptions options, const char *text, size_t size)
{
    options.format = size % 3 ? GCNOPT_DIFF : GCNOPT_DOT;
    options.explain = size % 5 ? GCNOPT_EXPLAIN_AS_TEXT : GCNOPT_EXPLAIN_AS_JSON;
    options.stats = options.check = true;
    options.check_runs = 1;
    Run run = run_on(options, text, size);
    run_require(&run, run.succeeded, "the passes fail only when they are watched");
    run_free(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    GcnOptOptions options = {.mcpu = gpu_named_in(text, size), .as_llc = size % 4 == 1};
    if (size % 2)
        options.passes =
            "si-peephole-sdwa,si-fold-operands,dead-mi-elimination,si-shrink-instructions";
    options.verify_machineinstrs = is_valid(options, text, size);

    Run run = run_on(options, text, size);
    bool is_refused_gpu = strstr(run.log, "no pass");
    run_require(&run, run.succeeded || !options.verify_machineinstrs || is_refused_gpu,
                "the passes fail on valid input");
    if (run.succeeded) {
        const GcnOptOptions reading = {.mcpu = options.mcpu, .passes = "none"};
        Run again = run_on(reading, run.output, run.output_length);
        run_require(&again, again.succeeded, "the output does not parse");
        run_free(&again);
        if (size % 8 < 2)
            run_reports(options, text, size);
    }
    run_free(&run);
    return 0;
}
