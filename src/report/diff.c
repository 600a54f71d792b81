/* An instruction keeps its identity through every edit, and the history says which ones moved. So
 * the old and new lists of a block are merged in one walk, with no search for what they share. */
#include "report/diff.h"

enum { CONTEXT_LINES = 2 };

typedef struct Line {
    char sign; /* ' ', '-' or '+' */
    const Inst *inst;
    Text text;
} Line;

typedef VECTOR(Line) Lines;

struct Snapshot {
    const Function *function;
    Lines *blocks; /* by Block.index */
    Buffer scratch;
};

static Line line_of(Snapshot *snapshot, char sign, const Inst *inst)
{
    snapshot->scratch.length = 0;
    mir_print_inst(&snapshot->scratch, snapshot->function, inst);
    return (Line){sign, inst, text_copy(snapshot->scratch.arena, buffer_text(&snapshot->scratch))};
}

Snapshot *diff_snapshot(Arena *arena, const Function *function)
{
    Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
    *snapshot = (Snapshot){.function = function,
                           .blocks = ARENA_ARRAY(arena, Lines, function->blocks.count),
                           .scratch = {.arena = arena}};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            VECTOR_PUSH(arena, snapshot->blocks[block->index], line_of(snapshot, '-', inst));
    return snapshot;
}

static const char *skip_kill(const char *text)
{
    return strncmp(text, "killed ", strlen("killed ")) == 0 ? text + strlen("killed ") : text;
}

/* A rewrite clears kill flags far from where it happens, and those are not worth a hunk. */
static bool same_but_for_kills(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_kill(a);
        b = skip_kill(b);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool has_left_its_place(const History *history, const Inst *inst)
{
    return !inst->block || history_of(history, inst).moved;
}

static Lines merge_block(Snapshot *snapshot, const History *history, const Block *block)
{
    Arena *arena = snapshot->scratch.arena;
    const Lines *old = &snapshot->blocks[block->index];
    Lines merged = {0};
    uint32_t next = 0;
    FOR_EACH_INST (inst, block) {
        for (; next < old->count && has_left_its_place(history, old->items[next].inst); next++)
            VECTOR_PUSH(arena, merged, old->items[next]);
        Line line = line_of(snapshot, '+', inst);
        if (next < old->count && old->items[next].inst == inst) {
            if (same_but_for_kills(old->items[next].text.start, line.text.start))
                line.sign = ' ';
            else
                VECTOR_PUSH(arena, merged, old->items[next]);
            next++;
        }
        VECTOR_PUSH(arena, merged, line);
    }
    for (; next < old->count; next++)
        VECTOR_PUSH(arena, merged, old->items[next]);
    return merged;
}

static bool is_near_change(const Lines *lines, uint32_t index)
{
    uint32_t first = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
    for (uint32_t i = first; i <= index + CONTEXT_LINES && i < lines->count; i++)
        if (lines->items[i].sign != ' ')
            return true;
    return false;
}

/* The rule is named beside the new form of an instruction, or beside the old if there is none. */
static void print_line(Writer *out, const Line *line, const History *history)
{
    Style style = line->sign == '+' ? STYLE_ADDED : line->sign == '-' ? STYLE_REMOVED : STYLE_PLAIN;
    writer_format(out, style, "%c %s", line->sign, line->text.start);
    const Rule *rule = history_of(history, line->inst).rule;
    if (rule && (line->sign == '+' || !line->inst->block))
        writer_format(out, STYLE_FAINT, "  ; %s", rule->name);
    buffer_add_char(&out->text, '\n');
}

void diff_name_file(Writer *out, const char *file)
{
    writer_format(out, STYLE_BOLD, "--- %s", file);
    buffer_add_char(&out->text, '\n');
}

void diff_print(Writer *out, Snapshot *before, const History *history)
{
    FOR_EACH_BLOCK (block, before->function) {
        Lines lines = merge_block(before, history, block);
        bool in_hunk = false;
        for (uint32_t i = 0; i < lines.count; i++) {
            bool shown = is_near_change(&lines, i);
            if (shown && !in_hunk) {
                writer_format(out, STYLE_NOTE, "@@ %.*s, bb.%u, line %u @@",
                              TEXT_ARGS(before->function->name), block->number,
                              lines.items[i].inst->location.line);
                buffer_add_char(&out->text, '\n');
            }
            if (shown)
                print_line(out, &lines.items[i], history);
            in_hunk = shown;
        }
    }
}
