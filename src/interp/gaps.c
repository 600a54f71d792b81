#include "interp/gaps.h"

#include "base/table.h"
#include "interp/opaque.h"
#include "ir/memory.h"

static bool has_unsized_register(const Function *function)
{
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        if ((reg->def_count || reg->use_count) && !reg->class->halves)
            return true;
    }
    return false;
}

const char *find_obstacle(const Function *before, const Function *after)
{
    if (target_wave_size(&before->target) != target_wave_size(&after->target))
        return "their waves differ in size";
    if (has_unsized_register(before) || has_unsized_register(after))
        return "it has a register of no known size";
    return NULL;
}

/* Until si-fix-sgpr-copies has run, this only says that the result has yet to move to a VGPR. */
static bool moves_vector_to_scalar(const Inst *inst)
{
    if (!op_is_among(op_of(inst), OPS(COPY, PHI, REG_SEQUENCE, INSERT_SUBREG)) &&
        !has_trait(inst, TRAIT_SALU))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (is_vector_register(*source) && inst->dst_count && is_sgpr(inst->dst[0]))
            return true;
    return false;
}

const char *find_vector_in_scalar(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (moves_vector_to_scalar(inst))
                return "it copies a VGPR to an SGPR, which may then hold a value for each lane";
    return NULL;
}

/* What one function has that bears on the question. */
typedef struct Census {
    Table unknown_actions; /* the Opaque of each opcode whose meaning is not known */
    VECTOR(Opaque *) unknown;
    bool has_stack_object, copies_scc;
} Census;

static Text action_key(const Opaque *opaque)
{
    return (Text){(const char *)&opaque->action, sizeof opaque->action};
}

static void count_unmodelled(Arena *arena, Census *census, const Inst *inst)
{
    Opaque opaque = opaque_describe(inst, AUTHOR_ANY);
    if (opaque.kind == OPAQUE_ACCESS || opaque.kind == OPAQUE_LANE_SPILL ||
        table_get(&census->unknown_actions, action_key(&opaque)))
        return;
    Opaque *kept = ARENA_NEW(arena, Opaque);
    *kept = opaque;
    table_put(arena, &census->unknown_actions, action_key(kept), kept);
    VECTOR_PUSH(arena, census->unknown, kept);
}

static Census take_census(Arena *arena, const Function *function)
{
    Census census = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            census.copies_scc |= op_of(inst) == COPY && is_virtual(inst->dst[0]) &&
                                 same_name(inst->src[0], physical_register(PHYS_SCC));
            FOR_EACH_SOURCE (source, inst)
                census.has_stack_object |=
                    source->kind == OPERAND_FRAME_INDEX && !has_trait(inst, TRAIT_DEBUG);
            if (op_of(inst) == UNMODELLED || op_of(inst) == SI_PC_ADD_REL_OFFSET)
                count_unmodelled(arena, &census, inst);
        }
    }
    return census;
}

/* A barrier, or an atomic or volatile access, stands only for itself. */
static bool is_synchronising(const Inst *inst)
{
    return is_of_family(inst, FAMILY_BARRIER) || has_memory_flag(inst, MEMORY_ORDERED) ||
           memory_op_of(inst)->kind == ACCESS_ATOMIC;
}

/* An instruction of `one` that may stand for other instructions of `other`, or NULL. */
static const Inst *find_replaceable(const Census *one, const Census *other)
{
    for (uint32_t i = 0; i < one->unknown.count; i++) {
        const Opaque *opaque = one->unknown.items[i];
        if (!table_get(&other->unknown_actions, action_key(opaque)) &&
            !is_synchronising(opaque->inst))
            return opaque->inst;
    }
    return NULL;
}

Text find_gap_in_model(Arena *arena, const Function *before, const Function *after)
{
    Census first = take_census(arena, before), second = take_census(arena, after);
    if (find_vector_in_scalar(before))
        return text_of(find_vector_in_scalar(before));
    /* si-fix-sgpr-copies makes it a lane mask, where a later pass would make it 0 or 1. */
    if (first.copies_scc && !second.copies_scc)
        return TEXT("only the first copies SCC, which may stand for a bit or for a lane mask");
    if (first.has_stack_object && !second.has_stack_object && after->is_allocated)
        return TEXT("only the first has stack objects, whose places in the frame are not modelled");
    const Inst *lone = find_replaceable(&first, &second);
    lone = lone ? lone : find_replaceable(&second, &first);
    if (!lone)
        return (Text){0};
    Buffer out = {.arena = arena};
    buffer_format(&out, "only one of them has %.*s, which is not modelled",
                  TEXT_ARGS(inst_name(lone)));
    return buffer_text(&out);
}
