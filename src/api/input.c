/* One input, from its IR module to its end. */
#include "api/session.h"

#include "mir/limits.h"

static void note_file(GcnOpt *opt, Input *input, const void *unused, size_t size)
{
    (void)unused, (void)size;
    stats_note_file(&opt->total.stats, input->diagnostics.file);
}

void input_begin(Worker *worker, Input *input, GcnOptInput given)
{
    GcnOpt *opt = worker->opt;
    const GcnOptOptions *options = &opt->options;
    const char *name = given.name ? given.name : "<input>";
    const Arena arena = {.exhausted = &worker->exhausted, .spares = &opt->spares};
    *input = (Input){.arena = arena,
                     .unread = {given.text, given.length},
                     .of_reader = {.file = name},
                     .mending_arena = arena,
                     .diagnostics = {name, session_deliver, opt}};
    MirSource source =
        given.read ? (MirSource){given.read, given.context} : mir_source_of_text(&input->unread);
    source.slack = given.slack;
    input->reader = mir_open(&input->arena, source, &opt->mir_options, &input->of_reader);
    if (options->format == GCNOPT_MIR && (!options->passes || options->resumable))
        input->mender =
            mender_open(&input->mending_arena, (Text){given.read ? NULL : given.text, given.length},
                        opt->output.sink, options->corrects_user_sgpr_count);
    worker_use_input(worker, input);
    batch_begin(worker);
    if (options->stats)
        in_turn(worker, note_file, NULL, 0);
}

/* The reader counts its own errors, and the worker those of this one call. */
static Document next_document(Worker *worker)
{
    Input *input = worker->input;
    input->arena.exhausted = &worker->exhausted;
    input->of_reader.receive = worker->diagnostics.receive;
    input->of_reader.receiver = worker;
    unsigned errors = input->of_reader.errors;
    Document document = input->is_abandoned ? (Document){0} : mir_next_document(input->reader);
    worker->diagnostics.errors += input->of_reader.errors - errors;
    worker_count_errors(worker);
    input->bytes_read += document.text.length;
    return document;
}

Document input_next_function(Worker *worker)
{
    Input *input = worker->input;
    Document document;
    while ((document = next_document(worker)).kind == DOCUMENT_MODULE) {
        if (input->mender)
            mender_add_module(input->mender, document.text);
        else if (!print_module_piece(worker, document.text))
            return (Document){.kind = DOCUMENT_END};
    }
    if (input->mender && !input->is_past_module)
        mender_end_module(input->mender);
    input->is_past_module = true;
    return document;
}

void input_note_errors(GcnOpt *opt, Input *input)
{
    opt->has_errors |= input->diagnostics.errors != 0;
    if (input->diagnostics.errors < MOST_ERRORS || input->is_abandoned)
        return;
    diagnose(&input->diagnostics, SEVERITY_NOTE, (Location){0}, "too many errors; stopping");
    input->is_abandoned = true;
}

void input_end(GcnOpt *opt, Input *input, const void *unused, size_t size)
{
    (void)unused, (void)size;
    writer_flush(&opt->log);
    if (input->mender && input->is_past_module && !session_has_failed(opt) &&
        !mender_close(input->mender))
        turns_stop(&opt->turns);
    input_free(input);
}

void input_free(Input *input)
{
    arena_free(&input->arena);
    arena_free(&input->mending_arena);
}
