#include "analysis/scan.h"

bool states_survive(const Inst *first, const Inst *last, States states, const Inst **culprit)
{
    *culprit = NULL;
    ScanBudget budget = scan_budget(LONGEST_SCAN);
    for (const Inst *inst = first->next; inst && scan_step(&budget, inst); inst = inst->next) {
        if (inst == last)
            return true;
        if (inst->writes & states) {
            *culprit = inst;
            return false;
        }
    }
    return false;
}

bool is_as_on_entry(const Inst *reader, PhysReg reg)
{
    const Inst *inst = reader->prev;
    for (unsigned i = 0; inst && i < LONGEST_SCAN && !inst_writes_physical(inst, reg); i++)
        inst = inst->prev;
    return !inst && !reader->block->index && !reader->block->predecessors.count;
}
