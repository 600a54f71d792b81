/* The mending of the IR module, and the order of the output. */
#include "resume/mend.h"

#include "resume/outline.h"
#include "resume/state.h"

#include <sys/param.h>

typedef VECTOR(Text) Texts;

struct Mender {
    Arena *arena;
    MirSink output;
    Text input;
    Text module; /* the start of the input, until a piece differs from that; then in `copy` */
    Buffer copy;
    Outline outline;
    bool excuses_padding;
    bool has_relaxations, has_fences;
    bool waits; /* the module's mending depends on the functions */
    bool wrote_module;
    VECTOR(Definition *) compiled; /* in the order of their MIR */
    Scopes scopes;
    Texts held;
};

Mender *mender_open(Arena *arena, Text input, MirSink output, bool excuses_padding)
{
    Mender *mender = ARENA_NEW(arena, Mender);
    mender->arena = mender->copy.arena = arena;
    mender->input = input;
    mender->module = (Text){input.start ? input.start : "", 0};
    mender->output = output;
    mender->excuses_padding = excuses_padding;
    return mender;
}

/* Room that is never touched costs nothing, and a buffer that grows touches twice what it holds. */
void mender_add_module(Mender *mender, Text piece)
{
    enum { MOST_ROOM_AHEAD = 4 << 20 };
    if (mender->module.start == mender->input.start &&
        text_starts_with(text_between(text_end(mender->module), text_end(mender->input)), piece)) {
        mender->module.length += piece.length;
        return;
    }
    if (!mender->copy.bytes) {
        buffer_room(&mender->copy, MIN(mender->input.length, MOST_ROOM_AHEAD));
        buffer_add(&mender->copy, mender->module);
    }
    buffer_add(&mender->copy, piece);
    mender->module = buffer_text(&mender->copy);
}

void mender_end_module(Mender *mender)
{
    Outline *outline = &mender->outline;
    *outline = outline_module(mender->arena, mender->module);
    mender->has_relaxations = text_contains(outline->text, TEXT(", !mmra !"));
    mender->has_fences = has_scoped_fence(outline->text);
    mender->waits = outline->has_calls || outline->has_locals || mender->has_fences;
}

/* ---- Functions ---- */

/* A local function that does not recurse saves no registers, since its callers are told which it
 * uses. Callers that llc allocated before it was stopped were told nothing. */
static bool require_informed_callers(const Function *function, const Definition *definition,
                                     Diagnostics *diagnostics)
{
    Text attributes = text_before(definition->text, TEXT("  define "));
    if (!function->is_allocated || !definition->local_linkage.length ||
        !definition->is_referenced || !text_contains(attributes, TEXT(" norecurse")))
        return true;
    diagnose(diagnostics, SEVERITY_ERROR, function->location,
             "'%.*s' will overwrite registers that its callers keep values in, since llc allocated "
             "them without knowing its own; stop llc before si-peephole-sdwa",
             TEXT_ARGS(function->name));
    return false;
}

/* MIR that comes with no module was not written by llc, and has lost nothing. */
bool mender_mend(const Mender *mender, Function *function, Diagnostics *diagnostics, Arena *arena,
                 Findings *findings)
{
    const Outline *outline = &mender->outline;
    if (!outline->definitions.count)
        return true;
    if (mender->has_relaxations)
        drop_memory_model_relaxations(function);
    mend_poison_pointers(function);
    mend_frame_alignment(function);
    Definition *definition = table_get(&outline->by_name, mir_name_in_module(function));
    if (!mend_user_sgprs(function, mender->excuses_padding, diagnostics) ||
        !mend_frame_layout(function, diagnostics))
        return false;
    if (!definition)
        return true;
    if (definition->is_callable_shader)
        mend_callable_shader(function);
    findings->definition = definition;
    if (mender->has_fences)
        findings->fences = scopes_find(arena, function, definition->body);
    return require_informed_callers(function, definition, diagnostics);
}

void mender_note(Mender *mender, const Findings *findings, Diagnostics *diagnostics)
{
    Definition *definition = findings->definition;
    if (!definition || definition->has_mir)
        return;
    definition->has_mir = true;
    VECTOR_PUSH(mender->arena, mender->compiled, definition);
    const ScopedFence *fence = scopes_learn(&mender->scopes, findings->fences);
    if (fence)
        diagnose(diagnostics, SEVERITY_ERROR, fence->location,
                 "the IR does not show which scope this fence has, so llc might resume it with "
                 "another; compile the IR with -filetype");
}

/* ---- The module ---- */

/* llc never compiles a local function that nothing reaches. A resumed llc would emit an empty one.
 */
static void add_definition(Arena *arena, Texts *out, const Definition *definition)
{
    Text linkage = definition->local_linkage, rest = definition->text;
    if (!definition->has_mir && linkage.length) {
        VECTOR_PUSH(arena, *out, text_between(rest.start, linkage.start));
        VECTOR_PUSH(arena, *out, TEXT("available_externally"));
        rest = text_between(text_end(linkage), text_end(rest));
    }
    VECTOR_PUSH(arena, *out, rest);
}

/* llc compiles callees first, since a caller relies on which registers they leave alone, and writes
 * their MIR in that order. A resumed llc goes in the module's. */
static const Definition **order_definitions(const Mender *mender)
{
    const Outline *outline = &mender->outline;
    const Definition **order =
        ARENA_ARRAY(mender->arena, const Definition *, outline->definitions.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->definitions.count; i++)
        if (!mender->waits || !outline->definitions.items[i].has_mir)
            order[count++] = &outline->definitions.items[i];
    for (uint32_t i = 0; mender->waits && i < mender->compiled.count; i++)
        order[count++] = mender->compiled.items[i];
    return order;
}

/* A kernel's metadata asks for the size of its dynamic LDS only if llc knows that it has some. MIR
 * does not say so, but a global of this name does. */
static void mark_dynamic_lds(const Outline *outline, const Definition *kernel, Buffer *out)
{
    Buffer name = {.arena = out->arena};
    buffer_format(&name, "llvm.amdgcn.%.*s.dynlds", TEXT_ARGS(kernel->name));
    if (!table_get(&outline->dynamic_lds, buffer_text(&name)))
        buffer_format(out, "  @\"%s\" = external addrspace(3) global [0 x i8]\n", name.bytes);
}

/* From the first definition to the module's end. */
static Texts mend_definitions(const Mender *mender)
{
    const Outline *outline = &mender->outline;
    const Definition *places = outline->definitions.items, **order = order_definitions(mender);
    Texts out = {0};
    const char *done = places->text.start;
    for (uint32_t i = 0; i < outline->definitions.count; i++) {
        VECTOR_PUSH(mender->arena, out, text_between(done, places[i].text.start));
        add_definition(mender->arena, &out, order[i]);
        done = text_end(places[i].text);
    }
    VECTOR_PUSH(mender->arena, out, text_between(done, text_end(outline->text)));
    return out;
}

static bool write_text(const Mender *mender, Text text)
{
    return !text.length || mender->output.write(mender->output.context, text.start, text.length);
}

static bool write_texts(const Mender *mender, Texts texts)
{
    for (uint32_t i = 0; i < texts.count; i++)
        if (!write_text(mender, texts.items[i]))
            return false;
    return true;
}

static bool write_module(Mender *mender)
{
    const Outline *outline = &mender->outline;
    mender->wrote_module = true;
    if (!outline->definitions.count)
        return write_text(mender, outline->text);
    Text head = text_between(outline->text.start, outline->definitions.items->text.start);
    Texts definitions = mend_definitions(mender);
    Buffer added = {.arena = mender->arena};
    Text triple = text_before(text_from(head, TEXT("  target triple")), TEXT("\n"));
    for (uint32_t i = 0; text_contains(triple, TEXT("amdhsa")) && i < outline->definitions.count;
         i++)
        if (outline->definitions.items[i].is_kernel &&
            outline->definitions.items[i].names_dynamic_lds)
            mark_dynamic_lds(outline, &outline->definitions.items[i], &added);
    if (!scopes_survive(&mender->scopes, definitions.items, definitions.count))
        scopes_pin(&mender->scopes, &added);
    return write_text(mender, head) && write_text(mender, buffer_text(&added)) &&
           write_texts(mender, definitions);
}

/* ---- The output ---- */

static bool write_function(void *context, const char *bytes, size_t size)
{
    Mender *mender = context;
    Text text = {bytes, size};
    if (!mender->waits)
        return (mender->wrote_module || write_module(mender)) && write_text(mender, text);
    VECTOR_PUSH(mender->arena, mender->held, text_copy(mender->arena, text));
    return true;
}

MirSink mender_sink(Mender *mender)
{
    return (MirSink){write_function, mender};
}

bool mender_close(Mender *mender)
{
    return (mender->wrote_module || write_module(mender)) && write_texts(mender, mender->held);
}
