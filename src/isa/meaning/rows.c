/* The `meaning` column of the operation table, as one function. */
#include "isa/meaning/vocabulary.h"

#include <assert.h>

/* Which way a compare orders its sources is in the other columns of its row. */
static Expr holds(Expr a, Expr b)
{
    const Operation *row = &operations[computation_of(a)->form.op];
    if (type_is_float(row->signature.src[0]))
        return fp_compare(row->relations, flush_input(a), flush_input(b));
    Signedness signedness = row->is_signed ? SIGNED : UNSIGNED;
    return compare(signedness, row->relations, a, resize(signedness, b, a.width));
}

/* A function of the sources that is this operation's own, and the same either way round if the
 * operation commutes. Approximations, such as reciprocals, have no better meaning. */
static Expr unknown_function(Expr a, Expr b, Expr c)
{
    enum { SECOND_RESULT = 1 << 16 };
    Op op = computation_of(a)->form.op;
    const Operation *row = &operations[op];
    assert(!row->swapped || row->swapped == op);
    Expr x = row->swapped ? umin(a, b) : a, y = row->swapped ? umax(a, b) : b;
    if (row->reads & STATE_VCC)
        c = uninterpreted(op | SECOND_RESULT, c.width, c, input(c, 1, INPUT_VCC), c);
    uint64_t function = type_is_float(row->signature.dst[0]) ? op | UNKNOWN_FLOAT : op;
    return with_second(uninterpreted(function, result_width(a), x, y, c),
                       uninterpreted(op | SECOND_RESULT, 1, x, y, c));
}

/* The same, of a conversion whose immediate and op_sel say which bytes it reads and writes. */
static Expr unknown_of_bytes(Expr a, Expr b, Expr c)
{
    const Computation *computation = computation_of(a);
    uint64_t choice = (uint64_t)computation->immediate << 16 |
                      (uint64_t)computation->dst.modifiers << 8 | computation->src[2].modifiers;
    choice &= ~(uint64_t)(MODIFIER_DPP << 8);
    return uninterpreted(computation->form.op | choice << 24, 32, a, b, c);
}

/* V_PK_MOV_B32 is packed, but each half of its result is the low half of one source. */
static Expr low_half_of_each(Expr in)
{
    const Expansion *expansion = expansion_of(in);
    return low_bits(expansion->sources[expansion->is_high_half], expansion->width);
}

/* The meaning of the rows that have none that is exact, or no signature. */
#define UNKNOWN unknown_function(a, b, c)

/* NOLINTNEXTLINE(readability-function-size): it is the table */
Expr meaning_in_row(Op op, Expr a, Expr b, Expr c, Expr exec)
{
    switch (op) {
#define OP(name, signature, encodings, needs, swapped, cycles, meaning) \
    case name:                                                          \
        return meaning;
#include "isa/ops.def"
#undef OP
    default:
        return UNKNOWN;
    }
}
