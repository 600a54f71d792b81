/* AGPRs */
#include "passes/fold/fold.h"

const RuleSet fold_agpr_rules = {0};
