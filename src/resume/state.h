/* What is lost from the state of one function. Those that can fail return false after diagnosing a
 * loss that they cannot mend. */
#ifndef GCNOPT_RESUME_STATE_H
#define GCNOPT_RESUME_STATE_H

#include "ir/ir.h"

bool mend_user_sgprs(Function *function, bool excuses_padding, Diagnostics *diagnostics);
bool mend_frame_layout(Function *function, Diagnostics *diagnostics);

void mend_callable_shader(Function *function);
void mend_frame_alignment(Function *function);

/* llc 19 prints `poison` as the pointer of a memory operand, but can read only `undef`. */
void mend_poison_pointers(Function *function);

/* llc prints a "mmra" operand, but cannot read one. It only ever lets a fence order less. */
void drop_memory_model_relaxations(Function *function);

#endif
