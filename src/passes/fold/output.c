/* Output modifiers: a multiply or a clamp becomes part of the instruction that feeds it. */
#include "passes/fold/fold.h"

/* V_FMA_MIXLO_F16 gives a half beside another, which only a user that does not zero it may keep. */
static bool gives_same_type(const Rewrite *rw, const Inst *producer, const Inst *user)
{
    if (op_of(producer) == V_FMA_MIXLO_F16 && op_of(user) == V_MAX_F16)
        return form_high_half(rw->target, user->form) == HIGH_HALF_UNDEFINED;
    return type_of_result(producer) == type_of_result(user) && !has_modifiers(producer->dst[0]);
}

/* The copy that takes a 16-bit source out of a whole register, if it is there for `user` alone. */
static const Inst *narrowing_copy(const Inst *user, Operand source)
{
    const Inst *def = def_of(source);
    return def && op_of(def) == COPY && operand_halves(source) == 1 && !source.sub.halves &&
                   operand_halves(def->src[0]) == 2 && reg_sole_user(source.reg) == user
               ? def
               : NULL;
}

/* The draft of the instruction that gives `source` to `user` alone, which will now give the user's
 * result instead. NULL if there is none that can. */
static Inst *absorb_into_producer(Rewrite *rw, const Inst *user, Operand source)
{
    const Inst *copy = narrowing_copy(user, source);
    Operand made = copy ? copy->src[0] : source;
    const Inst *producer = def_of(made);
    if (!producer || made.sub.halves || !has_trait(producer, TRAIT_VALU) ||
        !same_value(producer->dst[0], made))
        return NULL;
    if (!require_sole_user(rw, made.reg, copy ? copy : user) ||
        !require_same_mode(rw, producer, user))
        return NULL;
    if (!gives_same_type(rw, producer, user)) {
        refuse(rw, producer, "%s does not give a whole value of the same type",
               mention(rw, producer));
        return NULL;
    }
    if (type_of_result(user) == TYPE_F16 &&
        form_high_half(rw->target, producer->form) != form_high_half(rw->target, user->form)) {
        refuse(rw, producer, "%s does not zero the high half", mention(rw, producer));
        return NULL;
    }
    if (inst_may_raise_exception(producer) || inst_may_raise_exception(user)) {
        const Inst *strict = inst_may_raise_exception(user) ? user : producer;
        refuse(rw, strict, "%s is not marked nofpexcept", mention(rw, strict));
        return NULL;
    }
    if (copy)
        rewrite_revalue(rw, made.reg);
    rewrite_revalue(rw, source.reg);
    rewrite_to_value(rw, user, source);

    /* With a modifier a MAC cannot shrink, so it has nothing to gain from its tie. */
    Inst *draft = rewrite_edit(rw, producer);
    if (untied_form_of(op_of(draft)) != UNMODELLED && draft->form.encoding == ENCODING_E64)
        draft_set_form(rw, draft, untied_form_of(op_of(draft)), ENCODING_E64);
    return draft;
}

/* ---- omod ---- */

typedef struct Factor {
    Omod omod;
    uint16_t f16;
    uint32_t f32;
    uint64_t f64;
} Factor;

static const Factor factors[] = {
    {OMOD_DIV_2, 0x3800, 0x3f000000, 0x3fe0000000000000},
    {OMOD_MUL_2, 0x4000, 0x40000000, 0x4000000000000000},
    {OMOD_MUL_4, 0x4400, 0x40800000, 0x4010000000000000},
};

static Omod omod_for_factor(Type type, Operand source)
{
    Operand constant = origin_of(source);
    for (const Factor *factor = factors;
         is_immediate(constant) && factor < factors + COUNT_OF(factors); factor++)
        if (type == TYPE_F64   ? (uint64_t)constant.value == factor->f64
            : type == TYPE_F32 ? (uint32_t)constant.value == factor->f32
                               : (uint16_t)constant.value == factor->f16)
            return factor->omod;
    return OMOD_NONE;
}

/* The omod that x * k or x + x amounts to, and the x. */
static Omod match_scaling(const Inst *inst, Operand *scaled)
{
    *scaled = inst->src[0];
    if (op_of(inst) == V_ADD_F16 || op_of(inst) == V_ADD_F32 || op_of(inst) == V_ADD_F64)
        return same_value(inst->src[0], inst->src[1]) ? OMOD_MUL_2 : OMOD_NONE;
    Omod omod = omod_for_factor(type_of_result(inst), inst->src[1]);
    if (omod != OMOD_NONE)
        return omod;
    *scaled = inst->src[1];
    return omod_for_factor(type_of_result(inst), inst->src[0]);
}

/* The hardware ignores omod in IEEE mode or when it keeps denormals, and omod turns -0 into +0. */
static bool require_omod_mode(Rewrite *rw, const Inst *inst)
{
    if (rw->function->mode.ieee)
        return refuse(rw, inst, "omod needs IEEE mode off");
    if (mode_keeps_output_denormals(rw->function->mode, lane_bits(type_of_result(inst))))
        return refuse(rw, inst, "omod needs output denormals flushed");
    if (!(inst->flags & INST_NSZ) && !rw->function->no_signed_zeros)
        return refuse(rw, inst, "omod needs nsz or noSignedZerosFPMath");
    return require_fixed_mode(rw);
}

/* (op a, b) * k  ==>  op a, b with omod k, for k of 0.5, 2 or 4; x + x is x * 2 */
static bool fold_omod(Rewrite *rw, const Inst *inst)
{
    Operand scaled;
    Omod omod = inst->form.encoding == ENCODING_E64 ? match_scaling(inst, &scaled) : OMOD_NONE;
    if (omod == OMOD_NONE || !def_of(scaled) || !require_omod_mode(rw, inst))
        return false;
    if (!inst_is_plain(inst))
        return refuse(rw, inst, "%s has a modifier of its own", mention(rw, inst));
    Inst *producer = absorb_into_producer(rw, inst, scaled);
    if (!producer)
        return false;
    if (producer->omod || producer->clamp)
        return refuse(rw, def_of(scaled), "%s already has omod or clamp", mention(rw, producer));
    producer->omod = (uint8_t)omod;
    return true;
}

/* ---- clamp ---- */

/* clamp(max(x, x)), with x = op a, b  ==>  clamp(op a, b) */
static bool fold_clamp(Rewrite *rw, const Inst *max)
{
    Operand source = max->src[0];
    if (!max->clamp || !def_of(source) || !same_value(source, max->src[1]))
        return false;
    uint8_t unmodified = op_of(max) == V_PK_MAX_F16 ? MODIFIER_OP_SEL_HI : 0;
    if (source.modifiers != unmodified || source.sel || !same_source(source, max->src[1]) ||
        max->omod || has_modifiers(max->dst[0]) || max->extra_count)
        return refuse(rw, max, "%s has a modifier beside its clamp", mention(rw, max));
    FpMode mode = rw->function->mode;
    unsigned width = op_of(max) == V_PK_MAX_F16 ? 16 : lane_bits(type_of_result(max));
    if (mode_keeps_output_denormals(mode, width) && !mode_keeps_input_denormals(mode, width))
        return refuse(rw, max, "in this mode the max flushes a denormal that its producer keeps");
    Inst *producer = absorb_into_producer(rw, max, source);
    if (!producer)
        return false;
    producer->clamp = true;
    return true;
}

static const Rule rules[] = {
    {"fold-omod", "a multiply by 0.5, 2 or 4 becomes its producer's output modifier",
     .at_inst = fold_omod,
     .ops = OPS(V_MUL_F16, V_MUL_F32, V_MUL_F64, V_ADD_F16, V_ADD_F32, V_ADD_F64)},
    {"fold-clamp", "a clamped max(x, x) becomes its producer's clamp", .at_inst = fold_clamp,
     .ops = OPS(V_MAX_F16, V_MAX_F32, V_MAX_F64, V_MAX_NUM_F64, V_PK_MAX_F16)},
};

const RuleSet fold_output_rules = RULE_SET(rules);
