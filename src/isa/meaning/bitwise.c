/* Meanings that move and combine bits: logic, shifts, fields, permutes and bit counts. */
#include "isa/meaning/lane.h"

/* The hardware reads a shift count or a bit's position modulo the width. */
static unsigned position(const Lane *lane, uint64_t count)
{
    return (unsigned)count & (lane->width - 1);
}

static uint64_t shift_left(const Lane *lane, uint64_t value, uint64_t count)
{
    return value << position(lane, count);
}

static uint64_t shift_right(const Lane *lane, uint64_t value, uint64_t count)
{
    return value >> position(lane, count);
}

static uint64_t shift_right_signed(const Lane *lane, uint64_t value, uint64_t count)
{
    return (uint64_t)(sign_extend(value, lane->width) >> position(lane, count));
}

static uint64_t field(const Lane *lane, uint64_t value, uint64_t offset, uint64_t width)
{
    return shift_right(lane, value, offset) & low_mask((unsigned)width);
}

/* A field that runs off the top of the value is filled with the value's sign. */
static int64_t signed_field(const Lane *lane, uint64_t value, uint64_t offset, uint64_t width)
{
    uint64_t shifted = shift_right_signed(lane, value, offset);
    return width ? sign_extend(shifted, width < 64 ? (unsigned)width : 64) : 0;
}

static uint64_t permuted_byte(uint64_t bytes, uint64_t selector)
{
    enum { FIRST_SIGN = 8, ZEROS = 12 };
    if (selector < FIRST_SIGN)
        return bytes >> 8 * selector & 0xff;
    if (selector < ZEROS)
        return (bytes >> (16 * (selector - FIRST_SIGN) + 15) & 1) * 0xff;
    return selector == ZEROS ? 0 : 0xff;
}

static uint64_t permute(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += 8)
        result |= permuted_byte(bytes, selectors >> at & 0xff) << at;
    return result;
}

static uint64_t reverse(const Lane *lane, uint64_t value)
{
    uint64_t low = reverse_bits((uint32_t)value);
    return lane->width == 32 ? low : low << 32 | reverse_bits((uint32_t)(value >> 32));
}

/* Bit counts give 32 bits whatever the width of their source. */
static uint64_t source_mask(const Lane *lane)
{
    return low_mask(lane_bits(lane->src_type[0]));
}

static uint64_t first_one_from_bottom(uint64_t value)
{
    return value ? trailing_zeros(value) : UINT64_MAX;
}

static uint64_t first_one_from_top(const Lane *lane, uint64_t value)
{
    return value ? lane_bits(lane->src_type[0]) - bit_length(value) : UINT64_MAX;
}

/* The lowest bit of each group of four says whether the group has any bit set. */
static uint64_t occupied_quads(uint64_t value)
{
    value |= value >> 2;
    return (value | value >> 1) & UINT64_C(0x1111111111111111);
}

// clang-format off
OF_BITS(move,     ROUTED, a);
OF_BITS(swap,     ROUTED | PASSES_B, a);
OF_BITS(not,      ROUTED, ~a);
OF_BITS(and,      ROUTED, a & b);
OF_BITS(or,       ROUTED, a | b | c);
OF_BITS(xor,      ROUTED, a ^ b ^ c);
OF_BITS(nand,     ROUTED, ~(a & b));
OF_BITS(nor,      ROUTED, ~(a | b));
OF_BITS(xnor,     ROUTED, ~(a ^ b));
OF_BITS(and_not,  ROUTED, a & ~b);
OF_BITS(or_not,   ROUTED, a | ~b);
OF_BITS(and_or,   ROUTED, (a & b) | c);
OF_BITS(bfi,      ROUTED, (a & b) | (~a & c));
OF_BITS(cndmask,  ROUTED, c ? b : a);
OF_BITS(cselect,  ROUTED, c ? a : b);

OF_BITS(shl,       ROUTED | BY_B, shift_left(lane, a, b));
OF_BITS(shl_rev,   ROUTED | BY_A, shift_left(lane, b, a));
OF_BITS(lshr,      ROUTED | BY_B, shift_right(lane, a, b));
OF_BITS(lshr_rev,  ROUTED | BY_A, shift_right(lane, b, a));
OF_BITS(ashr,      ROUTED | BY_B, shift_right_signed(lane, a, b));
OF_BITS(ashr_rev,  ROUTED | BY_A, shift_right_signed(lane, b, a));
OF_BITS(shl_or,    ROUTED | BY_B, shift_left(lane, a, b) | c);
OF_BITS(shl_add,   UPWARD | BY_B, shift_left(lane, a, b) + c);
OF_BITS(add_shl,   UPWARD | BY_C, shift_left(lane, a + b, c));
OF_BITS(alignbit,  ROUTED | BY_C, (a << 32 | b) >> (c & 31));
OF_BITS(alignbyte, ROUTED | BY_C, (a << 32 | b) >> 8 * (c & 3));

/* The hardware of this 64-bit operation shifts by at most 4; a larger count acts as 0. */
OF_BITS(short_shl_add, UPWARD | BY_B, (a << ((b & 7) <= 4 ? b & 7 : 0)) + c);

OF_BITS(bfe,               ROUTED | BY_B | BY_C, field(lane, a, b, c & 31));
OF_BITS(signed_bfe,        ROUTED | BY_B | BY_C, signed_field(lane, a, b, c & 31));
OF_BITS(scalar_bfe,        ROUTED | BY_B,        field(lane, a, b, b >> 16 & 127));
OF_BITS(scalar_signed_bfe, ROUTED | BY_B,        signed_field(lane, a, b, b >> 16 & 127));
OF_BITS(bfm,               TANGLED,              shift_left(lane, low_mask(position(lane, a)), b));
OF_BITS(clear_bit,         ROUTED | BY_A,        b & ~shift_left(lane, 1, a));
OF_BITS(set_bit,           ROUTED | BY_A,        b | shift_left(lane, 1, a));
OF_BITS(reverse,           ROUTED,               reverse(lane, a));
OF_BITS(perm,              ROUTED | BY_C,        permute(a << 32 | b, c));

OF_BITS(sext16,  ROUTED, sign_extend(a, 16));
OF_BITS(sext8,   ROUTED, sign_extend(a, 8));
OF_BITS(pack_ll, ROUTED, pack_words(a, b));
OF_BITS(pack_lh, ROUTED, pack_words(a, b >> 16));
OF_BITS(pack_hl, ROUTED, pack_words(a >> 16, b));
OF_BITS(pack_hh, ROUTED, pack_words(a >> 16, b >> 16));
OF_BITS(pk_move, ROUTED | UNSPLIT, (a & UINT32_MAX) | b << 32);

OF_BITS(count_ones,    TANGLED, count_ones(a) + b);
OF_BITS(count_zeros,   TANGLED, count_ones(~a & source_mask(lane)));
OF_BITS(lowest_one,    TANGLED, first_one_from_bottom(a));
OF_BITS(lowest_zero,   TANGLED, first_one_from_bottom(~a & source_mask(lane)));
OF_BITS(leading_zeros, TANGLED, first_one_from_top(lane, a));
OF_BITS(whole_quads,   TANGLED, occupied_quads(a) * 15);
OF_SIGNED(leading_signs, TANGLED, first_one_from_top(lane, (uint64_t)(a < 0 ? ~a : a)));
// clang-format on
