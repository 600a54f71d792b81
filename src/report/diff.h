/* -diff: the instructions that changed, with a little context. */
#ifndef GCNOPT_REPORT_DIFF_H
#define GCNOPT_REPORT_DIFF_H

#include "report/history.h"
#include "report/writer.h"

/* A function's text before any pass. */
typedef struct Snapshot Snapshot;

Snapshot *diff_snapshot(Arena *arena, const Function *function);

/* Adds nothing to `out` if nothing has changed. */
void diff_print(Writer *out, Snapshot *before, const History *history);

/* The line that stands above a file's first change, when there are several files. */
void diff_name_file(Writer *out, const char *file);

#endif
