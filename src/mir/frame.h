/* The fields round a body that the IR has no use for, and that are printed as they were written. */
#ifndef GCNOPT_MIR_FRAME_H
#define GCNOPT_MIR_FRAME_H

#include "ir/ir.h"

/* The value of the first "key:" at any depth, less its quotes; of a flow map, all of it. The search
 * starts at `from`, a place in the function's text, or at the top if that is NULL. The result's
 * start is NULL if there is no such key. */
Text frame_find(const Function *function, Text key, const char *from);

/* Prints `text`, which must last as long as the function, in place of a value that frame_find
 * gave, or of a part of one. */
void frame_replace(Function *function, Text value, Text text);

#endif
