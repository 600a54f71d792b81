/* The conditions that many rules share. Each one that fails has recorded its refusal, so the rule
 * just returns false. */
#ifndef GCNOPT_REWRITE_CONDITIONS_H
#define GCNOPT_REWRITE_CONDITIONS_H

#include "rewrite/rewrite.h"

/* That `source`, which `reader` reads, has one value wherever it is read. */
bool require_stable(Rewrite *rw, const Inst *reader, Operand source);

/* That `user` is the only user of the register. */
bool require_sole_user(Rewrite *rw, const Reg *reg, const Inst *user);

/* That its carry-out or SCC, if it has one, is not read. */
bool require_one_result(Rewrite *rw, const Inst *inst);

bool require_same_block(Rewrite *rw, const Inst *other, const Inst *inst);

/* That nothing reads the physical register `result` after `def` has written it. Where a read is
 * plain to see, it gives no reason. */
bool require_unread(Rewrite *rw, const Inst *def, Operand result);

/* That both run under the same floating-point mode. */
bool require_same_mode(Rewrite *rw, const Inst *first, const Inst *last);

/* That Function.mode is the mode in force throughout. */
bool require_fixed_mode(Rewrite *rw);

/* That VCC or SCC is free to carry a value from `first` to `last`, which may be one instruction.
 * The rule then has the state to itself, and commit takes its word. */
bool require_free(Rewrite *rw, States state, const Inst *first, const Inst *last);

#endif
