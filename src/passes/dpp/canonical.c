/* llc quiets and flushes a float with max(x, x) before each minimum or maximum, unless it knows
 * where the float came from. It does not look through a DPP move, so each step of a reduction has
 * one. */
#include "passes/dpp/dpp.h"

/* A minimum or maximum flushes what it reads, as max(x, x) does. The others flush what they write.
 */
static bool gives_canonical(const Function *function, const Inst *inst)
{
    if (form_selects(inst->form) || inst->omod)
        return false;
    if (op_is_among(op_of(inst), OPS(V_MIN_F32, V_MAX_F32, V_MIN3_F32, V_MAX3_F32)))
        return true;
    return op_is_among(op_of(inst), OPS(V_ADD_F32, V_SUB_F32, V_MUL_F32, V_FMA_F32, V_FMAC_F32)) &&
           (function->mode.f32_input_denormals || !function->mode.f32_output_denormals);
}

bool match_canonical(Rewrite *rw, Operand x)
{
    const Inst *def = match_writer(rw, x);
    return def && gives_canonical(rw->function, def) && require_fixed_mode(rw);
}

static bool has_canonical_old(Rewrite *rw, const Inst *move)
{
    Operand old = dpp_old(move);
    return dpp_writes_every_lane(move->dpp) || same_value(old, move->src[0]) ||
           match_canonical(rw, old);
}

/* d = move_dpp old, x; max d, d  ==>  d, if x and old are canonical */
static bool drop_canonicalisation(Rewrite *rw, const Inst *inst)
{
    Operand moved = inst->src[0];
    const Inst *move = def_of(moved);
    if (!move || !is_dpp_move(move) || !inst_is_plain(inst) || !same_value(moved, inst->src[1]))
        return false;
    if (!match_canonical(rw, move->src[0]) || !has_canonical_old(rw, move))
        return refuse(rw, move, "%s may be a signaling NaN or a denormal", name_of(rw, moved));
    match_writer(rw, moved);
    return rewrite_to_value(rw, inst, moved);
}

static const Rule rules[] = {
    {"dpp-of-canonical", "drop max(x, x) of a float that was canonical before its DPP move",
     .at_inst = drop_canonicalisation, .ops = OPS(V_MAX_F32), .scope = RULE_NOT_IN_LLC},
};

const RuleSet dpp_canonical_rules = RULE_SET(rules);
