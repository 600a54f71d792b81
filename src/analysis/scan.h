/* Scans of a block. Each is bounded, so that work stays linear. */
#ifndef GCNOPT_ANALYSIS_SCAN_H
#define GCNOPT_ANALYSIS_SCAN_H

#include "ir/ir.h"

enum { LONGEST_SCAN = 256 };

/* How much further a scan of a block may go. Debug instructions must not sway a result, so they
 * have an allowance of their own, which is far above real use. */
typedef struct ScanBudget {
    unsigned left, debug_left;
} ScanBudget;

static inline ScanBudget scan_budget(unsigned instructions)
{
    return (ScanBudget){instructions, 8 * LONGEST_SCAN};
}

/* Counts one instruction. False if that is one too many. */
static inline bool scan_step(ScanBudget *budget, const Inst *inst)
{
    return has_trait(inst, TRAIT_DEBUG) ? budget->debug_left-- : budget->left--;
}

/* Whether no instruction strictly between `first` and `last` writes any of `states`. If one does,
 * it is the `culprit`. False too, with no culprit, unless `last` follows within LONGEST_SCAN. */
bool states_survive(const Inst *first, const Inst *last, States states, const Inst **culprit);

/* Whether the register still holds what the function was entered with. */
bool is_as_on_entry(const Inst *reader, PhysReg reg);

#endif
