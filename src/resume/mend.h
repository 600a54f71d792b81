/* llc's MIR was made for tests, and leaves out some of a compile's state. An llc that resumes from
 * it then makes wrong code, and says nothing. A mender stands between the printer and the output,
 * and puts back what the MIR shows to be lost. */
#ifndef GCNOPT_RESUME_MEND_H
#define GCNOPT_RESUME_MEND_H

#include "mir/mir.h"
#include "resume/scopes.h"

typedef struct Mender Mender;

/* `input` starts at NULL unless all of it is in memory, and its length may then be an estimate. For
 * `excuses_padding`, see corrects_user_sgpr_count in GcnOptOptions. */
Mender *mender_open(Arena *arena, Text input, MirSink output, bool excuses_padding);

/* Takes the next piece of the IR module. */
void mender_add_module(Mender *mender, Text piece);

/* Call it after the last piece, if there is one, and before anything below. */
void mender_end_module(Mender *mender);

/* What a function shows of how its module must be mended. */
typedef struct Findings {
    struct Definition *definition; /* NULL if it shows nothing */
    ScopedFences fences;
} Findings;

/* False after diagnosing a function that would resume wrongly, and that cannot be mended. Threads
 * may call it at once. The findings are made in `arena`. */
bool mender_mend(const Mender *mender, Function *function, Diagnostics *diagnostics, Arena *arena,
                 Findings *findings);

/* Takes each function's findings, in order. It diagnoses those that show it would resume wrongly.
 */
void mender_note(Mender *mender, const Findings *findings, Diagnostics *diagnostics);

/* Where to print functions. The module comes first, so they are held back if its mending must wait
 * until all have been seen. */
MirSink mender_sink(Mender *mender);

/* Writes what was held back. False if the output failed. */
bool mender_close(Mender *mender);

#endif
