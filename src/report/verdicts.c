#include "report/verdicts.h"

#include "report/describe.h"

#include <inttypes.h>
#include <stdio.h>

/* A message shows the line of the input, which is out of date for a rewritten instruction. */
static void show_witness(Side side, Witness witness)
{
    Buffer words = {.arena = side.function->arena};
    buffer_add(&words, witness.value);
    if (witness.inst && side.history && history_of(side.history, witness.inst).rule) {
        buffer_add_string(&words, ", where this is now ");
        describe_inst(&words, witness.inst);
    }
    diagnose(side.diagnostics, SEVERITY_NOTE, witness.inst ? witness.inst->location : (Location){0},
             "%s: %s", side.title, buffer_text(&words).start);
}

/* A difference is worded as an error, but a copy of the diagnostics counts it: it is no fault of
 * the input, and has a status of its own. */
static void announce(Verdicts *verdicts, Diagnostics copy, Location location, const char *subject,
                     Verdict verdict, Text reason)
{
    verdicts->same += verdict == VERDICT_SAME;
    verdicts->different += verdict == VERDICT_DIFFERENT;
    verdicts->not_judged += verdict == VERDICT_NOT_JUDGED;
    if (verdict == VERDICT_DIFFERENT)
        diagnose(&copy, SEVERITY_ERROR, location, "%s is %s: %.*s", subject,
                 verdicts->are_proofs ? "refuted" : "different", TEXT_ARGS(reason));
    else if (verdict == VERDICT_NOT_JUDGED)
        diagnose(&copy, SEVERITY_WARNING, location, "%s is not %s: %.*s", subject,
                 verdicts->are_proofs ? "proved" : "judged", TEXT_ARGS(reason));
}

void verdicts_show_difference(const Comparison *comparison, Side before, Side after)
{
    if (comparison->verdict != VERDICT_DIFFERENT)
        return;
    diagnose(before.diagnostics, SEVERITY_NOTE, (Location){0}, "inputs: %.*s",
             TEXT_ARGS(comparison->inputs));
    show_witness(before, comparison->before);
    show_witness(after, comparison->after);
}

static void add_coverage(Verdicts *verdicts, const Comparison *comparison, Side after)
{
    bool judged = comparison->verdict != VERDICT_NOT_JUDGED;
    FOR_EACH_BLOCK (block, after.function) {
        FOR_EACH_INST (inst, block) {
            if (!history_of(after.history, inst).rule || has_trait(inst, TRAIT_DEBUG))
                continue;
            verdicts->rewritten++;
            verdicts->executed += judged && comparison->executed[inst->id];
        }
    }
}

void verdicts_add(Verdicts *verdicts, const Comparison *comparison, Side before, Side after)
{
    if (after.history)
        add_coverage(verdicts, comparison, after);
    const Function *function = before.function;
    announce(verdicts, *before.diagnostics,
             comparison->verdict == VERDICT_DIFFERENT ? (Location){0} : function->location,
             arena_format(function->arena, "'%.*s'", TEXT_ARGS(function->name)),
             comparison->verdict, comparison->reason);
    verdicts_show_difference(comparison, before, after);
}

void verdicts_add_rewrite(Verdicts *verdicts, const Comparison *proof, uint64_t number,
                          const char *rule, Location location, Diagnostics *diagnostics)
{
    char subject[256];
    snprintf(subject, sizeof subject, "rewrite %" PRIu64 ", by %s,", number, rule);
    announce(verdicts, *diagnostics, location, subject, proof->verdict, proof->reason);
}

void verdicts_add_rule(Verdicts *verdicts, const Comparison *proof, const Rule *rule,
                       Location location, Diagnostics *diagnostics)
{
    announce(verdicts, *diagnostics, location, rule->name, proof->verdict, proof->reason);
    if (!proof->inputs.length)
        return;
    diagnose(diagnostics, SEVERITY_NOTE, (Location){0}, "inputs: %.*s", TEXT_ARGS(proof->inputs));
    diagnose(diagnostics, SEVERITY_NOTE, (Location){0}, "before: %.*s",
             TEXT_ARGS(proof->before.value));
    diagnose(diagnostics, SEVERITY_NOTE, (Location){0}, "after: %.*s",
             TEXT_ARGS(proof->after.value));
}

void verdicts_add_unpaired(Verdicts *verdicts, const Diagnostics *diagnostics, Text name)
{
    char subject[256];
    snprintf(subject, sizeof subject, "'%.*s'", TEXT_ARGS(name));
    announce(verdicts, *diagnostics, (Location){0}, subject, VERDICT_DIFFERENT,
             TEXT("the other file lacks it"));
}

void verdicts_sum(Verdicts *sum, const Verdicts *part)
{
    sum->same += part->same;
    sum->different += part->different;
    sum->not_judged += part->not_judged;
    sum->rewritten += part->rewritten;
    sum->executed += part->executed;
}

static void print_functions(const Verdicts *verdicts, Writer *log, const char *flag)
{
    writer_format(log, STYLE_PLAIN, "%s: %zu same, %zu different, %zu not judged", flag,
                  verdicts->same, verdicts->different, verdicts->not_judged);
}

void verdicts_print_check(const Verdicts *verdicts, Writer *log)
{
    print_functions(verdicts, log, "check");
    writer_format(log, STYLE_PLAIN, "; %zu of %zu rewritten instructions executed\n",
                  verdicts->executed, verdicts->rewritten);
    writer_flush(log);
}

void verdicts_print_equiv(const Verdicts *verdicts, Writer *log)
{
    print_functions(verdicts, log, "equiv");
    writer_format(log, STYLE_PLAIN, "\n");
    writer_flush(log);
}

void verdicts_print_proofs(const Verdicts *verdicts, Writer *log)
{
    writer_format(log, STYLE_PLAIN, "prove: %zu proved, %zu refuted, %zu not proved\n",
                  verdicts->same, verdicts->different, verdicts->not_judged);
    writer_flush(log);
}
