#include "support/primitives.h"

#include "isa/term/softfloat.h"

uint64_t random_word(uint64_t *state)
{
    return hash_mix(1, hash_mix(0, ++*state));
}

uint64_t edge_value(uint64_t *state, unsigned width)
{
    uint64_t run = low_mask((unsigned)(random_word(state) % 65)), any = random_word(state);
    unsigned format = width == 16 || width == 64 ? width : 32, point = float_fraction_bits(format);
    uint64_t sign = any & float_sign(format);
    const uint64_t choices[] = {any % 33,
                                -(any % 33),
                                run,
                                ~run,
                                run + 1,
                                run << any % 64,
                                any & run,
                                any & 0x0f0f0f0f,
                                any,
                                sign | (float_infinity(format) + any % 3 - 1),
                                sign | (float_one(format) + (any % 64 << (point - 2))),
                                sign | (float_one(format) ^ (any & low_mask(point + 4)))};
    return choices[random_word(state) % COUNT_OF(choices)] & low_mask(width);
}

typedef struct Shape {
    unsigned width, arguments[MAX_ARGUMENTS];
    uint64_t parameter;
} Shape;

static Shape shape_of(Primitive primitive, unsigned w, uint64_t any)
{
    unsigned other = 16U << (any >> 8) % 3, part = 1 + (unsigned)(any >> 16) % (w - 1);
    switch (primitive) {
    case PRIM_READ_LANE:
        return (Shape){w, {w, 6}};
    case PRIM_EXTRACT:
        return (Shape){part, {w}, any % (w - part + 1)};
    case PRIM_EXTEND:
        return (Shape){w, {part}};
    case PRIM_CONCAT:
        return (Shape){w, {part, w - part}};
    case PRIM_REVERSE:
    case PRIM_POPCOUNT:
    case PRIM_CLZ:
    case PRIM_FLUSH:
        return (Shape){w, {w}};
    case PRIM_SHL:
    case PRIM_SHR:
        return (Shape){w, {w, any % 2 ? bit_length(w) : other}};
    case PRIM_SELECT:
        return (Shape){w, {w, w, 1}};
    case PRIM_COMPARE:
        return (Shape){1, {w, w}, any % 8};
    case PRIM_FCOMPARE:
        return (Shape){1, {w, w}, any % 16};
    case PRIM_FMA:
        return (Shape){w, {w, w, w}};
    case PRIM_FSCALE:
        return (Shape){w, {w, 32}};
    case PRIM_FMIN:
    case PRIM_FMAX:
        return (Shape){w, {w, w}, (uint64_t[]){0, FLOAT_SIGNALING_NAN, FLOAT_NAN}[any % 3]};
    case PRIM_FROUND:
        return (Shape){w, {w}, any % 4};
    case PRIM_FCONVERT:
        return (Shape){w, {other == w ? 16U << (w == 16) : other}, any % 2};
    case PRIM_FROM_INT:
    case PRIM_TO_INT:
        return (Shape){w, {other}};
    case PRIM_FEXPONENT:
        return (Shape){32, {w}};
    case PRIM_FCLASS:
        return (Shape){1, {w, other}};
    default:
        return (Shape){w, {w, w}};
    }
}

const Term *term_of_primitive(Arena *arena, uint64_t *random, Primitive primitive, unsigned width)
{
    static const uint64_t may_be_signed = UINT64_C(1) << PRIM_EXTEND | UINT64_C(1) << PRIM_SHR |
                                          UINT64_C(1) << PRIM_MIN | UINT64_C(1) << PRIM_MAX |
                                          UINT64_C(1) << PRIM_COMPARE |
                                          UINT64_C(1) << PRIM_FROM_INT | UINT64_C(1) << PRIM_TO_INT;
    Shape shape = shape_of(primitive, width, random_word(random));
    Node *nodes = ARENA_ARRAY(arena, Node, MAX_ARGUMENTS + 2);
    Term *term = ARENA_NEW(arena, Term);
    *term = (Term){nodes, 1, .primitives = UINT64_C(1) << primitive | 1U << PRIM_INPUT};
    Node last = {.primitive = (uint8_t)primitive,
                 .width = (uint8_t)shape.width,
                 .x_width = (uint8_t)shape.arguments[0],
                 .is_signed = may_be_signed >> primitive & random_word(random) & 1,
                 .needed_by = 1,
                 .parameter = shape.parameter};
    for (unsigned i = 0; i < MAX_ARGUMENTS && shape.arguments[i]; i++) {
        term->inputs |= 1U << i;
        term->input_widths[i] = (uint8_t)shape.arguments[i];
        last.args[i] = term->input_nodes[i] = (NodeId)term->count;
        nodes[term->count++] =
            (Node){PRIM_INPUT, term->input_widths[i], .needed_by = 1, .parameter = i};
    }
    term->results[0] = (NodeId)term->count;
    nodes[term->count++] = last;
    return term;
}

Symbolic symbolic_result(Graph *graph, const Term *term, const Symbolic inputs[])
{
    Symbolic results[MAX_TERM_RESULTS];
    symbolic_evaluate(graph, term, inputs, results);
    return results[0];
}

Ref fresh_unknown(Graph *graph, unsigned width)
{
    uint32_t key = graph->vertices.count;
    return graph_unknown(graph, KEY_OF(key), width, OWN_IN_EACH_LANE);
}

bool is_satisfiable(Solver *solver, Text query)
{
    Answer answer = solver_check(solver, query);
    if (answer == ANSWER_TIMEOUT)
        fail_msg("%s does not answer\n%.*s", solver->program, TEXT_ARGS(query));
    if (answer == ANSWER_NONE)
        fail_msg("%s", solver_failure(solver, solver->reply.arena));
    return answer == ANSWER_SAT;
}

bool can_be_set(Solver *solver, const Graph *graph, Ref bit, unsigned looseness)
{
    return is_satisfiable(solver, smtlib_query(graph, bit, looseness, &(Cuts){0}).text);
}
