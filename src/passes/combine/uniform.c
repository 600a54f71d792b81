/* Values and conditions that are the same in every lane, but that llc has put in a VGPR or a mask.
 */
#include "ir/meaning.h"
#include "passes/combine/masks.h"

/* The S_CSELECT that makes the mask all ones or all zeros, or NULL. */
static const Inst *match_uniform_flag(Rewrite *rw, Operand mask, bool *if_scc)
{
    const Inst *select = original_def(mask);
    bool otherwise;
    if (!select || (op_of(select) != S_CSELECT_B32 && op_of(select) != S_CSELECT_B64) ||
        origin_of(mask).sub.halves || !match_uniform_mask(select->src[0], if_scc) ||
        !match_uniform_mask(select->src[1], &otherwise) || otherwise == *if_scc)
        return NULL;
    return match_writer(rw, origin_of(mask));
}

/* A constant, or an SGPR that is already there at `place`; else NO_OPERAND. */
static Operand scalar_at(Rewrite *rw, Operand source, const Inst *place)
{
    Operand value = before_copy(rw, source);
    const Inst *def = is_sgpr(value) ? def_of(value) : NULL;
    bool is_ready = def && (def->block == place->block
                                ? order_precedes(rewrite_order(rw), def, place)
                                : flow_dominates(rewrite_flow(rw), def->block, place->block));
    return is_ready || is_immediate(value) ? value : NO_OPERAND;
}

/* A compare of the result gives the mask back, which is better still. */
static bool is_compared(const Reg *reg)
{
    unsigned searched = 0;
    FOR_EACH_USE (use, reg)
        if (has_trait(use->user, TRAIT_COMPARE) || ++searched > MAX_USES_SEARCHED)
            return true;
    return false;
}

/* m = scc ? -1 : 0;  select(m, a, b)  ==>  scc ? a : b
 * Most users can then read the SGPR in place of its copy. */
static bool select_in_scalar(Rewrite *rw, const Inst *inst)
{
    Select select;
    bool if_scc;
    const Inst *flag =
        as_select(inst, &select) ? match_uniform_flag(rw, select.mask, &if_scc) : NULL;
    if (!flag || is_compared(inst->dst[0].reg))
        return false;
    Operand set = scalar_at(rw, select.way[if_scc], flag);
    Operand clear = scalar_at(rw, select.way[!if_scc], flag);
    if (!set.kind || !clear.kind)
        return false;
    rewrite_vouch_for(rw, STATE_SCC);
    Operand chosen =
        rewrite_insert_before(rw, flag, DRAFT(rw, S_CSELECT_B32, set, clear, flag->src[2]));
    return rewrite_replace(rw, inst, draft_move(rw, inst->dst[0], chosen)) && require_no_loss(rw);
}

/* Whether each lane's result follows from its sources alone, and not from its number or a mask. */
static bool is_lanewise(const Rewrite *rw, const Inst *inst)
{
    if (has_trait(inst, TRAIT_GENERIC))
        return op_of(inst) == COPY;
    const Term *term = op_term(rw->function, op_of(inst));
    for (unsigned i = 0; i < inst->src_count; i++)
        if (type_of_source(inst, i) == TYPE_MASK)
            return false;
    return !has_trait(inst, TRAIT_CROSS_LANE) && term->inputs < 1U << MAX_SOURCES &&
           !term_has(term, PRIM_LANE);
}

/* Whether a few operations on scalars alone made it. Only the VALU has some, such as reciprocals.
 */
static bool match_uniform(Rewrite *rw, Operand value)
{
    enum { LONGEST_PATH = 6 };
    for (unsigned i = 0; i < LONGEST_PATH && is_vector_register(value); i++) {
        const Inst *def = match_writer(rw, value);
        if (!def || !(has_trait(def, TRAIT_VALU) || op_of(def) == COPY) || !is_plain_ssa(def) ||
            !is_lanewise(rw, def) || def->block != rw->anchor->block || !look_through(rw, def))
            return false;
        value = NO_OPERAND;
        FOR_EACH_SOURCE (source, def) {
            if (is_vector_register(*source) && is_register(match_origin(rw, *source))) {
                if (value.kind)
                    return false;
                value = *source;
            }
        }
    }
    return !is_vector_register(value);
}

static Operand in_sgpr(Rewrite *rw, Operand value)
{
    if (!is_vector_register(value))
        return value;
    unsigned searched = 0;
    for (const Use *use = value.reg->uses; use && searched++ < MAX_USES_SEARCHED; use = use->next) {
        const Inst *read = use->user;
        if (op_of(read) == V_READFIRSTLANE_B32 && read->block == rw->anchor->block &&
            same_value(*use->operand, value) && is_plain_ssa(read) &&
            order_precedes(rewrite_order(rw), read, rw->anchor) && look_through(rw, read))
            return value_of(read->dst[0]);
    }
    return insert_at_anchor(rw, DRAFT(rw, V_READFIRSTLANE_B32, value));
}

/* mul_lo(uniform x, uniform y)  ==>  s_mul(readfirstlane x, readfirstlane y)
 * Each division by a uniform value starts so. In a loop, the wait for the lane read would tell. */
static bool multiply_in_scalar(Rewrite *rw, const Inst *inst)
{
    if (!is_plain_ssa(inst) || flow_node(rewrite_flow(rw), inst->block)->loop)
        return false;
    Operand x = before_copy(rw, inst->src[0]), y = before_copy(rw, inst->src[1]);
    if (!match_uniform(rw, x) || !match_uniform(rw, y))
        return false;
    Op op = op_of(inst) == V_MUL_LO_U32   ? S_MUL_I32
            : op_of(inst) == V_MUL_HI_U32 ? S_MUL_HI_U32
                                          : S_MUL_HI_I32;
    x = in_sgpr(rw, x);
    y = in_sgpr(rw, y);
    Operand product = insert_at_anchor(rw, DRAFT(rw, op, x, y));
    return replace_if_cheaper(rw, inst, draft_move(rw, inst->dst[0], product));
}

/* The source of scalar logic that is not EXEC, if it takes that with EXEC or from it. */
static Operand beside_exec(Rewrite *rw, const Inst *inst, Logic *logic)
{
    Operand exec = mask_register(rw->target, WORD_EXEC);
    if (!as_logic(rw, inst, logic) || (*logic != LOGIC_AND && *logic != LOGIC_AND_NOT))
        return NO_OPERAND;
    if (same_value(inst->src[0], exec) && def_of(inst->src[1]))
        return inst->src[1];
    bool is_second = *logic == LOGIC_AND && same_value(inst->src[1], exec) && def_of(inst->src[0]);
    return is_second ? inst->src[0] : NO_OPERAND;
}

/* exec & m  ==>  m */
static bool drop_and_with_exec(Rewrite *rw, const Inst *inst)
{
    Logic logic;
    Operand mask = beside_exec(rw, inst, &logic);
    if (!mask.kind || logic != LOGIC_AND)
        return false;
    return replace_with_value(rw, inst, mask);
}

/* exec & (exec & ~m)  ==>  exec & ~m
 * A uniform branch on a flag that is inverted comes to this. */
static bool mask_with_exec_once(Rewrite *rw, const Inst *inst)
{
    Logic outer, inner;
    Operand masked = beside_exec(rw, inst, &outer);
    const Inst *first = masked.kind ? original_def(masked) : NULL;
    Operand mask = first ? beside_exec(rw, first, &inner) : NO_OPERAND;
    if (!mask.kind || origin_of(masked).sub.halves || !match_writer(rw, origin_of(masked)))
        return false;
    Logic both = outer == inner ? LOGIC_AND : LOGIC_AND_NOT;
    rewrite_replace(rw, inst, draft_logic(rw, both, mask_register(rw->target, WORD_EXEC), mask));
    return require_no_loss(rw);
}

static const Rule rules[] = {
    {"select-in-scalar", "select between scalars by SCC, not by a lane mask that was made from it",
     .at_inst = select_in_scalar, .ops = OPS(V_CNDMASK_B32)},
    {"multiply-in-scalar", "multiply uniform values in the scalar unit, where that is quicker",
     .at_inst = multiply_in_scalar, .ops = OPS(V_MUL_LO_U32, V_MUL_HI_U32, V_MUL_HI_I32)},
    {"mask-with-exec-once", "take a mask with EXEC once, in place of twice",
     .at_inst = mask_with_exec_once, .ops = OPS(S_AND_B32, S_AND_B64, S_ANDN2_B32, S_ANDN2_B64)},
    {"drop-and-with-exec", "remove an AND with EXEC that changes no bit that is read",
     .at_inst = drop_and_with_exec, .ops = OPS(S_AND_B32, S_AND_B64)},
};

const RuleSet uniform_rules = RULE_SET(rules);
