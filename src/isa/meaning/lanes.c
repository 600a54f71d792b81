/* What involves EXEC, or a lane's place in the wave. */
#include "isa/meaning/vocabulary.h"

/* ---- EXEC ---- */

Expr write_exec(Expr mask)
{
    expansion_of(mask)->results[RESULT_EXEC] = mask;
    return with_second(mask, nonzero(mask));
}

Expr save_exec(Expr exec, Expr mask)
{
    write_exec(mask);
    return exec;
}

static Expr bit_at(Expr bits, Expr position)
{
    return low_bits(lshr(bits, position), 1);
}

/* ---- Lanes by number ---- */

/* The hardware reads a lane's number modulo the size of the wave. */
Expr named_lane(Expr number)
{
    return zext(low_bits(number, trailing_zeros(computation_of(number)->wave_size)), 32);
}

/* Lane 0, if none is active. */
Expr first_active_lane(Expr exec)
{
    return named_lane(clz(reverse(exec)));
}

Expr lanes_below(Expr in)
{
    return ones_below(lane_number(in), 64);
}

/* ---- Permutes ---- */

/* In wave32 it does nothing, so its result is whatever the register held. */
Expr from_other_half(Expr a)
{
    if (computation_of(a)->wave_size == 32)
        return undefine(not(a), like(a, UINT64_MAX));
    return read_lane(a, xor(lane_number(a), constant(a, 32, 32)));
}

/* The lane with these low bits, in this lane's quad or row. */
static Expr neighbour(Expr low)
{
    return concat(field(lane_number(low), low.width, 32U - low.width), low);
}

/* This lane's element of a table, which repeats. */
static Expr own_element(Expr table, unsigned index_bits)
{
    unsigned element_bits = (unsigned)table.width >> index_bits;
    Expr index = zext(low_bits(lane_number(table), index_bits), 8);
    return low_bits(lshr(table, mul(index, like(index, element_bits))), element_bits);
}

Expr own_nibble(Expr nibbles)
{
    return own_element(nibbles, 4);
}

Expr permute_row(unsigned row_flip, Expr a, Expr index, Expr exec)
{
    const Access *access = computation_of(a)->src;
    bool fetches_inactive = access[0].modifiers & MODIFIER_OP_SEL;
    bool bound_ctrl = access[1].modifiers & MODIFIER_OP_SEL;
    Expr lane = xor(neighbour(index), constant(a, 32, 16 * row_flip));
    if (fetches_inactive)
        return read_lane(a, lane);
    return choose(bit_at(exec, lane), read_lane(a, lane),
                  bound_ctrl ? like(a, 0) : old_value(a, 32));
}

/* ---- DPP ---- */

/* The lane that this one reads, or a number beyond the wave if there is none. */
static Expr dpp_lane(Expr in)
{
    unsigned control = computation_of(in)->dpp.control;
    Expr lane = lane_number(in), one = like(lane, 1), none = like(lane, UINT32_MAX);
    Expr column = low_bits(lane, 4), count = like(column, control);
    switch (control < DPP_ROW_SHL ? DPP_QUAD_PERM : control & ~15U) {
    case DPP_QUAD_PERM:
        return neighbour(own_element(constant(in, 8, control), 2));
    case DPP_ROW_SHL:
        return choose(below(add(column, count), column), none, neighbour(add(column, count)));
    case DPP_ROW_SHR:
        return choose(below(column, count), none, neighbour(sub(column, count)));
    case DPP_ROW_ROR:
        return neighbour(sub(column, count));
    case DPP_ROW_SHARE:
        return neighbour(count);
    case DPP_ROW_XMASK:
        return neighbour(xor(column, count));
    }
    switch (control) {
    case DPP_WAVE_SHL:
        return add(lane, one);
    case DPP_WAVE_ROL:
        return named_lane(add(lane, one));
    case DPP_WAVE_SHR:
        return sub(lane, one);
    case DPP_WAVE_ROR:
        return named_lane(sub(lane, one));
    case DPP_ROW_MIRROR:
        return neighbour(not(column));
    case DPP_ROW_HALF_MIRROR:
        return neighbour(not(low_bits(lane, 3)));
    case DPP_ROW_BCAST15:
        return sub(neighbour(like(column, 0)), one);
    default: /* DPP_ROW_BCAST31 */
        return sub(neighbour(constant(in, 5, 0)), one);
    }
}

Expr dpp_source(Expr a, Expr exec)
{
    return choose(bit_at(exec, dpp_lane(a)), read_lane(a, dpp_lane(a)), like(a, 0));
}

static Expr is_enabled(unsigned mask, Expr position)
{
    return mask == 15 ? constant(position, 1, 1) : bit_at(constant(position, 4, mask), position);
}

Expr dpp_writes(Expr exec)
{
    Dpp dpp = computation_of(exec)->dpp;
    Expr lane = lane_number(exec);
    Expr enabled = and(is_enabled(dpp.row_mask, field(lane, 4, 2)),
                       is_enabled(dpp.bank_mask, field(lane, 2, 2)));
    return dpp.bound_ctrl ? enabled : and(enabled, bit_at(exec, dpp_lane(exec)));
}
