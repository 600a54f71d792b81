#include "prove/pattern_run.h"

#include "prove/symbolic.h"
#include "rewrite/rewrite.h"
#include "rules/synonyms.h"

typedef struct Running {
    PatternRun *run;
    Graph *graph;
    Symbolic values[MAX_VARIABLES];
    Ref is_active;
} Running;

unsigned variable_width(const PatternRun *run, uint8_t variable)
{
    return type_bits(&run->target, run->pattern->variables[variable].type);
}

const Term *statement_term(const PatternRun *run, const Statement *statement, unsigned *order)
{
    Op op = op_on_target(&run->target, statement, order);
    Computation computation =
        computation_plain(&run->target, run->mode, draft_form(&run->target, op));
    computation.clamp = statement->clamp;
    computation.omod = statement->omod;
    for (unsigned i = 0; i < statement->source_count; i++)
        computation.src[source_orders[*order][i]].modifiers = statement->sources[i].modifiers;
    return meaning_of(run->terms, &computation);
}

Ref unknown_fact(const PatternRun *run, Fact fact, unsigned width)
{
    bool is_uniform =
        fact.kind != FACT_CONSTANT || run->pattern->variables[fact.subject].is_uniform;
    return graph_unknown(run->graph, KEY_OF(fact), width,
                         is_uniform ? SAME_IN_ALL_LANES : OWN_IN_EACH_LANE);
}

Ref unknown_variable(const PatternRun *run, uint8_t variable)
{
    return unknown_fact(run, (Fact){FACT_CONSTANT, variable}, variable_width(run, variable));
}

Ref unknown_exec(const PatternRun *run)
{
    return graph_unknown(run->graph, TEXT("exec"), run->graph->wave_size, SAME_IN_ALL_LANES);
}

/* ---- Expressions ---- */

/* A fact about a value may be anything that is true of it. */
static Ref is_true_of(Graph *graph, FactKind kind, Ref fact, Ref value)
{
    switch (kind) {
    case FACT_KNOWN_ZEROS:
        return graph_not(graph, graph_nonzero(graph, graph_and(graph, fact, value)));
    case FACT_KNOWN_ONES:
        return is_true_of(graph, FACT_KNOWN_ZEROS, fact, graph_not(graph, value));
    case FACT_KNOWN_MIN:
        return graph_compare(graph, RELATION_LESS | RELATION_EQUAL, fact, value);
    case FACT_KNOWN_MAX:
        return graph_compare(graph, RELATION_GREATER | RELATION_EQUAL, fact, value);
    default:
        return REF_TRUE;
    }
}

static Ref answer(Running *running, Fact fact, unsigned width)
{
    PatternRun *run = running->run;
    if (fact.kind >= FACT_FEATURE)
        return graph_constant(running->graph, width,
                              fact_of_machine(fact, &run->target, run->mode));
    Ref unknown = unknown_fact(run, fact, width), value = running->values[fact.subject].value;
    run->holds = graph_and(running->graph, run->holds,
                           is_true_of(running->graph, fact.kind, unknown, value));
    return unknown;
}

static Symbolic evaluate(Running *running, const Expression *expression)
{
    const Term *term = expression->term;
    Symbolic inputs[MAX_TERM_INPUTS], results[MAX_TERM_RESULTS];
    for (unsigned i = 0; i < MAX_TERM_INPUTS; i++)
        if (term->input_widths[i])
            inputs[i] = symbolic_defined(
                running->graph, answer(running, expression->facts[i], term->input_widths[i]));
    symbolic_evaluate(running->graph, term, inputs, results);
    return results[0];
}

/* ---- Statements ---- */

static Symbolic argument_value(Running *running, const Argument *argument)
{
    if (argument->variable != ABSENT)
        return running->values[argument->variable];
    return argument->expression
               ? evaluate(running, argument->expression)
               : symbolic_defined(running->graph,
                                  graph_constant(running->graph, 64, argument->number));
}

/* A compare and a carry clear the bits of inactive lanes. */
static Symbolic ballot(const Running *running, Symbolic bit)
{
    Graph *graph = running->graph;
    return (Symbolic){graph_ballot(graph, graph_and(graph, bit.value, running->is_active)),
                      graph_ballot(graph, graph_and(graph, bit.undefined, running->is_active))};
}

static void execute(Running *running, const Statement *statement)
{
    Graph *graph = running->graph;
    if (statement->op == COPY) {
        running->values[statement->results[0]] =
            symbolic_field(graph, argument_value(running, statement->sources), 0,
                           variable_width(running->run, statement->results[0]));
        return;
    }
    const Signature *signature = &operations[statement->op].signature;
    unsigned order;
    const Term *term = statement_term(running->run, statement, &order);
    Symbolic inputs[MAX_SOURCES], results[MAX_TERM_RESULTS];
    for (unsigned i = 0; i < statement->source_count; i++) {
        unsigned input = source_orders[order][i];
        Symbolic value = argument_value(running, &statement->sources[i]);
        if (term->input_widths[input])
            inputs[input] = signature->src[i] == TYPE_MASK
                                ? symbolic_own_bit(graph, value)
                                : symbolic_field(graph, value, 0, term->input_widths[input]);
    }
    symbolic_evaluate(graph, term, inputs, results);
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        if (statement->results[i] != ABSENT)
            running->values[statement->results[i]] =
                signature->dst[i] == TYPE_MASK ? ballot(running, results[i]) : results[i];
}

/* Of a vector root, only the active lanes count. Commit sees to the other bits of a mask. */
static Ref differs(const Running *running, const Symbolic before[MAX_RESULTS])
{
    Graph *graph = running->graph;
    const Statement *root = pattern_root(running->run->pattern);
    Ref any = REF_FALSE;
    for (unsigned i = 0; i < MAX_RESULTS && root->results[i] != ABSENT; i++) {
        Symbolic old = before[i], new = running->values[root->results[i]];
        if (operations[root->op].signature.dst[i] == TYPE_MASK) {
            old = symbolic_own_bit(graph, old);
            new = symbolic_own_bit(graph, new);
        }
        any = graph_or(graph, any, fails_to_refine(graph, old, new, UINT64_MAX));
    }
    return operations[root->op].traits & TRAIT_VALU ? graph_and(graph, any, running->is_active)
                                                    : any;
}

void pattern_run(PatternRun *run)
{
    const Pattern *pattern = run->pattern;
    const Statement *root = pattern_root(pattern);
    Graph *graph = run->graph;
    Running running = {run, graph, .is_active = graph_own_bit(graph, unknown_exec(run))};
    bool is_query = pattern_is_query(pattern);
    run->holds = REF_TRUE;
    run->fails = REF_FALSE;
    for (uint8_t i = 0; i < pattern->variable_count; i++)
        if (pattern->variables[i].statement == ABSENT || is_query)
            running.values[i] = symbolic_defined(graph, unknown_variable(run, i));
    for (unsigned i = 0; i < pattern->matched_count && !is_query; i++)
        execute(&running, &pattern->statements[i]);
    for (unsigned i = 0; i < pattern->condition_count; i++) {
        Ref holds = evaluate(&running, &pattern->conditions[i]).value;
        run->holds = graph_and(graph, run->holds, holds);
    }
    if (is_query)
        return;

    Symbolic before[MAX_RESULTS] = {0};
    for (unsigned i = 0; i < MAX_RESULTS && root->results[i] != ABSENT; i++)
        before[i] = running.values[root->results[i]];
    for (unsigned i = pattern->matched_count; i < pattern->statement_count; i++)
        execute(&running, &pattern->statements[i]);
    run->fails = graph_and(graph, run->holds, differs(&running, before));
}
