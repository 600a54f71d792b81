/* Moving and finding bits: fields, permutes and bit counts. */
#include "isa/meaning/vocabulary.h"

/* ---- Fields ---- */

Expr ones_below(Expr count, unsigned width)
{
    return not(shl(constant(count, width, UINT64_MAX), count));
}

Expr single_bit(Expr position, unsigned width)
{
    return shl(constant(position, width, 1), position);
}

/* A signed field that runs off the top of the value is filled with the value's sign. */
Expr bit_field(Signedness signedness, Expr a, Expr offset, Expr width)
{
    if (signedness == UNSIGNED)
        return and(lshr(a, offset), ones_below(width, a.width));
    Expr whole = constant(a, 8, a.width), spare = sub(whole, umin(zext(width, 8), whole));
    return ashr(shl(ashr(a, offset), spare), spare);
}

Expr funnel_shift(Expr high, Expr low, Expr count)
{
    return low_bits(lshr(concat(high, low), count), low.width);
}

/* V_LSHL_ADD_U64 shifts by at most 4. The manual's prose takes a larger count as 0, and its
 * pseudocode as it is. */
Expr short_shift_add(Expr a, Expr count, Expr c)
{
    count = low_bits(count, 3);
    Expr is_short = below(count, like(count, 5));
    return undefine(add(shl(a, count), c), choose(is_short, like(a, 0), like(a, UINT64_MAX)));
}

/* ---- Truth tables ---- */

static Expr bitwise_select(Expr mask, Expr if_set, Expr if_clear)
{
    return if_set.id == if_clear.id ? if_set : or(and(mask, if_set), and(not(mask), if_clear));
}

Expr by_truth_table(Expr a, Expr b, Expr c)
{
    enum { ROWS = 8 };
    const Expr sources[] = {c, b, a};
    Expr rows[ROWS];
    for (unsigned i = 0; i < ROWS; i++)
        rows[i] = like(a, computation_of(a)->immediate >> i & 1 ? UINT64_MAX : 0);
    for (size_t level = 0; level < MAX_SOURCES; level++)
        for (size_t i = 0; i < (size_t)ROWS >> (level + 1); i++)
            rows[i] = bitwise_select(sources[level], rows[2 * i + 1], rows[2 * i]);
    return rows[0];
}

/* ---- Permutes ---- */

/* Selectors 0 to 7 name the bytes. 8 to 11 name the signs of the odd ones, 12 is zeros, and the
 * rest are ones. */
static Expr selected_byte(Expr bytes, Expr selector)
{
    Expr others = constant(bytes, 32, 0xffffff00);
    for (unsigned sign = 63; sign < 64; sign -= 16)
        others = concat(others, sext(field(bytes, sign, 1), 8));
    Expr table = choose(below(selector, like(selector, 8)), bytes, others);
    Expr index = low_bits(umin(selector, like(selector, 15)), 3);
    return low_bits(lshr(table, concat(index, constant(index, 3, 0))), 8);
}

Expr permute_bytes(Expr bytes, Expr selectors)
{
    Expr result = selected_byte(bytes, low_bits(selectors, 8));
    while (result.width < selectors.width)
        result = concat(selected_byte(bytes, field(selectors, result.width, 8)), result);
    return result;
}

/* ---- Searches ---- */

Expr first_one_from_top(Expr a)
{
    return choose(nonzero(a), zext(clz(a), 32), constant(a, 32, UINT32_MAX));
}

Expr first_one_from_bottom(Expr a)
{
    return first_one_from_top(reverse(a));
}

Expr first_unlike_sign(Expr a)
{
    return first_one_from_top(xor(a, sext(sign_bit(a), a.width)));
}

/* ---- Quads and pairs ---- */

/* The lowest bit of each group of four says whether the group has any bit set. */
static Expr occupied_quads(Expr a)
{
    a = or(a, lshr(a, like(a, 2)));
    return and(or(a, lshr(a, like(a, 1))), like(a, UINT64_C(0x1111111111111111)));
}

Expr whole_quads(Expr a)
{
    return mul(occupied_quads(a), like(a, 15));
}

Expr quad_mask(Expr a)
{
    Expr quads = occupied_quads(a), mask = low_bits(quads, 1);
    while (mask.width < a.width / 4)
        mask = concat(field(quads, 4U * mask.width, 1), mask);
    return zext(mask, a.width);
}

Expr double_each_bit(Expr a)
{
    Expr pairs = sext(low_bits(a, 1), 2);
    while (pairs.width < 2 * a.width)
        pairs = concat(sext(field(a, pairs.width / 2U, 1), 2), pairs);
    return pairs;
}
