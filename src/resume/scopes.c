#include "resume/scopes.h"

#include "base/table.h"
#include "mir/mir.h"

/* ---- Fences in the IR ---- */

typedef struct Fence {
    Text scope;
    int64_t ordering;
} Fence;

typedef VECTOR(Fence) Fences;

/* Only fences of a named scope count, here and in the MIR. */
typedef struct IrFences {
    Table by_block;  /* Fences by label; that of an entry block with no name is empty */
    Text sole_scope; /* if all have the same */
} IrFences;

#define SCOPE_OPENING TEXT(" syncscope(\"")
#define SCOPED_FENCE TEXT("  fence syncscope(\"")

bool has_scoped_fence(Text ir)
{
    return text_contains(ir, SCOPED_FENCE);
}

/* Takes the next scope's name out of `rest`. Empty if there is none. */
static Text next_scope(Text *rest)
{
    while ((*rest = text_from(*rest, SCOPE_OPENING)).length) {
        text_split(rest, '"');
        Text name = text_split(rest, '"');
        if (name.length && !text_is(name, "singlethread"))
            return name;
    }
    return *rest;
}

static int64_t ordering_in(Text text)
{
    enum { ACQUIRE = 4, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };
    return text_contains(text, TEXT("acquire"))   ? ACQUIRE
           : text_contains(text, TEXT("release")) ? RELEASE
           : text_contains(text, TEXT("acq_rel")) ? ACQUIRE_RELEASE
                                                  : SEQUENTIAL;
}

static IrFences read_ir_fences(Arena *arena, Text ir)
{
    IrFences found = {0};
    Text label = TEXT("");
    while (ir.length) {
        Text line = text_split(&ir, '\n');
        if (line.length > 2 && line.start[2] != ' ')
            label = text_before(text_between(line.start + 2, text_end(line)), TEXT(":"));
        Text scope = has_scoped_fence(line) ? next_scope(&line) : (Text){0};
        if (!scope.length)
            continue;
        if (!found.by_block.count || !text_equal(scope, found.sole_scope))
            found.sole_scope = found.by_block.count ? (Text){0} : scope;
        Fences *fences = table_get(&found.by_block, label);
        if (!fences)
            table_put(arena, &found.by_block, label, fences = ARENA_NEW(arena, Fences));
        VECTOR_PUSH(arena, *fences, ((Fence){scope, ordering_in(line)}));
    }
    return found;
}

/* ---- Fences in the MIR ---- */

/* The number of its scope; 0 if it is no fence, or its scope has no name. */
static size_t named_scope_of(const Inst *inst)
{
    if (!is_of_family(inst, FAMILY_FENCE) || inst->src_count != 2 || !is_immediate(inst->src[0]) ||
        !is_immediate(inst->src[1]))
        return 0;
    int64_t number = inst->src[1].value;
    return number >= FIRST_NAMED_SCOPE && number < MOST_SCOPES ? (size_t)number : 0;
}

/* Whether the block still has the very fences of its IR. Passes split and merge blocks. */
static bool has_same_fences(const Block *block, const Fences *fences)
{
    uint32_t count = 0;
    FOR_EACH_INST (inst, block)
        if (named_scope_of(inst) &&
            (count == fences->count || fences->items[count++].ordering != inst->src[0].value))
            return false;
    return count == fences->count;
}

static const Fences *ir_fences_of(const IrFences *ir, const Block *block)
{
    const Fences *fences = table_get(&ir->by_block, mir_ir_block_name(block));
    if (!fences && !block->predecessors.count)
        fences = table_get(&ir->by_block, TEXT(""));
    return fences && mir_ir_block_name(block).length && has_same_fences(block, fences) ? fences
                                                                                       : NULL;
}

/* False if the number or the name is already another's. */
static bool learn(Scopes *scopes, size_t number, Text name)
{
    if (scopes->names[number].length)
        return text_equal(scopes->names[number], name);
    for (size_t other = FIRST_NAMED_SCOPE; other < MOST_SCOPES; other++)
        if (text_equal(scopes->names[other], name))
            return false;
    scopes->names[number] = name;
    return true;
}

ScopedFences scopes_find(Arena *arena, const Function *function, Text ir)
{
    ScopedFences all = {0};
    if (!has_scoped_fence(ir))
        return all;
    IrFences found = read_ir_fences(function->arena, ir);
    FOR_EACH_BLOCK (block, function) {
        const Fences *fences = ir_fences_of(&found, block);
        uint32_t index = 0;
        FOR_EACH_INST (inst, block) {
            size_t number = named_scope_of(inst);
            if (!number)
                continue;
            Text name = fences ? fences->items[index++].scope : found.sole_scope;
            VECTOR_PUSH(arena, all,
                        ((ScopedFence){number, name, location_keep(arena, inst->location)}));
        }
    }
    return all;
}

const ScopedFence *scopes_learn(Scopes *scopes, ScopedFences fences)
{
    for (uint32_t i = 0; i < fences.count; i++) {
        const ScopedFence *fence = &fences.items[i];
        if (fence->name.length && !learn(scopes, fence->number, fence->name))
            return fence;
    }
    for (uint32_t i = 0; i < fences.count; i++)
        if (!scopes->names[fences.items[i].number].length)
            return &fences.items[i];
    return NULL;
}

/* ---- Numbering them again ---- */

static size_t end_of_names(const Scopes *scopes)
{
    size_t end = MOST_SCOPES;
    while (end > FIRST_NAMED_SCOPE && !scopes->names[end - 1].length)
        end--;
    return end;
}

bool scopes_survive(const Scopes *scopes, const Text *pieces, size_t count)
{
    Scopes anew = {0};
    size_t number = FIRST_NAMED_SCOPE, end = end_of_names(scopes);
    for (Text rest = {0}; number < end && (rest.length || count);) {
        if (!rest.length) {
            rest = *pieces++;
            count--;
        }
        Text name = next_scope(&rest);
        if (!name.length || !learn(&anew, number, name))
            continue;
        if (scopes->names[number].length && !text_equal(scopes->names[number], name))
            return false;
        number++;
    }
    return number == end;
}

void scopes_pin(const Scopes *scopes, Buffer *module)
{
    buffer_add_string(module, "  define available_externally void @gcn-opt.scope-numbers() {\n");
    for (size_t number = FIRST_NAMED_SCOPE, end = end_of_names(scopes); number < end; number++) {
        buffer_add_string(module, "    fence syncscope(\"");
        if (scopes->names[number].length)
            buffer_add(module, scopes->names[number]);
        else
            buffer_format(module, "unused-%zu", number);
        buffer_add_string(module, "\") seq_cst\n");
    }
    buffer_add_string(module, "    ret void\n  }\n  \n");
}
