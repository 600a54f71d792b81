#include "analysis/copies.h"

#include "analysis/lanes.h"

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
    if (!def || (def->src_count != 1 && op_of(def) != REG_SEQUENCE && op_of(def) != INSERT_SUBREG))
        return value_of(operand);

    /* An SGPR may have moved on since a lane copied it, so only a constant is taken from there. */
    Operand origin = operand;
    bool same_unit = true;
    for (unsigned i = 0; i < LONGEST_CHAIN && is_virtual(operand); i++) {
        operand = copied_from(operand);
        same_unit &= is_sgpr(operand) == is_sgpr(origin);
        if (is_immediate(operand) || is_symbolic(operand) ||
            (same_unit && is_virtual(operand) && operand_banks(operand) == operand_banks(origin)))
            origin = operand;
    }
    return value_of(origin);
}

bool match_constant(Operand source, uint32_t *value)
{
    if (has_modifiers(source) || operand_halves(source) > 2)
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

ConstantSources constant_sources_of(const Inst *inst)
{
    ConstantSources constants = {0};
    for (unsigned i = 0; i < inst->src_count; i++) {
        uint32_t value;
        if (lane_bits(type_of_source(inst, i)) > 1 &&
            match_constant(value_of(inst->src[i]), &value))
            set_constant_source(&constants, i, value);
    }
    return constants;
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
