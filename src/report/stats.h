/* -stats: how often each rule fired and what it saved, over a whole run. */
#ifndef GCNOPT_REPORT_STATS_H
#define GCNOPT_REPORT_STATS_H

#include "report/verdicts.h"
#include "rewrite/record.h"

typedef struct Size {
    int64_t instructions, bytes;
} Size;

typedef struct RuleStats {
    const Pass *pass;
    const Rule *rule;
    int64_t rewrites, proved, refuted;
    Size growth;
} RuleStats;

/* Start one as (Stats){.arena = arena}. */
typedef struct Stats {
    Arena *arena;
    VECTOR(RuleStats) rules; /* by pass, in the order in which they first fired */
    VECTOR(Text) files;
    Size before, after;
    bool has_proofs;
} Stats;

void size_add_function(Size *size, const Function *function);
void stats_note(Stats *stats, const Attempt *attempt, const Change *changes, size_t count,
                Verdict proof);

/* Adds the rows and sizes of a later part of the run. */
void stats_add(Stats *stats, const Stats *part);

/* Gives the rule a row even if it has never fired. */
void stats_include(Stats *stats, const Pass *pass, const Rule *rule);

void stats_note_file(Stats *stats, const char *name);
void stats_print(const Stats *stats, Writer *log);

/* One object, on one line. `checks` is NULL if there were none. */
void stats_print_json(const Stats *stats, const Verdicts *checks, Buffer *out);

#endif
