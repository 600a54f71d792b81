#include "analysis/demanded_bits.h"

#include "analysis/formula.h"
#include "base/bits.h"

enum { MAX_DEPTH = 1 };

/* Known bits would find more constants, but they may rest on the very bits that are in question. */
static bool is_written_constant(Operand source, uint32_t *value)
{
    const Inst *def = def_of(source);
    if (has_modifiers(source) || source.sub.halves)
        return false;
    if (def && (op_of(def) == S_MOV_B32 || op_of(def) == V_MOV_B32) && !has_modifiers(def->dst[0]))
        source = def->src[0];
    *value = (uint32_t)source.value;
    return is_immediate(source) && !has_modifiers(source);
}

static uint32_t up_to_highest(uint32_t bits)
{
    return (uint32_t)low_mask(bit_length(bits));
}

/* The demand on a step's left operand, or on either if the step commutes or subtracts. `other` is
 * the other operand, or NULL if it has no name. */
static uint32_t through_step(Step step, unsigned width, const Operand *other, uint32_t bits)
{
    uint32_t k = 0;
    bool is_constant = other && is_written_constant(*other, &k);
    unsigned shift = k & (width - 1);
    switch (step) {
    case STEP_AND:
        return is_constant ? bits & k : bits;
    case STEP_OR:
        return is_constant ? bits & ~k : bits;
    case STEP_XOR:
        return bits;
    case STEP_ADD:
    case STEP_SUB:
    case STEP_MUL:
        return up_to_highest(bits);
    case STEP_MUL_U24:
    case STEP_MUL_I24:
        return up_to_highest(bits) & 0xffffff;
    case STEP_SHL:
        return is_constant ? bits >> shift : up_to_highest(bits);
    case STEP_SHR:
        return is_constant ? bits << shift : UINT32_MAX;
    case STEP_SAR:
        if (!is_constant)
            return UINT32_MAX;
        return bits << shift | (bits & ~(UINT32_MAX >> shift) ? 1U << 31 : 0);
    default:
        return UINT32_MAX;
    }
}

static uint32_t through_formula(const Formula *formula, const Operand *source, uint32_t bits)
{
    unsigned width = formula->width;
    bits &= (uint32_t)low_mask(width);
    if (source == formula->c)
        return step_shifts(formula->second) ? width - 1
                                            : through_step(formula->second, width, NULL, bits);
    if (formula->c)
        bits = through_step(formula->second, width, formula->c, bits);
    if (source == formula->b && step_shifts(formula->first))
        return width - 1;
    return through_step(formula->first, width, source == formula->a ? formula->b : formula->a,
                        bits);
}

static uint32_t through_bit_field(const Inst *user, const Operand *source)
{
    uint32_t offset, width;
    if (source != &user->src[0])
        return 31;
    if (!is_written_constant(user->src[1], &offset) || !is_written_constant(user->src[2], &width))
        return UINT32_MAX;
    return (uint32_t)low_mask(width & 31) << (offset & 31);
}

/* The demand on a source as the operation sees it, after any selection. */
static uint32_t through_operation(const Inst *user, const Operand *source, uint32_t bits)
{
    Formula formula;
    if (formula_of(user, &formula))
        return through_formula(&formula, source, bits);
    if (has_modifiers(user->dst[0]) || user->clamp)
        return UINT32_MAX;

    switch (op_of(user)) {
    case COPY:
    case V_MOV_B32:
    case V_NOT_B32:
    case V_BFI_B32:
        return bits;
    case V_CNDMASK_B32:
        return source == &user->src[2] ? UINT32_MAX : bits;
    case V_BFE_U32:
    case V_BFE_I32:
        return through_bit_field(user, source);
    case V_ALIGNBIT_B32:
        return source == &user->src[2] ? 31 : UINT32_MAX;
    case V_LSHLREV_B64:
    case V_LSHRREV_B64:
    case V_ASHRREV_I64:
        return source == &user->src[0] ? 63 : UINT32_MAX;
    case V_CVT_F32_UBYTE0:
        return 0xff;
    default:
        return UINT32_MAX;
    }
}

/* The bits of the value that `source` names on which these bits of the user's dst[0] depend. */
static uint32_t demanded_of_source(const Inst *user, const Operand *source, uint32_t result_bits)
{
    size_t index = (size_t)(source - user->src);
    if (index >= user->src_count || !user->dst_count || source->modifiers ||
        has_trait(user, TRAIT_TIED) || !has_one_result(user))
        return UINT32_MAX;

    uint32_t bits = through_operation(user, source, result_bits);
    if (index < signature_of(user)->src_count) {
        Type type = type_of_source(user, index);
        if (type == TYPE_B16 || type == TYPE_F16)
            bits &= 0xffff;
    }
    bits = (bits & (uint32_t)low_mask(selection_width(source->sel)))
           << selection_offset(source->sel);
    return source->sub.halves == 1 ? (bits & 0xffff) << 16 * source->sub.offset : bits;
}

/* Whether leaving out some bits of its result could leave out any of its sources'. */
static bool passes_demand_on(const Inst *user)
{
    Formula formula;
    Op op = op_of(user);
    return op == COPY || op == V_MOV_B32 || op == V_NOT_B32 || op == V_BFI_B32 ||
           op == V_CNDMASK_B32 || formula_of(user, &formula);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static uint32_t walk_uses(const Reg *reg, unsigned depth, Demand *demand)
{
    if (reg->class->halves > 2 || !reg->def)
        return UINT32_MAX;
    unsigned first_user = demand->user_count;
    uint32_t bits = 0;
    FOR_EACH_USE (use, reg) {
        const Inst *user = use->user;
        if (demand->user_count == MAX_DEMAND_USERS || user->bundling) {
            bits = UINT32_MAX;
        } else {
            demand->users[demand->user_count++] = user;
            uint32_t result_bits = UINT32_MAX;
            if (depth < MAX_DEPTH && passes_demand_on(user) && is_virtual(user->dst[0]))
                result_bits = walk_uses(user->dst[0].reg, depth + 1, demand);
            bits |= demanded_of_source(user, use->operand, result_bits);
        }
        if (bits == UINT32_MAX) {
            demand->user_count = first_user;
            break;
        }
    }
    return bits;
}

void demanded_bits_of(const Reg *reg, Demand *demand)
{
    /* The walk relies on constants, so it cannot offer to change one. */
    uint32_t value;
    demand->user_count = 0;
    demand->bits = is_written_constant(virtual_register((Reg *)reg), &value)
                       ? UINT32_MAX
                       : walk_uses(reg, 0, demand);
}
