/* gcn-dpp-combine: the users of a DPP move read the other lane themselves. */
#include "passes/dpp/dpp.h"

#include "passes/passes.h"

const Pass dpp_pass = {
    .name = "gcn-dpp-combine",
    .summary = "fold DPP moves into their users",
    .sets = SETS(&dpp_fold_rules, &dpp_wide_rules),
    .walk = WALK_BACKWARD,
};
