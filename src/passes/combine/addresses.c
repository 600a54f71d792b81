/* Global memory instructions can do some of their own address arithmetic. */
#include "passes/combine/indexed.h"
#include "rewrite/accesses.h"

/* Whether it is only the whole address of a few plain loads and stores. */
static bool is_only_an_address(const Inst *def)
{
    if (def_of(def->dst[0]) != def || operand_halves(def->dst[0]) != 4 || !def->dst[0].reg->uses ||
        def->dst[0].reg->use_count > MAX_USES_SEARCHED)
        return false;
    FOR_EACH_USE (use, def->dst[0].reg) {
        const Inst *access = use->user;
        const MemoryOp *op = memory_op_of(access);
        if (op->format != FORMAT_GLOBAL || !op->bytes || memory_op_has(op, MEMORY_SADDR) ||
            !has_memory_layout(access) || !is_memory_source(use, MEMORY_VADDR) ||
            !needs_value(*use->operand) || !is_immediate(*memory_source(access, MEMORY_OFFSET)))
            return false;
    }
    return true;
}

/* ---- A scalar base ---- */

/* gfx1250 extends the offset's sign, and the others do not. */
static bool require_small_offset(Rewrite *rw, Product product)
{
    uint64_t x = known_of(rw, product.x).max, y = known_of(rw, product.y).max;
    return (x <= INT32_MAX && y <= INT32_MAX && x * y <= INT32_MAX) ||
           refuse(rw, NULL, "the offset from %s may be negative, or 2 GiB or more",
                  name_of(rw, product.x));
}

static Operand insert_offset(Rewrite *rw, Product product)
{
    uint32_t factor;
    bool is_narrow = !((known_of(rw, product.x).max | known_of(rw, product.y).max) >> 24);
    if (!match_constant(product.y, &factor) || count_ones(factor) != 1)
        return insert_at_anchor(
            rw, DRAFT(rw, is_narrow ? V_MUL_U32_U24 : V_MUL_LO_U32, product.x, product.y));
    if (factor == 1 && is_vgpr(product.x))
        return product.x;
    return insert_at_anchor(rw,
                            draft_step(rw, STEP_SHL, product.x, immediate(trailing_zeros(factor))));
}

/* load s + x * k  ==>  load saddr s, voffset x * k */
static bool use_scalar_base(Rewrite *rw, const Inst *def)
{
    Indexed address;
    if (!is_only_an_address(def) || !match_indexed(rw, value_of(def->dst[0]), &address))
        return false;
    Operand base = whole_of(address.base.low, address.base.high);
    if (!is_sgpr(base) || !require_small_offset(rw, address.product) ||
        !rewrite_narrow(rw, base, class_for_numbered_sgprs(4)))
        return false;
    Operand offset = insert_offset(rw, address.product);
    FOR_EACH_USE (use, def->dst[0].reg) {
        Buffer opcode = {.arena = rw->drafts};
        print_saddr_opcode(&opcode, inst_name(use->user));
        Inst *access = draft_access(rw, use->user, buffer_text(&opcode));
        *draft_field(access, MEMORY_SADDR) = base;
        *draft_field(access, MEMORY_VADDR) = offset;
        rewrite_replace(rw, use->user, access);
    }
    return require_gain(rw);
}

/* ---- The offset field ---- */

static unsigned offset_bits(const Target *target)
{
    return target->generation >= GFX12 ? 24 : target->generation == GFX10 ? 12 : 13;
}

/* load p + k, offset j  ==>  load p, offset j + k */
static bool constant_to_offset(Rewrite *rw, const Inst *def)
{
    Indexed address;
    uint32_t x, y;
    if (!is_only_an_address(def) || !match_indexed(rw, value_of(def->dst[0]), &address) ||
        !match_constant(address.product.x, &x) || !match_constant(address.product.y, &y) ||
        (!address.product.is_signed && (x | y) & SIGN_BIT))
        return false;
    Operand base = whole_of(address.base.low, address.base.high);
    if (!is_vgpr(base) || !rewrite_narrow(rw, base, def->dst[0].reg->class))
        return false;
    FOR_EACH_USE (use, def->dst[0].reg) {
        Inst *access = rewrite_edit(rw, use->user);
        Operand *offset = draft_field(access, MEMORY_OFFSET);
        offset->value = (int32_t)offset->value + (int64_t)(int32_t)x * (int32_t)y;
        if (!fits_signed(offset->value, offset_bits(rw->target)))
            return refuse(rw, use->user, "the offset would need more than %u bits",
                          offset_bits(rw->target));
        *draft_field(access, MEMORY_VADDR) = base;
    }
    return require_gain(rw);
}

#define ADDRESS_MAKERS OPS(REG_SEQUENCE, V_LSHL_ADD_U64, V_MAD_U64_U32, V_MAD_I64_I32)

static const Rule rules[] = {
    {"constant-to-offset", "add a constant to an address in the offset field of its accesses",
     .at_inst = constant_to_offset, .ops = ADDRESS_MAKERS},
    {"use-scalar-base", "give an access a scalar base and a 32-bit offset, where that is in range",
     .at_inst = use_scalar_base, .ops = ADDRESS_MAKERS},
};

const RuleSet access_rules = RULE_SET(rules);
