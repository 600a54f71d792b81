#include "test_case.h"

#include "compile/run_into.h"
#include "complain.h"
#include "lit_test.h"
#include "mir/mir.h"
#include "shell.h"

/* Makes `mir` the result. */
static GcnOptStatus reduce_mir(Arena *arena, const Command *command, GcnOptInput *mir)
{
    ShellTest test = {0};
    if (command->reduce_command)
        test = shell_test_for(arena, command->reduce_command);
    Buffer out = {.arena = arena};
    GcnOptStatus status =
        gcnopt_reduce(&command->options, *mir, (GcnOptOutput){mir_sink_into(&out).write, &out},
                      (GcnOptGoal){command->reduce_rule, NULL, &test, shell_first_to_pass});
    *mir = (GcnOptInput){"<reduced>", buffer_text(&out).start, out.length};
    return test.is_broken ? GCNOPT_FAILED : status;
}

/* The reports are of the MIR that is written. */
static GcnOptStatus make_and_write(Arena *arena, const Command *command, GcnOptInput input,
                                   GcnOptOutput output)
{
    Text text = mir_read_all(arena, (MirSource){input.read, input.context});
    GcnOptInput mir = {input.name, text.start, text.length};
    GcnOptStatus status = text.start ? GCNOPT_OK : GCNOPT_FAILED;
    if (status == GCNOPT_OK && (command->reduce_rule || command->reduce_command))
        status = reduce_mir(arena, command, &mir);
    Buffer optimised = {.arena = arena};
    if (status == GCNOPT_OK && (command->as_test || command_wants_report(command)))
        status = run_into(&command->options, mir, &optimised);
    if (status != GCNOPT_OK)
        return status;
    text = (Text){mir.text, mir.length};
    if (command->as_test)
        text = lit_test(arena, &command->options, text, buffer_text(&optimised));
    return text.start && output.write(output.context, text.start, text.length) ? GCNOPT_OK
                                                                               : GCNOPT_FAILED;
}

static GcnOptStatus try_to_write(Arena *arena, const Command *command, GcnOptInput input,
                                 GcnOptOutput output)
{
    if (!setjmp(*arena->exhausted))
        return make_and_write(arena, command, input, output);
    complain("out of memory");
    return GCNOPT_FAILED;
}

GcnOptStatus write_test_case(const Command *command, GcnOptInput input, GcnOptOutput output)
{
    jmp_buf exhausted;
    Arena arena = {.exhausted = &exhausted};
    GcnOptStatus status = try_to_write(&arena, command, input, output);
    arena_free(&arena);
    return status;
}
