/* Instructions as a person wants to read them. MIR gives modifiers and selections as bare numbers;
 * here they are spelled as the assembler spells them, and defaults are left out:
 *
 *     %3 = V_ADD_F32_sdwa -|%0|, 1.0 src0_sel:WORD_1 clamp */
#ifndef GCNOPT_REPORT_DESCRIBE_H
#define GCNOPT_REPORT_DESCRIBE_H

#include "ir/ir.h"

void describe_inst(Buffer *out, const Inst *inst);

#endif
