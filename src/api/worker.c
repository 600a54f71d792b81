/* A worker: its memory, its errors, and how a document becomes its current function. */
#include "api/session.h"

#include "mir/limits.h"
#include "rules/engine.h"

/* ---- Failure ---- */

bool worker_try(Worker *worker, Step *step, void *argument)
{
    GcnOpt *opt = worker->opt;
    if (opt->turns.stopped)
        return false;
    if (!setjmp(worker->exhausted))
        return step(worker, argument);
    opt->is_out_of_memory = true;
    worker->current.function = NULL;
    return turns_stop(&opt->turns);
}

bool session_try(GcnOpt *opt, Step *step, void *argument)
{
    return opt && worker_try(&opt->worker, step, argument);
}

bool worker_stop(Worker *worker)
{
    worker->current.function = NULL;
    return await_turn(worker) && turns_stop(&worker->opt->turns);
}

typedef struct Delivery {
    Diagnostic diagnostic;
    unsigned uncounted_errors; /* the worker's, by then */
} Delivery;

/* A function has a limit on errors, but cannot know how many came before it. */
static void deliver(GcnOpt *opt, Input *input, const void *data, size_t size)
{
    (void)size;
    const Delivery *delivery = data;
    if (input->diagnostics.errors + delivery->uncounted_errors <= MOST_ERRORS)
        session_deliver(opt, &delivery->diagnostic);
}

/* Its text lasts only for this call, so one that may be deferred takes a copy. */
static void deliver_in_turn(void *receiver, const Diagnostic *diagnostic)
{
    Worker *worker = receiver;
    Delivery delivery = {*diagnostic, worker->diagnostics.errors};
    if (!worker->has_turn) {
        Arena *arena = batch_arena(worker);
        delivery.diagnostic.message = text_copy(arena, text_of(diagnostic->message)).start;
        if (diagnostic->source_line.start)
            delivery.diagnostic.source_line = text_copy(arena, diagnostic->source_line);
    }
    in_turn(worker, deliver, &delivery, sizeof delivery);
}

bool worker_count_errors(Worker *worker)
{
    unsigned errors = worker->diagnostics.errors;
    worker->diagnostics.errors = 0;
    if (errors && await_turn(worker)) {
        worker->input->diagnostics.errors += errors;
        input_note_errors(worker->opt, worker->input);
    }
    return !errors;
}

/* ---- Starting and stopping ---- */

void worker_init(Worker *worker, GcnOpt *opt)
{
    const Arena arena = {.exhausted = &worker->exhausted, .spares = &opt->spares};
    *worker = (Worker){
        .opt = opt,
        .arena = arena,
        .function_arena = arena,
        .scratch = arena,
        .window = {.arena = &worker->arena},
        .diagnostics = {.receive = deliver_in_turn, .receiver = worker},
        .log = {{.arena = &worker->arena}, log_sink(worker), opt->log.colour},
        .output = {{.arena = &worker->arena}, output_sink(worker), opt->output.colour},
    };
}

void worker_start(Worker *worker)
{
    GcnOpt *opt = worker->opt;
    const GcnOptOptions *options = &opt->options;
    worker->codec = mir_new_codec(&worker->arena, &opt->mir_options);
    worker->book = book_copy(&opt->book, &worker->arena);
    worker->driver = (Driver){
        .arena = &worker->arena,
        .diagnostics = &worker->diagnostics,
        .options = {.as_llc = options->as_llc, .disabled = opt->disabled},
        .observer = observer_for(worker),
        .rewrite_limit = options->limit_rewrites ? options->rewrite_limit : UINT64_MAX,
        .file_rules = engine_for(&worker->book),
    };
    if (options->prove)
        proofs_start(worker);
    turns_add_worker(&opt->turns);
}

void worker_free(Worker *worker)
{
    prover_stop(&worker->prover);
    driver_free(&worker->driver);
    arena_free(&worker->scratch);
    arena_free(&worker->function_arena);
    arena_free(&worker->arena);
}

void worker_use_input(Worker *worker, Input *input)
{
    worker->input = input;
    worker->diagnostics.file = input->of_reader.file;
}

/* ---- Parsing ---- */

static void deliver_as_warning(void *receiver, const Diagnostic *error)
{
    Diagnostic warning = *error;
    warning.severity = SEVERITY_WARNING;
    deliver_in_turn(receiver, &warning);
}

/* An opcode that the GPU lacks does no harm to a run that only reads and prints. */
static bool check_opcodes(Worker *worker, const Function *function)
{
    if (worker->opt->pipeline.count || worker->opt->options.verify_machineinstrs)
        return verify_opcodes(function, &worker->diagnostics);
    Diagnostics lenient = worker->diagnostics;
    lenient.receive = deliver_as_warning;
    verify_opcodes(function, &lenient);
    return true;
}

bool worker_verify(Worker *worker, const Function *function, Occasion occasion)
{
    const GcnOptOptions *options = &worker->opt->options;
    if (!options->as_llc && !check_opcodes(worker, function))
        return false;
    if (!options->verify_machineinstrs)
        return true;
    arena_reset(&worker->scratch);
    occasion.as_llc = options->as_llc;
    return verify_function(function, occasion, &worker->scratch, &worker->diagnostics);
}

Function *worker_parse(Worker *worker, const Document *document)
{
    Function *function =
        mir_parse_with(worker->codec, document, &worker->function_arena, &worker->diagnostics);
    bool is_valid = function && worker_verify(worker, function, (Occasion){0});
    return worker_count_errors(worker) && is_valid ? function : NULL;
}

/* ---- The current function ---- */

static void note_findings(GcnOpt *opt, Input *input, const void *findings, size_t size)
{
    (void)size;
    mender_note(input->mender, findings, &input->diagnostics);
    input_note_errors(opt, input);
}

static bool mend(Worker *worker, Function *function)
{
    Findings findings = {0};
    mender_mend(worker->input->mender, function, &worker->diagnostics, batch_arena(worker),
                &findings);
    return worker_count_errors(worker) &&
           (!findings.definition || in_turn(worker, note_findings, &findings, sizeof findings));
}

static bool is_selected(Worker *worker, Text name)
{
    GcnOpt *opt = worker->opt;
    Suggestion *wanted = &opt->only_function;
    if (!opt->options.only_function || !await_turn(worker))
        return !opt->options.only_function;
    if (text_equal(name, wanted->typed))
        return opt->has_selected = true;
    suggestion_offer(wanted, name);
    if (wanted->best.start == name.start)
        wanted->best = text_copy(&opt->arena, name);
    return false;
}

void worker_drop_function(Worker *worker)
{
    worker->current.function = NULL;
    arena_reset(&worker->function_arena);
}

void worker_take_function(Worker *worker, const Document *document, unsigned serial)
{
    const GcnOptOptions *options = &worker->opt->options;
    Arena *arena = &worker->function_arena;
    worker_drop_function(worker);
    Function *function = worker_parse(worker, document);
    if (!function || (worker->input->mender && !mend(worker, function)))
        return;
    worker->current = (Current){
        .document = *document,
        .function = function,
        .serial = serial,
        .selected = is_selected(worker, function->name),
        .tally = {.stats = {.arena = batch_arena(worker)}},
        .history = {.arena = arena},
        .explainer = {.log = &worker->log,
                      .file = worker->diagnostics.file,
                      .as_json = options->explain == GCNOPT_EXPLAIN_AS_JSON,
                      .phrase = {.arena = arena},
                      .add_number = log_rewrite_number,
                      .context = worker},
    };
}
