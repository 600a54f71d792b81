#include "analysis/demanded_bits.h"

#include "analysis/demanded.h"
#include "analysis/formula.h"
#include "ir/meaning.h"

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

static ConstantSources other_constants(const Inst *user, unsigned index)
{
    ConstantSources constants = {0};
    for (unsigned i = 0; i < user->src_count; i++) {
        uint32_t value;
        unsigned width = lane_bits(type_of_source(user, i));
        if (i != index && width > 1 && width <= 32 &&
            is_written_constant(value_of(user->src[i]), &value))
            set_constant_source(&constants, i, value);
    }
    return constants;
}

/* Whether its term says all that it does with a source. A tie can keep bits that the term does not.
 */
static bool is_described(const Use *use)
{
    const Inst *user = use->user;
    return source_index(use) < user->src_count && !has_trait(user, TRAIT_GENERIC | TRAIT_TIED) &&
           lane_bits(type_of_source(user, source_index(use))) > 1;
}

static bool is_copied(const Use *use)
{
    return op_of(use->user) == COPY && !source_index(use);
}

/* The bits of the value that a use names on which these bits of the user's dst[0] depend. */
static uint64_t demanded_by_user(const Use *use, uint64_t result_bits)
{
    const Inst *user = use->user;
    if (!is_described(use))
        return is_copied(use) ? result_bits : UINT64_MAX;
    ConstantSources constants = other_constants(user, source_index(use));
    uint64_t of_results[MAX_TERM_RESULTS] = {result_bits, has_one_result(user) ? 0 : UINT64_MAX,
                                             UINT64_MAX};
    return demanded_of_input(inst_term_in_any_mode(user->block->function, user), &constants,
                             of_results, source_index(use));
}

/* The same, as bits of the register. */
static uint32_t demanded_of_register(const Use *use, uint64_t result_bits)
{
    uint32_t bits = (uint32_t)demanded_by_user(use, result_bits);
    Subreg part = use->operand->sub;
    return part.halves == 1 && part.offset < 2 ? (bits & 0xffff) << 16 * part.offset : bits;
}

/* Whether leaving out some bits of the user's result could leave out any of this source's. */
static bool passes_demand_on(const Use *use)
{
    const Inst *user = use->user;
    Type type = type_of_result(user);
    bool is_integer = type == TYPE_B16 || type == TYPE_B32 || type == TYPE_PK_B16;
    return (is_copied(use) || (is_described(use) && is_integer)) && is_virtual(user->dst[0]) &&
           user->dst[0].reg->class->halves <= 2;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static uint32_t walk_uses(const Reg *reg, unsigned depth, DemandedBits *demand)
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
            bool goes_on = depth < MAX_DEPTH && passes_demand_on(use);
            bits |= demanded_of_register(
                use, goes_on ? walk_uses(user->dst[0].reg, depth + 1, demand) : UINT64_MAX);
        }
        if (bits == UINT32_MAX) {
            demand->user_count = first_user;
            break;
        }
    }
    return bits;
}

void demanded_bits_of(const Reg *reg, DemandedBits *demand)
{
    /* The walk relies on constants, so it cannot offer to change one. */
    uint32_t value;
    demand->user_count = 0;
    demand->bits = is_written_constant(virtual_register((Reg *)reg), &value)
                       ? UINT32_MAX
                       : walk_uses(reg, 0, demand);
}
