#include "isa/term/build.h"

#include <assert.h>

/* ---- Nodes ---- */

static Expr expr_at(TermBuilder *builder, unsigned id)
{
    return (Expr){builder, (NodeId)id, builder->nodes[id].width};
}

static const Node *node_of(Expr x)
{
    return &x.builder->nodes[x.id];
}

static bool is_constant(Expr x, uint64_t value)
{
    return node_of(x)->primitive == PRIM_CONSTANT && node_of(x)->parameter == value;
}

static Node folded(const TermBuilder *builder, Node node)
{
    uint64_t args[MAX_ARGUMENTS], value;
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
        if (builder->nodes[node.args[i]].primitive != PRIM_CONSTANT)
            return node;
        args[i] = builder->nodes[node.args[i]].parameter;
    }
    return node_fold(&node, args, &value) ? (Node){.width = node.width, .parameter = value} : node;
}

static Expr intern(TermBuilder *builder, Node node)
{
    assert(node.width >= 1 && node.width <= 64);
    node.x_width = builder->nodes[node.args[0]].width;
    node = folded(builder, node);
    for (unsigned id = 1; id < builder->count; id++)
        if (!memcmp(&builder->nodes[id], &node, sizeof node))
            return expr_at(builder, id);
    builder->has_overflowed |= builder->count == MAX_NODES;
    if (builder->has_overflowed)
        return (Expr){builder, NO_NODE, node.width};
    builder->nodes[builder->count] = node;
    return expr_at(builder, builder->count++);
}

/* The arguments after `x` are designators of the node's other fields. */
#define NODE(its_primitive, its_width, x, ...)                        \
    intern((x).builder, (Node){.primitive = (uint8_t)(its_primitive), \
                               .width = (uint8_t)(its_width),         \
                               .args[0] = (x).id,                     \
                               __VA_ARGS__})

static Expr leaf(Expr in, Primitive primitive, unsigned width, uint64_t parameter)
{
    return NODE(primitive, width, expr_at(in.builder, NO_NODE), .parameter = parameter);
}

static Expr binary(Primitive primitive, Signedness signedness, Expr x, Expr y)
{
    assert(x.width == y.width);
    return NODE(primitive, x.width, x, .args[1] = y.id, .is_signed = signedness);
}

/* For a primitive that commutes, and has this identity element. */
static Expr monoid(Primitive primitive, uint64_t identity, Expr x, Expr y)
{
    if (is_constant(y, identity))
        return x;
    return is_constant(x, identity) ? y : binary(primitive, UNSIGNED, x, y);
}

/* ---- Terms ---- */

Expr term_begin(TermBuilder *builder)
{
    builder->nodes[NO_NODE] = (Node){0};
    builder->count = 1;
    builder->has_overflowed = false;
    return expr_at(builder, NO_NODE);
}

/* Returns how many nodes are needed, with NO_NODE. */
static unsigned mark_needed(TermBuilder *builder, const Expr results[MAX_TERM_RESULTS])
{
    unsigned count = 1;
    for (unsigned i = 0; i < MAX_TERM_RESULTS; i++)
        builder->nodes[results[i].id].needed_by |= (uint8_t)(1 << i);
    for (const Node *node = &builder->nodes[builder->count - 1]; node != builder->nodes; node--) {
        count += node->needed_by != 0;
        if (node->needed_by && node->primitive == PRIM_READ_LANE)
            builder->nodes[node->args[0]].needed_by |= NEEDED_BY_OTHER_LANES;
        for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
            builder->nodes[node->args[i]].needed_by |= node->needed_by;
    }
    return count;
}

const Term *term_finish(TermBuilder *builder, const Expr results[MAX_TERM_RESULTS], Arena *arena)
{
    if (builder->has_overflowed)
        return NULL;
    Term *term = ARENA_NEW(arena, Term);
    Node *nodes = ARENA_ARRAY(arena, Node, mark_needed(builder, results));
    NodeId places[MAX_NODES] = {NO_NODE};
    term->nodes = nodes;
    term->count = 1;
    for (unsigned id = 1; id < builder->count; id++) {
        Node node = builder->nodes[id];
        if (!node.needed_by)
            continue;
        for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
            node.args[i] = places[node.args[i]];
        if (node.primitive == PRIM_INPUT) {
            assert(!term->input_widths[node.parameter]);
            term->input_widths[node.parameter] = node.width;
            term->input_nodes[node.parameter] = (NodeId)term->count;
            term->inputs |= UINT32_C(1) << node.parameter;
        }
        term->primitives |= UINT64_C(1) << node.primitive;
        places[id] = (NodeId)term->count;
        nodes[term->count++] = node;
    }
    for (unsigned i = 0; i < MAX_TERM_RESULTS; i++)
        term->results[i] = places[results[i].id];
    return term;
}

/* ---- Leaves, lanes and what is not known ---- */

Expr constant(Expr in, unsigned width, uint64_t value)
{
    return leaf(in, PRIM_CONSTANT, width, value & low_mask(width));
}

Expr like(Expr x, uint64_t value)
{
    return constant(x, x.width, value);
}

Expr input(Expr in, unsigned width, unsigned number)
{
    assert(number < MAX_TERM_INPUTS);
    return leaf(in, PRIM_INPUT, width, number);
}

Expr lane_number(Expr in)
{
    return leaf(in, PRIM_LANE, 32, 0);
}

Expr read_lane(Expr x, Expr lane)
{
    return NODE(PRIM_READ_LANE, x.width, x, .args[1] = zext(lane, 6).id);
}

Expr undefine(Expr x, Expr bits)
{
    return is_constant(bits, 0) ? x : binary(PRIM_UNDEFINE, UNSIGNED, x, bits);
}

Expr uninterpreted(uint64_t function, unsigned width, Expr x, Expr y, Expr z)
{
    return NODE(PRIM_UNKNOWN, width, x, .args[1] = y.id, .args[2] = z.id, .parameter = function);
}

/* ---- Bits ---- */

/* Takes the field from the innermost value that has all of it. */
Expr field(Expr x, unsigned offset, unsigned width)
{
    assert(offset + width <= x.width);
    while (width != x.width) {
        const Node *node = node_of(x);
        bool keeps_x = node->primitive == PRIM_EXTEND || node->primitive == PRIM_CONCAT;
        if (node->primitive == PRIM_EXTRACT || (keeps_x && offset + width <= node->x_width)) {
            offset += (unsigned)node->parameter;
            x = expr_at(x.builder, node->args[0]);
        } else if (node->primitive == PRIM_CONCAT && offset >= node->x_width) {
            offset -= node->x_width;
            x = expr_at(x.builder, node->args[1]);
        } else {
            return NODE(PRIM_EXTRACT, width, x, .parameter = offset);
        }
    }
    return x;
}

Expr low_bits(Expr x, unsigned width)
{
    return field(x, 0, width);
}

Expr high_half(Expr x)
{
    return field(x, x.width / 2U, x.width / 2U);
}

Expr sign_bit(Expr x)
{
    return field(x, x.width - 1U, 1);
}

Expr resize(Signedness signedness, Expr x, unsigned width)
{
    return width <= x.width ? low_bits(x, width)
                            : NODE(PRIM_EXTEND, width, x, .is_signed = signedness);
}

Expr zext(Expr x, unsigned width)
{
    return resize(UNSIGNED, x, width);
}

Expr sext(Expr x, unsigned width)
{
    return resize(SIGNED, x, width);
}

Expr concat(Expr high, Expr low)
{
    return NODE(PRIM_CONCAT, high.width + low.width, low, .args[1] = high.id);
}

Expr reverse(Expr x)
{
    return NODE(PRIM_REVERSE, x.width, x, );
}

Expr and(Expr x, Expr y)
{
    return monoid(PRIM_AND, low_mask(x.width), x, y);
}

Expr or(Expr x, Expr y)
{
    return monoid(PRIM_OR, 0, x, y);
}

Expr xor(Expr x, Expr y)
{
    return monoid(PRIM_XOR, 0, x, y);
}

Expr not(Expr x)
{
    return xor(x, like(x, UINT64_MAX));
}

static Expr shift(Primitive primitive, Signedness signedness, Expr x, Expr count)
{
    if (is_constant(count, 0))
        return x;
    return NODE(primitive, x.width, x, .args[1] = count.id, .is_signed = signedness);
}

Expr shl(Expr x, Expr count)
{
    return shift(PRIM_SHL, UNSIGNED, x, count);
}

Expr lshr(Expr x, Expr count)
{
    return shift(PRIM_SHR, UNSIGNED, x, count);
}

Expr ashr(Expr x, Expr count)
{
    return shift(PRIM_SHR, SIGNED, x, count);
}

Expr choose(Expr condition, Expr if_set, Expr if_clear)
{
    assert(condition.width == 1 && if_set.width == if_clear.width);
    if (node_of(condition)->primitive == PRIM_CONSTANT)
        return node_of(condition)->parameter ? if_set : if_clear;
    return NODE(PRIM_SELECT, if_set.width, if_set, .args[1] = if_clear.id, .args[2] = condition.id);
}

/* ---- Integers ---- */

Expr add(Expr x, Expr y)
{
    return monoid(PRIM_ADD, 0, x, y);
}

Expr sub(Expr x, Expr y)
{
    return binary(PRIM_SUB, UNSIGNED, x, y);
}

Expr mul(Expr x, Expr y)
{
    return monoid(PRIM_MUL, 1, x, y);
}

Expr umin(Expr x, Expr y)
{
    return binary(PRIM_MIN, UNSIGNED, x, y);
}

Expr umax(Expr x, Expr y)
{
    return binary(PRIM_MAX, UNSIGNED, x, y);
}

Expr smin(Expr x, Expr y)
{
    return binary(PRIM_MIN, SIGNED, x, y);
}

Expr smax(Expr x, Expr y)
{
    return binary(PRIM_MAX, SIGNED, x, y);
}

Expr compare(Signedness signedness, unsigned relations, Expr x, Expr y)
{
    assert(x.width == y.width);
    return NODE(PRIM_COMPARE, 1, x, .args[1] = y.id, .is_signed = signedness,
                .parameter = relations);
}

Expr equal(Expr x, Expr y)
{
    return compare(UNSIGNED, RELATION_EQUAL, x, y);
}

Expr below(Expr x, Expr y)
{
    return compare(UNSIGNED, RELATION_LESS, x, y);
}

Expr nonzero(Expr x)
{
    return compare(UNSIGNED, RELATION_LESS | RELATION_GREATER, x, like(x, 0));
}

Expr popcount(Expr x)
{
    return NODE(PRIM_POPCOUNT, x.width, x, );
}

Expr clz(Expr x)
{
    return NODE(PRIM_CLZ, x.width, x, );
}

/* ---- Floats ---- */

Expr fp_flush(Expr x)
{
    return node_of(x)->primitive == PRIM_FLUSH ? x : NODE(PRIM_FLUSH, x.width, x, );
}

Expr fp_add(Expr x, Expr y)
{
    return binary(PRIM_FADD, UNSIGNED, x, y);
}

Expr fp_mul(Expr x, Expr y)
{
    return binary(PRIM_FMUL, UNSIGNED, x, y);
}

Expr fp_fma(Expr x, Expr y, Expr z)
{
    assert(x.width == y.width && x.width == z.width);
    return NODE(PRIM_FMA, x.width, x, .args[1] = y.id, .args[2] = z.id);
}

Expr fp_scale(Expr x, Expr power)
{
    return NODE(PRIM_FSCALE, x.width, x, .args[1] = sext(power, 32).id);
}

Expr fp_min(unsigned winning_nans, Expr x, Expr y)
{
    return NODE(PRIM_FMIN, x.width, x, .args[1] = y.id, .parameter = winning_nans);
}

Expr fp_max(unsigned winning_nans, Expr x, Expr y)
{
    return NODE(PRIM_FMAX, x.width, x, .args[1] = y.id, .parameter = winning_nans);
}

Expr fp_round(Rounding rounding, Expr x)
{
    return NODE(PRIM_FROUND, x.width, x, .parameter = rounding);
}

Expr fp_convert(Rounding rounding, Expr x, unsigned width)
{
    return NODE(PRIM_FCONVERT, width, x, .parameter = rounding);
}

Expr fp_from_int(Signedness signedness, Expr x, unsigned width)
{
    return NODE(PRIM_FROM_INT, width, x, .is_signed = signedness);
}

Expr fp_to_int(Signedness signedness, Expr x, unsigned width)
{
    return NODE(PRIM_TO_INT, width, x, .is_signed = signedness);
}

Expr fp_exponent(Expr x)
{
    return NODE(PRIM_FEXPONENT, 32, x, );
}

Expr fp_compare(unsigned relations, Expr x, Expr y)
{
    return NODE(PRIM_FCOMPARE, 1, x, .args[1] = y.id, .parameter = relations);
}

Expr fp_class(Expr x, Expr classes)
{
    return NODE(PRIM_FCLASS, 1, x, .args[1] = classes.id);
}

Expr fp_is(unsigned classes, Expr x)
{
    return fp_class(x, constant(x, 16, classes));
}
