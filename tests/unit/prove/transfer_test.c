/* The transfer function of each analysis, for every primitive. The solver proves that a fact which
 * it derives holds for all values of the arguments. The facts that it starts from are sampled. */
#include "analysis/demanded.h"
#include "analysis/provenance.h"
#include "prove/slice_run.h"
#include "support/primitives.h"

#include <stdlib.h>

typedef struct Trial {
    uint64_t random;
    Graph *graph;
    const Term *term;
    Symbolic inputs[MAX_ARGUMENTS];
    unsigned findings; /* an analysis that never found anything out would pass */
} Trial;

/* 1 bit: what the analysis says of the term is false. */
typedef Ref Claim(Trial *trial);

static void prove_for_every_primitive(Solver *solver, Claim *claim)
{
    enum { SAMPLES = 12 };
    static const unsigned widths[] = {4, 8, 16, 32, 64};
    Arena arena = {0};
    Trial trial = {0};
    for (Primitive primitive = PRIM_READ_LANE; primitive <= PRIM_FCLASS; primitive++) {
        /* A solver cannot bound a wide product in any reasonable time. */
        size_t end = primitive == PRIM_MUL ? 2 : COUNT_OF(widths);
        for (size_t i = primitive >= PRIM_FLUSH ? 2 : 0; i < end; i++) {
            arena_reset(&arena);
            Graph *graph = trial.graph = graph_new(&arena, MAX_LANES);
            Ref fails = REF_FALSE;
            for (unsigned sample = 0; sample < SAMPLES; sample++) {
                trial.term = term_of_primitive(&arena, &trial.random, primitive, widths[i]);
                for (unsigned j = 0; trial.term->inputs >> j; j++)
                    trial.inputs[j] =
                        symbolic_defined(graph, fresh_unknown(graph, trial.term->input_widths[j]));
                fails = graph_or(graph, fails, claim(&trial));
            }
            if (can_be_set(solver, graph, fails, primitive >= PRIM_FLUSH ? LOOSE_ARITHMETIC : 0))
                fail_msg("primitive %u, of %u bits", primitive, widths[i]);
        }
    }
    assert_true(trial.findings > 100);
    arena_free(&arena);
}

static Ref number_like(const Trial *trial, Ref x, uint64_t value)
{
    return graph_constant(trial->graph, width_of(trial->graph, x), value);
}

static Ref masked(const Trial *trial, Ref x, uint64_t mask)
{
    return graph_and(trial->graph, x, number_like(trial, x, mask));
}

static ConstantSources make_some_constant(Trial *trial, unsigned but)
{
    ConstantSources constants = {0};
    for (unsigned i = 0; trial->term->inputs >> i; i++) {
        if (i == but || random_word(&trial->random) % 4 == 0)
            continue;
        set_constant_source(&constants, i,
                            edge_value(&trial->random, trial->term->input_widths[i]));
        trial->inputs[i].value = number_like(trial, trial->inputs[i].value, constants.values[i]);
    }
    return constants;
}

/* ---- Known bits and ranges ---- */

static Known some_fact(uint64_t *random, unsigned width)
{
    uint64_t value = edge_value(random, width);
    Known known = known_constant(width, value);
    for (uint64_t others = random_word(random) % 4; others; others--) {
        uint64_t other =
            random_word(random) % 2 ? value + random_word(random) % 8 : edge_value(random, width);
        known = known_join(known, known_constant(width, other));
    }
    return known;
}

static Ref known_is_false(Trial *trial)
{
    Graph *graph = trial->graph;
    Known facts[MAX_ARGUMENTS];
    Ref given = REF_TRUE;
    for (unsigned i = 0; trial->term->inputs >> i; i++) {
        facts[i] = some_fact(&trial->random, trial->term->input_widths[i]);
        given = graph_and(graph, given, known_holds(graph, &facts[i], trial->inputs[i].value));
    }
    Known known = known_of_term(trial->term, facts);
    trial->findings += !known_is_nothing(&known) && !known_is_constant(known);
    Symbolic result = symbolic_result(graph, trial->term, trial->inputs);
    Ref fails =
        graph_or(graph, graph_not(graph, known_holds(graph, &known, result.value)),
                 graph_nonzero(graph, masked(trial, result.undefined, known.zeros | known.ones)));
    return graph_and(graph, given, fails);
}

static void known_bits_and_ranges_hold(void **state)
{
    prove_for_every_primitive(*state, known_is_false);
}

/* ---- Demanded bits ---- */

static Ref undemanded_bit_matters(Trial *trial)
{
    Graph *graph = trial->graph;
    unsigned index = (unsigned)(random_word(&trial->random) % count_ones(trial->term->inputs));
    ConstantSources constants = make_some_constant(trial, index);
    uint64_t wanted[MAX_TERM_RESULTS] = {edge_value(&trial->random, last_node(trial->term)->width)};
    uint64_t demanded = demanded_of_input(trial->term, &constants, wanted, index);
    unsigned width = trial->term->input_widths[index];
    trial->findings += demanded && demanded != low_mask(width);

    Symbolic before = symbolic_result(graph, trial->term, trial->inputs);
    trial->inputs[index].value =
        graph_binary(graph, PRIM_XOR, trial->inputs[index].value,
                     masked(trial, fresh_unknown(graph, width), ~demanded));
    return fails_to_refine(graph, before, symbolic_result(graph, trial->term, trial->inputs),
                           wanted[0]);
}

static void undemanded_bits_change_nothing_wanted(void **state)
{
    prove_for_every_primitive(*state, undemanded_bit_matters);
}

/* ---- Provenance ---- */

static Ref copied_bits(const Trial *trial, BitCopy copy)
{
    Graph *graph = trial->graph;
    Ref input = graph_resize(graph, UNSIGNED, trial->inputs[copy.input].value, 64);
    Ref moved = copy.is_sign ? graph_resize(graph, SIGNED,
                                            graph_field(graph, input, (unsigned)copy.shift, 1), 64)
                             : graph_binary(graph, copy.shift < 0 ? PRIM_SHL : PRIM_SHR, input,
                                            graph_constant(graph, 64, (uint64_t)abs(copy.shift)));
    return masked(trial, moved, copy.mask);
}

static Ref provenance_is_false(Trial *trial)
{
    Graph *graph = trial->graph;
    ConstantSources constants = make_some_constant(trial, random_word(&trial->random) % 4 / 3);
    unsigned width = last_node(trial->term)->width;
    uint64_t wanted =
        random_word(&trial->random) % 2 ? UINT64_MAX : edge_value(&trial->random, width);
    Provenance provenance;
    if (!provenance_of(trial->term, &constants, wanted, &provenance))
        return REF_FALSE;
    trial->findings += provenance.count > 0;
    Ref value = graph_constant(graph, 64, provenance.ones);
    for (unsigned i = 0; i < provenance.count; i++)
        value = graph_or(graph, value, copied_bits(trial, provenance.copies[i]));
    Symbolic said = {graph_resize(graph, UNSIGNED, value, width),
                     graph_constant(graph, width, provenance.undefined)};
    Symbolic result = symbolic_result(graph, trial->term, trial->inputs);
    return graph_or(graph, fails_to_refine(graph, said, result, wanted),
                    fails_to_refine(graph, result, said, wanted));
}

static void bits_come_from_where_they_are_said_to(void **state)
{
    prove_for_every_primitive(*state, provenance_is_false);
}

int main(void)
{
    enum { MILLISECONDS = 120000 };
    Arena arena = {0};
    Solver z3 = {"z3", MILLISECONDS, {.arena = &arena}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(known_bits_and_ranges_hold, &z3),
        cmocka_unit_test_prestate(undemanded_bits_change_nothing_wanted, &z3),
        cmocka_unit_test_prestate(bits_come_from_where_they_are_said_to, &z3),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    solver_stop(&z3);
    arena_free(&arena);
    return failures;
}
