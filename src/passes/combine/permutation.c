/* Follows each bit of the anchor's result back to the register that it comes from. */
#include "passes/combine/permutation.h"

#include "analysis/provenance.h"
#include "ir/meaning.h"

/* NOLINTBEGIN(misc-no-recursion): MAX_LEVELS bounds it */

enum { MAX_LEVELS = 5 };

typedef struct Gathering {
    Rewrite *rw;
    unsigned most_groups;
    BitPermutation *permutation;
} Gathering;

/* How a value gets into the anchor's result: rotate_right(value, rotation) & mask. */
typedef struct RotateAndMask {
    unsigned rotation;
    uint32_t mask;
    unsigned level;
} RotateAndMask;

static RotateAndMask masked(RotateAndMask path, uint32_t mask)
{
    path.mask &= rotate_right(mask, path.rotation);
    return path;
}

/* For the value that, rotated right by this much, gives the one in hand. */
static RotateAndMask rotated(RotateAndMask path, int amount)
{
    path.rotation = (path.rotation + (unsigned)amount) & 31;
    return path;
}

static bool needs_any(RotateAndMask path, uint32_t bits)
{
    return masked(path, bits).mask;
}

static bool gather(const Gathering *g, Operand source, RotateAndMask path);

/* Copies of a sign will do only if they are zeros. */
static bool gather_copy(const Gathering *g, const Inst *inst, BitCopy copy, RotateAndMask path)
{
    if (copy.input >= inst->src_count)
        return false;
    Operand source = value_of(inst->src[copy.input]);
    if (copy.is_sign)
        return known_of(g->rw, source).zeros >> copy.shift & 1 ||
               (inst != g->rw->anchor &&
                refuse(g->rw, inst, "the sign that %s extends is read", mention(g->rw, inst)));
    return gather(g, source, rotated(masked(path, (uint32_t)copy.mask), copy.shift));
}

static bool gather_operation(const Gathering *g, const Inst *inst, RotateAndMask path)
{
    Rewrite *rw = g->rw;
    ConstantSources constants = constant_sources_of(inst);
    Provenance provenance;
    if (!provenance_of(inst_term_in_any_mode(rw->function, inst), &constants,
                       rotate_right(path.mask, -path.rotation), &provenance))
        return false;
    if (provenance.undefined)
        return refuse(rw, inst, "the high half of %s is read, and this GPU does not zero it",
                      name_of(rw, inst->dst[0]));
    g->permutation->ones |= masked(path, (uint32_t)provenance.ones).mask;
    for (unsigned i = 0; i < provenance.count; i++)
        if (!gather_copy(g, inst, provenance.copies[i], path))
            return false;
    return true;
}

static bool gather_halves(const Gathering *g, const Inst *sequence, RotateAndMask path)
{
    for (size_t i = 0; i < pair_count(sequence); i++) {
        int offset = sequence_place(sequence, i).offset ? 16 : 0;
        if (sequence_place(sequence, i).halves != 1 ||
            !gather(g, pair_value(sequence, i), masked(rotated(path, -offset), 0xffff)))
            return false;
    }
    return true;
}

static bool gather_instruction(const Gathering *g, const Inst *inst, RotateAndMask path)
{
    if (op_of(inst) == COPY)
        return gather(g, inst->src[0],
                      operand_halves(inst->src[0]) == 1 ? masked(path, 0xffff) : path);
    return op_of(inst) == REG_SEQUENCE ? gather_halves(g, inst, path)
                                       : gather_operation(g, inst, path);
}

bool permutation_may_enter(Operand source)
{
    const Inst *inst = def_of(source);
    if (!inst || source.reg->use_count > 1)
        return false;
    if (op_of(inst) == COPY)
        return inst_is_move(inst);
    if (op_of(inst) == REG_SEQUENCE)
        return operand_halves(inst->dst[0]) == 2;
    return has_trait(inst, TRAIT_VALU) && inst->src_count > 1 && inst_may_copy_bits(inst) &&
           same_value(inst->dst[0], virtual_register(source.reg));
}

static bool has_defined_sources(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (is_register(*source) && !def_of(*source))
            return false;
    return true;
}

/* Leaves the permutation as it was if it fails. */
static bool gather_def(const Gathering *g, Operand source, RotateAndMask path)
{
    const Inst *def = def_of(source);
    if (source.sub.halves || path.level++ == MAX_LEVELS || !permutation_may_enter(source) ||
        !has_defined_sources(def))
        return false;
    BitPermutation before = *g->permutation;
    g->permutation->freed += op_of(def) != COPY;
    if (gather_instruction(g, def, path) && look_through(g->rw, def))
        return true;
    *g->permutation = before;
    return false;
}

static bool add_group(const Gathering *g, Operand source, RotateAndMask path, uint32_t zeros)
{
    BitPermutation *permutation = g->permutation;
    if (operand_halves(source) != 2 || !(is_vgpr(source) || is_sgpr(source)))
        return false;
    for (BitGroup *group = permutation->groups; group < permutation->groups + permutation->count;
         group++) {
        if (group->rotation == path.rotation && same_value(group->source, source)) {
            group->mask |= path.mask;
            return true;
        }
    }
    if (permutation->count == g->most_groups)
        return false;
    permutation->groups[permutation->count++] =
        (BitGroup){source, path.rotation, path.mask, rotate_right(zeros, path.rotation)};
    return true;
}

static bool gather(const Gathering *g, Operand source, RotateAndMask path)
{
    if (!def_of(source) && !is_immediate(source))
        return false;
    if (source.sub.halves == 1 && source.reg->class->halves > 1) {
        Subreg word = {(uint8_t)(source.sub.offset & ~1), 2};
        Operand whole = operand_part(virtual_register(source.reg), word);
        return gather(g, whole, rotated(masked(path, 0xffff), source.sub.offset % 2 * 16));
    }

    Known known = known_of(g->rw, source);
    path = masked(path, ~(uint32_t)known.zeros);
    if (!needs_any(path, ~(uint32_t)known.ones)) {
        g->permutation->ones |= path.mask;
        return true;
    }
    if (op_of(def_of(source)) == IMPLICIT_DEF)
        return true;
    return gather_def(g, source, path) ||
           add_group(g, value_of(source), path, (uint32_t)known.zeros);
}

bool permutation_of_anchor(Rewrite *rw, uint32_t demanded, unsigned most_groups,
                           BitPermutation *permutation)
{
    permutation->ones = permutation->count = permutation->freed = 0;
    if (!gather_instruction(&(Gathering){rw, most_groups, permutation}, rw->anchor,
                            (RotateAndMask){.mask = demanded}))
        return false;
    for (unsigned i = 0; i < permutation->count; i++)
        permutation->groups[i].spare |= ~demanded | permutation->ones;
    return true;
}
/* NOLINTEND(misc-no-recursion) */
