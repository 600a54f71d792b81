/* Parses and prints functions in memory. */
#include "reduce/program.h"

#include "check/verify.h"

Text program_file(Arena *arena, const Program *program)
{
    Buffer file = {.arena = arena};
    buffer_add(&file, program->module);
    buffer_add(&file, program->function);
    return buffer_text(&file);
}

MirReader *program_open(Arena *arena, const Program *program, Diagnostics *diagnostics)
{
    Text *unread = ARENA_NEW(arena, Text);
    *unread = program_file(arena, program);
    MirOptions *options = ARENA_NEW(arena, MirOptions);
    *options = (MirOptions){.triple = program->triple,
                            .cpu = program->cpu,
                            .features = program->features,
                            .llvm_version = program->llvm_version,
                            .simplify = true,
                            .terse = program->is_terse};
    return mir_open(arena, mir_source_of_text(unread), options, diagnostics);
}

Parsed program_parse(Arena *arena, const Program *program, Diagnostics *diagnostics)
{
    Parsed parsed = {.reader = program_open(arena, program, diagnostics)};
    do
        parsed.document = mir_next_document(parsed.reader);
    while (parsed.document.kind == DOCUMENT_MODULE);
    if (parsed.document.kind == DOCUMENT_FUNCTION)
        parsed.function = mir_parse_function(parsed.reader, &parsed.document, arena);
    return parsed;
}

Text program_print(Arena *arena, const Parsed *parsed)
{
    Buffer out = {.arena = arena};
    mir_print_function(parsed->function, mir_sink_into(&out));
    return buffer_text(&out);
}

bool function_is_valid(const Function *function, Arena *scratch, Diagnostics *diagnostics)
{
    return verify_opcodes(function, diagnostics) &&
           verify_function(function, (Occasion){.trusts_dead_flags = true}, scratch, diagnostics);
}
