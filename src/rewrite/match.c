#include "rewrite/match.h"

#include "analysis/lanes.h"
#include "ir/memory.h"
#include "rewrite/conditions.h"

bool inst_is_plain(const Inst *inst)
{
    if (inst->clamp || inst->omod || inst->extra_count)
        return false;
    FOR_EACH_OPERAND (operand, inst)
        if (!is_plain(*operand))
            return false;
    return true;
}

/* A COPY into a VGPR may be marked as reading EXEC, as every VALU move does. */
static bool only_reads_exec(const Inst *copy)
{
    for (unsigned i = 0; i < copy->extra_count; i++) {
        Operand extra = copy->extra[i];
        if (!is_physical(extra) || is_def(extra) || phys_state(extra.phys) != STATE_EXEC)
            return false;
    }
    return true;
}

/* Such a COPY stands for a lane read until instruction selection has finished. */
static bool picks_one_lane(const Inst *copy)
{
    return is_sgpr(copy->dst[0]) && is_vector_register(copy->src[0]);
}

bool inst_is_move(const Inst *inst)
{
    static const Op moves[] = {MOVE_OPS};
    if (op_of(inst) == COPY)
        return only_reads_exec(inst) && !picks_one_lane(inst);
    for (size_t i = 0; inst->src_count == 1 && i < COUNT_OF(moves); i++)
        if (op_of(inst) == moves[i])
            return inst_is_plain(inst);
    return false;
}

bool inst_is_pure(const Inst *inst)
{
    if (has_trait(inst, TRAIT_EFFECTS | TRAIT_TERMINATOR | TRAIT_CALL | TRAIT_DEBUG))
        return false;
    if (inst->writes & (STATE_EXEC | STATE_MODE))
        return false;
    return !has_trait(inst, TRAIT_LOAD) ||
           (has_memory_flag(inst, MEMORY_DESCRIBED) && !has_memory_flag(inst, MEMORY_ORDERED));
}

bool inst_may_raise_exception(const Inst *inst)
{
    static const Op quiet[] = {
        V_MAD_F32,        V_MAC_F32,        V_MADAK_F32,        V_MADAK_F16,
        V_MAD_LEGACY_F32, V_MAC_LEGACY_F32, V_FMA_LEGACY_F32,   V_MIN3_F32,
        V_MAX3_F32,       V_MED3_F32,       V_DIV_SCALE_F32,    V_DIV_SCALE_F64,
        V_CUBEID_F32,     V_CUBESC_F32,     V_CUBETC_F32,       V_CUBEMA_F32,
        V_CVT_F32_I32,    V_CVT_F32_U32,    V_CVT_F64_I32,      V_CVT_F64_U32,
        S_CVT_F32_I32,    S_CVT_F32_U32,    V_CVT_NORM_I16_F16, V_CVT_NORM_U16_F16,
        UNMODELLED};
    return (inst->reads & STATE_MODE) && !(inst->flags & INST_NOFPEXCEPT) &&
           !op_is_among(op_of(inst), quiet);
}

bool inst_depends_on_mode(const Inst *inst)
{
    return (inst->reads & STATE_MODE) || type_is_float(type_of_result(inst)) ||
           type_is_float(type_of_source(inst, 0));
}

bool inst_is_invariant_load(const Inst *inst)
{
    return has_trait(inst, TRAIT_LOAD) && inst_is_pure(inst) &&
           has_memory_flag(inst, MEMORY_INVARIANT);
}

Operand sequence_part(const Inst *sequence, Subreg part)
{
    for (unsigned i = 0; part.halves && i < pair_count(sequence); i++) {
        Subreg place = sequence_place(sequence, i);
        if (subreg_equal(place, part))
            return pair_value(sequence, i);
        if (place.offset <= part.offset && part.offset + part.halves <= place.offset + place.halves)
            return operand_part(pair_value(sequence, i),
                                (Subreg){(uint8_t)(part.offset - place.offset), part.halves});
    }
    return NO_OPERAND;
}

const Inst *writer_of_part(Operand operand)
{
    const Inst *def = def_of(operand);
    return def && op_of(def) == REG_SEQUENCE ? def_of(sequence_part(def, operand.sub)) : def;
}

/* What a part of an INSERT_SUBREG's result is a part of. */
static Operand inserted_part(const Inst *insert, Subreg part)
{
    Subreg place = insert->src[2].sub;
    if (!subreg_overlap(part, place))
        return operand_part(insert->src[0], part);
    if (part.offset < place.offset)
        return NO_OPERAND;
    return operand_part(insert->src[1],
                        (Subreg){(uint8_t)(part.offset - place.offset), part.halves});
}

Operand copied_from(Operand operand)
{
    const Inst *def = def_of(operand);
    Operand from = {0};
    if (def && op_of(def) == REG_SEQUENCE)
        from = sequence_part(def, operand.sub);
    else if (def && op_of(def) == INSERT_SUBREG && operand.sub.halves)
        from = inserted_part(def, operand.sub);
    else if (def && inst_is_move(def))
        from = operand_part(def->src[0], operand.sub);
    /* A 16-bit register may be copied from the low half of a 32-bit one. */
    if (operand_halves(operand) == 1 && operand_halves(from) == 2)
        from = operand_part(from, LO16);
    bool same_size = !is_register(from) || operand_halves(from) == operand_halves(operand);
    bool stays_equal = is_stable(from) && !may_change_in_inactive_lanes(from);
    return stays_equal && same_size && operand_halves(operand) ? from : NO_OPERAND;
}

Operand origin_of(Operand operand)
{
    /* Most operands are copies of nothing, and are settled at once. */
    const Inst *def = def_of(operand);
    if (!def || (def->src_count != 1 && op_of(def) != REG_SEQUENCE))
        return value_of(operand);

    /* An SGPR may have moved on since a lane copied it, so only a constant is taken from there. */
    Operand origin = operand;
    bool same_bank = true;
    for (unsigned i = 0; i < LONGEST_CHAIN && is_virtual(operand); i++) {
        operand = copied_from(operand);
        same_bank &= operand_banks(operand) == operand_banks(origin);
        if (is_immediate(operand) || is_symbolic(operand) || (same_bank && is_virtual(operand)))
            origin = operand;
    }
    return value_of(origin);
}

bool match_constant(Operand source, uint32_t *value)
{
    if (!is_plain(source) || operand_halves(source) > 2)
        return false;
    Operand origin = origin_of(source);
    if (!is_immediate(origin))
        return false;
    *value = (uint32_t)origin.value & (operand_halves(source) == 1 ? UINT16_MAX : UINT32_MAX);
    return true;
}

bool match_constant64(Operand source, uint64_t *value)
{
    uint32_t low = 0, high = 0;
    if (!is_immediate(source) && operand_halves(source) != 4)
        return false;
    if (!match_constant(operand_part(source, SUB0), &low) ||
        !match_constant(operand_part(source, SUB1), &high))
        return false;
    *value = (uint64_t)high << 32 | low;
    return true;
}

bool holds_constant(Operand source, uint32_t wanted)
{
    uint32_t value = 0;
    return match_constant(source, &value) && value == wanted;
}

bool match_with_constant(const Inst *inst, Op op, Operand *other, uint32_t *value)
{
    if (op_of(inst) != op || !inst_is_plain(inst))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        if (match_constant(inst->src[side], value)) {
            *other = inst->src[1 - side];
            return true;
        }
    }
    return false;
}

bool look_through(Rewrite *rw, const Inst *def)
{
    if (inst_depends_on_mode(def) && !require_same_mode(rw, def, rw->anchor))
        return false;
    FOR_EACH_SOURCE (source, def)
        if (!require_stable(rw, def, *source))
            return false;
    VECTOR_PUSH(rw->arena, rw->matched, ((MatchedDef){def, .is_recomputed = true}));
    return true;
}

const Inst *match_def(Rewrite *rw, Operand source, Op op)
{
    const Inst *def = def_of(source);
    if (!def || op_of(def) != op || !is_plain(source) || source.sub.halves)
        return NULL;
    if (!def->dst_count || !same_value(def->dst[0], source) || !inst_is_plain(def))
        return NULL;
    return look_through(rw, def) ? def : NULL;
}

const Inst *match_writer(Rewrite *rw, Operand source)
{
    const Inst *def = def_of(source);
    if (def)
        VECTOR_PUSH(rw->arena, rw->matched, ((MatchedDef){def, .is_recomputed = false}));
    return def;
}

static void match_copies_of_word(Rewrite *rw, Operand word)
{
    for (unsigned i = 0; i < LONGEST_CHAIN && is_vector_register(word); i++) {
        Operand from = copied_from(word);
        if (from.kind != OPERAND_NONE)
            match_writer(rw, word);
        word = from;
    }
}

/* Each word of a tuple may have come its own way. */
Operand match_origin(Rewrite *rw, Operand source)
{
    unsigned halves = operand_halves(source);
    for (uint8_t offset = 0; offset < halves; offset += 2)
        match_copies_of_word(rw, halves > 2 ? operand_part(source, (Subreg){offset, 2}) : source);
    return origin_of(source);
}
