/* Global memory instructions can do some of their own address arithmetic. */
#include "passes/combine/indexed.h"
#include "rewrite/accesses.h"

#include <sys/param.h>

/* The plain loads and stores that have one value for their whole address. */
typedef struct Accesses {
    const Inst *items[MAX_USES_SEARCHED];
    unsigned count;
    int64_t least_offset, most_offset;
} Accesses;

static bool collect_accesses(const Inst *def, Accesses *found)
{
    if (def_of(def->dst[0]) != def || operand_halves(def->dst[0]) != 4 ||
        def->dst[0].reg->use_count > MAX_USES_SEARCHED)
        return false;
    found->count = 0;
    found->least_offset = INT32_MAX;
    found->most_offset = INT32_MIN;
    FOR_EACH_USE (use, def->dst[0].reg) {
        const Inst *access = use->user;
        const MemoryOp *op = memory_op_of(access);
        const Operand *offset = memory_source(access, MEMORY_OFFSET);
        if (op->format != FORMAT_GLOBAL || !op->bytes || memory_op_has(op, MEMORY_SADDR) ||
            !has_memory_layout(access) || !is_memory_source(use, MEMORY_VADDR) ||
            !needs_value(*use->operand) || !is_immediate(*offset) ||
            !fits_signed(offset->value, 32))
            continue;
        found->items[found->count++] = access;
        found->least_offset = MIN(found->least_offset, offset->value);
        found->most_offset = MAX(found->most_offset, offset->value);
    }
    return found->count;
}

static bool is_constant_product(Product product, int64_t *value)
{
    uint32_t x, y;
    if (!match_constant(product.x, &x) || !match_constant(product.y, &y) ||
        (!product.is_signed && (x | y) & SIGN_BIT))
        return false;
    *value = (int64_t)(int32_t)x * (int32_t)y;
    return true;
}

static unsigned offset_bits(const Target *target)
{
    return target->generation >= GFX12 ? 24 : target->generation == GFX10 ? 12 : 13;
}

static bool fits_offset_fields(const Target *target, const Accesses *accesses, int64_t added)
{
    return fits_signed(accesses->least_offset + added, offset_bits(target)) &&
           fits_signed(accesses->most_offset + added, offset_bits(target));
}

/* ---- The offset field ---- */

/* load p + k, offset j  ==>  load p, offset j + k */
static bool constant_to_offset(Rewrite *rw, const Inst *def)
{
    Accesses accesses;
    Indexed address;
    int64_t constant;
    if (!collect_accesses(def, &accesses) || !match_indexed(rw, halves_of(def->dst[0]), &address) ||
        !is_constant_product(address.product, &constant))
        return false;
    Operand base = whole_of(address.base.low, address.base.high);
    if (!is_vgpr(base) || !rewrite_narrow(rw, base, def->dst[0].reg->class))
        return false;
    if (!fits_offset_fields(rw->target, &accesses, constant))
        return refuse(rw, NULL, "an offset would need more than %u bits", offset_bits(rw->target));
    for (unsigned i = 0; i < accesses.count; i++) {
        Inst *access = rewrite_edit(rw, accesses.items[i]);
        draft_field(access, MEMORY_OFFSET)->value += constant;
        *draft_field(access, MEMORY_VADDR) = base;
    }
    return require_gain(rw);
}

/* ---- A scalar base ---- */

/* gfx1250 extends the offset's sign, and the others do not. */
static bool require_small_offset(Rewrite *rw, Product product, int64_t constant)
{
    uint64_t x = known_of(rw, product.x).max, y = known_of(rw, product.y).max;
    return (x <= INT32_MAX && y <= INT32_MAX && constant >= 0 &&
            x * y + (uint64_t)constant <= INT32_MAX) ||
           refuse(rw, NULL, "the offset from %s may be negative, or 2 GiB or more",
                  name_of(rw, product.x));
}

static Operand insert_product(Rewrite *rw, Product product)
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

/* An address may have had a constant added to it last. */
static bool match_address(Rewrite *rw, const Inst *def, Indexed *address, int64_t *constant)
{
    *constant = 0;
    if (!match_indexed(rw, halves_of(def->dst[0]), address))
        return false;
    return is_sgpr(address->base.low) || !is_constant_product(address->product, constant) ||
           match_indexed(rw, address->base, address);
}

/* load s + x * k + j  ==>  load saddr s, voffset x * k + j
 * A tie will do, since the sum may go once its other users have followed. */
static bool use_scalar_base(Rewrite *rw, const Inst *def)
{
    Accesses accesses;
    Indexed address;
    int64_t constant;
    if (!collect_accesses(def, &accesses) || !match_address(rw, def, &address, &constant) ||
        !is_sgpr(address.base.low) || !is_sgpr(address.base.high) ||
        !require_small_offset(rw, address.product, constant))
        return false;
    Operand base = pair_at(rw, def, address.base);
    if (!rewrite_narrow(rw, base, class_for_numbered_sgprs(4)))
        return false;
    Operand offset = insert_product(rw, address.product);
    if (!fits_offset_fields(rw->target, &accesses, constant)) {
        offset = insert_at_anchor(rw, draft_step(rw, STEP_ADD, offset, immediate(constant)));
        constant = 0;
    }
    for (unsigned i = 0; i < accesses.count; i++) {
        Buffer opcode = {.arena = rw->drafts};
        print_saddr_opcode(&opcode, inst_name(accesses.items[i]));
        Inst *access = draft_access(rw, accesses.items[i], buffer_text(&opcode));
        *draft_field(access, MEMORY_SADDR) = base;
        *draft_field(access, MEMORY_VADDR) = offset;
        draft_field(access, MEMORY_OFFSET)->value += constant;
        rewrite_replace(rw, accesses.items[i], access);
    }
    return require_no_loss(rw);
}

#define ADDRESS_MAKERS OPS(REG_SEQUENCE, V_LSHL_ADD_U64, V_MAD_U64_U32, V_MAD_I64_I32)

static const Rule rules[] = {
    {"constant-to-offset", "add a constant to an address in the offset field of its accesses",
     .at_inst = constant_to_offset, .ops = ADDRESS_MAKERS},
    {"use-scalar-base", "give an access a scalar base and a 32-bit offset, where that is in range",
     .at_inst = use_scalar_base, .ops = ADDRESS_MAKERS},
};

const RuleSet access_rules = RULE_SET(rules);
