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
    Source second;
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
static const Function *read_until(GcnOpt *opt, Pairing *pairing, Text name)
{
    while (!pairing->ended) {
        Document document = mir_next_document(pairing->second.reader);
        pairing->ended = document.kind == DOCUMENT_END;
        const Function *function = document.kind == DOCUMENT_FUNCTION
                                       ? session_parse(opt, &pairing->second, &document)
                                       : NULL;
        if (function && text_equal(function->name, name))
            return function;
        if (function)
            keep_waiting(opt, pairing, document, function);
    }
    return NULL;
}

static const Function *find_namesake(GcnOpt *opt, Pairing *pairing, Text name)
{
    Waiting *waiting = table_get(&pairing->by_name, name);
    if (!waiting)
        return read_until(opt, pairing, name);
    waiting->paired = true;
    return session_parse(opt, &pairing->second, &waiting->document);
}

static bool start(GcnOpt *opt, void *argument)
{
    Pairing *pairing = argument;
    session_open_source(opt, &pairing->second, pairing->input);
    return true;
}

static Verdicts *verdicts_of(GcnOpt *opt)
{
    return opt->options.prove ? &opt->proofs : &opt->verdicts;
}

/* llc gives an empty body to each function that has IR but no MIR; those need no partner. */
static bool compare_current(GcnOpt *opt, void *argument)
{
    Pairing *pairing = argument;
    const Function *first = opt->current.function;
    const Function *second = find_namesake(opt, pairing, first->name);
    if (pairing->second.diagnostics.errors)
        return session_stop(opt);
    if (opt->current.selected && second) {
        arena_reset(&opt->scratch);
        EquivOptions options = {opt->options.check_seed, opt->options.check_runs, AUTHOR_ANY};
        Comparison comparison = opt->options.prove
                                    ? prove_functions(&opt->prover, first, second, options)
                                    : equiv_compare(&opt->scratch, first, second, options);
        verdicts_add(verdicts_of(opt), &comparison,
                     (Side){first, "first", &opt->source.diagnostics, NULL},
                     (Side){second, "second", &pairing->second.diagnostics, NULL});
        if (opt->options.prove)
            proofs_report(opt, &comparison, first, NULL);
    } else if (opt->current.selected && first->blocks.count) {
        verdicts_add_unpaired(verdicts_of(opt), &opt->source.diagnostics, first->name);
    }
    return true;
}

static bool finish(GcnOpt *opt, void *argument)
{
    Pairing *pairing = argument;
    read_until(opt, pairing, TEXT(""));
    if (pairing->second.diagnostics.errors || opt->source.diagnostics.errors)
        return session_stop(opt);
    for (uint32_t i = 0; i < pairing->waiting.count && !opt->options.only_function; i++) {
        const Waiting *waiting = pairing->waiting.items[i];
        if (waiting->has_body && !waiting->paired)
            verdicts_add_unpaired(verdicts_of(opt), &pairing->second.diagnostics, waiting->name);
    }
    if (!opt->options.prove)
        verdicts_print_equiv(&opt->verdicts, &opt->log);
    return true;
}

GcnOptStatus gcnopt_equiv(const GcnOptOptions *options, GcnOptInput first, GcnOptInput second)
{
    GcnOptOptions reading = *options;
    reading.passes = "none";
    reading.check = reading.stats = false;
    GcnOpt *opt = gcnopt_open(&reading, first, (GcnOptOutput){0});
    Pairing pairing = {.input = second};
    session_try(opt, start, &pairing);
    while (gcnopt_next_function(opt))
        session_try(opt, compare_current, &pairing);
    session_try(opt, finish, &pairing);
    return gcnopt_close(opt);
}
