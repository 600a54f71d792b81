#include "report/verdicts.h"

#include "report/describe.h"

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
static void announce_difference(Diagnostics copy, Text name, Text reason)
{
    diagnose(&copy, SEVERITY_ERROR, (Location){0}, "'%.*s' is different: %.*s", TEXT_ARGS(name),
             TEXT_ARGS(reason));
}

static void show_difference(const Comparison *comparison, Side before, Side after)
{
    announce_difference(*before.diagnostics, before.function->name, comparison->reason);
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
    switch (comparison->verdict) {
    case VERDICT_SAME:
        verdicts->same++;
        break;
    case VERDICT_DIFFERENT:
        verdicts->different++;
        show_difference(comparison, before, after);
        break;
    case VERDICT_NOT_JUDGED:
        verdicts->not_judged++;
        diagnose(before.diagnostics, SEVERITY_WARNING, before.function->location,
                 "'%.*s' is not judged: %.*s", TEXT_ARGS(before.function->name),
                 TEXT_ARGS(comparison->reason));
        break;
    }
}

void verdicts_add_unpaired(Verdicts *verdicts, const Diagnostics *diagnostics, Text name)
{
    verdicts->different++;
    announce_difference(*diagnostics, name, TEXT("the other file lacks it"));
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
