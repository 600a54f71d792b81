/* The operation table itself, and the predicates of its compares. */
#include "isa/op.h"

#include "isa/formats.h"
#include "isa/rates.h"
#include "isa/signatures.h"

#define NO_SWAP UNMODELLED

#define ROW(signature, its_encodings, its_needs, its_swapped, its_cycles)                          \
    SIG_##signature, .encodings = (its_encodings), .needs = (its_needs), .swapped = (its_swapped), \
        .rate = (its_cycles)

const Operation operations[OP_COUNT] = {
    {SIG_EFFECT, .encodings = BARE, .needs = ANY_GPU, .rate = 1},
#define OP(op, signature, encodings, needs, swapped, cycles, meaning) \
    {ROW(signature, encodings, needs, swapped, cycles)},
#define COMPARE(its_relations, signedness, op, signature, encodings, needs, swapped, cycles, \
                meaning)                                                                     \
    {ROW(signature, encodings, needs, swapped, cycles), .relations = (its_relations),        \
     .is_signed = (signedness)},
#include "isa/ops.def"
#undef OP
};

/* Pointers to the names would have to be relocated each time the program starts. */
Text op_name(Op op)
{
    static const struct {
        uint8_t length;
        char letters[31];
    } names[OP_COUNT] = {
        {0},
#define OP(op, ...) {sizeof #op - 1, #op},
#include "isa/ops.def"
#undef OP
    };
    return (Text){names[op].letters, names[op].length};
}

/* The rows of compares are made by family, with one rate for all types. */
unsigned op_cycles(const Target *target, Op op)
{
    const Operation *row = &operations[op];
    bool is_vector_compare = row->traits & TRAIT_VALU && row->signature.dst[0] == TYPE_MASK;
    Type type = is_vector_compare ? (Type)row->signature.src[0] : TYPE_NONE;
    return rate_cycles(target, type == TYPE_F64   ? RATE_F64
                               : type == TYPE_B64 ? RATE_WIDE
                                                  : row->rate);
}

bool op_predicate(Op op, Predicate *predicate)
{
    const Operation *row = &operations[op];
    *predicate = (Predicate){row->relations, row->signature.src[0], row->is_signed};
    return row->traits & TRAIT_COMPARE;
}

Predicate predicate_inverse(Predicate predicate)
{
    predicate.relations ^= RELATION_LESS | RELATION_EQUAL | RELATION_GREATER;
    if (type_is_float(predicate.type))
        predicate.relations ^= RELATION_UNORDERED;
    return predicate;
}

static Op compare_for(Trait unit, Slot second_source, Predicate wanted)
{
    for (Op op = 0; op < OP_COUNT; op++) {
        Predicate found;
        if (op_predicate(op, &found) && operations[op].traits & unit &&
            operations[op].signature.src_slot[1] == second_source &&
            found.relations == wanted.relations && found.type == wanted.type &&
            found.is_signed == wanted.is_signed)
            return op;
    }
    return UNMODELLED;
}

Op vector_compare_for(Predicate predicate)
{
    return compare_for(TRAIT_VALU, SLOT_USUAL, predicate);
}

Op scalar_compare_k_for(Predicate predicate)
{
    return compare_for(TRAIT_SALU, SLOT_SIMM16, predicate);
}
