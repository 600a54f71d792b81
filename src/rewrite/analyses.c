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

const Liveness *rewrite_liveness(Rewrite *rw)
{
    if (!rw->liveness)
        rw->liveness = liveness_analyse(rw->function, rw->arena);
    return rw->liveness;
}

const InstOrder *rewrite_order(Rewrite *rw)
{
    if (!rw->order)
        rw->order = order_analyse(rw->function, rw->arena);
    return rw->order;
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

Pressure *rewrite_pressure(Rewrite *rw)
{
    if (!rw->pressure)
        rw->pressure = pressure_analyse(rw->function, rewrite_flow(rw), rw->arena);
    return rw->pressure;
}

Lanes *rewrite_lanes(Rewrite *rw)
{
    if (!rw->lanes)
        rw->lanes = lanes_analyse(rw->function, rw->arena);
    return rw->lanes;
}
