/* -dot: the def-use graph, for Graphviz. A run makes one graph, with a frame for each function. */
#ifndef GCNOPT_REPORT_DOT_H
#define GCNOPT_REPORT_DOT_H

#include "report/history.h"

void dot_begin(Buffer *out);

/* `serial` tells this function's nodes from those of the others. */
void dot_add_function(Buffer *out, unsigned serial, const Function *function,
                      const History *history);

void dot_end(Buffer *out);

#endif
