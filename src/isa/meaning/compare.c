/* Meanings of compares and class tests. */
#include "isa/meaning/lane.h"

static Relation integer_relation(Wide a, Wide b)
{
    return a < b ? RELATION_LESS : a == b ? RELATION_EQUAL : RELATION_GREATER;
}

static Relation relation(const Lane *lane)
{
    if (type_is_float(lane->src_type[0]))
        return real_relation(float_source(lane, 0), float_source(lane, 1));
    if (operations[lane->computation->form.op].is_signed)
        return integer_relation(signed_source(lane, 0), signed_source(lane, 1));
    return integer_relation(lane->src[0], lane->src[1]);
}

/* Which bit of a class test's mask stands for the first source. Denormals are never flushed. */
static unsigned class_bit(const Lane *lane)
{
    enum { SIGNALING, QUIET, NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    enum { ZERO, DENORMAL, NORMAL, INFINITE };

    FloatFormat format = format_of(lane, lane->src_type[0]);
    format.flushes_input = false;
    Real x = real_unpack(format, lane->src[0]);
    if (real_is_nan(x))
        return x.kind == REAL_QUIET_NAN ? QUIET : SIGNALING;

    unsigned size = x.kind == REAL_INFINITE                 ? INFINITE
                    : x.significand >> format.fraction_bits ? NORMAL
                    : x.significand                         ? DENORMAL
                                                            : ZERO;
    return x.negative ? NEGATIVE_ZERO - size : POSITIVE_ZERO + size;
}

static bool tested_bit(const Lane *lane, uint64_t value, uint64_t position)
{
    return value >> (position & (lane_bits(lane->src_type[0]) - 1)) & 1;
}

OF_BITS(compare, TANGLED, (relation(lane) & operations[lane->computation->form.op].relations) != 0);
OF_BITS(float_class, TANGLED, b >> class_bit(lane) & 1);
OF_BITS(bit_is_clear, ROUTED | BY_B, !tested_bit(lane, a, b));
OF_BITS(bit_is_set, ROUTED | BY_B, tested_bit(lane, a, b));
