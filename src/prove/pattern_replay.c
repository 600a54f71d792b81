/* Runs a pattern's counterexample in the evaluator, on a whole wave, and words what it shows. */
#include "prove/pattern_run.h"
#include "rules/synonyms.h"

#include <inttypes.h>

typedef struct Replaying {
    PatternRun *run;
    Solver *solver;
    const Query *query;
    Wave *values; /* by variable */
    uint64_t lanes, exec;
    bool is_real; /* nothing so far rests on an unknown function, or on a fact that is false */
} Replaying;

static uint64_t chosen(const Replaying *replaying, Ref unknown, unsigned lane)
{
    return model_value(replaying->solver, replaying->query, unknown, lane);
}

static bool is_true_of(FactKind kind, uint64_t fact, uint64_t value)
{
    return kind == FACT_KNOWN_ZEROS  ? !(fact & value)
           : kind == FACT_KNOWN_ONES ? !(fact & ~value)
           : kind == FACT_KNOWN_MIN  ? fact <= value
                                     : kind != FACT_KNOWN_MAX || fact >= value;
}

static uint64_t answer(Replaying *replaying, Fact fact, unsigned width)
{
    const PatternRun *run = replaying->run;
    if (fact.kind >= FACT_FEATURE)
        return fact_of_machine(fact, &run->target, run->mode);
    uint64_t value = chosen(replaying, unknown_fact(run, fact, width), 0);
    FOR_EACH_LANE (lane, replaying->exec)
        replaying->is_real &=
            is_true_of(fact.kind, value, wave_at(&replaying->values[fact.subject], lane).value);
    return value;
}

static uint64_t evaluate(Replaying *replaying, const Expression *expression)
{
    const Term *term = expression->term;
    Bits inputs[MAX_TERM_INPUTS] = {0};
    for (unsigned i = 0; i < MAX_TERM_INPUTS; i++)
        if (term->input_widths[i])
            inputs[i].value = answer(replaying, expression->facts[i], term->input_widths[i]);
    return term_evaluate_lane(term, 0, inputs).value;
}

/* What each lane sees of a source: `width` bits, or its own bit of a mask. */
static void read_argument(Replaying *replaying, const Argument *argument, bool is_mask,
                          unsigned width, Wave *wave)
{
    Bits constant = {argument->expression ? evaluate(replaying, argument->expression)
                                          : argument->number};
    FOR_EACH_LANE (lane, replaying->lanes) {
        Bits bits = argument->variable == ABSENT
                        ? constant
                        : wave_at(&replaying->values[argument->variable], lane);
        uint64_t shift = is_mask ? lane : 0;
        wave_set(wave, lane,
                 (Bits){bits.value >> shift & low_mask(width),
                        bits.undefined >> shift & low_mask(width)});
    }
}

static void execute(Replaying *replaying, const Statement *statement)
{
    if (statement->op == COPY) {
        uint8_t result = statement->results[0];
        read_argument(replaying, statement->sources, false, variable_width(replaying->run, result),
                      &replaying->values[result]);
        return;
    }
    const Signature *signature = &operations[statement->op].signature;
    unsigned order;
    const Term *term = statement_term(replaying->run, statement, &order);
    replaying->is_real &= !term_has(term, PRIM_UNKNOWN);
    Wave nodes[term->count];
    for (unsigned i = 0; i < statement->source_count; i++) {
        unsigned input = source_orders[order][i];
        read_argument(replaying, &statement->sources[i], signature->src[i] == TYPE_MASK,
                      term->input_widths[input], &nodes[term->input_nodes[input]]);
    }
    unsigned count = statement->results[1] == ABSENT ? 1 : 2;
    term_evaluate(term, replaying->lanes, (1U << count) - 1, nodes,
                  (WholeWave){nodes, bit_length(replaying->lanes)});
    for (unsigned i = 0; i < count; i++) {
        Wave *result = &replaying->values[statement->results[i]];
        *result = nodes[term->results[i]];
        if (signature->dst[i] == TYPE_MASK) {
            Bits mask = wave_gather_mask(result, replaying->lanes);
            wave_set(result, 0,
                     (Bits){mask.value & replaying->exec, mask.undefined & replaying->exec});
        }
    }
}

/* ---- Words ---- */

static Text word_value(const Replaying *replaying, uint8_t variable, Bits bits)
{
    const PatternRun *run = replaying->run;
    int digits = (int)(variable_width(run, variable) + 3) / 4;
    Buffer words = {.arena = run->graph->arena};
    buffer_format(&words, "%.*s = 0x%0*" PRIx64, TEXT_ARGS(run->pattern->variables[variable].name),
                  digits, bits.value & ~bits.undefined);
    if (bits.undefined)
        buffer_format(&words, ", with the bits 0x%0*" PRIx64 " undefined", digits, bits.undefined);
    return buffer_text(&words);
}

static Text word_inputs(const Replaying *replaying, unsigned lane)
{
    const Pattern *pattern = replaying->run->pattern;
    Buffer words = {.arena = replaying->run->graph->arena};
    bool has_masks = false;
    for (uint8_t i = 0; i < pattern->variable_count; i++) {
        const Variable *variable = &pattern->variables[i];
        has_masks |= variable->type == TYPE_MASK || pattern->wave_size;
        if (variable->statement != ABSENT || !variable->name.length)
            continue;
        buffer_add_string(&words, words.length ? ", " : "");
        buffer_add(&words, word_value(replaying, i, wave_at(&replaying->values[i], lane)));
    }
    if (has_masks)
        buffer_format(&words, ", in lane %u with $exec = %#" PRIx64, lane, replaying->exec);
    return words.length ? buffer_text(&words) : TEXT("none");
}

/* ---- Both sides ---- */

static bool shows_difference(Replaying *replaying, unsigned index, const Wave *old_wave,
                             unsigned lane)
{
    const Statement *root = pattern_root(replaying->run->pattern);
    uint8_t variable = root->results[index];
    Bits old = wave_at(old_wave, lane), new = wave_at(&replaying->values[variable], lane);
    uint64_t cared =
        operations[root->op].signature.dst[index] == TYPE_MASK ? UINT64_C(1) << lane : UINT64_MAX;
    if (!(((old.value ^ new.value) | new.undefined) & ~old.undefined & cared))
        return false;
    replaying->run->refutation =
        (Comparison){VERDICT_DIFFERENT, .before.value = word_value(replaying, variable, old),
                     .after.value = word_value(replaying, variable, new),
                     .inputs = word_inputs(replaying, lane)};
    return true;
}

bool pattern_replay(void *context, Solver *solver, const Query *query)
{
    PatternRun *run = context;
    const Pattern *pattern = run->pattern;
    const Statement *root = pattern_root(pattern);
    unsigned lane = model_lane(solver) % run->graph->wave_size;
    Replaying replaying = {run,
                           solver,
                           query,
                           ARENA_ARRAY(run->graph->arena, Wave, pattern->variable_count),
                           low_mask(run->graph->wave_size),
                           .is_real = true};
    replaying.exec = chosen(&replaying, unknown_exec(run), 0);
    if (operations[root->op].traits & TRAIT_VALU)
        replaying.exec |= UINT64_C(1) << lane;
    for (uint8_t i = 0; i < pattern->variable_count; i++) {
        if (pattern->variables[i].statement != ABSENT)
            continue;
        bool varies = query->has_all_lanes && !pattern->variables[i].is_uniform;
        FOR_EACH_LANE (each, varies ? replaying.lanes : 1)
            wave_set(&replaying.values[i], each,
                     (Bits){chosen(&replaying, unknown_variable(run, i), (unsigned)each)});
    }

    for (unsigned i = 0; i < pattern->matched_count; i++)
        execute(&replaying, &pattern->statements[i]);
    for (unsigned i = 0; i < pattern->condition_count; i++)
        if (!evaluate(&replaying, &pattern->conditions[i]))
            return false;
    Wave before[MAX_RESULTS];
    unsigned count = root->results[1] == ABSENT ? 1 : 2;
    for (unsigned i = 0; i < count; i++)
        before[i] = replaying.values[root->results[i]];
    for (unsigned i = pattern->matched_count; i < pattern->statement_count; i++)
        execute(&replaying, &pattern->statements[i]);
    for (unsigned i = 0; i < count && replaying.is_real; i++)
        if (shows_difference(&replaying, i, &before[i], lane))
            return true;
    return false;
}
