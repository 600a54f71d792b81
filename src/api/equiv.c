/* -equiv: pairs the functions of two inputs by name, and compares each pair. The inputs are read
 * side by side, so only a function that comes out of turn has to wait in memory. */
#include "api/session.h"

/* A function of the second input that was read before its namesake in the first. */
typedef struct Waiting {
    Text name;
    Document document;
    bool has_body, paired;
} Waiting;

typedef struct Pairing {
    GcnOptInput input;
    Input second;
    bool ended;
    Table by_name;
    VECTOR(Waiting *) waiting;
} Pairing;

static void keep_waiting(GcnOpt *opt, Pairing *pairing, Document document, const Function *function)
{
    Waiting *waiting = ARENA_NEW(&opt->arena, Waiting);
    *waiting = (Waiting){.name = text_copy(&opt->arena, function->name),
                         .document = mir_keep_document(&opt->arena, &document),
                         .has_body = function->blocks.count};
    table_put(&opt->arena, &pairing->by_name, waiting->name, waiting);
    VECTOR_PUSH(&opt->arena, pairing->waiting, waiting);
}

/* Reads on in the second input until it finds a function of this name. NULL if it ends first. */
static const Function *read_until(Worker *worker, Pairing *pairing, Text name)
{
    while (!pairing->ended) {
        Document document = input_next_function(worker);
        pairing->ended = document.kind == DOCUMENT_END;
        const Function *function = pairing->ended ? NULL : worker_parse(worker, &document);
        if (function && text_equal(function->name, name))
            return function;
        if (function)
            keep_waiting(worker->opt, pairing, document, function);
    }
    return NULL;
}

static const Function *find_namesake(Worker *worker, Pairing *pairing, Text name)
{
    Waiting *waiting = table_get(&pairing->by_name, name);
    if (waiting)
        waiting->paired = true;
    worker_use_input(worker, &pairing->second);
    const Function *namesake =
        waiting ? worker_parse(worker, &waiting->document) : read_until(worker, pairing, name);
    worker_use_input(worker, &worker->opt->input);
    return namesake;
}

static bool start(Worker *worker, void *argument)
{
    Pairing *pairing = argument;
    batch_end(worker);
    input_begin(worker, &pairing->second, pairing->input);
    worker_use_input(worker, &worker->opt->input);
    return true;
}

static Verdicts *verdicts_of(GcnOpt *opt)
{
    return opt->options.prove ? &opt->proofs : &opt->total.checks;
}

static void compare(Worker *worker, Side first, Side second)
{
    GcnOpt *opt = worker->opt;
    arena_reset(&worker->scratch);
    EquivOptions options = {opt->options.check_seed, opt->options.check_runs, AUTHOR_ANY};
    Comparison comparison =
        opt->options.prove
            ? prove_functions(&worker->prover, first.function, second.function, options)
            : equiv_compare(&worker->scratch, first.function, second.function, options);
    verdicts_add(verdicts_of(opt), &comparison, first, second);
    if (opt->options.prove)
        proofs_tell(
            worker, &comparison,
            (GcnOptProof){.function = text_copy(&worker->scratch, first.function->name).start,
                          .line = first.function->location.line});
}

/* llc gives an empty body to each function that has IR but no MIR; those need no partner. */
static bool compare_current(Worker *worker, void *argument)
{
    GcnOpt *opt = worker->opt;
    Pairing *pairing = argument;
    const Function *first = worker->current.function;
    const Function *second = find_namesake(worker, pairing, first->name);
    if (pairing->second.diagnostics.errors)
        return turns_stop(&opt->turns);
    if (worker->current.selected && second)
        compare(worker, (Side){first, "first", &opt->input.diagnostics, NULL},
                (Side){second, "second", &pairing->second.diagnostics, NULL});
    else if (worker->current.selected && first->blocks.count)
        verdicts_add_unpaired(verdicts_of(opt), &opt->input.diagnostics, first->name);
    return true;
}

static bool finish(Worker *worker, void *argument)
{
    GcnOpt *opt = worker->opt;
    Pairing *pairing = argument;
    find_namesake(worker, pairing, TEXT(""));
    if (session_has_failed(opt))
        return false;
    for (uint32_t i = 0; i < pairing->waiting.count && !opt->options.only_function; i++) {
        const Waiting *waiting = pairing->waiting.items[i];
        if (waiting->has_body && !waiting->paired)
            verdicts_add_unpaired(verdicts_of(opt), &pairing->second.diagnostics, waiting->name);
    }
    if (!opt->options.prove)
        verdicts_print_equiv(&opt->total.checks, &opt->log);
    return true;
}

GcnOptStatus gcnopt_equiv(const GcnOptOptions *options, GcnOptInput first, GcnOptInput second)
{
    GcnOptOptions reading = *options;
    reading.passes = "none";
    reading.check = reading.stats = reading.resumable = false;
    GcnOpt *opt = gcnopt_open(&reading, first, (GcnOptOutput){0});
    Pairing pairing = {.input = second};
    session_try(opt, start, &pairing);
    while (gcnopt_next_function(opt))
        session_try(opt, compare_current, &pairing);
    session_try(opt, finish, &pairing);
    input_free(&pairing.second);
    return gcnopt_close(opt);
}
