/* Recognises the shifts, masks and field extracts that only move whole bytes. */
#include "ir/meaning.h"
#include "passes/sdwa/sdwa.h"

/* The provenance of a plain instruction's result in one source, if the others are constants. */
static bool match_provenance(const Inst *inst, unsigned index, Provenance *provenance)
{
    ConstantSources constants = {0};
    if (!is_virtual(inst->src[index]))
        return false;
    for (unsigned i = 0; i < inst->src_count; i++) {
        uint32_t value = 0;
        if (i == index)
            continue;
        if (!match_constant(inst->src[i], &value))
            return false;
        set_constant_source(&constants, i, value);
    }
    return provenance_of(inst_term_in_any_mode(inst->block->function, inst), &constants, UINT32_MAX,
                         provenance);
}

static bool may_move_bytes(const Inst *inst)
{
    return !has_trait(inst, TRAIT_GENERIC) && def_of(inst->dst[0]) == inst && inst_is_plain(inst);
}

/* Undefined bytes are given as zeros, and `defined` leaves them out. */
static bool match_byte_move(const Inst *inst, ByteMove *move, ByteSet *defined)
{
    Provenance provenance;
    for (unsigned i = may_move_bytes(inst) ? inst->src_count : 0; i-- > 0;) {
        if (match_provenance(inst, i, &provenance) && bytes_of(&provenance, &move->bytes)) {
            move->from = inst->src[i];
            *defined = provenance.undefined ? LOW_HALF_BYTES : ALL_BYTES;
            return true;
        }
    }
    return false;
}

bool match_extract(const Inst *inst, ByteMove *move)
{
    ByteSet defined, computed = type_of_result(inst) == TYPE_B16 ? LOW_HALF_BYTES : ALL_BYTES;
    Choice field;
    if (!match_byte_move(inst, move, &defined) || !choose_read(move->bytes, computed, &field) ||
        field.sel == SEL_DWORD)
        return false;
    /* Where a 16-bit shift leaves the high half undefined, the extension will do for it. */
    if (defined != ALL_BYTES)
        move->bytes = bytes_read(field);
    return true;
}

bool refuse_odd_field(Rewrite *rw, const Inst *inst)
{
    Provenance provenance;
    /* It takes both an offset and a width to name such a field. */
    if (inst->src_count != 3 || !may_move_bytes(inst) || !match_provenance(inst, 0, &provenance) ||
        !provenance.count)
        return false;
    BitCopy field = provenance.copies[0];
    if ((field.mask != UINT8_MAX && field.mask != UINT16_MAX) || field.shift <= 0)
        return false;
    return require_sdwa(rw) && refuse(rw, NULL, "SDWA cannot select %u bits that start at bit %d",
                                      count_ones(field.mask), field.shift);
}

bool match_placement(const Inst *inst, ByteMove *move)
{
    ByteSet defined;
    Choice field;
    return match_byte_move(inst, move, &defined) && choose_write(move->bytes, &field) &&
           selection_offset(field.sel);
}

bool require_saves_instruction(Rewrite *rw, const Inst *extract, const Inst *placement)
{
    ByteMove move;
    if (extract->block != placement->block || !has_sdwa_form(rw, extract) ||
        !has_sdwa_form(rw, placement) || !match_placement(placement, &move) ||
        !match_extract(extract, &move))
        return true;
    return refuse(rw, placement, "merging %s with %s would only trade one of them for a move",
                  mention(rw, extract), mention(rw, placement));
}
