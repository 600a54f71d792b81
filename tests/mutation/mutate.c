/* Measures how many mistakes the equivalence check catches. Reads MIR from standard input, breaks
 * each function in a few ways, one at a time, and compares it with the original.
 *
 * Many changes alter no result. Whether one that was missed does is settled by a far longer check
 * from another seed. Fails unless 95% of those that alter a result were caught.
 *
 * With a solver, each mutant also goes to the prover. It then fails if one that alters a result is
 * proved, or unless half of those that the check lets through are proved or refuted.
 *
 *   mutate CPU MUTANTS_PER_FUNCTION RUNS_OF_THE_LONG_CHECK [SOLVER] */
#include "base/bits.h"
#include "interp/equiv.h"
#include "mir/mir.h"
#include "prove/prover.h"

#include <stdio.h>
#include <stdlib.h>

enum { REQUIRED_PERCENT = 95, ATTEMPTS = 200, SOLVER_MILLISECONDS = 2000 };

/* Breaks the instruction, by way of source `index`. False if it cannot be broken in this way. */
typedef bool Mutation(Inst *inst, unsigned index, uint64_t random);

static bool swap_sources(Inst *inst, unsigned index, uint64_t random)
{
    (void)random;
    const Signature *signature = signature_of(inst);
    if (!index || signature->src[0] != signature->src[index] ||
        same_source(inst->src[0], inst->src[index]))
        return false;
    Operand first = inst->src[0];
    inst->src[0] = inst->src[index];
    inst->src[index] = first;
    return true;
}

static bool change_selection(Inst *inst, unsigned index, uint64_t random)
{
    bool has_result = type_of_result(inst) != TYPE_MASK;
    if (inst->form.encoding != ENCODING_SDWA || index > 1)
        return false;
    Operand *operand = has_result && random / SEL_COUNT % 3 == 0 ? inst->dst : &inst->src[index];
    operand->sel = (uint8_t)((operand->sel + 1 + random % (SEL_COUNT - 1)) % SEL_COUNT);
    return true;
}

static bool drop_modifier(Inst *inst, unsigned index, uint64_t random)
{
    uint8_t *modifiers = &inst->src[index].modifiers;
    if (*modifiers && random % 4)
        *modifiers &= (uint8_t)(*modifiers - 1);
    else if (inst->omod)
        inst->omod = OMOD_NONE;
    else if (inst->clamp)
        inst->clamp = false;
    else
        return false;
    return true;
}

static bool nudge_constant(Inst *inst, unsigned index, uint64_t random)
{
    Operand *source = &inst->src[index];
    if (!is_immediate(*source))
        return false;
    source->value = (int64_t)((uint64_t)source->value + (random % 2 ? 1 : UINT64_MAX));
    return true;
}

typedef struct Tally {
    const char *name;
    Mutation *mutation;
    unsigned made, caught, missed;
} Tally;

typedef struct Campaign {
    MirReader *reader;
    Arena functions, scratch;
    unsigned long_runs;
    uint64_t random;
    Prover prover;
    unsigned wrongly_proved;
    unsigned let_through[VERDICT_NOT_JUDGED + 1]; /* by what the prover says of them */
} Campaign;

static uint64_t next_random(Campaign *campaign)
{
    return (campaign->random = hash_mix(campaign->random, 1)) >> 16;
}

static bool differs(Campaign *campaign, const Function *a, const Function *b, EquivOptions options)
{
    arena_reset(&campaign->scratch);
    return equiv_compare(&campaign->scratch, a, b, options).verdict == VERDICT_DIFFERENT;
}

static void print_mutant(Campaign *campaign, const char *verdict, const Tally *tally,
                         const Inst *inst)
{
    const Function *mutant = inst->block->function;
    Buffer text = {.arena = &campaign->functions};
    mir_print_inst(&text, mutant, inst);
    printf("%s in %.*s, %s: %s\n", verdict, TEXT_ARGS(mutant->name), tally->name,
           buffer_text(&text).start);
}

static void judge(Campaign *campaign, Tally *tally, const Function *original, const Inst *inst)
{
    const Function *mutant = inst->block->function;
    bool is_caught = differs(campaign, original, mutant, (EquivOptions){0});
    bool is_missed =
        !is_caught && differs(campaign, original, mutant, (EquivOptions){1, campaign->long_runs});
    tally->made++;
    tally->caught += is_caught;
    tally->missed += is_missed;
    if (is_missed)
        print_mutant(campaign, "missed", tally, inst);
    if (!campaign->prover.solver.program)
        return;
    Comparison comparison = prove_functions(&campaign->prover, original, mutant, (EquivOptions){0});
    Verdict proof = comparison.verdict;
    campaign->let_through[proof] += !is_caught;
    if (!is_caught && proof == VERDICT_NOT_JUDGED)
        print_mutant(
            campaign,
            arena_format(&campaign->functions, "not proved (%.*s)", TEXT_ARGS(comparison.reason)),
            tally, inst);
    if (proof == VERDICT_SAME && (is_caught || is_missed)) {
        campaign->wrongly_proved++;
        print_mutant(campaign, "wrongly proved", tally, inst);
    }
}

/* Neither judge reads a use list, so operands may be changed in place and put back. */
static bool try_mutant(Campaign *campaign, Tally *tally, const Function *original, Inst *inst)
{
    const Inst saved = *inst;
    Operand operands[MAX_RESULTS + MAX_SOURCES];
    size_t size = sizeof(Operand) * (inst->dst_count + inst->src_count);
    memcpy(operands, inst->dst, size);
    unsigned index = (unsigned)(next_random(campaign) % inst->src_count);
    if (!tally->mutation(inst, index, next_random(campaign)))
        return false;

    judge(campaign, tally, original, inst);
    *inst = saved;
    memcpy(inst->dst, operands, size);
    return true;
}

static void mutate_function(Campaign *campaign, const Document *document, Tally *tally)
{
    arena_reset(&campaign->functions);
    const Function *original = mir_parse_function(campaign->reader, document, &campaign->functions);
    const Function *mutant = mir_parse_function(campaign->reader, document, &campaign->functions);
    if (!original || !mutant)
        return;
    VECTOR(Inst *) targets = {0};
    FOR_EACH_BLOCK (block, mutant)
        FOR_EACH_INST (inst, block)
            if (!has_trait(inst, TRAIT_GENERIC) && inst->src_count)
                VECTOR_PUSH(&campaign->functions, targets, inst);
    for (unsigned i = 0; i < ATTEMPTS && targets.count; i++)
        if (try_mutant(campaign, tally, original,
                       targets.items[next_random(campaign) % targets.count]))
            return;
}

static ptrdiff_t read_input(void *context, char *bytes, size_t size)
{
    return (ptrdiff_t)fread(bytes, 1, size, context);
}

static bool report(const Tally *tallies, size_t count)
{
    unsigned caught = 0;
    unsigned altering = 0;
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        printf("%s: %u made, %u alter a result, %u caught\n", tally->name, tally->made,
               tally->caught + tally->missed, tally->caught);
        caught += tally->caught;
        altering += tally->caught + tally->missed;
    }
    printf("caught %u of %u\n", caught, altering);
    return caught && 100 * caught >= REQUIRED_PERCENT * altering;
}

static bool report_proofs(const Campaign *campaign)
{
    const unsigned *counts = campaign->let_through;
    printf("the check lets %u through: %u proved harmless, %u refuted, %u not proved\n"
           "wrongly proved: %u\n",
           counts[VERDICT_SAME] + counts[VERDICT_DIFFERENT] + counts[VERDICT_NOT_JUDGED],
           counts[VERDICT_SAME], counts[VERDICT_DIFFERENT], counts[VERDICT_NOT_JUDGED],
           campaign->wrongly_proved);
    return !campaign->wrongly_proved &&
           counts[VERDICT_SAME] + counts[VERDICT_DIFFERENT] >= counts[VERDICT_NOT_JUDGED];
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fputs("usage: mutate CPU MUTANTS_PER_FUNCTION RUNS_OF_THE_LONG_CHECK [SOLVER] <FILE\n",
              stderr);
        return EXIT_FAILURE;
    }
    Tally tallies[] = {
        {.name = "swapped sources", .mutation = swap_sources},
        {.name = "wrong selection", .mutation = change_selection},
        {.name = "dropped modifier", .mutation = drop_modifier},
        {.name = "constant off by one", .mutation = nudge_constant},
    };
    unsigned long mutants = strtoul(argv[2], NULL, 10);
    Arena arena = {0};
    MirOptions options = {.cpu = argv[1]};
    Diagnostics diagnostics = {.file = "<stdin>"};
    Campaign campaign = {
        .reader = mir_open(&arena, (MirSource){read_input, stdin}, &options, &diagnostics),
        .long_runs = (unsigned)strtoul(argv[3], NULL, 10),
        .prover = {&arena, {argv[4], SOLVER_MILLISECONDS, {.arena = &arena}}},
    };
    prover_start(&campaign.prover);
    const char *problem = argv[4] ? prover_test_solver(&campaign.prover) : NULL;
    if (problem) {
        fprintf(stderr, "mutate: %s\n", problem);
        exit(EXIT_FAILURE);
    }

    size_t turn = 0;
    for (Document document; (document = mir_next_document(campaign.reader)).kind != DOCUMENT_END;)
        for (unsigned long i = 0; i < mutants && document.kind == DOCUMENT_FUNCTION; i++)
            mutate_function(&campaign, &document, &tallies[turn++ % COUNT_OF(tallies)]);

    bool passed = report(tallies, COUNT_OF(tallies)) && !diagnostics.errors;
    passed &= !argv[4] || report_proofs(&campaign);
    prover_stop(&campaign.prover);
    arena_free(&campaign.scratch);
    arena_free(&campaign.functions);
    arena_free(&arena);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
