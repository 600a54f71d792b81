/* The operation table itself, and the questions that one row answers. */
#include "isa/op.h"

#include "isa/formats.h"
#include "isa/signatures.h"

#define NO_SWAP UNMODELLED

#define ROW(op, signature, its_encodings, its_needs, its_swapped, its_cycles)     \
    .name = {#op, sizeof #op - 1}, SIG_##signature, .encodings = (its_encodings), \
    .needs = (its_needs), .swapped = (its_swapped), .cycles = (its_cycles)

const Operation operations[OP_COUNT] = {
    {.name = {"", 0}, SIG_EFFECT, .encodings = BARE, .needs = ANY_GPU, .cycles = 1},
#define OP(op, signature, encodings, needs, swapped, cycles, meaning) \
    {ROW(op, signature, encodings, needs, swapped, cycles)},
#define COMPARE(its_relations, signedness, op, signature, encodings, needs, swapped, cycles, \
                meaning)                                                                     \
    {ROW(op, signature, encodings, needs, swapped, cycles), .relations = (its_relations),    \
     .is_signed = (signedness)},
#include "isa/ops.def"
#undef OP
};

bool op_predicate(Op op, Predicate *predicate)
{
    const Operation *row = &operations[op];
    *predicate = (Predicate){row->relations, row->signature.src[0], row->is_signed};
    return row->traits & TRAIT_COMPARE;
}

static Op compare_for(Trait unit, Predicate wanted)
{
    for (Op op = 0; op < OP_COUNT; op++) {
        Predicate found;
        if (op_predicate(op, &found) && operations[op].traits & unit &&
            found.relations == wanted.relations && found.type == wanted.type &&
            found.is_signed == wanted.is_signed)
            return op;
    }
    return UNMODELLED;
}

Op vector_compare_for(Predicate predicate)
{
    return compare_for(TRAIT_VALU, predicate);
}

/* S_CMP's rows come before S_CMPK's. */
Op scalar_compare_for(Predicate predicate)
{
    return compare_for(TRAIT_SALU, predicate);
}

/* gfx8 zeroes the other half. gfx9 keeps it for multiply-adds and operations with op_sel, and gfx10
 * for all. MIR does not say what the register held before, so a kept half is undefined. */
HighHalf op_high_half(const Target *target, Op op)
{
    const Operation *row = &operations[op];
    bool kept_by_gfx9 = row->signature.src_count == 3 || (row->encodings & FORMAT_MASK) == VOP3_16;
    if (row->traits & TRAIT_SALU || row->signature.dst_slot == SLOT_SGPR_NOT_EXEC)
        return HIGH_HALF_ZEROED;
    if (target->generation > GFX9 || (target->generation == GFX9 && kept_by_gfx9))
        return HIGH_HALF_UNDEFINED;
    return HIGH_HALF_ZEROED;
}
