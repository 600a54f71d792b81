/* -explain: a remark for each rewrite and each near miss, as text or as lines of JSON. */
#ifndef GCNOPT_REPORT_EXPLAIN_H
#define GCNOPT_REPORT_EXPLAIN_H

#include "base/table.h"
#include "report/writer.h"
#include "rewrite/record.h"

/* One for each function. Set the first six fields and zero the rest. */
typedef struct Explainer {
    Writer *log;
    const char *file;
    bool as_json;
    Buffer phrase; /* empty, in an arena that lasts as long as the function */
    void (*add_number)(void *context,
                       uint64_t number); /* to the log, as -rewrite-limit counts it */
    void *context;

    Table refusals; /* those already given: a rule is often tried again */
} Explainer;

/* `number` counts the function's rewrites, from 1. */
void explain_rewrite(Explainer *explainer, uint64_t number, const Attempt *attempt,
                     const Change *changes, size_t count);

/* Of a query. */
void explain_match(Explainer *explainer, const Attempt *attempt);

void explain_refusal(Explainer *explainer, const Attempt *attempt, const Inst *culprit,
                     const char *reason);

#endif
