/* One function at a time, on the calling thread. Each is a batch, and so always has the turn. */
#include "api/session.h"

static bool begin_input(Worker *worker, void *given)
{
    GcnOpt *opt = worker->opt;
    opt->ended = false;
    worker->current.function = NULL;
    if (worker->batch) {
        input_end(opt, &opt->input, NULL, 0);
        batch_end(worker);
    }
    input_begin(worker, &opt->input, *(GcnOptInput *)given);
    return !opt->turns.stopped;
}

GcnOpt *gcnopt_open(const GcnOptOptions *options, GcnOptInput input, GcnOptOutput output)
{
    GcnOpt *opt = session_open(options, output);
    if (session_try(opt, begin_input, &input))
        return opt;
    gcnopt_close(opt);
    return NULL;
}

bool gcnopt_next_input(GcnOpt *opt, GcnOptInput input)
{
    return session_try(opt, begin_input, &input);
}

static bool next_function(Worker *worker, void *unused)
{
    (void)unused;
    GcnOpt *opt = worker->opt;
    worker->current.function = NULL;
    while (!opt->ended && !worker->current.function) {
        batch_end(worker);
        batch_begin(worker);
        Document document = input_next_function(worker);
        opt->ended = document.kind == DOCUMENT_END;
        if (!opt->ended)
            worker_take_function(worker, &document, ++opt->functions_read);
    }
    return !opt->ended;
}

bool gcnopt_next_function(GcnOpt *opt)
{
    return session_try(opt, next_function, NULL);
}

bool gcnopt_run_passes(GcnOpt *opt)
{
    return session_try(opt, optimise_current, NULL);
}

bool gcnopt_print(GcnOpt *opt)
{
    return opt && !session_has_failed(opt) && session_try(opt, print_current, NULL);
}
