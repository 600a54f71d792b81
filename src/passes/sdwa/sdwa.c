/* si-peephole-sdwa: shifts and masks of whole bytes become selections in their neighbours. */
#include "passes/sdwa/sdwa.h"

#include "passes/passes.h"

const Pass sdwa_pass = {
    .name = "si-peephole-sdwa",
    .summary = "turn byte and word extracts and shifts into SDWA selections",
    .sets = SETS(&sdwa_select_rules, &sdwa_result_rules, &sdwa_source_rules),
    .walk = WALK_LAYOUT,
    .needs = 1 << FEATURE_SDWA,
    .settles = true,
};

/* The same rules, under the cost model. */
const Pass weighed_sdwa_pass = {
    .name = "sdwa-if-cheaper",
    .summary = "do as si-peephole-sdwa, but only where the moves cost less than is saved",
    .sets = SETS(&sdwa_result_rules, &sdwa_source_rules),
    .walk = WALK_LAYOUT,
    .needs = 1 << FEATURE_SDWA,
    .settles = true,
    .weighs = true,
    .erases_dead = true,
};
