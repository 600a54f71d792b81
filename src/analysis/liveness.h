/* Where VCC and SCC hold a value that may yet be read. */
#ifndef GCNOPT_ANALYSIS_LIVENESS_H
#define GCNOPT_ANALYSIS_LIVENESS_H

#include "ir/ir.h"

typedef struct Liveness Liveness;

OUT_OF_LINE Liveness *liveness_analyse(const Function *function, Arena *arena);

/* These keep it true after `inst` was inserted or moved in from another block, and after it was
 * replaced. Erasing needs no notice: a state that nobody reads any more just stays marked. */
void liveness_note_arrival(Liveness *liveness, const Inst *inst);
void liveness_note_reads(Liveness *liveness, const Inst *inst);

States live_before(const Liveness *liveness, const Inst *inst);
States live_after(const Liveness *liveness, const Inst *inst);
States live_out(const Liveness *liveness, const Block *block);

#endif
