#include "reduce/stub.h"

#include "ir/edit.h"
#include "mir/syntax.h"

/* ---- Detaching ---- */

/* Passes what comes before the next comma or closing parenthesis that is not nested or quoted. */
static Text take_clause(Text *rest)
{
    const char *at = rest->start;
    char quote = 0;
    for (int depth = 0; at != text_end(*rest) && (quote || depth || !strchr(",)", *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '`'))
            quote = *at;
        else if (!quote)
            depth += (*at == '(') - (*at == ')');
    }
    Text clause = text_between(rest->start, at);
    *rest = text_between(at, text_end(*rest));
    return clause;
}

/* "(load (s32) from %ir.p + 4, !tbaa !6, addrspace 1)" gives "(load (s32), addrspace 1)". */
static Text detached_memory(Arena *arena, Text memory)
{
    static const char *const links[] = {" from ", " into ", " on "};
    Buffer out = {.arena = arena};
    while ((memory = text_from(memory, TEXT("("))).length) {
        buffer_add_string(&out, out.length ? ", (" : "(");
        text_strip_prefix(&memory, TEXT("("));
        Text access = take_clause(&memory);
        for (size_t i = 0; i < COUNT_OF(links); i++)
            access = text_before(access, text_of(links[i]));
        buffer_add(&out, access);
        while (text_strip_prefix(&memory, TEXT(","))) {
            Text clause = take_clause(&memory);
            if (!text_contains(clause, TEXT("!")) && !text_contains(clause, TEXT("basealign")))
                buffer_format(&out, ",%.*s", TEXT_ARGS(clause));
        }
        buffer_add_char(&out, ')');
    }
    return buffer_text(&out);
}

/* "%stack.0.sum" gives "%stack.0". */
static const Text *detached_frame_index(Arena *arena, Text index)
{
    Text rest = index, *detached = ARENA_NEW(arena, Text);
    text_split(&rest, '.');
    *detached = text_between(index.start, text_end(text_split(&rest, '.')));
    return detached;
}

static void detach_inst(Arena *arena, Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == OPERAND_FRAME_INDEX)
            operand->text = detached_frame_index(arena, *operand->text);
    if (!inst->annotations)
        return;
    Annotations *annotations = ARENA_NEW(arena, Annotations);
    if (inst->annotations->memory.length)
        annotations->memory = detached_memory(arena, inst->annotations->memory);
    ir_set_annotations(inst, annotations);
}

/* As inline assembly names its place in the source. */
static bool names_metadata(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == OPERAND_OTHER && text_starts_with(*operand->text, TEXT("!")))
            return true;
    return false;
}

bool detach_from_module(Function *function)
{
    bool is_detached = true;
    FOR_EACH_BLOCK (block, function) {
        block->syntax->name = block->syntax->attributes = (Text){0};
        for (Inst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (has_trait(inst, TRAIT_DEBUG))
                ir_erase(inst);
            else
                detach_inst(function->arena, inst);
            is_detached &= !inst->block || !names_metadata(inst);
        }
    }
    return is_detached;
}

/* ---- The stub ---- */

/* "g" in "target-flags(amdgpu-abs32-lo) @g + 4", less any quotes. Empty if it is no global. */
static Text global_name(Operand operand)
{
    Text name = operand.kind == OPERAND_GLOBAL ? text_from(*operand.text, TEXT("@")) : TEXT("");
    text_strip_prefix(&name, TEXT("@"));
    Text end = text_strip_prefix(&name, TEXT("\"")) ? TEXT("\"") : TEXT(" ");
    return text_before(name, end);
}

static bool names_global(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            FOR_EACH_OPERAND (operand, inst)
                if (global_name(*operand).length)
                    return true;
    return false;
}

bool needs_stub(Functions functions)
{
    for (uint32_t i = 0; i < functions.count; i++) {
        const Function *function = functions.items[i];
        if (function->optnone || function->dynamic_mode || function->has_wqm_outputs ||
            function->max_work_group_size || names_global(function))
            return true;
    }
    return false;
}

static void add_definition(Buffer *out, const Function *function)
{
    buffer_format(out, "  define void @\"%.*s\"()", TEXT_ARGS(mir_name_in_module(function)));
    buffer_add_string(out, function->optnone ? " noinline optnone" : "");
    buffer_add_string(out, function->dynamic_mode ? " strictfp" : "");
    buffer_add_string(out, function->has_wqm_outputs ? " \"amdgpu-ps-wqm-outputs\"" : "");
    if (function->max_work_group_size)
        buffer_format(out, " \"amdgpu-flat-work-group-size\"=\"1,%u\"",
                      function->max_work_group_size);
    if (function->target.name)
        buffer_format(out, " \"target-cpu\"=\"%s\"", function->target.name);
    Buffer features = {.arena = out->arena};
    target_print_features(&features, &function->target);
    if (features.length)
        buffer_format(out, " \"target-features\"=\"%s\"", buffer_text(&features).start);
    buffer_add_string(out, " { unreachable }\n");
}

static void add_globals(Buffer *out, const Inst *inst, Table *declared)
{
    FOR_EACH_OPERAND (operand, inst) {
        Text name = global_name(*operand);
        if (!name.length || table_get(declared, name))
            continue;
        table_put(out->arena, declared, name, out);
        buffer_format(out, "  @\"%.*s\" = external global i8\n", TEXT_ARGS(name));
    }
}

Text stub_module(Arena *arena, Functions functions, Text triple)
{
    Buffer out = {.arena = arena};
    Table declared = {0};
    buffer_add_string(&out, "--- |\n");
    if (triple.length)
        buffer_format(&out, "  %.*s\n", TEXT_ARGS(triple));
    for (uint32_t i = 0; i < functions.count; i++) {
        table_put(arena, &declared, mir_name_in_module(functions.items[i]), &out);
        add_definition(&out, functions.items[i]);
    }
    for (uint32_t i = 0; i < functions.count; i++)
        FOR_EACH_BLOCK (block, functions.items[i])
            FOR_EACH_INST (inst, block)
                add_globals(&out, inst, &declared);
    buffer_add_string(&out, "...\n");
    return buffer_text(&out);
}
