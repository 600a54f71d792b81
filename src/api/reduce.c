/* -reduce and -reduce-while: the goal that the reducer is given, and its progress. */
#include "reduce/reduce.h"
#include "api/session.h"

#include <time.h>

typedef struct Search {
    GcnOpt *opt;
    GcnOptInput input;
    GcnOptGoal goal;
    Arena scratch[2];
    size_t trials, lines;
    time_t shown; /* when progress last was */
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
        trial->driver.observer =
            (Observer){.rewrite = note_rewrite, .match = note_match, .context = &watch};
    while (!watch.has_fired && gcnopt_next_function(trial))
        gcnopt_run_passes(trial);
    *has_fired = watch.has_fired;
    return gcnopt_close(trial);
}

static bool goal_holds(const Search *search, Text file)
{
    if (!search->goal.rule)
        return search->goal.holds(search->goal.context, file.start, file.length);
    GcnOptOptions silent = search->opt->options;
    silent.log = (GcnOptOutput){0};
    silent.diagnose = NULL;
    bool has_fired;
    GcnOptInput input = {.text = file.start, .length = file.length};
    return run_until_rule_fires(&silent, input, &has_fired) == GCNOPT_OK && has_fired;
}

static size_t count_lines(Text text)
{
    size_t count = 0;
    for (; text.length; count++)
        text_split(&text, '\n');
    return count;
}

static void show_progress(Search *search)
{
    Writer *log = &search->opt->log;
    if (!search->opt->options.shows_progress || time(NULL) <= search->shown + !log->has_progress)
        return;
    search->shown = time(NULL);
    writer_format(log, STYLE_PLAIN, "reducing: %zu lines after %zu trials", search->lines,
                  search->trials);
    writer_show_progress(log);
}

static bool try_goal(void *context, const Program *candidate, Arena *scratch)
{
    Search *search = context;
    Text file = program_file(scratch, candidate);
    bool holds = goal_holds(search, file);
    search->trials++;
    if (holds)
        search->lines = count_lines(file);
    show_progress(search);
    return holds;
}

/* ---- The input ---- */

/* False after diagnosing any that is bad. */
static bool read_program(GcnOpt *opt, Program *program)
{
    Buffer module = {.arena = &opt->arena}, functions = {.arena = &opt->arena};
    for (Document next; (next = mir_next_document(opt->source.reader)).kind != DOCUMENT_END;) {
        if (next.kind == DOCUMENT_MODULE) {
            buffer_add(&module, next.text);
            continue;
        }
        arena_reset(&opt->function_arena);
        mir_parse_function(opt->source.reader, &next, &opt->function_arena);
        buffer_add_string(&functions, "---\n");
        buffer_add(&functions, next.text);
        buffer_add_string(&functions, text_end(next.text)[-1] == '\n' ? "...\n" : "\n...\n");
    }
    if (!functions.length && !opt->source.diagnostics.errors)
        diagnose(&opt->source.diagnostics, SEVERITY_ERROR, (Location){0},
                 "there is no function to reduce");
    *program = (Program){.module = buffer_text(&module),
                         .function = buffer_text(&functions),
                         .cpu = opt->options.mcpu,
                         .features = opt->options.mattr,
                         .llvm_version = opt->options.llvm_version,
                         .triple = opt->options.mtriple};
    return !opt->source.diagnostics.errors;
}

static bool require_goal(const Search *search, GcnOptInput whole)
{
    GcnOpt *opt = search->opt;
    const char *rule = search->goal.rule;
    bool holds = !rule && goal_holds(search, (Text){whole.text, whole.length});
    if (rule && run_until_rule_fires(&opt->options, whole, &holds) != GCNOPT_OK)
        return false;
    if (!holds)
        diagnose(&opt->source.diagnostics, SEVERITY_ERROR, (Location){0},
                 "%s on the whole input, so there is nothing to reduce%s",
                 rule ? arena_format(&opt->arena, "'%s' does not fire", rule) : "the test fails",
                 rule ? "; -explain-rule may say why" : "");
    return holds;
}

static bool reduce_input(GcnOpt *opt, void *argument)
{
    Search *search = argument;
    GcnOptInput input = search->input;
    Text file = input.read ? mir_read_all(&opt->arena, (MirSource){input.read, input.context})
                           : (Text){input.text, input.length};
    if (input.read && !file.start)
        return session_stop(opt);
    input = (GcnOptInput){input.name, file.start, file.length};
    session_open_source(opt, &opt->source, input);
    Program program;
    if (!read_program(opt, &program) || !require_goal(search, input))
        return session_stop(opt);

    search->lines = count_lines(file);
    search->scratch[0].exhausted = search->scratch[1].exhausted = &opt->exhausted;
    program = reduce(&opt->arena, search->scratch, program, (Goal){try_goal, search});
    writer_flush(&opt->log);
    buffer_add(&opt->output.text, program_file(&opt->arena, &program));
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
    Search search = {gcnopt_open(&quiet, (GcnOptInput){0}, output), input, goal,
                     .shown = time(NULL)};
    session_try(search.opt, reduce_input, &search);
    arena_free(&search.scratch[0]);
    arena_free(&search.scratch[1]);
    return gcnopt_close(search.opt);
}
