/* Every value is a bit vector, floats and truth values too. Each primitive is one pattern. */
#include "prove/smtlib.h"

#include "isa/term/softfloat.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Entry {
    Ref ref;
    uint32_t number, distance;
} Entry;

enum { MOST_APPLICATIONS = 16 };

typedef struct Translation {
    Query *query;
    const Graph *graph;
    unsigned looseness;
    const Cuts *cuts;
    Buffer out;
    Table functions; /* those that have been declared, by name */
    bool has_floats;
    bool states_congruence; /* see state_congruence */
    Ref applications[MOST_APPLICATIONS];
    unsigned application_count;
    const Vertex *vertex; /* that is being written */
    uint32_t number;
} Translation;

static const Entry *entry_for(const Query *query, Ref ref)
{
    return table_get(&query->numbers, KEY_OF(ref));
}

/* With all lanes, what differs between them is a function of the lane. */
static bool takes_lane(const Query *query, Ref ref)
{
    return query->has_all_lanes && !vertex_at(query->graph, ref)->is_uniform;
}

static void put_number(Buffer *out, unsigned width, uint64_t value)
{
    buffer_format(out, "(_ bv%" PRIu64 " %u)", value & low_mask(width), width);
}

static void put_name(const Query *query, Ref ref, const char *lane, Buffer *out)
{
    const Vertex *vertex = vertex_at(query->graph, ref);
    if (vertex->primitive == PRIM_CONSTANT)
        put_number(out, vertex->width, vertex->parameter);
    else if (takes_lane(query, ref))
        buffer_format(out, "(v%u %s)", entry_for(query, ref)->number, lane);
    else
        buffer_format(out, "v%u", entry_for(query, ref)->number);
}

bool smtlib_name(const Query *query, Ref ref, unsigned lane, Buffer *out)
{
    if (!entry_for(query, ref))
        return false;
    put_name(query, ref, arena_format(out->arena, "(_ bv%u 6)", lane), out);
    return true;
}

/* ---- Patterns ---- */

static const char *name_of(const Translation *t, Ref ref, const char *lane)
{
    Buffer name = {.arena = t->out.arena};
    put_name(t->query, ref, lane, &name);
    return buffer_text(&name).start;
}

static const char *argument(const Translation *t, unsigned index)
{
    return name_of(t, t->vertex->args[index], SMTLIB_LANE);
}

static const char *number(const Translation *t, unsigned width, uint64_t value)
{
    return arena_format(t->out.arena, "(_ bv%" PRIu64 " %u)", value & low_mask(width), width);
}

#define FORM(...) arena_format(t->out.arena, __VA_ARGS__)

static const char *bit(const Translation *t, const char *truth)
{
    return FORM("(ite %s #b1 #b0)", truth);
}

static const char *bit_at(const Translation *t, const char *x, unsigned position)
{
    return FORM("((_ extract %u %u) %s)", position, position, x);
}

static const char *widened(const Translation *t, const char *x, unsigned from, unsigned to)
{
    return from == to ? x : FORM("((_ zero_extend %u) %s)", to - from, x);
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

static const char *sort_of(const Translation *t, Ref ref)
{
    return ref ? FORM("(_ BitVec %u)", width_of(t->graph, ref)) : "";
}

/* One that commutes gets its first two arguments in order of size. */
static const char *unknown_function(Translation *t)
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

static bool is_hard_arithmetic(const Graph *graph, const Vertex *vertex)
{
    switch (vertex->primitive) {
    case PRIM_MUL:
        return vertex_at(graph, vertex->args[1])->primitive != PRIM_CONSTANT;
    case PRIM_FADD:
    case PRIM_FMUL:
    case PRIM_FMA:
    case PRIM_FSCALE:
    case PRIM_FROUND:
    case PRIM_FCONVERT:
    case PRIM_FROM_INT:
        return true;
    default:
        return false;
    }
}

static bool crosses_lanes(const Vertex *vertex)
{
    return vertex->primitive == PRIM_BALLOT || vertex->primitive == PRIM_READ_LANE;
}

/* ---- Vertices ---- */

static const char *ballot(const Translation *t)
{
    const char *all = name_of(t, t->vertex->args[0], "(_ bv0 6)");
    for (unsigned lane = 1; lane < t->vertex->width; lane++)
        all = FORM("(concat %s %s)", name_of(t, t->vertex->args[0], number(t, 6, lane)), all);
    return all;
}

static const char *expression(Translation *t)
{
    const Vertex *vertex = t->vertex;
    unsigned width = vertex->width, x_width = width_of(t->graph, vertex->args[0]);
    const char *x = vertex->args[0] ? argument(t, 0) : "",
               *y = vertex->args[1] ? argument(t, 1) : "";
    uint64_t k = vertex->parameter;
    // clang-format off
    switch (vertex->primitive) {
    case PRIM_LANE:      return widened(t, SMTLIB_LANE, 6, width);
    case PRIM_READ_LANE: return name_of(t, vertex->args[0], y);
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
    default:             return unknown_function(t);
    }
    // clang-format on
}

static void declare(Translation *t, Ref ref)
{
    buffer_format(&t->out, "(declare-fun v%u (%s) %s)\n", t->number,
                  takes_lane(t->query, ref) ? "(_ BitVec 6)" : "", sort_of(t, ref));
}

/* z3 takes time out of all proportion over a long chain of define-fun. */
static void define(Translation *t, Ref ref, const char *body)
{
    if (takes_lane(t->query, ref)) {
        buffer_format(&t->out, "(define-fun v%u ((" SMTLIB_LANE " (_ BitVec 6))) %s %s)\n",
                      t->number, sort_of(t, ref), body);
        return;
    }
    declare(t, ref);
    buffer_format(&t->out, "(assert (= v%u %s))\n", t->number, body);
}

/* SMT-LIB has no function from a float to its bits, so they are declared to be what gives it. */
static void declare_float(Translation *t, Ref ref)
{
    unsigned width = t->vertex->width;
    const char *bits = name_of(t, ref, SMTLIB_LANE);
    const char *claim = FORM("(let ((r %s)) (ite (fp.isNaN r) (= %s %s) (= %s r)))", rounded(t),
                             bits, number(t, width, quiet_nan(width)), as_float(t, bits, width));
    t->has_floats = true;
    declare(t, ref);
    if (!takes_lane(t->query, ref))
        buffer_format(&t->out, "(assert %s)\n", claim);
    for (unsigned lane = 0; takes_lane(t->query, ref) && lane < t->graph->wave_size; lane++)
        buffer_format(&t->out, "(assert (let ((" SMTLIB_LANE " (_ bv%u 6))) %s))\n", lane, claim);
}

/* All that is known of it is what it says of this lane. */
static void declare_crossing(Translation *t, Ref ref)
{
    declare(t, ref);
    if (t->vertex->primitive == PRIM_BALLOT)
        buffer_format(&t->out, "(assert (= ((_ extract 0 0) (bvlshr v%u %s)) %s))\n", t->number,
                      widened(t, SMTLIB_LANE, 6, t->vertex->width), argument(t, 0));
    else
        buffer_format(&t->out, "(assert (=> (= %s " SMTLIB_LANE ") (= v%u %s)))\n", argument(t, 1),
                      t->number, argument(t, 0));
}

static bool is_same_function(const Graph *graph, const Vertex *a, const Vertex *b)
{
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
        if (width_of(graph, a->args[i]) != width_of(graph, b->args[i]))
            return false;
    return a->primitive == b->primitive && a->parameter == b->parameter && a->width == b->width &&
           a->is_signed == b->is_signed;
}

/* Ackermann's reduction: equal arguments give equal results. That is all that is known of an
 * unknown function, and z3 is far quicker at floats in a query that declares none. Nor need it then
 * compare two adders gate by gate. */
static void state_congruence(Translation *t, Ref ref)
{
    for (unsigned i = 0; i < t->application_count; i++) {
        const Vertex *other = vertex_at(t->graph, t->applications[i]);
        if (!is_same_function(t->graph, t->vertex, other))
            continue;
        buffer_add_string(&t->out, "(assert (=> (and true true");
        for (unsigned j = 0; j < MAX_ARGUMENTS && other->args[j]; j++)
            buffer_format(&t->out, " (= %s %s)", argument(t, j),
                          name_of(t, other->args[j], SMTLIB_LANE));
        buffer_format(&t->out, ") (= %s %s)))\n", name_of(t, ref, SMTLIB_LANE),
                      name_of(t, t->applications[i], SMTLIB_LANE));
    }
    t->applications[t->application_count++] = ref;
}

static bool is_rounded(const Graph *graph, const Vertex *vertex)
{
    return is_hard_arithmetic(graph, vertex) && vertex->primitive != PRIM_MUL;
}

static bool is_cut(const Translation *t, const Entry *entry)
{
    return (t->cuts->depth && entry->distance == t->cuts->depth) ||
           table_get(&t->cuts->refs, KEY_OF(entry->ref));
}

static void translate(Translation *t, const Entry *entry)
{
    Ref ref = entry->ref;
    const Vertex *vertex = t->vertex = vertex_at(t->graph, ref);
    bool is_loose = is_hard_arithmetic(t->graph, vertex) && t->looseness & LOOSE_ARITHMETIC;
    t->number = entry->number;
    if (vertex->primitive == PRIM_INPUT || is_cut(t, entry)) {
        declare(t, ref);
    } else if (crosses_lanes(vertex) && !t->query->has_all_lanes) {
        t->query->loosened |= LOOSE_LANES;
        declare_crossing(t, ref);
    } else if (!is_loose && is_rounded(t->graph, vertex)) {
        declare_float(t, ref);
        if (t->states_congruence)
            state_congruence(t, ref);
    } else if (vertex->primitive == PRIM_UNKNOWN && t->states_congruence) {
        declare(t, ref);
        state_congruence(t, ref);
    } else {
        t->query->loosened |= is_loose ? LOOSE_ARITHMETIC : 0;
        define(t, ref, is_loose ? unknown_function(t) : expression(t));
    }
}

/* ---- Queries ---- */

typedef VECTOR(Entry *) Entries;

static void add_entry(Translation *t, Entries *entries, Ref ref, uint32_t distance)
{
    Arena *arena = t->out.arena;
    if (vertex_at(t->graph, ref)->primitive == PRIM_CONSTANT || entry_for(t->query, ref))
        return;
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){ref, entries->count, distance};
    table_put(arena, &t->query->numbers, KEY_OF(entry->ref), entry);
    VECTOR_PUSH(arena, *entries, entry);
    t->query->has_all_lanes |=
        crosses_lanes(vertex_at(t->graph, ref)) && !(t->looseness & LOOSE_LANES);
}

/* The claims are quadratic, so they are for small queries on the exact floats of one lane. */
static bool suits_congruence(const Translation *t, Entries entries)
{
    unsigned floats = 0, unknowns = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        const Vertex *vertex = vertex_at(t->graph, entries.items[i]->ref);
        floats += is_rounded(t->graph, vertex);
        unknowns += vertex->primitive == PRIM_UNKNOWN;
    }
    return floats && floats + unknowns <= MOST_APPLICATIONS && !t->query->has_all_lanes &&
           !(t->looseness & LOOSE_ARITHMETIC);
}

static int compare_entries(const void *a, const void *b)
{
    Ref left = (*(Entry *const *)a)->ref, right = (*(Entry *const *)b)->ref;
    return (left > right) - (left < right);
}

Query smtlib_query(const Graph *graph, Ref goal, unsigned looseness, const Cuts *cuts)
{
    Query query = {.graph = graph};
    Translation t = {&query, graph, looseness, cuts, {.arena = graph->arena}};
    Entries entries = {0};
    add_entry(&t, &entries, goal, 0);
    for (uint32_t i = 0; i < entries.count; i++)
        for (unsigned j = 0; j < MAX_ARGUMENTS && !is_cut(&t, entries.items[i]); j++)
            add_entry(&t, &entries, vertex_at(graph, entries.items[i]->ref)->args[j],
                      entries.items[i]->distance + 1);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    t.states_congruence = suits_congruence(&t, entries);
    for (uint32_t i = 0; i < entries.count; i++)
        translate(&t, entries.items[i]);

    const char *logic = t.has_floats                               ? "ALL"
                        : t.functions.count || query.has_all_lanes ? "QF_UFBV"
                                                                   : "QF_BV";
    query.text = text_of(arena_format(
        graph->arena,
        "(set-logic %s)\n(declare-fun " SMTLIB_LANE " () (_ BitVec 6))\n"
        "(assert (bvule " SMTLIB_LANE " (_ bv%u 6)))\n%s(assert (= %s #b1))\n(check-sat)\n",
        logic, graph->wave_size - 1, buffer_text(&t.out).start, name_of(&t, goal, SMTLIB_LANE)));
    return query;
}
