/* Whatever parses must print, and what is printed must parse again to the same text. */
#include "run.h"

#include <string.h>

static bool same_output(const Run *a, const Run *b)
{
    return a->output_length == b->output_length &&
           memcmp(a->output, b->output, a->output_length) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const GcnOptOptions options = {.mcpu = gpu_named_in(text, size),
                                   .passes = "none",
                                   .as_llc = size % 4 == 1,
                                   .simplify_mir = size % 8 == 2};
    Run first = run_on(options, text, size);
    if (first.succeeded) {
        Run second = run_on(options, first.output, first.output_length);
        run_require(&second, second.succeeded, "the output does not parse");
        /* llc rounds branch weights afresh at each reading, and so does -as-llc. */
        run_require(&second, options.as_llc || same_output(&first, &second),
                    "the output changes when it is read again");
        run_free(&second);
    }
    run_free(&first);
    return 0;
}
