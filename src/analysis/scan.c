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
