/* Collects models from lit tests, under the flags of their RUN lines. */
#include "models.h"

#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>

static Text read_file(Arena *arena, const char *path, size_t size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return TEXT("");
    char *bytes = arena_take(arena, size);
    Text text = {bytes, fread(bytes, 1, size, file)};
    fclose(file);
    return text;
}

/* The value of a flag such as "-mcpu=" in a command; NULL if it is not there. */
static const char *flag_value(Arena *arena, Text command, const char *flag)
{
    while (command.length) {
        Text word = text_split(&command, ' ');
        if (text_starts_with(word, text_of(flag)))
            return text_copy(arena, text_between(word.start + strlen(flag), text_end(word))).start;
    }
    return NULL;
}

static void load_run(Models *models, Arena *arena, Text file, Text command)
{
    Model model = {.program = {.function = file,
                               .cpu = flag_value(arena, command, "-mcpu="),
                               .features = flag_value(arena, command, "-mattr=")},
                   .passes = flag_value(arena, command, "-run-pass="),
                   .as_llc = flag_value(arena, command, "-as-llc")};
    Target target;
    if (!model.program.cpu || !target_find(text_of(model.program.cpu), &target))
        return;

    Diagnostics *silent = ARENA_NEW(arena, Diagnostics);
    MirReader *reader = program_open(arena, &model.program, silent);
    Buffer module = {.arena = arena};
    ModelGroup group = {0};
    for (Document next; (next = mir_next_document(reader)).kind != DOCUMENT_END;) {
        if (next.kind == DOCUMENT_MODULE) {
            buffer_add(&module, next.text);
            continue;
        }
        model.program.module = buffer_text(&module);
        model.program.function = text_copy(arena, next.text);
        model.function = program_parse(arena, &model.program, silent).function;
        if (model.function && function_is_valid(model.function, arena, silent))
            VECTOR_PUSH(arena, group, model);
    }
    if (group.count)
        VECTOR_PUSH(arena, models->groups, group);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool models_load(Models *models, Arena *arena, const char *folder)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        Text name = text_of(entry->fts_name);
        if (entry->fts_info != FTS_F || !text_strip_suffix(&name, TEXT(".mir")))
            continue;
        Text file = read_file(arena, entry->fts_accpath, (size_t)entry->fts_statp->st_size);
        for (Text rest = file; rest.length;) {
            Text line = text_split(&rest, '\n');
            if (text_contains(line, TEXT("RUN: %gcn-opt-checked")))
                load_run(models, arena, file, line);
        }
    }
    if (walk)
        fts_close(walk);
    return models->groups.count;
}
