#include "rewrite/lanes/masks.h"

#include "analysis/copies.h"
#include "analysis/known.h"
#include "ir/meaning.h"

#include <sys/param.h>

/* NOLINTBEGIN(misc-no-recursion): these two bound it */
enum { MOST_USES = 64, DEEPEST_LOGIC = 5 };

/* ---- What makes masks and passes them on ---- */

static bool makes_mask(const Inst *inst)
{
    return has_trait(inst, TRAIT_VALU) && !has_trait(inst, TRAIT_GENERIC) && inst->dst_count &&
           signature_of(inst)->dst[inst->dst_count - 1] == TYPE_MASK;
}

static bool is_exec(const Rewrite *rw, Operand source)
{
    return same_value(source, mask_register(rw->target, WORD_EXEC));
}

static bool reads_exec(const Rewrite *rw, const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (is_exec(rw, *source))
            return true;
    return false;
}

bool is_and_with_exec(const Rewrite *rw, const Inst *inst)
{
    return (op_of(inst) == S_AND_B32 || op_of(inst) == S_AND_B64) && reads_exec(rw, inst);
}

static bool is_scalar_copy(const Inst *copy)
{
    return inst_is_move(copy) && is_sgpr(copy->dst[0]) &&
           operand_halves(copy->src[0]) == operand_halves(copy->dst[0]);
}

/* Whether it is scalar, and each bit of its first result depends only on the same bit of each
 * source. */
static bool is_bitwise(const Rewrite *rw, const Inst *inst)
{
    enum {
        BITWISE =
            1 << PRIM_CONSTANT | 1 << PRIM_INPUT | 1 << PRIM_AND | 1 << PRIM_OR | 1 << PRIM_XOR
    };
    if (op_of(inst) == COPY)
        return is_scalar_copy(inst);
    if (!has_trait(inst, TRAIT_SALU) || has_trait(inst, TRAIT_GENERIC | TRAIT_EFFECTS) ||
        !inst_is_plain(inst))
        return false;
    const Term *term = op_term(rw->function, op_of(inst));
    for (const Node *node = term->nodes; node < term->nodes + term->count; node++)
        if ((node->needed_by & 1) && !((uint64_t)BITWISE >> node->primitive & 1))
            return false;
    return term->inputs == (1U << inst->src_count) - 1 && inst->src_count;
}

/* ---- Whether anything reads the inactive bits ---- */

/* SI_IF_BREAK does not: llc leaves out its AND with EXEC after any VALU instruction of its block.
 */
static bool reads_by_lane(const Rewrite *rw, const Use *use)
{
    const Inst *user = use->user;
    unsigned index = source_index(use);
    if (op_of(user) == SI_IF)
        return index == 0;
    if (index >= user->src_count)
        return false;
    return is_and_with_exec(rw, user) ||
           (has_trait(user, TRAIT_VALU) && !has_trait(user, TRAIT_GENERIC | TRAIT_CROSS_LANE) &&
            type_of_source(user, index) == TYPE_MASK);
}

static bool passes_on(const Rewrite *rw, const Use *use)
{
    const Inst *user = use->user;
    return is_bitwise(rw, user) && source_index(use) < user->src_count && def_of(user->dst[0]) &&
           (user->dst_count == 1 || (user->dst[1].flags & OPERAND_DEAD));
}

/* Whether only the bits of lanes that `maker` ran for are ever read. */
static bool is_read_by_lane(Rewrite *rw, Site maker, const Reg *mask, unsigned *budget)
{
    FOR_EACH_USE (use, mask) {
        const Inst *user = use->user;
        if (!(*budget)-- || use->operand->sub.halves ||
            leaves_divergent_loop(rw, maker.region.block, user->block))
            return false;
        if (reads_by_lane(rw, use)
                ? !covers(rw, maker, site_of(rw, user).region)
                : !passes_on(rw, use) || !is_read_by_lane(rw, maker, user->dst[0].reg, budget))
            return false;
    }
    return true;
}

/* Scalar logic runs for no lane in particular, so it is judged as a compare in its place would be.
 */
static bool are_inactive_bits_unread(Rewrite *rw, ExecRegion region, const Reg *mask)
{
    static const Inst compare = {.traits = TRAIT_VALU};
    unsigned budget = MOST_USES;
    return is_read_by_lane(rw, (Site){&compare, region}, mask, &budget);
}

/* ---- What the inactive bits are ---- */

/* llc takes only a plain compare to depend on EXEC. It moves a carry or a class test to where other
 * lanes are active, and logic on them follows unless it reads EXEC. */
typedef enum Mobility { STAYS, MAY_BE_MOVABLE, MOVABLE } Mobility;

typedef struct InactiveBits {
    bool are_clear; /* for the lanes that are not active in the region asked about */
    Mobility mobility;
} InactiveBits;

static Mobility mobility_of(const Inst *inst)
{
    if (makes_mask(inst))
        return has_trait(inst, TRAIT_COMPARE) ? STAYS : MOVABLE;
    FOR_EACH_SOURCE (source, inst)
        if (is_virtual(*source) && op_of(inst) != PHI)
            return MAY_BE_MOVABLE;
    return STAYS;
}

static InactiveBits inactive_bits_of(Rewrite *rw, Site def, ExecRegion region, unsigned depth);

static InactiveBits inactive_bits_of_source(Rewrite *rw, Site reader, unsigned index,
                                            ExecRegion region, unsigned depth)
{
    Operand source = reader.inst->src[index];
    if (!is_virtual(source))
        return (InactiveBits){same_value(source, immediate(0)) ||
                                  (is_exec(rw, source) && region_equal(reader.region, region)),
                              STAYS};
    /* An instruction that stands in the function is asked about as it stands. */
    Site def = reader.inst->block && def_of(source) ? site_of(rw, def_of(source))
                                                    : site_of_staged_def(rw, source);
    if (!def.inst || source.sub.halves || depth == DEEPEST_LOGIC)
        return (InactiveBits){false, MAY_BE_MOVABLE};
    return inactive_bits_of(rw, def, region, depth + 1);
}

static InactiveBits inactive_bits_of(Rewrite *rw, Site def, ExecRegion region, unsigned depth)
{
    const Inst *inst = def.inst;
    if (!is_bitwise(rw, inst))
        return (InactiveBits){makes_mask(inst) && region_equal(def.region, region),
                              mobility_of(inst)};
    if (op_of(inst) == COPY)
        return inactive_bits_of_source(rw, def, 0, region, depth);

    const Term *term = op_term(rw->function, op_of(inst));
    Known sources[MAX_SOURCES];
    Mobility mobility = STAYS;
    for (unsigned i = 0; i < inst->src_count; i++) {
        InactiveBits source = inactive_bits_of_source(rw, def, i, region, depth);
        unsigned width = term->input_widths[i];
        sources[i] = source.are_clear ? known_constant(width, 0) : known_nothing(width);
        mobility = MAX(mobility, source.mobility);
    }
    return (InactiveBits){known_of_term(term, sources).max == 0,
                          reads_exec(rw, inst) ? STAYS : mobility};
}
/* NOLINTEND(misc-no-recursion) */

/* ---- The check ---- */

/* Whether `old` goes on making a mask where it stands, as firmly as before. */
static bool is_edited_in_place(const Rewrite *rw, const Inst *old)
{
    const Change *change = rewrite_staged(rw, old);
    return change && change->draft && makes_mask(old) && makes_mask(change->draft) &&
           mobility_of(change->draft) <= mobility_of(old);
}

/* A rule on scalars keeps all their bits, unless it takes EXEC to be all ones or turns to the VALU.
 */
static bool may_change_inactive_bits(const Rewrite *rw, const Inst *old, const Inst *maker)
{
    if (makes_mask(old))
        return !is_edited_in_place(rw, old);
    if (!is_and_with_exec(rw, old))
        return makes_mask(maker) && !maker->block;
    return maker->block || !reads_exec(rw, maker);
}

bool check_mask(Rewrite *rw, const Inst *old, Operand mask, Site maker)
{
    if (!is_sgpr(mask) || !may_change_inactive_bits(rw, old, maker.inst))
        return true;
    ExecRegion region = site_of(rw, old).region;
    if (is_virtual(mask) && are_inactive_bits_unread(rw, region, mask.reg))
        return true;

    InactiveBits before = inactive_bits_of(rw, site_of(rw, old), region, 0);
    InactiveBits after = inactive_bits_of(rw, maker, region, 0);
    if (!before.are_clear || !after.are_clear)
        return refuse(rw, old, "the bits of %s for inactive lanes may be read, and may change",
                      name_of(rw, mask));
    if (after.mobility != STAYS && before.mobility != MOVABLE)
        return refuse(rw, old,
                      "the bits of %s for inactive lanes may be read, and llc may move a carry or "
                      "a class test to other lanes",
                      name_of(rw, mask));
    return require_no_wqm_or_wwm(rw);
}

bool check_shared_mask(Rewrite *rw, Site maker, Operand mask)
{
    const Inst *cause;
    return !is_sgpr(mask) || !makes_mask(maker.inst) ||
           !lanes_need_wqm_or_wwm(rewrite_lanes(rw), &cause) ||
           are_inactive_bits_unread(rw, maker.region, mask.reg) || require_no_wqm_or_wwm(rw);
}
