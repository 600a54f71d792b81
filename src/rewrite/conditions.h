/* The conditions that many rules share. Each one that fails has recorded its refusal, so the rule
 * just returns false. */
#ifndef GCNOPT_REWRITE_CONDITIONS_H
#define GCNOPT_REWRITE_CONDITIONS_H

#include "rewrite/rewrite.h"

/* That `source`, which `reader` reads, has the same value for each lane at `place`, which `reader`
 * dominates. That rules out physical and redefined registers, and leaving a divergent loop. */
bool require_readable_at(Rewrite *rw, const Inst *reader, Operand source, const Inst *place);

/* That a lane which has left a loop goes on holding its value, as it would in a copy. */
bool require_kept_by_idle_lanes(Rewrite *rw, Operand value);

/* That the def of a register, which has one, ran for every lane that is active at the anchor. */
bool require_written_in_all_lanes(Rewrite *rw, Operand value);

/* The same for each copy that a vector register has come through. Only then may it stand in for
 * another register with the same origin. */
bool require_copied_in_all_lanes(Rewrite *rw, Operand value);

/* That `user` is the only user of the register. */
bool require_sole_user(Rewrite *rw, const Reg *reg, const Inst *user);

/* That `last` follows `first` in one block, under the same EXEC. */
bool require_same_exec(Rewrite *rw, const Inst *first, const Inst *last);

/* That both run under the same floating-point mode. */
bool require_same_mode(Rewrite *rw, const Inst *first, const Inst *last);

/* That Function.mode is the mode in force throughout. */
bool require_fixed_mode(Rewrite *rw);

/* That VCC or SCC is free to carry a value from `first` to `last`, which may be one instruction.
 * The rule then has the state to itself, and commit takes its word. */
bool require_free(Rewrite *rw, States state, const Inst *first, const Inst *last);

#endif
