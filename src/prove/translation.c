/* Each primitive as one SMT-LIB pattern. */
#include "prove/translation.h"

#include "isa/term/softfloat.h"

static const char *bit(const Translation *t, const char *truth)
{
    return FORM("(ite %s #b1 #b0)", truth);
}

static const char *bit_at(const Translation *t, const char *x, unsigned position)
{
    return FORM("((_ extract %u %u) %s)", position, position, x);
}

/* ---- Integers ---- */

/* A count that is wider than the value is cut down to that width, or to all ones if it is too
 * large. */
static const char *shift(const Translation *t, const char *how)
{
    unsigned width = t->vertex->width, count_width = width_of(t->graph, t->vertex->args[1]);
    const char *count = argument(t, 1);
    if (count_width <= width)
        count = widened(t, count, count_width, width);
    else
        count = FORM("(ite (bvult %s %s) ((_ extract %u 0) %s) %s)", count,
                     number(t, count_width, width), width - 1, count, number(t, width, UINT64_MAX));
    return FORM("(%s %s %s)", how, argument(t, 0), count);
}

static const char *relation(const Translation *t, uint64_t relations, bool is_signed, const char *x,
                            const char *y)
{
    static const char *const orders[][2] = {
        [RELATION_LESS] = {"bvult", "bvslt"},
        [RELATION_EQUAL] = {"=", "="},
        [RELATION_LESS | RELATION_EQUAL] = {"bvule", "bvsle"},
        [RELATION_GREATER] = {"bvugt", "bvsgt"},
        [RELATION_LESS | RELATION_GREATER] = {"distinct", "distinct"},
        [RELATION_GREATER | RELATION_EQUAL] = {"bvuge", "bvsge"},
    };
    relations &= ~(uint64_t)RELATION_UNORDERED;
    if (!relations || relations == COUNT_OF(orders))
        return relations ? "true" : "false";
    return FORM("(%s %s %s)", orders[relations][is_signed], x, y);
}

static const char *reversed(const Translation *t, const char *x, unsigned width)
{
    const char *all = bit_at(t, x, 0);
    for (unsigned i = 1; i < width; i++)
        all = FORM("(concat %s %s)", all, bit_at(t, x, i));
    return all;
}

static const char *count_of_ones(const Translation *t, const char *x, unsigned width)
{
    const char *sum = number(t, width, 0);
    for (unsigned i = 0; i < width; i++)
        sum = FORM("(bvadd %s %s)", sum, widened(t, bit_at(t, x, i), 1, width));
    return sum;
}

/* `top`, less the bit length of the low `bits` of x. */
static const char *less_bit_length(const Translation *t, uint64_t top, const char *x, unsigned bits)
{
    const char *result = number(t, t->vertex->width, top);
    for (unsigned i = 0; i < bits; i++)
        result = FORM("(ite (= %s #b1) %s %s)", bit_at(t, x, i),
                      number(t, t->vertex->width, top - i - 1), result);
    return result;
}

/* ---- Floats, by their bits ---- */

static const char *magnitude(const Translation *t, const char *x, unsigned width)
{
    return FORM("(bvand %s %s)", x, number(t, width, ~float_sign(width)));
}

static uint64_t quiet_nan(unsigned width)
{
    return float_infinity(width) | UINT64_C(1) << (float_fraction_bits(width) - 1);
}

static const char *is_at_least(const Translation *t, const char *x, unsigned width, uint64_t least)
{
    return FORM("(bvuge %s %s)", magnitude(t, x, width), number(t, width, least));
}

static const char *is_nan(const Translation *t, const char *x, unsigned width)
{
    return is_at_least(t, x, width, float_infinity(width) + 1);
}

static const char *is_negative(const Translation *t, const char *x, unsigned width)
{
    return FORM("(= %s #b1)", bit_at(t, x, width - 1));
}

/* Its bit of a class test's mask, in 16 bits. */
static const char *class_of(const Translation *t, const char *x, unsigned width)
{
    const uint64_t least[] = {0,
                              1,
                              UINT64_C(1) << float_fraction_bits(width),
                              float_infinity(width),
                              float_infinity(width) + 1,
                              quiet_nan(width)};
    const char *class = NULL;
    for (size_t i = 0; i < COUNT_OF(least); i++) {
        const char *own = FORM("(ite %s %s %s)", is_negative(t, x, width),
                               number(t, 16, softfloat_class(width, least[i] | float_sign(width))),
                               number(t, 16, softfloat_class(width, least[i])));
        class =
            class ? FORM("(ite %s %s %s)", is_at_least(t, x, width, least[i]), own, class) : own;
    }
    return class;
}

static const char *is_in_class(const Translation *t, const char *x, unsigned width,
                               const char *classes)
{
    return FORM("(distinct (bvand %s %s) #x0000)", class_of(t, x, width), classes);
}

static const char *class_test(const Translation *t, unsigned width)
{
    unsigned mask_width = width_of(t->graph, t->vertex->args[1]);
    const char *classes = mask_width < 16 ? widened(t, argument(t, 1), mask_width, 16)
                                          : FORM("((_ extract 15 0) %s)", argument(t, 1));
    return bit(t, is_in_class(t, argument(t, 0), width, classes));
}

/* A signed integer that is ordered as the float is. `negation` makes -0 equal to +0, or less. */
static const char *rank(const Translation *t, const char *x, unsigned width, const char *negation)
{
    return FORM("(ite %s (%s %s) %s)", is_negative(t, x, width), negation, magnitude(t, x, width),
                x);
}

static const char *float_comparison(const Translation *t, const char *x, const char *y,
                                    unsigned width)
{
    uint64_t relations = t->vertex->parameter;
    return bit(t, FORM("(ite (or %s %s) %s %s)", is_nan(t, x, width), is_nan(t, y, width),
                       relations & RELATION_UNORDERED ? "true" : "false",
                       relation(t, relations, true, rank(t, x, width, "bvneg"),
                                rank(t, y, width, "bvneg"))));
}

static const char *extremum(const Translation *t, const char *x, const char *y, Relation wanted)
{
    unsigned width = t->vertex->width;
    const char *winning = number(t, 16, t->vertex->parameter);
    const char *x_is_nan = is_nan(t, x, width), *y_is_nan = is_nan(t, y, width);
    return FORM("(ite (or (and %s %s) %s %s) %s (ite (or %s (and (not %s) %s)) %s %s))", x_is_nan,
                y_is_nan, is_in_class(t, x, width, winning), is_in_class(t, y, width, winning),
                number(t, width, quiet_nan(width)), y_is_nan, x_is_nan,
                relation(t, wanted, true, rank(t, x, width, "bvnot"), rank(t, y, width, "bvnot")),
                x, y);
}

static const char *exponent(const Translation *t, const char *x, unsigned width)
{
    unsigned fraction = float_fraction_bits(width);
    uint64_t bias = float_one(width) >> fraction;
    const char *field = widened(t, FORM("((_ extract %u %u) %s)", width - 2, fraction, x),
                                width - 1 - fraction, 32);
    return FORM(
        "(ite (or %s (not %s)) #x00000000 (ite (= %s #x00000000) (bvneg %s) (bvsub %s %s)))",
        is_at_least(t, x, width, float_infinity(width)), is_at_least(t, x, width, 1), field,
        less_bit_length(t, bias + fraction - 1, x, fraction), field, number(t, 32, bias - 1));
}

/* ---- Floats, in the solver's theory of them ---- */

static const char *format_of(const Translation *t, unsigned width)
{
    return FORM("(_ to_fp %u %u)", width - 1 - float_fraction_bits(width),
                float_fraction_bits(width) + 1);
}

static const char *as_float(const Translation *t, const char *x, unsigned width)
{
    return FORM("(%s %s)", format_of(t, width), x);
}

static const char *float_argument(const Translation *t, unsigned index)
{
    return as_float(t, argument(t, index), width_of(t->graph, t->vertex->args[index]));
}

/* The product is exact in a format with more exponent, and is then rounded once. */
static const char *scaled(const Translation *t)
{
    enum { EXPONENT_BITS = 15, BIAS = 16383, ENOUGH = 4096 };
    unsigned fraction = float_fraction_bits(t->vertex->width);
    const char *power = argument(t, 1), *most = number(t, 32, ENOUGH),
               *least = number(t, 32, (uint64_t)-ENOUGH);
    power = FORM("(ite (bvsgt %s %s) %s (ite (bvslt %s %s) %s %s))", power, most, most, power,
                 least, least, power);
    return FORM("(%s RNE (fp.mul RNE ((_ to_fp %u %u) RNE %s) (fp #b0 ((_ extract %u 0) (bvadd %s "
                "%s)) %s)))",
                format_of(t, t->vertex->width), EXPONENT_BITS, fraction + 1, float_argument(t, 0),
                EXPONENT_BITS - 1, power, number(t, 32, BIAS), number(t, fraction, 0));
}

/* NULL unless it makes a float by rounding. */
static const char *rounded(const Translation *t)
{
    static const char *const modes[] = {"RNE", "RTZ", "RTN", "RTP"};
    const Vertex *vertex = t->vertex;
    switch (vertex->primitive) {
    case PRIM_FADD:
        return FORM("(fp.add RNE %s %s)", float_argument(t, 0), float_argument(t, 1));
    case PRIM_FMUL:
        return FORM("(fp.mul RNE %s %s)", float_argument(t, 0), float_argument(t, 1));
    case PRIM_FMA:
        return FORM("(fp.fma RNE %s %s %s)", float_argument(t, 0), float_argument(t, 1),
                    float_argument(t, 2));
    case PRIM_FSCALE:
        return scaled(t);
    case PRIM_FROUND:
        return FORM("(fp.roundToIntegral %s %s)", modes[vertex->parameter], float_argument(t, 0));
    case PRIM_FCONVERT:
        return FORM("(%s %s %s)", format_of(t, vertex->width), modes[vertex->parameter],
                    float_argument(t, 0));
    case PRIM_FROM_INT:
        return FORM("(%s RNE ((_ %s_extend 1) %s))", format_of(t, vertex->width),
                    vertex->is_signed ? "sign" : "zero", argument(t, 0));
    default:
        return NULL;
    }
}

/* SMT-LIB has no function from a float to its bits, so they are claimed to be what gives it. */
const char *translate_rounding(const Translation *t, const char *bits)
{
    unsigned width = t->vertex->width;
    return FORM("(let ((r %s)) (ite (fp.isNaN r) (= %s %s) (= %s r)))", rounded(t), bits,
                number(t, width, quiet_nan(width)), as_float(t, bits, width));
}

/* By its bits, which solvers find far easier than fp.to_sbv. */
static const char *to_integer(const Translation *t, const char *x, unsigned from)
{
    enum { WIDE = 128 };
    unsigned to = t->vertex->width, fraction = float_fraction_bits(from),
             digits = to - t->vertex->is_signed;
    uint64_t bias = float_one(from) >> fraction, most = low_mask(digits);
    const char *field = widened(t, FORM("((_ extract %u %u) %s)", from - 2, fraction, x),
                                from - 1 - fraction, WIDE);
    const char *significand =
        widened(t, FORM("(concat #b1 ((_ extract %u 0) %s))", fraction - 1, x), fraction + 1, WIDE);
    const char *whole = FORM("((_ extract %u %u) (bvshl %s (bvsub %s (_ bv%" PRIu64 " %u))))",
                             fraction + to - 1, fraction, significand, field, bias, WIDE);
    const char *overflows = is_at_least(t, x, from, softfloat_scale(from, float_one(from), digits));
    const char *below_zero = t->vertex->is_signed ? FORM("(ite %s %s (bvneg %s))", overflows,
                                                         number(t, to, ~most), whole)
                                                  : number(t, to, 0);
    return FORM("(ite %s %s (ite %s %s (ite %s %s %s)))", is_nan(t, x, from), number(t, to, 0),
                is_negative(t, x, from), below_zero, overflows, number(t, to, most), whole);
}

/* ---- What is not known ---- */

/* One that commutes gets its first two arguments in order of size. */
const char *translate_as_unknown(Translation *t)
{
    const Vertex *vertex = t->vertex;
    const Ref *args = vertex->args;
    const char *name = FORM("f%u.%" PRIx64 ".%u.%u.%u.%u.%u", vertex->primitive, vertex->parameter,
                            vertex->is_signed, vertex->width, width_of(t->graph, args[0]),
                            width_of(t->graph, args[1]), width_of(t->graph, args[2]));
    if (!table_get(&t->functions, text_of(name)))
        buffer_format(&t->out, "(declare-fun %s (%s%s%s) (_ BitVec %u))\n", name,
                      sort_of(t, args[0]), sort_of(t, args[1]), sort_of(t, args[2]), vertex->width);
    table_put(t->out.arena, &t->functions, text_of(name), t);
    if (!args[0])
        return name;
    const char *x = argument(t, 0), *y = args[1] ? argument(t, 1) : "",
               *z = args[2] ? argument(t, 2) : "";
    if (!primitive_commutes(vertex->primitive))
        return FORM("(%s %s %s %s)", name, x, y, z);
    return FORM("(%s (ite (bvult %s %s) %s %s) (ite (bvult %s %s) %s %s) %s)", name, x, y, x, y, x,
                y, y, x, z);
}

/* ---- Vertices ---- */

static const char *ballot(const Translation *t)
{
    const char *all = translate_name(t, t->vertex->args[0], "(_ bv0 6)");
    for (unsigned lane = 1; lane < t->vertex->width; lane++)
        all =
            FORM("(concat %s %s)", translate_name(t, t->vertex->args[0], number(t, 6, lane)), all);
    return all;
}

const char *translate_expression(Translation *t)
{
    const Vertex *vertex = t->vertex;
    unsigned width = vertex->width, x_width = width_of(t->graph, vertex->args[0]);
    const char *x = vertex->args[0] ? argument(t, 0) : "",
               *y = vertex->args[1] ? argument(t, 1) : "";
    uint64_t k = vertex->parameter;
    // clang-format off
    switch (vertex->primitive) {
    case PRIM_LANE:      return widened(t, SMTLIB_LANE, 6, width);
    case PRIM_READ_LANE: return translate_name(t, vertex->args[0], y);
    case PRIM_BALLOT:    return ballot(t);
    case PRIM_EXTRACT:   return FORM("((_ extract %" PRIu64 " %" PRIu64 ") %s)", k + width - 1, k, x);
    case PRIM_EXTEND:    return FORM("((_ %s_extend %u) %s)", vertex->is_signed ? "sign" : "zero", width - x_width, x);
    case PRIM_CONCAT:    return FORM("(concat %s %s)", y, x);
    case PRIM_REVERSE:   return reversed(t, x, width);
    case PRIM_AND:       return FORM("(bvand %s %s)", x, y);
    case PRIM_OR:        return FORM("(bvor %s %s)", x, y);
    case PRIM_XOR:       return FORM("(bvxor %s %s)", x, y);
    case PRIM_SHL:       return shift(t, "bvshl");
    case PRIM_SHR:       return shift(t, vertex->is_signed ? "bvashr" : "bvlshr");
    case PRIM_SELECT:    return FORM("(ite (= %s #b1) %s %s)", argument(t, 2), x, y);
    case PRIM_ADD:       return FORM("(bvadd %s %s)", x, y);
    case PRIM_SUB:       return FORM("(bvsub %s %s)", x, y);
    case PRIM_MUL:       return FORM("(bvmul %s %s)", x, y);
    case PRIM_MIN:       return FORM("(ite %s %s %s)", relation(t, RELATION_LESS, vertex->is_signed, x, y), x, y);
    case PRIM_MAX:       return FORM("(ite %s %s %s)", relation(t, RELATION_LESS, vertex->is_signed, x, y), y, x);
    case PRIM_COMPARE:   return bit(t, relation(t, k, vertex->is_signed, x, y));
    case PRIM_POPCOUNT:  return count_of_ones(t, x, width);
    case PRIM_CLZ:       return less_bit_length(t, width, x, width);
    case PRIM_FLUSH:     return FORM("(ite %s %s (bvand %s %s))", is_at_least(t, x, width, UINT64_C(1) << float_fraction_bits(width)),
                                     x, x, number(t, width, float_sign(width)));
    case PRIM_FMIN:      return extremum(t, x, y, RELATION_LESS);
    case PRIM_FMAX:      return extremum(t, x, y, RELATION_GREATER);
    case PRIM_TO_INT:    return to_integer(t, x, x_width);
    case PRIM_FEXPONENT: return exponent(t, x, x_width);
    case PRIM_FCOMPARE:  return float_comparison(t, x, y, x_width);
    case PRIM_FCLASS:    return class_test(t, x_width);
    default:             return translate_as_unknown(t);
    }
    // clang-format on
}
