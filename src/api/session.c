/* A session from opening to closing: its messages, its memory and its summaries. */
#include "api/session.h"

#include "passes/passes.h"
#include "report/dot.h"

#include <stdlib.h>

/* ---- Messages ---- */

static bool drop_text(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

Writer writer_for(GcnOptOutput output, Arena *arena)
{
    return (Writer){.text = {.arena = arena},
                    .sink = {output.write ? output.write : drop_text, output.context},
                    .colour = output.colour};
}

void session_deliver(void *receiver, const Diagnostic *diagnostic)
{
    GcnOpt *opt = receiver;
    if (!opt->options.diagnose) {
        writer_diagnostic(&opt->log, diagnostic);
        return;
    }
    writer_flush(&opt->log);
    GcnOptDiagnostic public = {
        .severity = diagnostic->severity == SEVERITY_ERROR     ? GCNOPT_ERROR
                    : diagnostic->severity == SEVERITY_WARNING ? GCNOPT_WARNING
                                                               : GCNOPT_NOTE,
        .message = diagnostic->message,
        .file = diagnostic->file,
        .line = diagnostic->line,
        .column = diagnostic->column,
        .source_line = diagnostic->source_line.start,
        .source_line_length = diagnostic->source_line.length,
    };
    opt->options.diagnose(opt->options.diagnose_context, &public);
}

/* The one message that must be given without allocating. */
static void say_out_of_memory(const GcnOptOptions *options)
{
    Text line = TEXT("gcn-opt: error: out of memory\n");
    if (options->diagnose)
        options->diagnose(
            options->diagnose_context,
            &(GcnOptDiagnostic){.severity = GCNOPT_ERROR, .message = "out of memory"});
    else if (options->log.write)
        options->log.write(options->log.context, line.start, line.length);
}

bool session_has_failed(const GcnOpt *opt)
{
    return opt->turns.stopped || opt->complaints.errors || opt->has_errors;
}

/* ---- Opening ---- */

static bool start(Worker *worker, void *unused)
{
    (void)unused;
    GcnOpt *opt = worker->opt;
    if (!options_resolve(opt))
        return false;
    if (opt->options.prove)
        opt->answers = answers_new(&opt->arena);
    if (opt->options.format == GCNOPT_DOT)
        dot_begin(&opt->output.text);
    worker_start(worker);
    return !opt->options.prove || proofs_test_solver(worker);
}

GcnOpt *session_open(const GcnOptOptions *options, GcnOptOutput output)
{
    GcnOpt *opt = malloc(sizeof *opt);
    if (!opt) {
        say_out_of_memory(options);
        return NULL;
    }
    *opt = (GcnOpt){
        .options = *options,
        .mir_options = {.cpu = options->mcpu,
                        .features = options->mattr,
                        .triple = options->mtriple,
                        .llvm_version = options->llvm_version,
                        .as_llc = options->as_llc && !options->keep_spelling,
                        .simplify = options->simplify_mir},
        .has_output = output.write,
        .turns = TURNS_START,
        .spares = SPARES_START,
        .arena = {.exhausted = &opt->worker.exhausted},
        .complaints = {.receive = session_deliver, .receiver = opt},
        .log = writer_for(options->log, &opt->arena),
        .output = writer_for(output, &opt->arena),
        .only_function = {.typed = text_of(options->only_function ? options->only_function : "")},
        .total = {.stats = {.arena = &opt->arena, .has_proofs = options->prove}},
        .proofs = {.are_proofs = true},
    };
    worker_init(&opt->worker, opt);
    if (session_try(opt, start, NULL))
        return opt;
    gcnopt_close(opt);
    return NULL;
}

/* ---- Closing ---- */

static bool print_stats(GcnOpt *opt)
{
    if (!opt->options.json_stats.write) {
        stats_print(&opt->total.stats, &opt->log);
        return true;
    }
    Writer json = writer_for(opt->options.json_stats, &opt->arena);
    writer_flush(&opt->log); /* which erases any line of progress */
    stats_print_json(&opt->total.stats, opt->options.check ? &opt->total.checks : NULL, &json.text);
    return writer_flush(&json);
}

static bool finish(Worker *worker, void *unused)
{
    (void)unused;
    GcnOpt *opt = worker->opt;
    opt->arena.exhausted = &worker->exhausted;
    if (session_has_failed(opt) || worker->prover.transcript_failed)
        return false;
    if (opt->options.only_function && opt->ended && !opt->has_selected)
        return complain_unknown(opt, "function", opt->only_function, "it is not in the input");
    input_end(opt, &opt->input, NULL, 0);
    if (session_has_failed(opt))
        return false;
    for (uint32_t i = 0; opt->options.stats && i < opt->book.loaded.count; i++)
        stats_include(&opt->total.stats, &combine_pass, opt->book.loaded.items[i]);
    if (opt->options.stats && !print_stats(opt))
        return false;
    if (opt->options.check)
        verdicts_print_check(&opt->total.checks, &opt->log);
    if (opt->options.prove)
        verdicts_print_proofs(&opt->proofs, &opt->log);
    if (opt->options.format == GCNOPT_DOT)
        dot_end(&opt->output.text);
    return writer_flush(&opt->output);
}

GcnOptStatus gcnopt_close(GcnOpt *opt)
{
    if (!opt)
        return GCNOPT_FAILED;
    GcnOptStatus status = !session_try(opt, finish, NULL)                        ? GCNOPT_FAILED
                          : opt->total.checks.different || opt->proofs.different ? GCNOPT_DIFFERENT
                                                                                 : GCNOPT_OK;
    writer_flush(&opt->log);
    if (opt->is_out_of_memory)
        say_out_of_memory(&opt->options);
    turns_free(&opt->turns);
    input_free(&opt->input);
    worker_free(&opt->worker);
    arena_free(&opt->arena);
    spares_free(&opt->spares);
    free(opt);
    return status;
}
