/* The SMT form of each primitive, and of each row's meaning, against the evaluator. */
#include "support/primitives.h"

#include <inttypes.h>

typedef struct Binding {
    Ref unknown;
    uint64_t value;
} Binding;

typedef struct Batch {
    Arena arena;
    Graph *graph;
    VECTOR(Binding) bindings;
    Ref wrong; /* 1 bit: in lane 0, some result is not the evaluator's */
} Batch;

static void begin(Batch *batch)
{
    arena_reset(&batch->arena);
    *batch = (Batch){batch->arena, .wrong = REF_FALSE};
    batch->graph = graph_new(&batch->arena, MAX_LANES);
}

/* The graph would fold a plain constant, with the evaluator itself. */
static Ref hidden_constant(Batch *batch, unsigned width, uint64_t value)
{
    Ref unknown = fresh_unknown(batch->graph, width);
    VECTOR_PUSH(&batch->arena, batch->bindings, ((Binding){unknown, value}));
    return unknown;
}

/* An undefined sign must reach no bit that the evaluator defines, or too much would be proved. */
static void add_case(Batch *batch, const Term *term, uint64_t *random, bool has_undefined_signs)
{
    Graph *graph = batch->graph;
    Bits inputs[MAX_TERM_INPUTS] = {0};
    Symbolic symbols[MAX_TERM_INPUTS] = {0}, results[MAX_TERM_RESULTS];
    for (unsigned i = 0; i < MAX_TERM_INPUTS; i++) {
        unsigned width = term->input_widths[i];
        if (!width)
            continue;
        inputs[i].value = edge_value(random, width);
        symbols[i] = symbolic_defined(graph, hidden_constant(batch, width, inputs[i].value));
        if (has_undefined_signs && (i == 0 || node_is_float(last_node(term)))) {
            inputs[i].undefined = edge_value(random, width) & ~low_mask(width - 1);
            symbols[i].undefined = hidden_constant(batch, width, inputs[i].undefined);
        }
    }
    symbolic_evaluate(graph, term, symbols, results);
    for (unsigned i = 0; i < MAX_TERM_RESULTS && term->results[i]; i++) {
        Bits bits = term_evaluate_lane(term, i, inputs);
        unsigned width = width_of(graph, results[i].value);
        Symbolic expected = {graph_constant(graph, width, bits.value),
                             graph_constant(graph, width, bits.undefined)};
        batch->wrong =
            graph_or(graph, batch->wrong, fails_to_refine(graph, expected, results[i], UINT64_MAX));
    }
}

static bool is_set(Solver *solver, Batch *batch, Ref bit)
{
    Query query = smtlib_query(batch->graph, bit, LOOSE_LANES, &(Cuts){0});
    Buffer text = {.arena = &batch->arena};
    buffer_add(&text, text_before(query.text, TEXT("(check-sat")));
    for (uint32_t i = 0; i < batch->bindings.count; i++) {
        Binding binding = batch->bindings.items[i];
        Buffer name = {.arena = &batch->arena};
        if (smtlib_name(&query, binding.unknown, 0, &name))
            buffer_format(&text, "(assert (= %s (_ bv%" PRIu64 " %u)))\n", buffer_text(&name).start,
                          binding.value, width_of(batch->graph, binding.unknown));
    }
    buffer_add(&text, TEXT("(assert (= " SMTLIB_LANE " (_ bv0 6)))\n(check-sat)\n"));
    return is_satisfiable(solver, buffer_text(&text));
}

static bool agrees(Solver *solver, Batch *batch)
{
    return !is_set(solver, batch, batch->wrong) &&
           is_set(solver, batch, graph_not(batch->graph, batch->wrong));
}

static void each_primitive_is_what_the_evaluator_says(void **state)
{
    const Solver *solver = *state;
    unsigned cases = strcmp(solver->program, "z3") == 0 ? 24 : 3; /* cvc5 is far slower at floats */
    Batch batch = {0};
    uint64_t random = 0;
    for (Primitive primitive = PRIM_UNDEFINE; primitive <= PRIM_FCLASS; primitive++) {
        for (unsigned width = 16; width <= 64 && primitive != PRIM_UNKNOWN; width *= 2) {
            begin(&batch);
            for (unsigned i = 0; i < cases; i++)
                add_case(&batch, term_of_primitive(&batch.arena, &random, primitive, width),
                         &random, i % 4 == 0 && primitive != PRIM_MUL);
            if (!agrees(*state, &batch))
                fail_msg("primitive %u, of %u bits", primitive, width);
        }
    }
    arena_free(&batch.arena);
}

static void a_lane_reads_what_the_other_has(void **state)
{
    Arena arena = {0};
    Graph *graph = graph_new(&arena, MAX_LANES);
    Ref other = graph_constant(graph, 6, 37), lane = graph_lane(graph);
    Ref read = graph_read_lane(graph, graph_binary(graph, PRIM_ADD, lane, lane), other);
    assert_false(
        can_be_set(*state, graph, graph_differ(graph, read, graph_constant(graph, 32, 74)), 0));
    Ref ballot = graph_ballot(graph, graph_field(graph, lane, 1, 1));
    Ref expected = graph_constant(graph, 64, UINT64_C(0xcccccccccccccccc));
    assert_false(can_be_set(*state, graph, graph_differ(graph, ballot, expected), 0));
    assert_true(can_be_set(*state, graph, graph_differ(graph, read, lane), 0));
    arena_free(&arena);
}

/* This also reaches what the graph simplifies, which takes several primitives. */
static void each_row_is_what_the_evaluator_says(void **state)
{
    enum { ROWS_AT_ONCE = 16 };
    const Target target = gpu_named("gfx1100");
    Batch batch = {0};
    uint64_t random = 0;
    for (Op first = 1; first < OP_COUNT; first += ROWS_AT_ONCE) {
        begin(&batch);
        for (Op op = first; op < first + ROWS_AT_ONCE && op < OP_COUNT; op++) {
            if (operations[op].traits & TRAIT_GENERIC)
                continue;
            Computation computation =
                computation_plain(&target, (FpMode){0}, form_for(&target, op, ENCODING_E64));
            const Term *term = meaning_expand(&computation, &batch.arena);
            if (term && !term_has(term, PRIM_UNKNOWN) && !term_has(term, PRIM_READ_LANE))
                add_case(&batch, term, &random, false);
        }
        if (!agrees(*state, &batch))
            fail_msg("a row from %.*s on", TEXT_ARGS(op_name(first)));
    }
    arena_free(&batch.arena);
}

int main(void)
{
    enum { MILLISECONDS = 120000 };
    Arena arena = {0};
    Solver z3 = {"z3", MILLISECONDS, {.arena = &arena}};
    Solver cvc5 = {"cvc5", MILLISECONDS, {.arena = &arena}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_primitive_is_what_the_evaluator_says, &z3),
        cmocka_unit_test_prestate(each_primitive_is_what_the_evaluator_says, &cvc5),
        cmocka_unit_test_prestate(a_lane_reads_what_the_other_has, &z3),
        cmocka_unit_test_prestate(a_lane_reads_what_the_other_has, &cvc5),
        cmocka_unit_test_prestate(each_row_is_what_the_evaluator_says, &z3),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    solver_stop(&z3);
    solver_stop(&cvc5);
    arena_free(&arena);
    return failures;
}
