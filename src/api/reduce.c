/* -reduce and -reduce-while: the goal that the reducer is given, and its progress. */
#include "reduce/reduce.h"
#include "api/session.h"
#include "base/cores.h"

#include <sys/param.h>

typedef struct Search {
    GcnOpt *opt;
    GcnOptInput input;
    GcnOptGoal goal;
    Arena scratch[3];
    size_t trials, lines;
} Search;

/* ---- Goals ---- */

typedef struct Watch {
    const GcnOpt *opt;
    bool has_fired;
} Watch;

static void note_match(void *context, const Attempt *attempt)
{
    Watch *watch = context;
    watch->has_fired |= is_explained(watch->opt, attempt->rule);
}

static void note_rewrite(void *context, const Attempt *attempt, const Change *changes, size_t count)
{
    (void)changes, (void)count;
    note_match(context, attempt);
}

/* A session that fails has said why, if the options give it a log. */
static GcnOptStatus run_until_rule_fires(const GcnOptOptions *options, GcnOptInput input,
                                         bool *has_fired)
{
    GcnOpt *trial = gcnopt_open(options, input, (GcnOptOutput){0});
    Watch watch = {trial};
    if (trial)
        trial->worker.driver.observer =
            (Observer){.rewrite = note_rewrite, .match = note_match, .context = &watch};
    while (!watch.has_fired && gcnopt_next_function(trial))
        gcnopt_run_passes(trial);
    *has_fired = watch.has_fired;
    return gcnopt_close(trial);
}

static bool rule_fires(const Search *search, GcnOptInput input)
{
    GcnOptOptions silent = search->opt->options;
    silent.log = (GcnOptOutput){0};
    silent.diagnose = NULL;
    bool has_fired;
    return run_until_rule_fires(&silent, input, &has_fired) == GCNOPT_OK && has_fired;
}

static size_t most_at_once(const Search *search)
{
    unsigned threads = search->opt->options.threads;
    if (search->goal.rule || !search->goal.first_to_hold)
        return 1;
    return MIN(threads ? threads : count_cores(), MOST_AT_ONCE);
}

static size_t first_to_hold(const Search *search, const GcnOptInput *files, size_t count)
{
    const GcnOptGoal *goal = &search->goal;
    if (goal->rule)
        return !rule_fires(search, *files);
    return goal->first_to_hold ? goal->first_to_hold(goal->context, files, count)
                               : !goal->holds(goal->context, files->text, files->length);
}

static GcnOptInput file_of(Arena *arena, const Program *program)
{
    Text file = program_file(arena, program);
    return (GcnOptInput){.text = file.start, .length = file.length};
}

static size_t count_lines(Text text)
{
    size_t count = 0;
    for (; text.length; count++)
        text_split(&text, '\n');
    return count;
}

static size_t try_goal(void *context, const Program *candidates, size_t count, Arena *scratch)
{
    Search *search = context;
    GcnOptInput *files = ARENA_ARRAY(scratch, GcnOptInput, count);
    for (size_t i = 0; i < count; i++)
        files[i] = file_of(scratch, &candidates[i]);
    size_t first = first_to_hold(search, files, count);
    search->trials += MIN(first + 1, count);
    if (first < count)
        search->lines = count_lines((Text){files[first].text, files[first].length});
    if (search->opt->options.shows_progress)
        writer_show_progress(&search->opt->log, "reducing: %zu lines after %zu trials",
                             search->lines, search->trials);
    return first;
}

/* ---- The input ---- */

/* False after diagnosing any that is bad. */
static bool read_program(GcnOpt *opt, Text file, Program *program)
{
    Arena *scratch = &opt->worker.function_arena;
    MirReader *reader = mir_open(&opt->arena, mir_source_of_text(&file), &opt->mir_options,
                                 &opt->input.diagnostics);
    Buffer module = {.arena = &opt->arena}, functions = {.arena = &opt->arena};
    for (Document next; (next = mir_next_document(reader)).kind != DOCUMENT_END;) {
        if (next.kind == DOCUMENT_MODULE) {
            buffer_add(&module, next.text);
            continue;
        }
        arena_reset(scratch);
        mir_parse_function(reader, &next, scratch);
        buffer_add_string(&functions, "---\n");
        buffer_add(&functions, next.text);
        buffer_add_string(&functions, text_end(next.text)[-1] == '\n' ? "...\n" : "\n...\n");
    }
    if (!functions.length && !opt->input.diagnostics.errors)
        diagnose(&opt->input.diagnostics, SEVERITY_ERROR, (Location){0},
                 "there is no function to reduce");
    input_note_errors(opt, &opt->input);
    *program = (Program){.module = buffer_text(&module),
                         .function = buffer_text(&functions),
                         .cpu = opt->options.mcpu,
                         .features = opt->options.mattr,
                         .llvm_version = opt->options.llvm_version,
                         .triple = opt->options.mtriple};
    return !opt->input.diagnostics.errors;
}

static bool require_goal(const Search *search, GcnOptInput whole)
{
    GcnOpt *opt = search->opt;
    const char *rule = search->goal.rule;
    bool holds = !rule && first_to_hold(search, &whole, 1) == 0;
    if (rule && run_until_rule_fires(&opt->options, whole, &holds) != GCNOPT_OK)
        return false;
    if (!holds)
        diagnose(&opt->input.diagnostics, SEVERITY_ERROR, (Location){0},
                 "%s on the whole input, so there is nothing to reduce%s",
                 rule ? arena_format(&opt->arena, "'%s' does not fire", rule) : "the test fails",
                 rule ? "; -explain-rule may say why" : "");
    return holds;
}

static bool reduce_input(Worker *worker, void *argument)
{
    GcnOpt *opt = worker->opt;
    Search *search = argument;
    GcnOptInput input = search->input;
    Text file = input.read ? mir_read_all(&opt->arena, (MirSource){input.read, input.context})
                           : (Text){input.text, input.length};
    if (input.read && !file.start)
        return worker_stop(worker);
    input = (GcnOptInput){input.name, file.start, file.length};
    Program program;
    if (!read_program(opt, file, &program) || !require_goal(search, input))
        return turns_stop(&opt->turns);

    search->lines = count_lines(file);
    for (size_t i = 0; i < COUNT_OF(search->scratch); i++)
        search->scratch[i].exhausted = &worker->exhausted;
    Goal goal = {try_goal, search, most_at_once(search)};
    program = reduce(&opt->arena, search->scratch, program, goal);
    writer_flush(&opt->log);
    GcnOptInput result = file_of(&opt->arena, &program);
    if (goal.at_once > 1 && first_to_hold(search, &result, 1) != 0)
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0},
                 "the test passed beside others, but fails alone; if its runs share a file, give "
                 "-j 1");
    buffer_add(&opt->output.text, (Text){result.text, result.length});
    return true;
}

GcnOptStatus gcnopt_reduce(const GcnOptOptions *options, GcnOptInput input, GcnOptOutput output,
                           GcnOptGoal goal)
{
    GcnOptOptions quiet = *options;
    quiet.format = GCNOPT_MIR;
    quiet.explain = GCNOPT_EXPLAIN_NOTHING;
    quiet.explain_rules = goal.rule; /* so that its name is looked up */
    quiet.check = quiet.prove = quiet.stats = quiet.print_after_all = false;
    Search search = {gcnopt_open(&quiet, (GcnOptInput){input.name}, output), input, goal};
    session_try(search.opt, reduce_input, &search);
    for (size_t i = 0; i < COUNT_OF(search.scratch); i++)
        arena_free(&search.scratch[i]);
    return gcnopt_close(search.opt);
}
