#include "support/sample.h"

void sample_parse(Sample *sample, const char *cpu, const char *body)
{
    *sample = (Sample){.options = {.triple = "amdgcn", .cpu = cpu}};
    Buffer text = {.arena = &sample->arena};
    buffer_add_string(&text, "name: sample\nbody: |\n");
    for (Text rest = text_of(body); rest.length;) {
        Text line = text_split(&rest, '\n');
        buffer_format(&text, "%s%.*s\n", text_starts_with(line, TEXT("bb.")) ? "  " : "    ",
                      TEXT_ARGS(line));
    }
    sample->unread = buffer_text(&text);
    sample->reader = mir_open(&sample->arena, mir_source_of_text(&sample->unread), &sample->options,
                              &sample->diagnostics);
    Document document = mir_next_document(sample->reader);
    sample->function = mir_parse_function(sample->reader, &document, &sample->arena);
    assert_non_null(sample->function);
}

void sample_free(Sample *sample)
{
    arena_free(&sample->arena);
}

const char *sample_text(Sample *sample)
{
    Buffer text = {.arena = &sample->arena};
    assert_true(mir_print_function(sample->function, mir_sink_into(&text)));
    return buffer_text(&text).start;
}

Reg *sample_reg(const Sample *sample, unsigned number)
{
    for (uint32_t i = 0; i < sample->function->regs.count; i++)
        if (sample->function->regs.items[i]->number == number)
            return sample->function->regs.items[i];
    fail_msg("there is no %%%u", number);
    return NULL;
}

Inst *sample_inst(const Sample *sample, unsigned index)
{
    FOR_EACH_BLOCK (block, sample->function)
        FOR_EACH_INST (inst, block)
            if (index-- == 0)
                return inst;
    fail_msg("there are too few instructions");
    return NULL;
}

const char *sample_inst_text(Sample *sample, unsigned index)
{
    Buffer text = {.arena = &sample->arena};
    mir_print_inst(&text, sample->function, sample_inst(sample, index));
    return buffer_text(&text).start;
}
