/* si-peephole-sdwa: shifts and masks of whole bytes become selections in their neighbours. */
#include "passes/sdwa/sdwa.h"

#include "passes/passes.h"

const Pass sdwa_pass = {
    .name = "si-peephole-sdwa",
    .summary = "turn byte and word extracts and shifts into SDWA selections",
    .sets = SETS(&sdwa_result_rules, &sdwa_source_rules),
    .walk = WALK_LAYOUT,
    .settles = true,
};
