/* pack-floats: two sums, products or multiply-adds of f32 become one V_PK operation.
 *
 * Its operands are aligned pairs of registers. A value can be made in its place in one pair for
 * nothing, so the work is to find twins whose sources and results need no move. Each pair that is
 * made offers its halves to the next. */
#include "passes/pack/pack.h"

#include "passes/passes.h"
#include "rewrite/pairs.h"

enum {
    WINDOW = 40,     /* how far on a twin is looked for */
    MAX_HOISTED = 8, /* the instructions that may move up with it */
    MAX_USES = 40,
    WORTH_A_MOVE = 8, /* the uses that make it pay to copy one value into a pair */
};

/* ---- Operations ---- */

static Op packed_float_operation(const Inst *inst)
{
    switch (op_of(inst)) {
    case V_ADD_F32:
    case V_SUB_F32:
        return V_PK_ADD_F32;
    case V_MUL_F32:
        return V_PK_MUL_F32;
    case V_FMA_F32:
    case V_FMAC_F32:
        return V_PK_FMA_F32;
    default:
        return UNMODELLED;
    }
}

static bool is_packable(const Inst *inst)
{
    if (form_selects(inst->form) || inst->omod || inst->clamp || inst->extra_count ||
        inst_may_raise_exception(inst) || !def_of(inst->dst[0]))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (source->modifiers & ~MODIFIER_NEG || !(is_immediate(*source) || def_of(*source)))
            return false;
    return true;
}

static bool is_negated(const Inst *inst, unsigned index)
{
    return (bool)(inst->src[index].modifiers & MODIFIER_NEG) !=
           (op_of(inst) == V_SUB_F32 && index == 1);
}

/* ---- Places ---- */

/* The REG_SEQUENCE that has `high` next above `low`, in an aligned pair; or NULL. For one value
 * twice, it has nothing above it. */
static const Inst *sequence_of(Operand low, Operand high, Subreg *pair)
{
    if (low.sub.halves || low.reg->use_count > MAX_USES)
        return NULL;
    FOR_EACH_USE (use, low.reg) {
        const Inst *user = use->user;
        if (op_of(user) != REG_SEQUENCE || !def_of(user->dst[0]) || use->operand >= user->extra)
            continue;
        *pair = (Subreg){sequence_place(user, source_index(use) / 2).offset, 4};
        Operand next = sequence_part(user, (Subreg){(uint8_t)(pair->offset + 2), 2});
        if (pair->offset % 4 == 0 &&
            (same_value(low, high) ? is_undefined_value(next) : same_value(next, high)))
            return user;
    }
    return NULL;
}

/* How many tuples, PHIs and copies have a claim on where it lies. */
static unsigned claims_on(Operand value)
{
    if (value.sub.halves || value.reg->use_count > MAX_USES)
        return MAX_USES;
    unsigned claims = 0;
    FOR_EACH_USE (use, value.reg)
        claims += op_is_among(op_of(use->user), OPS(REG_SEQUENCE, INSERT_SUBREG, PHI, COPY));
    return claims;
}

static bool is_unplaced(Operand value)
{
    return !claims_on(value);
}

static bool results_fit(const Inst *low, const Inst *high)
{
    Subreg pair;
    unsigned claims = claims_on(low->dst[0]) + claims_on(high->dst[0]);
    return !claims || (claims == 2 && sequence_of(low->dst[0], high->dst[0], &pair));
}

static bool comes_shortly_before(const Inst *first, const Inst *inst)
{
    ScanBudget budget = scan_budget(LONGEST_SCAN);
    while (inst && inst != first && scan_step(&budget, inst))
        inst = inst->prev;
    return inst == first;
}

/* The aligned pair that already holds both, with the op_sel that picks them; or NO_OPERAND. */
static Operand existing_pair(const Rewrite *rw, Operand low, Operand high)
{
    Operand pair = NO_OPERAND;
    Subreg part;
    if (low.reg == high.reg && low.sub.halves && low.sub.offset / 4 == high.sub.offset / 4) {
        pair = operand_part(virtual_register(low.reg), (Subreg){(uint8_t)(low.sub.offset & ~3), 4});
        pair.modifiers = (low.sub.offset & 2 ? MODIFIER_OP_SEL : 0) |
                         (high.sub.offset & 2 ? MODIFIER_OP_SEL_HI : 0);
        return operand_halves(pair) == 4 && operand_class(pair) ? pair : NO_OPERAND;
    }
    const Inst *sequence = sequence_of(low, high, &part);
    if (sequence && comes_shortly_before(sequence, rw->anchor)) {
        pair = operand_part(value_of(sequence->dst[0]), part);
        pair.modifiers = same_value(low, high) ? 0 : MODIFIER_OP_SEL_HI;
    }
    return pair;
}

static bool is_splat(Operand low, Operand high)
{
    return same_value(low, high) ||
           (is_immediate(origin_of(low)) && same_value(origin_of(low), origin_of(high)));
}

/* Two values that come from the same operation are taken to be elements of one vector, unless that
 * could have been paired itself, and was not. */
static bool sources_fit(const Rewrite *rw, Operand low, Operand high)
{
    if (is_splat(low, high))
        return !is_vector_register(low) || is_unplaced(low) || existing_pair(rw, low, low).kind ||
               (!low.sub.halves && low.reg->use_count >= WORTH_A_MOVE &&
                low.reg->use_count < MAX_USES);
    /* Twins that read a pair crosswise are seldom elements of one vector. */
    if (!is_vgpr(low) || !is_vgpr(high) || low.sub.offset > high.sub.offset)
        return false;
    const Inst *a = def_of(low), *b = def_of(high);
    return existing_pair(rw, low, high).kind ||
           (op_of(a) == op_of(b) && has_trait(a, TRAIT_VALU) && !inst_is_move(a) &&
            packed_float_operation(a) == UNMODELLED && a->block == b->block && is_unplaced(low) &&
            is_unplaced(high));
}

static Operand packed_source(Rewrite *rw, Operand low, Operand high)
{
    if (is_splat(low, high)) {
        Operand constant = origin_of(low);
        if (is_immediate(constant) && is_inline_constant(rw->target, TYPE_PK_F32, constant.value))
            return constant;
        high = low;
    }
    Operand pair = is_virtual(low) ? existing_pair(rw, low, high) : NO_OPERAND;
    if (pair.kind != OPERAND_NONE)
        return pair;
    Bank bank = is_vgpr(low) ? BANK_VGPR : BANK_SGPR;
    bool is_one_value = same_value(low, high);
    if (is_immediate(low))
        low = emit(rw, DRAFT(rw, S_MOV_B32, low));
    Operand parts[] = {low, subreg_index(SUB0), high, subreg_index(SUB1)};
    if (is_one_value)
        parts[2] = emit(rw, draft_generic(rw, IMPLICIT_DEF,
                                          rewrite_new_register(rw, class_for(rw->target, bank, 2)),
                                          NULL, 0));
    Operand whole = rewrite_new_register(rw, class_for(rw->target, bank, 4));
    pair = emit(rw, draft_generic(rw, REG_SEQUENCE, whole, parts, COUNT_OF(parts)));
    pair.modifiers = is_one_value ? 0 : MODIFIER_OP_SEL_HI;
    return pair;
}

/* ---- Moving the twin up ---- */

static bool reads_result_of(const Inst *reader, const Inst *def)
{
    FOR_EACH_SOURCE (source, reader)
        if (def_of(*source) == def)
            return true;
    return false;
}

static bool can_move_up(const Inst *inst)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_register(*operand) && !def_of(*operand))
            return false;
    return (has_trait(inst, TRAIT_VALU) || inst_is_move(inst) || op_of(inst) == REG_SEQUENCE) &&
           !has_trait(inst, TRAIT_CROSS_LANE) && inst_is_pure(inst) && !inst->bundling &&
           !inst->writes && !(inst->reads & ~(STATE_EXEC | STATE_MODE)) &&
           !inst_may_raise_exception(inst);
}

/* The twin, and then what it needs from between the two, last first. */
typedef struct Hoisted {
    const Inst *insts[1 + MAX_HOISTED];
    unsigned count;
} Hoisted;

static bool find_hoisted(const Inst *first, const Inst *twin, Hoisted *hoisted)
{
    *hoisted = (Hoisted){{twin}, 1};
    for (const Inst *inst = twin->prev; inst != first->prev; inst = inst->prev) {
        bool is_needed = false;
        for (unsigned i = 0; i < hoisted->count; i++)
            is_needed |= reads_result_of(hoisted->insts[i], inst);
        if (!is_needed)
            continue;
        if (inst == first || hoisted->count > MAX_HOISTED || !can_move_up(inst))
            return false;
        hoisted->insts[hoisted->count++] = inst;
    }
    return true;
}

/* ---- The rule ---- */

static bool fit_together(const Rewrite *rw, const Inst *low, const Inst *high)
{
    for (unsigned i = 0; i < low->src_count; i++)
        if (!sources_fit(rw, value_of(low->src[i]), value_of(high->src[i])))
            return false;
    return results_fit(low, high);
}

/* The twin's result is made sooner, and alignment may leave a register idle. */
static bool require_room(Rewrite *rw, const Inst *twin)
{
    const Pressure *pressure = rewrite_pressure(rw);
    return pressure_has_room(pressure, BANK_VGPR, 2,
                             pressure_between(pressure, rw->anchor, twin)) ||
           refuse(rw, twin, "there is no VGPR to spare for a pair");
}

static bool stage_pair(Rewrite *rw, const Inst *low, const Inst *high, const Hoisted *hoisted)
{
    for (unsigned i = hoisted->count; i-- > 1;)
        rewrite_move_before(rw, hoisted->insts[i], rw->anchor);
    Operand sources[MAX_SOURCES];
    for (unsigned i = 0; i < low->src_count; i++) {
        unsigned same = 0;
        while (!same_value(low->src[same], low->src[i]) ||
               !same_value(high->src[same], high->src[i]))
            same++;
        sources[i] = same < i ? sources[same]
                              : packed_source(rw, value_of(low->src[i]), value_of(high->src[i]));
        sources[i].modifiers &= MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI;
        sources[i].modifiers |=
            (is_negated(low, i) ? MODIFIER_NEG : 0) | (is_negated(high, i) ? MODIFIER_NEG_HI : 0);
    }
    Inst *draft = draft_op(rw, packed_float_operation(low), sources, low->src_count);
    draft->flags = INST_NOFPEXCEPT;
    Operand both = emit(rw, draft);
    return rewrite_to_value(rw, low, operand_part(both, SUB0)) &&
           rewrite_to_value(rw, high, operand_part(both, SUB1)) && require_gain(rw);
}

/* a = x * s; b = y * s  ==>  a:b = pk_mul x:y, s */
static bool pair_floats(Rewrite *rw, const Inst *inst)
{
    if (!target_has(rw->target, FEATURE_GFX90A) || !is_packable(inst))
        return false;
    ScanBudget budget = scan_budget(WINDOW);
    for (const Inst *twin = inst->next; twin && scan_step(&budget, twin); twin = twin->next) {
        if (inst_ends_region(twin) || twin->writes & STATE_MODE ||
            has_trait(twin, TRAIT_EFFECTS | TRAIT_CALL))
            break;
        if (packed_float_operation(twin) != packed_float_operation(inst) || !is_packable(twin))
            continue;
        bool is_in_order = fit_together(rw, inst, twin);
        Hoisted hoisted;
        if ((is_in_order || fit_together(rw, twin, inst)) && find_hoisted(inst, twin, &hoisted))
            return require_room(rw, twin) &&
                   stage_pair(rw, is_in_order ? inst : twin, is_in_order ? twin : inst, &hoisted);
    }
    return false;
}

static const Rule rules[] = {
    {"pair-floats", "make one V_PK operation of two on f32, where that takes no move",
     .at_inst = pair_floats, .ops = OPS(V_ADD_F32, V_SUB_F32, V_MUL_F32, V_FMA_F32, V_FMAC_F32)},
};

static const RuleSet float_rules = RULE_SET(rules);

const Pass pack_floats_pass = {
    .name = "pack-floats",
    .summary = "compute two floats at once, on GPUs that can",
    .sets = SETS(&float_rules),
    .walk = WALK_DOMINATORS,
    .needs = (Features)1 << FEATURE_GFX90A,
    .erases_dead = true,
};
