#include "passes/combine/masks.h"

#include "passes/combine/evaluate.h"

/* ---- Compares ---- */

static Operand as_read(Operand source)
{
    return with_value(source, source);
}

/* The same compare, with its sides exchanged. */
static Compare compare_mirror(Compare compare)
{
    Compare mirror = compare;
    bool less = compare.how.relations & RELATION_LESS;
    bool greater = compare.how.relations & RELATION_GREATER;
    if (less != greater)
        mirror.how.relations ^= RELATION_LESS | RELATION_GREATER;
    mirror.left = compare.right;
    mirror.right = compare.left;
    mirror.is_constant = false;
    return mirror;
}

bool as_compare(const Inst *inst, Compare *compare)
{
    if (!has_trait(inst, TRAIT_VALU) || !op_predicate(op_of(inst), &compare->how) ||
        form_selects(inst->form) || inst->clamp || inst->extra_count || !inst->dst_count ||
        !def_of(inst->dst[0]) || (inst->writes & STATE_EXEC))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (!def_of(*source) && !is_immediate(*source))
            return false;
    compare->left = as_read(inst->src[0]);
    compare->right = as_read(inst->src[1]);
    compare->is_constant =
        !has_modifiers(compare->right) && match_raw_constant(inst, 1, &compare->constant);
    if (!compare->is_constant && !has_modifiers(compare->left) &&
        match_raw_constant(inst, 0, &compare->constant)) {
        *compare = compare_mirror(*compare);
        compare->is_constant = true;
    }
    return true;
}

bool match_compare(Rewrite *rw, Operand mask, Compare *compare)
{
    mask = origin_of(mask);
    const Inst *def = def_of(mask);
    if (!def || mask.sub.halves || def->block != rw->anchor->block || !as_compare(def, compare))
        return false;
    return look_through(rw, def);
}

bool compare_range(const Compare *compare, Range *range)
{
    if (compare->how.type != TYPE_B32 || !compare->is_constant)
        return false;
    uint32_t k = (uint32_t)compare->constant;
    uint32_t least = compare->how.is_signed ? SIGN_BIT : 0, greatest = least - 1;
    switch (compare->how.relations) {
    case RELATION_EQUAL:
        *range = (Range){k, k};
        return true;
    case RELATION_LESS | RELATION_GREATER:
        *range = (Range){k + 1, k - 1};
        return true;
    case RELATION_LESS:
        *range = (Range){least, k - 1};
        return k != least;
    case RELATION_LESS | RELATION_EQUAL:
        *range = (Range){least, k};
        return k != greatest;
    case RELATION_GREATER:
        *range = (Range){k + 1, greatest};
        return k != greatest;
    case RELATION_GREATER | RELATION_EQUAL:
        *range = (Range){k, greatest};
        return k != least;
    default:
        return false;
    }
}

/* ---- Scalar logic ---- */

static Op logic_operation(const Rewrite *rw, Logic logic)
{
    static const Op wave32[LOGIC_COUNT] = {S_AND_B32, S_OR_B32, S_XOR_B32, S_ANDN2_B32};
    static const Op wave64[LOGIC_COUNT] = {S_AND_B64, S_OR_B64, S_XOR_B64, S_ANDN2_B64};
    return target_wave_size(rw->target) == 32 ? wave32[logic] : wave64[logic];
}

bool as_logic(const Rewrite *rw, const Inst *inst, Logic *logic)
{
    for (*logic = 0; *logic < LOGIC_COUNT; ++*logic) {
        if (op_of(inst) == logic_operation(rw, *logic))
            return !inst->extra_count &&
                   (def_of(inst->dst[0]) ||
                    same_value(inst->dst[0], mask_register(rw->target, WORD_VCC)));
    }
    return false;
}

Inst *draft_logic(Rewrite *rw, Logic logic, Operand a, Operand b)
{
    return DRAFT(rw, logic_operation(rw, logic), value_of(a), value_of(b));
}

/* ---- Replacing a compare ---- */

bool replace_with_truth(Rewrite *rw, const Inst *compare, bool truth)
{
    Op move = target_wave_size(rw->target) == 32 ? S_MOV_B32 : S_MOV_B64;
    rewrite_replace(rw, compare,
                    DRAFT(rw, move, truth ? mask_register(rw->target, WORD_EXEC) : immediate(0)));
    return require_no_loss(rw);
}

bool replace_with_mask(Rewrite *rw, const Inst *compare, Operand mask, bool inverted)
{
    Operand exec = mask_register(rw->target, WORD_EXEC);
    rewrite_replace(rw, compare, draft_logic(rw, inverted ? LOGIC_AND_NOT : LOGIC_AND, exec, mask));
    return require_no_loss(rw);
}
