/* The search. The smallest program so far is kept as text. A candidate is made from a fresh parse
 * of it, so nothing is ever undone, and is judged as text, just as the user will get it. */
#include "reduce/reduce.h"

#include "base/table.h"
#include "reduce/reductions.h"
#include "reduce/stub.h"

#include <sys/param.h>

typedef enum ModuleForm { MODULE_WHOLE, MODULE_STUB, MODULE_NONE } ModuleForm;

typedef struct Candidate {
    Program program;
    ModuleForm module_form;
} Candidate;

/* What each candidate must keep of a function. */
typedef struct Original {
    Target target;
    FpMode mode;
    bool tracks_liveness, is_valid;
} Original;

typedef struct Reducer {
    Arena *arena, *best_arena, *group_arena, *scratch;
    Goal goal;
    Table originals; /* by the function's name */
    Table tried;     /* the hash of each candidate so far */
    Text triple;
    Candidate best;
    size_t successes;
    size_t most_pieces;  /* into which a step may divide its parts */
    bool was_too_coarse; /* for some step to try its parts one by one */
} Reducer;

/* ---- Reading and writing ---- */

typedef struct Loaded {
    MirReader *reader;
    Functions functions; /* none if any has an error */
} Loaded;

static Loaded load(Arena *arena, const Program *program)
{
    Diagnostics *silent = ARENA_NEW(arena, Diagnostics);
    Loaded loaded = {program_open(arena, program, silent)};
    for (Document next; (next = mir_next_document(loaded.reader)).kind != DOCUMENT_END;) {
        if (next.kind == DOCUMENT_MODULE)
            continue;
        Document kept = mir_keep_document(arena, &next);
        VECTOR_PUSH(arena, loaded.functions, mir_parse_function(loaded.reader, &kept, arena));
    }
    if (silent->errors)
        loaded.functions.count = 0;
    return loaded;
}

static Candidate print(const Reducer *reducer, Loaded loaded, ModuleForm form)
{
    Candidate candidate = {reducer->best.program, form};
    Buffer out = {.arena = reducer->scratch};
    for (uint32_t i = 0; i < loaded.functions.count; i++)
        mir_print_function(loaded.functions.items[i], mir_sink_into(&out));
    candidate.program.function = buffer_text(&out);
    if (form == MODULE_STUB)
        candidate.program.module = stub_module(reducer->scratch, loaded.functions, reducer->triple);
    else if (form == MODULE_NONE)
        candidate.program.module = TEXT("");
    return candidate;
}

/* ---- Judging ---- */

static void note_originals(Reducer *reducer)
{
    Functions functions = load(reducer->scratch, &reducer->best.program).functions;
    for (uint32_t i = 0; i < functions.count; i++) {
        const Function *function = functions.items[i];
        Original *original = ARENA_NEW(reducer->arena, Original);
        *original = (Original){function->target, function->mode, function->tracks_liveness,
                               function_is_valid(function, reducer->scratch, &(Diagnostics){0})};
        table_put(reducer->arena, &reducer->originals, text_copy(reducer->arena, function->name),
                  original);
    }
}

/* Dropping tracksRegLiveness does not excuse a function from the checks that it turns on. */
static bool is_faithful(const Reducer *reducer, Function *function)
{
    const Original *original = table_get(&reducer->originals, function->name);
    function->tracks_liveness = original->tracks_liveness;
    return function->target.name == original->target.name &&
           function->target.features == original->target.features &&
           memcmp(&function->mode, &original->mode, sizeof original->mode) == 0 &&
           (!original->is_valid ||
            function_is_valid(function, reducer->scratch, &(Diagnostics){0}));
}

static uint64_t hash_of(const Program *program)
{
    return text_hash(text_hash(0, program->module), program->function);
}

/* No candidate is tried twice, which also keeps two reductions from undoing each other for ever. */
static void note_tried(Reducer *reducer, const Program *program)
{
    uint64_t hash = hash_of(program);
    Text key = {(const char *)&hash, sizeof hash};
    table_put(reducer->arena, &reducer->tried, text_copy(reducer->arena, key), reducer);
}

static bool is_worth_trying(Reducer *reducer, const Program *program)
{
    uint64_t hash = hash_of(program);
    if (table_get(&reducer->tried, (Text){(const char *)&hash, sizeof hash}))
        return false;
    Functions functions = load(reducer->scratch, program).functions;
    bool is_worthy = functions.count;
    for (uint32_t i = 0; is_worthy && i < functions.count; i++)
        is_worthy = is_faithful(reducer, functions.items[i]);
    if (!is_worthy)
        note_tried(reducer, program);
    return is_worthy;
}

static Program copy_program(Arena *arena, Program program)
{
    program.module = text_copy(arena, program.module);
    program.function = text_copy(arena, program.function);
    return program;
}

/* ---- Making candidates ---- */

/* Either `make`, or a reduction of each function. */
typedef struct Step {
    Candidate (*make)(const Reducer *reducer, Choice *choice);
    Reduction *reduction;
} Step;

static Candidate without_functions(const Reducer *reducer, Choice *choice)
{
    Loaded loaded = load(reducer->scratch, &reducer->best.program);
    uint32_t count = 0;
    for (uint32_t i = 0; i < loaded.functions.count; i++)
        if (!is_chosen(choice))
            loaded.functions.items[count++] = loaded.functions.items[i];
    loaded.functions.count = count;
    return print(reducer, loaded, reducer->best.module_form);
}

/* The whole module gives way to a stub, and that to nothing. */
static Candidate without_module(const Reducer *reducer, Choice *choice)
{
    ModuleForm form = reducer->best.module_form;
    Loaded loaded = load(reducer->scratch, &reducer->best.program);
    bool can_go = form == MODULE_WHOLE || (form == MODULE_STUB && !needs_stub(loaded.functions));
    for (uint32_t i = 0; form == MODULE_WHOLE && i < loaded.functions.count; i++)
        can_go &= detach_from_module(loaded.functions.items[i]);
    if (!can_go || !is_chosen(choice))
        return reducer->best;
    Candidate candidate = print(reducer, loaded, form + 1);
    candidate.program.function =
        shorten_stack_objects(reducer->scratch, candidate.program.function);
    return candidate;
}

static Candidate without_fields(const Reducer *reducer, Choice *choice)
{
    Candidate candidate = reducer->best;
    candidate.program.function = drop_fields(reducer->scratch, candidate.program.function, choice);
    return candidate;
}

static Candidate with_mode_on_one_line(const Reducer *reducer, Choice *choice)
{
    Candidate candidate = reducer->best;
    if (is_chosen(choice))
        candidate.program.function = join_mode_lines(reducer->scratch, candidate.program.function);
    return candidate;
}

static Candidate make_candidate(const Reducer *reducer, Step step, Choice *choice)
{
    arena_reset(reducer->scratch);
    if (step.make)
        return step.make(reducer, choice);
    Loaded loaded = load(reducer->scratch, &reducer->best.program);
    for (uint32_t i = 0; i < loaded.functions.count; i++) {
        Edit edit = edit_begin(loaded.functions.items[i]);
        step.reduction(&edit, choice);
        edit_repair(&edit);
    }
    return print(reducer, loaded, reducer->best.module_form);
}

/* ---- Searching ---- */

static size_t count_parts(const Reducer *reducer, Step step)
{
    Choice none = {0};
    make_candidate(reducer, step, &none);
    return none.asked;
}

/* Tries several pieces of this size at once, from `end` down, each as if those before it had
 * failed. Those after a success are forgotten. Returns where to go on from. */
static size_t try_pieces(Reducer *reducer, Step step, size_t size, size_t end)
{
    Program programs[MOST_AT_ONCE];
    ModuleForm forms[MOST_AT_ONCE];
    size_t starts[MOST_AT_ONCE], count = 0;
    arena_reset(reducer->group_arena);
    for (; end && count < reducer->goal.at_once; end -= MIN(size, end)) {
        Choice choice = {end - MIN(size, end), end};
        Candidate candidate = make_candidate(reducer, step, &choice);
        if (!is_worth_trying(reducer, &candidate.program))
            continue;
        programs[count] = copy_program(reducer->group_arena, candidate.program);
        forms[count] = candidate.module_form;
        starts[count++] = choice.first;
    }
    const Goal *goal = &reducer->goal;
    size_t first =
        count ? goal->first_to_hold(goal->context, programs, count, reducer->scratch) : 0;
    for (size_t i = 0; i < count && i <= first; i++)
        note_tried(reducer, &programs[i]);
    if (first >= count)
        return end;
    Arena *spare = reducer->best_arena;
    reducer->best_arena = reducer->group_arena;
    reducer->group_arena = spare;
    reducer->best = (Candidate){programs[first], forms[first]};
    reducer->successes++;
    return starts[first];
}

/* Tries to take all the parts away, then each half, and so on, until there would be more pieces
 * than are allowed. Working from the end leaves the earlier parts their numbers. */
static void take_step(Reducer *reducer, Step step)
{
    size_t count = count_parts(reducer, step);
    for (size_t size = count; size; size = size > 1 ? MIN(size + 1, count + 1) / 2 : 0) {
        if (count / size > reducer->most_pieces) {
            reducer->was_too_coarse = true;
            return;
        }
        size_t successes = reducer->successes;
        for (size_t end = count; end;)
            end = try_pieces(reducer, step, size, end);
        if (reducer->successes != successes)
            count = count_parts(reducer, step);
    }
}

/* Small pieces are many, so they wait until no step can take a large one. Returns whether any went.
 */
static bool take_steps(Reducer *reducer, const Step *steps, size_t count)
{
    size_t earlier = reducer->successes;
    for (reducer->most_pieces = 4;;) {
        size_t successes = reducer->successes;
        reducer->was_too_coarse = false;
        for (size_t i = 0; i < count; i++)
            take_step(reducer, steps[i]);
        if (reducer->successes == successes && !reducer->was_too_coarse)
            return successes != earlier;
        if (reducer->successes == successes)
            reducer->most_pieces *= 4;
    }
}

/* Those that take most away come first, since each makes the later ones quicker. Fields are early
 * because some name registers, which must otherwise stay. */
static const Step cuts[] = {
    {without_functions},
    {without_module},
    {without_fields},
    {.reduction = erase_call_frames},
    {.reduction = drop_hints},
    {.reduction = fall_through},
    {.reduction = merge_blocks},
    {.reduction = erase_instructions},
    {.reduction = end_program_early},
    {.reduction = keep_first_successor},
    {.reduction = keep_last_successor},
    {.reduction = drop_implicit_operands},
};

/* These take little, so they wait until the function is small. */
static const Step trims[] = {
    {.reduction = skip_empty_blocks},    {.reduction = drop_evident_control},
    {.reduction = bypass_instructions},  {.reduction = gather_observers},
    {.reduction = drop_live_ins},        {.reduction = drop_flags},
    {.reduction = drop_work_group_size},
};

static const Step last_touches[] = {
    {.reduction = renumber_inputs},
    {.reduction = renumber},
    {with_mode_on_one_line},
};

Program reduce(Arena *arena, Arena scratch[3], Program program, Goal goal)
{
    program.is_terse = true;
    Reducer reducer = {
        .arena = arena,
        .best_arena = &scratch[0],
        .group_arena = &scratch[1],
        .scratch = &scratch[2],
        .goal = goal,
        .triple = text_before(text_from(program.module, TEXT("target triple")), TEXT("\n")),
        .best = {program, program.module.length ? MODULE_WHOLE : MODULE_NONE},
    };
    note_originals(&reducer);
    note_tried(&reducer, &program);
    do
        take_steps(&reducer, cuts, COUNT_OF(cuts));
    while (take_steps(&reducer, trims, COUNT_OF(trims)));
    take_steps(&reducer, last_touches, COUNT_OF(last_touches));
    return copy_program(arena, reducer.best.program);
}
