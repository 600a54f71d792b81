#include "report/stats.h"

#include "check/legal.h"
#include "report/quote.h"

#include <inttypes.h>

/* `sign` is 1 for an instruction that comes, and -1 for one that goes. */
static void size_add(Size *size, int64_t sign, const Function *function, const Inst *inst)
{
    if (has_trait(inst, TRAIT_DEBUG))
        return;
    size->instructions += sign;
    size->bytes += sign * encoded_bytes(function, inst);
}

void size_add_function(Size *size, const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            size_add(size, 1, function, inst);
}

/* A new row goes after the last of its pass, which keeps each pass's rows together. */
static RuleStats *row_for(Stats *stats, const Attempt *attempt)
{
    uint32_t count = stats->rules.count, place = count;
    for (uint32_t i = 0; i < count; i++) {
        RuleStats *row = &stats->rules.items[i];
        if (row->pass == attempt->pass && row->rule == attempt->rule)
            return row;
        if (row->pass == attempt->pass)
            place = i + 1;
    }
    VECTOR_PUSH(stats->arena, stats->rules, (RuleStats){0});
    RuleStats *row = &stats->rules.items[place];
    memmove(row + 1, row, (count - place) * sizeof *row);
    *row = (RuleStats){.pass = attempt->pass, .rule = attempt->rule};
    return row;
}

void stats_note(Stats *stats, const Attempt *attempt, const Change *changes, size_t count,
                Verdict proof)
{
    RuleStats *row = row_for(stats, attempt);
    row->rewrites++;
    row->proved += proof == VERDICT_SAME;
    row->refuted += proof == VERDICT_DIFFERENT;
    for (const Change *change = changes; change < changes + count; change++) {
        if (change_removes(change))
            size_add(&row->growth, -1, attempt->function, change->inst);
        if (change->draft)
            size_add(&row->growth, 1, attempt->function, change->draft);
    }
}

static void add_sizes(Size *sum, Size part)
{
    sum->instructions += part.instructions;
    sum->bytes += part.bytes;
}

void stats_add(Stats *stats, const Stats *part)
{
    for (uint32_t i = 0; i < part->rules.count; i++) {
        const RuleStats *added = &part->rules.items[i];
        RuleStats *row = row_for(stats, &(Attempt){.pass = added->pass, .rule = added->rule});
        row->rewrites += added->rewrites;
        row->proved += added->proved;
        row->refuted += added->refuted;
        add_sizes(&row->growth, added->growth);
    }
    add_sizes(&stats->before, part->before);
    add_sizes(&stats->after, part->after);
}

void stats_include(Stats *stats, const Pass *pass, const Rule *rule)
{
    row_for(stats, &(Attempt){.pass = pass, .rule = rule});
}

void stats_note_file(Stats *stats, const char *name)
{
    VECTOR_PUSH(stats->arena, stats->files, text_copy(stats->arena, text_of(name)));
}

/* ---- As text ---- */

static void print_total(Writer *log, const char *what, int64_t before, int64_t after)
{
    double percent = before ? 100.0 * (double)(after - before) / (double)before : 0;
    writer_format(log, STYLE_PLAIN, "%s: %" PRId64 " before, %" PRId64 " after (%+.1f%%)\n", what,
                  before, after, percent);
}

void stats_print(const Stats *stats, Writer *log)
{
    writer_format(log, STYLE_BOLD, "%-36s%9s%14s%9s%s\n", "pass and rule", "rewrites",
                  "instructions", "bytes", stats->has_proofs ? "   proved  refuted" : "");
    int64_t rewrites = 0;
    for (uint32_t i = 0; i < stats->rules.count; i++) {
        const RuleStats *row = &stats->rules.items[i];
        if (!i || row->pass != row[-1].pass)
            writer_format(log, STYLE_PLAIN, "%s\n", row->pass->name);
        if (row->rule->is_query) {
            writer_format(log, STYLE_PLAIN, "  %-34s%9" PRId64 " match%s\n", row->rule->name,
                          row->rewrites, row->rewrites == 1 ? "" : "es");
            continue;
        }
        writer_format(log, STYLE_PLAIN, "  %-34s%9" PRId64 "%+14" PRId64 "%+9" PRId64,
                      row->rule->name, row->rewrites, row->growth.instructions, row->growth.bytes);
        if (stats->has_proofs)
            writer_format(log, STYLE_PLAIN, "%9" PRId64 "%9" PRId64, row->proved, row->refuted);
        writer_format(log, STYLE_PLAIN, "\n");
        rewrites += row->rewrites;
    }
    writer_format(log, STYLE_PLAIN, "rewrites: %" PRId64 "\n", rewrites);
    print_total(log, "instructions", stats->before.instructions, stats->after.instructions);
    print_total(log, "estimated bytes", stats->before.bytes, stats->after.bytes);
    writer_flush(log);
}

/* ---- As JSON ---- */

static void add_counts(Buffer *out, const Stats *stats, const RuleStats *row)
{
    buffer_format(out, "\"rewrites\":%" PRId64, row->rewrites);
    if (stats->has_proofs)
        buffer_format(out,
                      ",\"proved\":%" PRId64 ",\"refuted\":%" PRId64 ",\"not_proved\":%" PRId64,
                      row->proved, row->refuted, row->rewrites - row->proved - row->refuted);
}

static void add_rule(Buffer *out, const Stats *stats, const RuleStats *row)
{
    buffer_format(out, "{\"pass\":\"%s\",\"rule\":", row->pass->name);
    quote_json(out, text_of(row->rule->name));
    if (row->rule->is_query) {
        buffer_format(out, ",\"matches\":%" PRId64 "}", row->rewrites);
        return;
    }
    buffer_add_char(out, ',');
    add_counts(out, stats, row);
    buffer_format(out, ",\"instructions\":%" PRId64 ",\"bytes\":%" PRId64 "}",
                  row->growth.instructions, row->growth.bytes);
}

static void add_total(Buffer *out, const char *what, int64_t before, int64_t after)
{
    buffer_format(out, ",\"%s\":{\"before\":%" PRId64 ",\"after\":%" PRId64 "}", what, before,
                  after);
}

void stats_print_json(const Stats *stats, const Verdicts *checks, Buffer *out)
{
    buffer_add_string(out, "{\"files\":[");
    for (uint32_t i = 0; i < stats->files.count; i++) {
        buffer_add_string(out, i ? "," : "");
        quote_json(out, stats->files.items[i]);
    }
    buffer_add_string(out, "],\"rules\":[");
    RuleStats all = {0};
    for (uint32_t i = 0; i < stats->rules.count; i++) {
        const RuleStats *row = &stats->rules.items[i];
        buffer_add_string(out, i ? "," : "");
        add_rule(out, stats, row);
        all.rewrites += row->rule->is_query ? 0 : row->rewrites;
        all.proved += row->proved;
        all.refuted += row->refuted;
    }
    buffer_add_string(out, "],");
    add_counts(out, stats, &all);
    add_total(out, "instructions", stats->before.instructions, stats->after.instructions);
    add_total(out, "bytes", stats->before.bytes, stats->after.bytes);
    if (checks)
        buffer_format(out, ",\"check\":{\"same\":%zu,\"different\":%zu,\"not_judged\":%zu}",
                      checks->same, checks->different, checks->not_judged);
    buffer_add_string(out, "}\n");
}
