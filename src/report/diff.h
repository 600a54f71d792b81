/* -diff: the instructions that changed, with a little context. */
#ifndef GCNOPT_REPORT_DIFF_H
#define GCNOPT_REPORT_DIFF_H

#include "report/history.h"
#include "report/writer.h"

/* A function's text before any pass. */
typedef struct Snapshot Snapshot;

Snapshot *diff_snapshot(Arena *arena, const Function *function);

/* Adds nothing to `out` if nothing has changed. */
/* Whether there was any change. `file`, unless NULL, is named above the first. */
bool diff_print(Writer *out, const char *file, Snapshot *before, const History *history);

#endif
