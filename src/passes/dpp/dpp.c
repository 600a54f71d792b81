/* gcn-dpp-combine: the users of a DPP move read the other lane themselves. */
#include "passes/dpp/dpp.h"

#include "passes/passes.h"

const Pass dpp_pass = {
    .name = "gcn-dpp-combine",
    .summary = "fold DPP moves into their users",
    .sets = SETS(&dpp_canonical_rules, &dpp_fold_rules),
    .walk = WALK_BACKWARD,
};
