/* What -check, -equiv and -prove tell the user: each difference, each function that was not judged,
 * and a summary. */
#ifndef GCNOPT_REPORT_VERDICTS_H
#define GCNOPT_REPORT_VERDICTS_H

#include "interp/equiv.h"
#include "report/history.h"
#include "report/writer.h"

/* A zeroed one is empty. */
typedef struct Verdicts {
    size_t same, different, not_judged; /* functions, or rewrites */
    size_t rewritten, executed;         /* instructions; the second are among the first */
    bool are_proofs;                    /* they are then called proved, refuted and not proved */
} Verdicts;

/* One of the two functions that were compared. */
typedef struct Side {
    const Function *function;
    const char *title; /* "before", "first" */
    Diagnostics *diagnostics;
    const History *history; /* NULL if no pass has run on it */
} Side;

/* Counts the verdict, and diagnoses any but "same". */
void verdicts_add(Verdicts *verdicts, const Comparison *comparison, Side before, Side after);

/* The same for the proof of the rewrite with this number, but for the details of a difference. */
void verdicts_add_rewrite(Verdicts *verdicts, const Comparison *proof, uint64_t number,
                          const char *rule, Location location, Diagnostics *diagnostics);
void verdicts_show_difference(const Comparison *comparison, Side before, Side after);

/* The same for the proof of a rule in a rule file. */
void verdicts_add_rule(Verdicts *verdicts, const Comparison *proof, const Rule *rule,
                       Location location, Diagnostics *diagnostics);

/* A function that only one side has is a difference. */
void verdicts_add_unpaired(Verdicts *verdicts, const Diagnostics *diagnostics, Text name);

void verdicts_sum(Verdicts *sum, const Verdicts *part);

void verdicts_print_check(const Verdicts *verdicts, Writer *log);
void verdicts_print_equiv(const Verdicts *verdicts, Writer *log);
void verdicts_print_proofs(const Verdicts *verdicts, Writer *log);

#endif
