#include "resume/state.h"

#include "ir/edit.h"
#include "mir/dialect.h"
#include "mir/frame.h"

#include <stdlib.h>
#include <sys/param.h>

static uint64_t number_in(Text value)
{
    return value.length ? strtoull(value.start, NULL, 10) : 0;
}

/* ---- User SGPRs ---- */

/* The number of SGPRs that a resumed llc counts: those of the arguments that are listed. */
static uint64_t count_user_sgprs(const Function *function, const char *info)
{
    static const struct {
        const char *key;
        unsigned words;
    } arguments[] = {{"privateSegmentBuffer", 4}, {"dispatchPtr", 2}, {"queuePtr", 2},
                     {"kernargSegmentPtr", 2},    {"dispatchID", 2},  {"flatScratchInit", 2},
                     {"implicitBufferPtr", 2}};
    uint64_t count = number_in(frame_find(function, TEXT("numKernargPreloadSGPRs"), info));
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        if (frame_find(function, text_of(arguments[i].key), info).start)
            count += arguments[i].words;
    return count;
}

/* The hardware puts the work-group id in the first SGPR after the user SGPRs, and a resumed llc
 * counts only those that MIR lists. That leaves out the padding that some of gfx11 need in wave32,
 * and before LLVM 22 the preloaded arguments. Padding is declared as preloaded, which on a GPU that
 * cannot preload changes nothing but the count. */
bool mend_user_sgprs(Function *function, bool excuses_padding, Diagnostics *diagnostics)
{
    Text is_entry = frame_find(function, TEXT("isEntryFunction"), NULL);
    if (!text_is(is_entry, "true"))
        return true;
    Text id = frame_find(function, TEXT("workGroupIDX"), is_entry.start);
    Text reg = text_from(id, TEXT("$sgpr"));
    if (!reg.length)
        return true;
    uint64_t needed = strtoull(reg.start + strlen("$sgpr"), NULL, 10);
    uint64_t counted = count_user_sgprs(function, is_entry.start);
    if (needed <= counted)
        return true;

    Text preloaded = frame_find(function, TEXT("numKernargPreloadSGPRs"), is_entry.start);
    if (excuses_padding && function->target.generation == GFX11 &&
        function->dialects & WITHOUT_PRELOAD_COUNT)
        return true;
    if (target_has(&function->target, FEATURE_GFX90A) ||
        function->dialects & WITHOUT_PRELOAD_COUNT) {
        diagnose(diagnostics, SEVERITY_ERROR, function->location,
                 "'%.*s' has %u user SGPRs, but its MIR can record only %u, so llc would resume it "
                 "wrongly; compile its IR with -filetype",
                 TEXT_ARGS(function->name), (unsigned)needed, (unsigned)counted);
        return false;
    }
    Buffer first = {.arena = function->arena}, count = {.arena = function->arena};
    if (!preloaded.start)
        buffer_add_string(&count, "true\n  numKernargPreloadSGPRs: ");
    buffer_add_number(&count, (int64_t)(needed - counted));
    buffer_format(&first, "{ reg: '$sgpr%u' }\n    firstKernArgPreloadReg: { reg: '$sgpr%u' ",
                  (unsigned)needed, (unsigned)counted);
    frame_replace(function, id, buffer_text(&first));
    frame_replace(function, preloaded.start ? preloaded : is_entry, buffer_text(&count));
    return true;
}

/* A resumed llc would count its scratch descriptor among the user SGPRs, whose count it shares
 * with the shader that calls it. Left unsaid, the descriptor has the same place. */
void mend_callable_shader(Function *function)
{
    Text descriptor = frame_find(function, TEXT("privateSegmentBuffer"), NULL);
    if (!descriptor.start)
        return;
    const char *line = descriptor.start;
    while (line[-1] != '\n')
        line--;
    frame_replace(function, (Text){line, 0}, TEXT("#"));
}

/* ---- The frame ---- */

/* Reading an argument's slot raises the whole frame's alignment to the slot's, which wastes stack.
 */
void mend_frame_alignment(Function *function)
{
    Text greatest = frame_find(function, TEXT("maxAlignment"), NULL);
    Text slots =
        greatest.start ? frame_find(function, TEXT("fixedStack"), greatest.start) : greatest;
    if (!slots.start || slots.length)
        return;
    Text end = frame_find(function, TEXT("stack"), slots.start);
    for (Text slot = slots; (slot = frame_find(function, TEXT("alignment"), slot.start)).start &&
                            (!end.start || slot.start < end.start);)
        if (number_in(slot) > number_in(greatest))
            frame_replace(function, slot, greatest);
}

/* llc may have addressed one object from another, by their offsets in one block. MIR keeps the
 * offsets, but not that they bind, so a resumed llc places each object afresh. It comes to the same
 * offsets if it starts from the alignment that the block had. */
bool mend_frame_layout(Function *function, Diagnostics *diagnostics)
{
    Text first = {0};
    uint64_t greatest = 0, reached = 0;
    for (Text offset = frame_find(function, TEXT("stack"), NULL); offset.start;) {
        Text alignment = frame_find(function, TEXT("alignment"), offset.start);
        if (!alignment.start)
            break;
        offset = frame_find(function, TEXT("local-offset"), alignment.start);
        if (!offset.start)
            break;
        if (number_in(offset) < reached) {
            diagnose(
                diagnostics, SEVERITY_ERROR, function->location,
                "the stack objects of '%.*s' are not laid out in their own order, so llc would "
                "resume it wrongly; compile its IR with -filetype",
                TEXT_ARGS(function->name));
            return false;
        }
        reached = number_in(offset);
        first = first.start ? first : alignment;
        greatest = MAX(greatest, number_in(alignment));
    }
    if (greatest > number_in(first)) {
        Buffer number = {.arena = function->arena};
        buffer_add_number(&number, (int64_t)greatest);
        frame_replace(function, first, buffer_text(&number));
    }
    return true;
}

/* ---- What llc prints and cannot read ---- */

static Annotations *edit_annotations(Function *function, Inst *inst)
{
    Annotations *annotations = ARENA_NEW(function->arena, Annotations);
    *annotations = *inst->annotations;
    ir_set_annotations(inst, annotations);
    return annotations;
}

#define POISON " poison`"

static Text without_poison(Arena *arena, Text memory)
{
    Buffer out = {.arena = arena};
    for (Text found; (found = text_from(memory, TEXT(POISON))).length;) {
        buffer_add(&out, text_between(memory.start, found.start));
        buffer_add_string(&out, " undef`");
        memory = text_between(found.start + strlen(POISON), text_end(found));
    }
    buffer_add(&out, memory);
    return buffer_text(&out);
}

void mend_poison_pointers(Function *function)
{
    if (!(function->dialects & WITHOUT_POISON_POINTERS))
        return;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (!inst->annotations || !text_contains(inst->annotations->memory, TEXT(POISON)))
                continue;
            Annotations *annotations = edit_annotations(function, inst);
            annotations->memory = without_poison(function->arena, annotations->memory);
        }
    }
}

static Text without_relaxation(Arena *arena, Text attachments)
{
    Buffer kept = {.arena = arena};
    buffer_add(&kept, text_before(attachments, TEXT("mmra !")));
    Text rest = text_from(attachments, TEXT("mmra !"));
    text_split(&rest, ' ');
    text_split(&rest, ' ');
    buffer_add(&kept, rest);
    Text text = buffer_text(&kept);
    text_strip_suffix(&text, TEXT(", "));
    return text;
}

void drop_memory_model_relaxations(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (!inst->annotations ||
                !text_contains(inst->annotations->attachments, TEXT("mmra !")))
                continue;
            Annotations *annotations = edit_annotations(function, inst);
            annotations->attachments =
                without_relaxation(function->arena, annotations->attachments);
        }
    }
}
