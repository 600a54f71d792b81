/* The analyses that rules consult, each made when it is first asked for. */
#include "analysis/known_bits.h"
#include "analysis/lanes.h"
#include "rewrite/rewrite.h"

/* No rewrite changes an edge, so this one serves every pass. */
const Flow *rewrite_flow(Rewrite *rw)
{
    Function *function = (Function *)rw->function;
    if (!function->flow)
        function->flow = flow_analyse(function, function->arena);
    return function->flow;
}

const Timeline *rewrite_timeline(Rewrite *rw)
{
    if (!rw->timeline)
        rw->timeline = timeline_analyse(rw->function, rw->arena);
    return rw->timeline;
}

/* Where EXEC is set by hand, a vector register may be read in lanes that its def did not write. */
KnownBits *rewrite_known_bits(Rewrite *rw)
{
    if (!rw->known_bits)
        rw->known_bits = known_bits_new(
            rw->function,
            lanes_follow_edges(rewrite_lanes(rw)) ? BANK_SGPR | BANK_VGPR | BANK_AGPR : BANK_SGPR,
            rw->arena);
    return rw->known_bits;
}

Lanes *rewrite_lanes(Rewrite *rw)
{
    if (!rw->lanes)
        rw->lanes = lanes_analyse(rw->function, rw->arena);
    return rw->lanes;
}
