/* A session from opening to closing: its memory, its messages, and reading and printing. */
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

static Writer writer_for(GcnOptOutput output, Arena *arena)
{
    return (Writer){.text = {.arena = arena},
                    .sink = {output.write ? output.write : drop_text, output.context},
                    .colour = output.colour};
}

static void deliver(void *receiver, const Diagnostic *diagnostic)
{
    GcnOpt *opt = receiver;
    if (!opt->options.diagnose) {
        writer_diagnostic(&opt->log, diagnostic);
        return;
    }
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

/* ---- Failure ---- */

bool session_stop(GcnOpt *opt)
{
    opt->stopped = true;
    opt->current.function = NULL;
    return false;
}

bool session_try(GcnOpt *opt, Step *step, void *argument)
{
    if (!opt || opt->stopped)
        return false;
    if (setjmp(opt->exhausted)) {
        say_out_of_memory(&opt->options);
        return session_stop(opt);
    }
    return step(opt, argument);
}

static bool has_failed(const GcnOpt *opt)
{
    return opt->stopped || opt->prover.transcript_failed || opt->complaints.errors ||
           opt->has_had_errors || opt->source.diagnostics.errors;
}

/* ---- Reading ---- */

void session_open_source(GcnOpt *opt, Source *source, GcnOptInput input)
{
    source->unread = (Text){input.text, input.length};
    source->diagnostics = (Diagnostics){
        .file = input.name ? input.name : "<input>", .receive = deliver, .receiver = opt};
    MirSource text =
        input.read ? (MirSource){input.read, input.context} : mir_source_of_text(&source->unread);
    source->reader = mir_open(&opt->input_arena, text, &opt->mir_options, &source->diagnostics);
}

static void deliver_as_warning(void *receiver, const Diagnostic *error)
{
    Diagnostic warning = *error;
    warning.severity = SEVERITY_WARNING;
    deliver(receiver, &warning);
}

/* An opcode that the GPU lacks does no harm to a run that only reads and prints. */
static bool check_opcodes(const GcnOpt *opt, Source *source, const Function *function)
{
    if (opt->pipeline.count || opt->options.verify_machineinstrs)
        return verify_opcodes(function, &source->diagnostics);
    Diagnostics lenient = source->diagnostics;
    lenient.receive = deliver_as_warning;
    verify_opcodes(function, &lenient);
    return true;
}

bool session_verify(GcnOpt *opt, Source *source, const Function *function, Occasion occasion)
{
    if (!opt->options.as_llc && !check_opcodes(opt, source, function))
        return false;
    if (!opt->options.verify_machineinstrs)
        return true;
    arena_reset(&opt->scratch);
    return verify_function(function, occasion, &opt->scratch, &source->diagnostics);
}

Function *session_parse(GcnOpt *opt, Source *source, const Document *document)
{
    Function *function = mir_parse_function(source->reader, document, &opt->function_arena);
    return function && session_verify(opt, source, function, (Occasion){0}) ? function : NULL;
}

static bool is_selected(GcnOpt *opt, Text name)
{
    Suggestion *wanted = &opt->only_function;
    if (!opt->options.only_function || text_equal(name, wanted->typed))
        return true;
    suggestion_offer(wanted, name);
    if (wanted->best.start == name.start)
        wanted->best = text_copy(&opt->arena, name);
    return false;
}

static void make_current(GcnOpt *opt, Document document, Function *function)
{
    Arena *arena = &opt->function_arena;
    opt->current = (Current){
        .document = document,
        .function = function,
        .selected = is_selected(opt, function->name),
        .earlier_rewrites = opt->driver.rewrites,
        .history = {.arena = arena},
        .explainer = {.log = &opt->log,
                      .file = opt->source.diagnostics.file,
                      .as_json = opt->options.explain == GCNOPT_EXPLAIN_AS_JSON,
                      .phrase = {.arena = arena}},
    };
    opt->selected_count += opt->current.selected;
}

static bool pass_module_on(GcnOpt *opt, const Document *module)
{
    if (opt->options.format != GCNOPT_MIR || has_failed(opt))
        return true;
    if (opt->mender)
        mender_add_module(opt->mender, module->text);
    MirSink sink = opt->output.sink;
    return opt->mender || sink.write(sink.context, module->text.start, module->text.length) ||
           session_stop(opt);
}

static bool next_function(GcnOpt *opt, void *unused)
{
    (void)unused;
    opt->current = (Current){0};
    while (!opt->ended && !opt->current.function) {
        arena_reset(&opt->function_arena);
        Document document = mir_next_document(opt->source.reader);
        document.is_disposable = !opt->options.check; /* which parses it again */
        opt->ended = document.kind == DOCUMENT_END;
        if (document.kind == DOCUMENT_MODULE && !pass_module_on(opt, &document))
            return false;
        Function *function =
            document.kind == DOCUMENT_FUNCTION ? session_parse(opt, &opt->source, &document) : NULL;
        if (function && (!opt->mender || mender_mend(opt->mender, function)))
            make_current(opt, document, function);
    }
    return !opt->ended;
}

bool gcnopt_next_function(GcnOpt *opt)
{
    return session_try(opt, next_function, NULL);
}

/* ---- Printing ---- */

static bool print(GcnOpt *opt, void *unused)
{
    (void)unused;
    const Current *current = &opt->current;
    if (!current->function || has_failed(opt))
        return false;
    if (opt->options.format == GCNOPT_MIR) {
        MirSink sink = opt->mender ? mender_sink(opt->mender) : opt->output.sink;
        return mir_print_function(opt->source.reader, current->function, sink) || session_stop(opt);
    }
    if (current->snapshot) {
        const char *file = opt->options.several_inputs && !opt->has_named_input
                               ? opt->source.diagnostics.file
                               : NULL;
        opt->has_named_input |=
            diff_print(&opt->output, file, current->snapshot, &current->history);
    }
    if (opt->options.format == GCNOPT_DOT && current->selected)
        dot_add_function(&opt->output.text, opt->selected_count, current->function,
                         &current->history);
    return writer_flush(&opt->output) || session_stop(opt);
}

bool gcnopt_print(GcnOpt *opt)
{
    return session_try(opt, print, NULL);
}

/* ---- Opening and closing ---- */

static void open_input(GcnOpt *opt, const GcnOptInput *input)
{
    session_open_source(opt, &opt->source, *input);
    if (opt->options.stats)
        stats_note_file(&opt->stats, opt->source.diagnostics.file);
    if (opt->options.format == GCNOPT_MIR && (!opt->options.passes || opt->options.resumable))
        opt->mender = mender_open(&opt->input_arena, opt->output.sink, &opt->source.diagnostics);
}

static bool next_input(GcnOpt *opt, void *input)
{
    if (opt->mender && !has_failed(opt) && !mender_close(opt->mender))
        return session_stop(opt);
    opt->has_had_errors |= opt->source.diagnostics.errors != 0;
    opt->current = (Current){0};
    opt->ended = opt->has_named_input = false;
    arena_reset(&opt->input_arena);
    open_input(opt, input);
    return true;
}

bool gcnopt_next_input(GcnOpt *opt, GcnOptInput input)
{
    return session_try(opt, next_input, &input);
}

static bool start(GcnOpt *opt, void *input)
{
    open_input(opt, input);
    if (!options_resolve(opt) || (opt->options.prove && !proofs_start(opt)))
        return session_stop(opt);
    opt->driver.observer = observer_for(opt);
    if (opt->options.format == GCNOPT_DOT)
        dot_begin(&opt->output.text);
    return true;
}

GcnOpt *gcnopt_open(const GcnOptOptions *options, GcnOptInput input, GcnOptOutput output)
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
        .arena = {.exhausted = &opt->exhausted},
        .input_arena = {.exhausted = &opt->exhausted},
        .function_arena = {.exhausted = &opt->exhausted},
        .scratch = {.exhausted = &opt->exhausted},
        .complaints = {.receive = deliver, .receiver = opt},
        .log = writer_for(options->log, &opt->arena),
        .output = writer_for(output, &opt->arena),
        .driver = {.arena = &opt->arena,
                   .diagnostics = &opt->source.diagnostics,
                   .options = {.as_llc = options->as_llc},
                   .rewrite_limit = options->limit_rewrites ? options->rewrite_limit : UINT64_MAX},
        .only_function = {.typed = text_of(options->only_function ? options->only_function : "")},
        .stats = {.arena = &opt->arena, .has_proofs = options->prove},
    };
    if (session_try(opt, start, &input))
        return opt;
    gcnopt_close(opt);
    return NULL;
}

static bool print_stats(GcnOpt *opt)
{
    if (!opt->options.json_stats.write) {
        stats_print(&opt->stats, &opt->log);
        return true;
    }
    Writer json = writer_for(opt->options.json_stats, &opt->arena);
    writer_flush(&opt->log); /* which erases any line of progress */
    stats_print_json(&opt->stats, opt->options.check ? &opt->verdicts : NULL, &json.text);
    return writer_flush(&json);
}

static bool finish(GcnOpt *opt, void *unused)
{
    (void)unused;
    if (has_failed(opt))
        return false;
    if (opt->options.only_function && opt->ended && !opt->selected_count)
        return complain_unknown(opt, "function", opt->only_function, "it is not in the input");
    if (opt->mender && !mender_close(opt->mender))
        return false;
    for (uint32_t i = 0; opt->options.stats && i < opt->book.loaded.count; i++)
        stats_include(&opt->stats, &combine_pass, opt->book.loaded.items[i]);
    if (opt->options.stats && !print_stats(opt))
        return false;
    if (opt->options.check)
        verdicts_print_check(&opt->verdicts, &opt->log);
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
    GcnOptStatus status = !session_try(opt, finish, NULL)                    ? GCNOPT_FAILED
                          : opt->verdicts.different || opt->proofs.different ? GCNOPT_DIFFERENT
                                                                             : GCNOPT_OK;
    prover_stop(&opt->prover);
    driver_free(&opt->driver);
    arena_free(&opt->scratch);
    arena_free(&opt->function_arena);
    arena_free(&opt->input_arena);
    arena_free(&opt->arena);
    free(opt);
    return status;
}
