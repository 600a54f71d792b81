#include "rewrite/nans.h"

#include "ir/meaning.h"
#include "isa/term/softfloat.h"
#include "rewrite/match.h"

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */

enum { MAX_DEPTH = 4 };

static unsigned nans_of_source(Rewrite *rw, Operand source, unsigned depth);

/* Before gfx12, and outside IEEE mode, a minimum or a maximum passes a NaN on as it is. */
static bool bounds_make_quiet(const Function *function)
{
    return function->mode.ieee || function->target.generation >= GFX12;
}

/* A number beats a NaN, unless that is a signaling one in IEEE mode, before gfx12. */
static bool bound_is_number(Rewrite *rw, const Inst *bound, unsigned depth)
{
    unsigned a = nans_of_source(rw, bound->src[0], depth);
    unsigned b = nans_of_source(rw, bound->src[1], depth);
    bool signaling_wins = rw->function->mode.ieee && rw->target->generation < GFX12;
    return !(a && b) && !(signaling_wins && (a | b) & FLOAT_SIGNALING_NAN);
}

/* By the last step of its meaning. */
static unsigned nans_of_arithmetic(const Function *function, const Inst *inst)
{
    const Term *term = inst_term(function, inst);
    const Node *result = &term->nodes[term->results[0]];
    if (type_of_result(inst) == TYPE_PK_F32 && result->primitive == PRIM_CONCAT)
        result = &term->nodes[result->args[0]];
    if (result->primitive == PRIM_FLUSH)
        result = &term->nodes[result->args[0]];
    if ((result->primitive == PRIM_FMIN || result->primitive == PRIM_FMAX) &&
        !bounds_make_quiet(function))
        return FLOAT_NAN;
    if (result->width != 32 || result->primitive < PRIM_FADD || result->primitive > PRIM_FROM_INT)
        return FLOAT_NAN;
    return result->primitive == PRIM_FROM_INT || inst->flags & INST_NNAN ? 0 : FLOAT_QUIET_NAN;
}

static unsigned nans_of_value(Rewrite *rw, Operand value, unsigned depth)
{
    if (is_immediate(value))
        return float_is_nan(32, (uint32_t)value.value) ? FLOAT_NAN : 0;
    const Inst *def = def_of(value);
    if (def &&
        (op_of(def) == IMPLICIT_DEF || (op_of(def) == COPY && is_undefined_value(def->src[0]))))
        return 0;
    if (!def || depth == MAX_DEPTH || !has_trait(def, TRAIT_VALU) ||
        has_trait(def, TRAIT_GENERIC) || def->dst[0].reg != value.reg ||
        def->dst[0].sel != SEL_DWORD)
        return FLOAT_NAN;
    match_writer(rw, value);
    if (op_of(def) == V_CNDMASK_B32)
        return nans_of_source(rw, def->src[0], depth + 1) |
               nans_of_source(rw, def->src[1], depth + 1);
    /* A lane that a DPP move does not fill from an active one gets 0, or keeps its old value. */
    if (op_of(def) == V_MOV_B32 && form_is_dpp(def->form))
        return nans_of_source(rw, def->src[0], depth + 1) |
               nans_of_source(rw, inst_input(rw->function, def, INPUT_PRESERVED), depth + 1);
    if (op_is_among(op_of(def), OPS(V_MIN_F32, V_MAX_F32)) && !form_selects(def->form) &&
        bound_is_number(rw, def, depth + 1))
        return 0;
    return nans_of_arithmetic(rw->function, def);
}

static unsigned nans_of_source(Rewrite *rw, Operand source, unsigned depth)
{
    if (source.sel != SEL_DWORD)
        return FLOAT_NAN;
    unsigned nans = nans_of_value(rw, match_origin(rw, value_of(source)), depth);
    return nans && source.modifiers & (MODIFIER_NEG | MODIFIER_ABS) ? FLOAT_NAN : nans;
}
/* NOLINTEND(misc-no-recursion) */

unsigned possible_nans(Rewrite *rw, Operand source)
{
    return function_mode_varies(rw->function) ? FLOAT_NAN : nans_of_source(rw, source, 0);
}

bool require_canonical(Rewrite *rw, Operand x)
{
    FpMode mode = rw->function->mode;
    if (!mode.f32_input_denormals || !mode.f32_output_denormals)
        return refuse(rw, NULL, "it flushes denormals");
    return !(possible_nans(rw, x) & FLOAT_SIGNALING_NAN) ||
           refuse(rw, NULL, "%s may be a signaling NaN", name_of(rw, x));
}
