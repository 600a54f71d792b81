/* Parses and prints functions in memory. */
#include "program.h"

#include "check/verify.h"

MirReader *program_open(Arena *arena, const Program *program, Diagnostics *diagnostics)
{
    Buffer file = {.arena = arena};
    buffer_add(&file, program->module);
    buffer_add(&file, program->function);
    Text *unread = ARENA_NEW(arena, Text);
    *unread = buffer_text(&file);
    MirOptions *options = ARENA_NEW(arena, MirOptions);
    *options = (MirOptions){.cpu = program->cpu, .features = program->features, .simplify = true};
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
    mir_print_function(parsed->reader, parsed->function, mir_sink_into(&out));
    return buffer_text(&out);
}

Inst *inst_with_id(const Function *function, uint32_t id)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->id == id)
                return inst;
    return NULL;
}

bool is_read_later(const Inst *inst, PhysReg reg)
{
    for (const Inst *later = inst->next; later; later = later->next) {
        if (inst_reads_physical(later, reg))
            return true;
        if (phys_equal(reg, PHYS_SCC) && later->writes & STATE_SCC)
            return false;
    }
    return false;
}

bool function_is_valid(const Function *function, Arena *scratch, Diagnostics *diagnostics)
{
    return verify_opcodes(function, diagnostics) &&
           verify_function(function, (Occasion){.trusts_dead_flags = true}, scratch, diagnostics);
}
