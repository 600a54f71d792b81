/* Building terms, in a notation short enough for a row of a table:
 *
 *   or(shl(a, low_bits(b, 5)), c)
 *
 * Like nodes are shared, constants are folded, and what changes nothing is left out. */
#ifndef GCNOPT_ISA_TERM_BUILD_H
#define GCNOPT_ISA_TERM_BUILD_H

#include "base/arena.h"
#include "isa/term.h"

typedef struct TermBuilder {
    unsigned count;
    bool has_overflowed;
    Node nodes[MAX_NODES];
} TermBuilder;

/* A node of a term that is being built. */
typedef struct Expr {
    TermBuilder *builder;
    NodeId id;
    uint8_t width;
} Expr;

typedef enum Signedness { UNSIGNED, SIGNED } Signedness;

/* Gives NO_NODE, which leaves take to say which term they belong to. Any other node will do too. */
Expr term_begin(TermBuilder *builder);

/* A result may be NO_NODE. NULL if the term took more than MAX_NODES to build. */
const Term *term_finish(TermBuilder *builder, const Expr results[MAX_TERM_RESULTS], Arena *arena);

// clang-format off
Expr constant(Expr in, unsigned width, uint64_t value);
Expr like(Expr x, uint64_t value); /* a constant as wide as x */
Expr input(Expr in, unsigned width, unsigned number);
Expr lane_number(Expr in);         /* 32 bits */

Expr read_lane(Expr x, Expr lane);
Expr undefine(Expr x, Expr bits);
Expr uninterpreted(uint64_t function, unsigned width, Expr x, Expr y, Expr z);

Expr field(Expr x, unsigned offset, unsigned width);
Expr low_bits(Expr x, unsigned width);
Expr high_half(Expr x);
Expr sign_bit(Expr x);
Expr resize(Signedness signedness, Expr x, unsigned width); /* extends or truncates */
Expr zext(Expr x, unsigned width);
Expr sext(Expr x, unsigned width);
Expr concat(Expr high, Expr low);
Expr reverse(Expr x);
Expr and(Expr x, Expr y);
Expr or(Expr x, Expr y);
Expr xor(Expr x, Expr y);
Expr not(Expr x);
Expr shl(Expr x, Expr count);
Expr lshr(Expr x, Expr count);
Expr ashr(Expr x, Expr count);
Expr choose(Expr condition, Expr if_set, Expr if_clear);

Expr add(Expr x, Expr y);
Expr sub(Expr x, Expr y);
Expr mul(Expr x, Expr y);
Expr umin(Expr x, Expr y);
Expr umax(Expr x, Expr y);
Expr smin(Expr x, Expr y);
Expr smax(Expr x, Expr y);
Expr compare(Signedness signedness, unsigned relations, Expr x, Expr y);
Expr equal(Expr x, Expr y);
Expr below(Expr x, Expr y); /* unsigned */
Expr nonzero(Expr x);
Expr popcount(Expr x);
Expr clz(Expr x);

Expr fp_flush(Expr x);
Expr fp_add(Expr x, Expr y);
Expr fp_mul(Expr x, Expr y);
Expr fp_fma(Expr x, Expr y, Expr z);
Expr fp_scale(Expr x, Expr power);
Expr fp_min(unsigned winning_nans, Expr x, Expr y);
Expr fp_max(unsigned winning_nans, Expr x, Expr y);
Expr fp_round(Rounding rounding, Expr x);
Expr fp_convert(Rounding rounding, Expr x, unsigned width);
Expr fp_from_int(Signedness signedness, Expr x, unsigned width);
Expr fp_to_int(Signedness signedness, Expr x, unsigned width);
Expr fp_exponent(Expr x);
Expr fp_compare(unsigned relations, Expr x, Expr y);
Expr fp_class(Expr x, Expr classes);
Expr fp_is(unsigned classes, Expr x);
// clang-format on

#endif
