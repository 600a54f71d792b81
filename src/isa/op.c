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

/* gfx8 zeroes the other half, and gfx10 keeps it. gfx9 keeps it for the operations that have
 * op_sel, and for MAC, MADAK and MADMK. MIR does not say what the register held before, so a kept
 * half is undefined. */
HighHalf form_high_half(const Target *target, Form form)
{
    const Operation *row = &operations[form.op];
    if (row->traits & TRAIT_SALU || row->signature.dst_slot == SLOT_SGPR_NOT_EXEC ||
        target->generation < GFX9)
        return HIGH_HALF_ZEROED;
    bool is_short_mad = row->traits & TRAIT_TIED || form.encoding == ENCODING_FIXED;
    bool keeps =
        target->generation > GFX9 || is_short_mad || form_layout(form).fields & FIELD_OP_SEL;
    return keeps ? HIGH_HALF_UNDEFINED : HIGH_HALF_ZEROED;
}
