/* From a worker to the output and the log. Once anything has failed, nothing more is printed. */
#include "api/session.h"

#include "report/dot.h"

/* ---- The log ---- */

/* Remarks are many and short, so they wait for the end of their function or for other text. */
static void write_log(GcnOpt *opt, Input *input, const void *bytes, size_t size)
{
    enum { MOST_WAITING = 32 << 10 };
    (void)input;
    buffer_add(&opt->log.text, (Text){bytes, size});
    if (!opt->options.explain || opt->log.text.length > MOST_WAITING)
        writer_flush(&opt->log);
}

static bool pass_to_log(void *worker, const char *bytes, size_t size)
{
    return in_turn(worker, write_log, bytes, size);
}

MirSink log_sink(Worker *worker)
{
    return (MirSink){pass_to_log, worker};
}

static void write_number_in_run(GcnOpt *opt, Input *input, const void *number, size_t size)
{
    (void)input, (void)size;
    buffer_add_number(&opt->log.text, (int64_t)(opt->total.rewrites + *(const uint64_t *)number));
}

void log_rewrite_number(void *worker, uint64_t number)
{
    writer_flush(&((Worker *)worker)->log);
    in_turn(worker, write_number_in_run, &number, sizeof number);
}

/* ---- The output ---- */

/* What waits in the run's own writer, such as the head of a graph, goes first. */
static void write_output(GcnOpt *opt, Input *input, const void *bytes, size_t size)
{
    if (session_has_failed(opt))
        return;
    MirSink sink = input->mender ? mender_sink(input->mender) : opt->output.sink;
    if (!writer_flush(&opt->output) || !sink.write(sink.context, bytes, size))
        turns_stop(&opt->turns);
}

static bool pass_to_output(void *worker, const char *bytes, size_t size)
{
    return in_turn(worker, write_output, bytes, size);
}

MirSink output_sink(Worker *worker)
{
    return (MirSink){pass_to_output, worker};
}

static void name_input(GcnOpt *opt, Input *input, const void *unused, size_t size)
{
    (void)unused, (void)size;
    if (!input->is_named)
        diff_name_file(&opt->output, input->diagnostics.file);
    input->is_named = true;
}

static bool prints_mir(const GcnOpt *opt)
{
    return opt->options.format == GCNOPT_MIR && opt->has_output;
}

bool print_module_piece(Worker *worker, Text piece)
{
    return !prints_mir(worker->opt) || pass_to_output(worker, piece.start, piece.length);
}

bool print_current(Worker *worker, void *unused)
{
    (void)unused;
    const GcnOptOptions *options = &worker->opt->options;
    const Current *current = &worker->current;
    if (!current->function)
        return false;
    if (prints_mir(worker->opt))
        return mir_print_function(current->function, output_sink(worker));
    if (current->snapshot)
        diff_print(&worker->output, current->snapshot, &current->history);
    if (current->snapshot && options->several_inputs && worker->output.text.length)
        in_turn(worker, name_input, NULL, 0);
    if (options->format == GCNOPT_DOT && current->selected)
        dot_add_function(&worker->output.text, options->only_function ? 1 : current->serial,
                         current->function, &current->history);
    return writer_flush(&worker->output);
}
