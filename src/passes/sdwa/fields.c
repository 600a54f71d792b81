/* Recognises the shifts, masks and field extracts that only move whole bytes. */
#include "base/bits.h"
#include "passes/sdwa/sdwa.h"

static bool match_move(const Inst *inst, Operand from, Bytes bytes, ByteMove *move)
{
    *move = (ByteMove){from, bytes};
    return is_virtual(from) && def_of(inst->dst[0]) == inst && inst_is_plain(inst);
}

static bool is_16_bit(const Inst *inst)
{
    return type_of_result(inst) == TYPE_B16;
}

/* A shift by n keeps the field from bit n to the top of its type, or fills that field. */
static bool match_shifted_field(const Inst *shift, Selection *sel)
{
    uint32_t amount = 0;
    return match_constant(shift->src[0], &amount) && amount &&
           selection_of_field(amount, (is_16_bit(shift) ? 16 : 32) - amount, sel);
}

/* Which field an extract takes, and from what. V_BFE reads a width of 32 as 0, so that is none. */
static bool match_field(const Inst *inst, Operand *from, Selection *sel)
{
    uint32_t offset = 0, width = 0, mask = 0;
    switch (op_of(inst)) {
    case V_LSHRREV_B32:
    case V_ASHRREV_I32:
    case V_LSHRREV_B16:
    case V_ASHRREV_I16:
        *from = inst->src[1];
        return match_shifted_field(inst, sel);
    case V_BFE_U32:
    case V_BFE_I32:
        *from = inst->src[0];
        return match_constant(inst->src[1], &offset) && match_constant(inst->src[2], &width) &&
               selection_of_field(offset, width, sel);
    default:
        return match_with_constant(inst, V_AND_B32, from, &mask) && is_low_mask(mask) &&
               selection_of_field(0, count_ones(mask), sel);
    }
}

bool match_extract(const Rewrite *rw, const Inst *inst, ByteMove *move)
{
    Op op = op_of(inst);
    Operand from;
    Choice field = {.is_signed = op == V_ASHRREV_I32 || op == V_ASHRREV_I16 || op == V_BFE_I32};
    if (!match_field(inst, &from, &field.sel))
        return false;
    /* Where a 16-bit shift leaves the high half undefined, the extension will do for it. */
    Bytes bytes = bytes_read(field);
    if (is_16_bit(inst) && form_high_half(rw->target, inst->form) == HIGH_HALF_ZEROED)
        bytes = bytes_low_half(bytes);
    return match_move(inst, from, bytes, move);
}

bool refuse_odd_field(Rewrite *rw, const Inst *inst)
{
    uint32_t offset = 0, width = 0;
    Selection sel;
    if ((op_of(inst) != V_BFE_U32 && op_of(inst) != V_BFE_I32) ||
        !match_constant(inst->src[1], &offset) || !match_constant(inst->src[2], &width) ||
        (width != 8 && width != 16) || selection_of_field(offset, width, &sel))
        return false;
    return require_sdwa(rw) &&
           refuse(rw, NULL, "SDWA cannot select %u bits that start at bit %u", width, offset);
}

bool match_placement(const Inst *inst, ByteMove *move)
{
    Choice field = {.is_signed = false};
    return (op_of(inst) == V_LSHLREV_B32 || op_of(inst) == V_LSHLREV_B16) &&
           match_shifted_field(inst, &field.sel) &&
           match_move(inst, inst->src[1], bytes_written(field), move);
}

bool require_saves_instruction(Rewrite *rw, const Inst *extract, const Inst *placement)
{
    ByteMove move;
    if (extract->block != placement->block || !has_sdwa_form(rw, extract) ||
        !has_sdwa_form(rw, placement) || !match_placement(placement, &move) ||
        !match_extract(rw, extract, &move))
        return true;
    return refuse(rw, placement, "merging %s with %s would only trade one of them for a move",
                  mention(rw, extract), mention(rw, placement));
}
