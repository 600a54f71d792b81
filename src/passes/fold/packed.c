/* Constants for packed 16-bit sources. An inline constant is one 32-bit value, but op_sel and
 * op_sel_hi can send either half of it to either half of the operation. */
#include "isa/meaning.h"
#include "passes/fold/fold.h"

enum { ROUTING = MODIFIER_OP_SEL | MODIFIER_OP_SEL_HI };

/* The two halves that an operation gets from `bits` under these modifiers. */
static uint32_t routed(uint32_t bits, unsigned modifiers)
{
    uint32_t low = modifiers & MODIFIER_OP_SEL ? bits >> 16 : bits & UINT16_MAX;
    uint32_t high = modifiers & MODIFIER_OP_SEL_HI ? bits >> 16 : bits & UINT16_MAX;
    return high << 16 | low;
}

/* Makes `source` an inline constant that supplies `wanted`, if one does. */
static bool route_inline_constant(const Target *target, Type type, uint32_t wanted, Operand *source)
{
    uint32_t low = wanted & UINT16_MAX, swapped = wanted << 16 | wanted >> 16;
    const struct {
        uint32_t bits;
        uint8_t routing;
    } choices[] = {{wanted, MODIFIER_OP_SEL_HI},
                   {low, 0},
                   {low | 0xffff0000, 0},
                   {low << 16, ROUTING},
                   {swapped, MODIFIER_OP_SEL}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Operand constant = immediate32(choices[i].bits);
        uint32_t supplied = (uint32_t)meaning_of_immediate(type, constant.value);
        if (is_inline_constant(target, type, constant.value) &&
            routed(supplied, choices[i].routing) == wanted) {
            constant.modifiers = (uint8_t)((source->modifiers & ~ROUTING) | choices[i].routing);
            *source = constant;
            return true;
        }
    }
    return false;
}

/* The type of a packed 16-bit source that reads a constant which is not inline as it stands, and
 * the halves that it gets. TYPE_NONE for any other use. */
static Type match_packed_literal(const Rewrite *rw, const Inst *def, const Use *use,
                                 uint32_t *halves)
{
    Type type = type_read_by(use);
    if (type != TYPE_PK_B16 && type != TYPE_PK_F16 && type != TYPE_PK_BF16)
        return TYPE_NONE;
    Operand constant = folded_constant(def, use);
    if (!is_immediate(constant) || is_inline_constant(rw->target, type, constant.value) ||
        !(form_layout(use->user->form).fields & FIELD_OP_SEL_HI))
        return TYPE_NONE;
    *halves = routed((uint32_t)constant.value, use->operand->modifiers);
    return type;
}

/* t = move (k, k); pk_op t  ==>  pk_op k with both halves from the low one; and the like */
static bool fold_packed_constant(Rewrite *rw, const Inst *def, const Use *use)
{
    uint32_t halves = 0;
    Type type = match_packed_literal(rw, def, use, &halves);
    if (type == TYPE_NONE)
        return false;
    Inst *draft = draft_copy(rw, use->user);
    if (!route_inline_constant(rw->target, type, halves, &draft->src[source_index(use)]))
        return refuse(rw, def, "no op_sel makes %s an inline constant", name_of(rw, *use->operand));
    return rewrite_replace(rw, use->user, draft);
}

/* x + (-j, -k)  ==>  x - (j, k), and the reverse, since more positive constants are inline */
static bool negate_packed_constant(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *user = use->user;
    uint32_t halves = 0;
    if (source_index(use) != 1 || match_packed_literal(rw, def, use, &halves) == TYPE_NONE)
        return false;
    if (user->clamp)
        return refuse(rw, user, "a clamped add and subtract saturate differently");
    uint32_t negated = -(halves >> 16) << 16 | (-halves & UINT16_MAX);
    Inst *draft = draft_copy(rw, user);
    draft_set_form(rw, draft, op_of(user) == V_PK_ADD_U16 ? V_PK_SUB_U16 : V_PK_ADD_U16,
                   ENCODING_FIXED);
    return route_inline_constant(rw->target, TYPE_PK_B16, negated, &draft->src[1]) &&
           rewrite_replace(rw, user, draft);
}

static const Rule rules[] = {
    {"fold-packed-constant", "op_sel turns a pair of 16-bit constants into an inline one",
     .at_use = fold_packed_constant, .ops = FOLDABLE, .user_traits = TRAIT_VALU},
    {"negate-packed-constant",
     "a packed add becomes a subtract, or the reverse, to make its constant inline",
     .at_use = negate_packed_constant, .ops = FOLDABLE, .users = OPS(V_PK_ADD_U16, V_PK_SUB_U16)},
};

const RuleSet fold_packed_rules = RULE_SET(rules);
