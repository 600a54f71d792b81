/* llc's MIR was made for tests, and leaves out some of a compile's state. An llc that resumes from
 * it then makes wrong code, and says nothing. A mender stands between the printer and the output,
 * and puts back what the MIR shows to be lost. */
#ifndef GCNOPT_RESUME_MEND_H
#define GCNOPT_RESUME_MEND_H

#include "mir/mir.h"

typedef struct Mender Mender;

Mender *mender_open(Arena *arena, MirSink output, Diagnostics *diagnostics);

/* Takes the next piece of the IR module. */
void mender_add_module(Mender *mender, Text piece);

/* False after diagnosing a function that would resume wrongly, and that cannot be mended. */
bool mender_mend(Mender *mender, Function *function);

/* Where to print functions. The module comes first, so they are held back if its mending must wait
 * until all have been seen. */
MirSink mender_sink(Mender *mender);

/* Writes what was held back. False if the output failed. */
bool mender_close(Mender *mender);

#endif
