/* Integer arithmetic: sums and products with their carries and saturation, extremes, absolute
 * differences and dot products. */
#include "isa/meaning/vocabulary.h"

/* Clamp saturates integers from gfx8 on. */
static bool saturates(Expr in)
{
    return computation_of(in)->clamp && computation_of(in)->generation >= GFX8;
}

/* ---- Sums ---- */

/* `limit` is the end of the range that is passed if it overflows. */
static Expr wrapped_or(Expr limit, Expr wrapped, Expr overflows)
{
    return with_second(saturates(wrapped) ? choose(overflows, limit, wrapped) : wrapped, overflows);
}

/* A signed sum or difference can overflow only on the side of its first operand's sign. */
static Expr signed_limit(Expr a)
{
    return xor(sext(sign_bit(a), a.width), like(a, low_mask(a.width - 1U)));
}

static Expr sum_overflows(Expr a, Expr b)
{
    return sign_bit(and(xor(add(a, b), a), xor(add(a, b), b)));
}

Expr uadd(Expr a, Expr b)
{
    return wrapped_or(like(a, UINT64_MAX), add(a, b), below(add(a, b), a));
}

Expr usub(Expr a, Expr b)
{
    return wrapped_or(like(a, 0), sub(a, b), below(a, b));
}

Expr sadd(Expr a, Expr b)
{
    return wrapped_or(signed_limit(a), add(a, b), sum_overflows(a, b));
}

Expr ssub(Expr a, Expr b)
{
    return wrapped_or(signed_limit(a), sub(a, b), sign_bit(and(xor(a, b), xor(sub(a, b), a))));
}

Expr add_with_carry(Expr a, Expr b, Expr carry)
{
    Expr partial = add(a, b), sum = add(partial, zext(carry, a.width));
    return wrapped_or(like(a, UINT64_MAX), sum, or(below(partial, a), below(sum, partial)));
}

Expr sub_with_borrow(Expr a, Expr b, Expr borrow)
{
    Expr partial = sub(a, b), last = zext(borrow, a.width);
    return wrapped_or(like(a, 0), sub(partial, last), or(below(a, b), below(partial, last)));
}

Expr scaled_add(Expr a, unsigned shift, Expr b)
{
    Expr sum = add(shl(a, like(a, shift)), b);
    return with_second(sum, or(nonzero(field(a, a.width - shift, shift)), below(sum, b)));
}

/* ---- Products ---- */

/* Extends to where arithmetic is exact enough: 64 bits if the result is to saturate. */
static Expr widen(Signedness signedness, Expr a)
{
    return resize(signedness, a, saturates(a) ? 64 : result_width(a));
}

static Expr narrow(Signedness signedness, Expr widened)
{
    return saturates(widened) ? saturate(signedness, widened, result_width(widened)) : widened;
}

Expr saturate(Signedness signedness, Expr a, unsigned width)
{
    Expr most = like(a, low_mask(width - signedness));
    return low_bits(signedness == SIGNED ? smax(smin(a, most), not(most)) : umin(a, most), width);
}

Expr saturate_to_byte(Expr a)
{
    return saturate(UNSIGNED, smax(a, like(a, 0)), 8);
}

static Expr widened_product(Signedness signedness, Expr a, Expr b)
{
    return mul(widen(signedness, a), widen(signedness, b));
}

static Expr accumulate(Signedness signedness, Expr widened, Expr c)
{
    return narrow(signedness, add(widened, widen(signedness, c)));
}

static Expr whole_product(Signedness signedness, Expr a, Expr b)
{
    return mul(resize(signedness, a, 64), resize(signedness, b, 64));
}

Expr multiply(Signedness signedness, Expr a, Expr b)
{
    return narrow(signedness, widened_product(signedness, a, b));
}

Expr multiply_add(Signedness signedness, Expr a, Expr b, Expr c)
{
    return accumulate(signedness, widened_product(signedness, a, b), c);
}

Expr multiply_high(Signedness signedness, Expr a, Expr b)
{
    return high_half(whole_product(signedness, a, b));
}

Expr wide_multiply_add(Signedness signedness, Expr a, Expr b, Expr c)
{
    Expr product = whole_product(signedness, a, b);
    if (signedness == UNSIGNED)
        return uadd(product, c);
    return with_second(sadd(product, c), xor(sign_bit(add(product, c)), sum_overflows(product, c)));
}

/* ---- Extremes ---- */

Expr absolute(Expr a)
{
    return smax(a, sub(like(a, 0), a));
}

Expr median(Signedness signedness, Expr a, Expr b, Expr c)
{
    if (signedness == SIGNED)
        return smax(smin(a, b), smin(smax(a, b), c));
    return umax(umin(a, b), umin(umax(a, b), c));
}

Expr scalar_min(Signedness signedness, Expr a, Expr b)
{
    return with_second(signedness == SIGNED ? smin(a, b) : umin(a, b),
                       compare(signedness, RELATION_LESS, a, b));
}

/* Of two that are equal, gfx11 chooses the first. The manuals of earlier GPUs disagree. */
Expr scalar_max(Signedness signedness, Expr a, Expr b)
{
    Expr chose_first = compare(signedness, RELATION_GREATER | RELATION_EQUAL, a, b);
    if (computation_of(a)->generation < GFX11)
        chose_first = undefine(chose_first, compare(signedness, RELATION_EQUAL, a, b));
    return with_second(signedness == SIGNED ? smax(a, b) : umax(a, b), chose_first);
}

/* ---- Sums over the elements of a word ---- */

static Expr distance(Expr a, Expr b)
{
    return widen(UNSIGNED, sub(umax(a, b), umin(a, b)));
}

Expr sum_of_distances(unsigned element_bits, unsigned shift, Expr a, Expr b, Expr c)
{
    Expr sum = widen(UNSIGNED, like(a, 0));
    for (unsigned at = 0; at < a.width; at += element_bits)
        sum = add(sum, distance(field(a, at, element_bits), field(b, at, element_bits)));
    return accumulate(UNSIGNED, shl(sum, like(a, shift)), c);
}

/* It leaves out the bytes in which b is zero. */
Expr masked_sum_of_distances(Expr a, Expr b, Expr c)
{
    Expr sum = widen(UNSIGNED, like(a, 0));
    for (unsigned at = 0; at < a.width; at += 8) {
        Expr reference = field(b, at, 8);
        sum = add(sum,
                  choose(nonzero(reference), distance(field(a, at, 8), reference), like(sum, 0)));
    }
    return accumulate(UNSIGNED, sum, c);
}

static Expr sum_of_products(unsigned element_bits, Signedness of_a, Expr a, Signedness of_b, Expr b)
{
    Expr sum = widen(UNSIGNED, like(a, 0));
    for (unsigned at = 0; at < a.width; at += element_bits)
        sum = add(sum, mul(widen(of_a, field(a, at, element_bits)),
                           widen(of_b, field(b, at, element_bits))));
    return sum;
}

Expr dot(Signedness signedness, unsigned element_bits, Expr a, Expr b, Expr c)
{
    return accumulate(signedness, sum_of_products(element_bits, signedness, a, signedness, b), c);
}

Expr dot_signed_by_neg(unsigned element_bits, Expr c)
{
    const Access *access = computation_of(c)->src;
    const Expr *registers = expansion_of(c)->registers;
    Expr sum = sum_of_products(element_bits, access[0].modifiers & MODIFIER_NEG ? SIGNED : UNSIGNED,
                               registers[0], access[1].modifiers & MODIFIER_NEG ? SIGNED : UNSIGNED,
                               registers[1]);
    return accumulate(SIGNED, sum, c);
}

/* The lowest bit of each byte of c says whether to round up. */
static Expr average_byte(Expr a, Expr b, Expr c, unsigned at)
{
    Expr sum = add(zext(field(a, at, 8), 9), zext(field(b, at, 8), 9));
    return field(add(sum, zext(field(c, at, 1), 9)), 1, 8);
}

Expr average_bytes(Expr a, Expr b, Expr c)
{
    Expr bytes = average_byte(a, b, c, 0);
    while (bytes.width < a.width)
        bytes = concat(average_byte(a, b, c, bytes.width), bytes);
    return bytes;
}
