/* The operation table: what each operation takes, how it can be encoded, and which GPUs have it. */
#ifndef GCNOPT_ISA_OP_H
#define GCNOPT_ISA_OP_H

#include "isa/registers.h"

typedef enum Op {
    UNMODELLED,
#define OP(name, ...) name,
#include "isa/ops.def"
#undef OP
    OP_COUNT
} Op;

/* A list of operations, which ends in UNMODELLED. */
#define OPS(...) ((const Op[]){__VA_ARGS__, UNMODELLED})

static inline bool op_is_among(Op op, const Op *list)
{
    for (; *list != UNMODELLED; list++)
        if (*list == op)
            return true;
    return false;
}

typedef enum Encoding {
    ENCODING_FIXED, /* an operation's only form, with no suffix: SALU, packed, MADAK, pseudo */
    ENCODING_E32,
    ENCODING_E64,
    ENCODING_SDWA,
    ENCODING_DPP,     /* as e32, with src[0] read from another lane */
    ENCODING_E64_DPP, /* likewise, as e64 */
    ENCODING_COUNT
} Encoding;

/* Spellings of one operation that differ between GPUs, as in V_ADD_F16_t16_e64. */
typedef enum Variant {
    VARIANT_PLAIN,
    VARIANT_TRUE16,
    VARIANT_FAKE16,
    VARIANT_OPSEL,
    VARIANT_GFX9,   /* the successor of a gfx8 operation, with op_sel */
    VARIANT_GFX11,  /* the result may not overlap a source */
    VARIANT_GFX12,  /* spelled _pseudo: an e64-only operation that gained an e32 encoding */
    VARIANT_NOSDST, /* a V_CMPX whose only result, dst[0], is EXEC */
    VARIANT_COUNT
} Variant;

/* What MIR calls an opcode. */
typedef struct Form {
    uint16_t op;      /* Op */
    uint8_t encoding; /* Encoding */
    uint8_t variant;  /* Variant */
} Form;

/* How an operand's bits are read, which decides its inline constants and modifiers. */
typedef enum Type {
    TYPE_NONE,
    TYPE_B16,
    TYPE_B32,
    TYPE_B64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_PK_B16,
    TYPE_PK_F16,
    TYPE_PK_BF16,
    TYPE_PK_B32,
    TYPE_PK_F32,
    TYPE_MASK, /* one bit for each lane; VCC in the e32 and SDWA encodings */
    TYPE_SCC,
    TYPE_COUNT
} Type;

/* What may stand in an operand's place. */
typedef enum Slot {
    SLOT_USUAL, /* a result in the unit's own registers; a source of any kind that the unit reads */
    SLOT_VGPR,
    SLOT_AGPR,
    SLOT_VGPR_OR_AGPR,
    SLOT_SGPR_NOT_M0,
    SLOT_SGPR_NOT_EXEC,
    SLOT_SGPR,
    SLOT_SCALAR,         /* an SGPR or a constant */
    SLOT_SGPR_OR_INLINE, /* never a literal */
    SLOT_NO_LITERAL,     /* a register or an inline constant */
    SLOT_WIDE,           /* of a pseudo that splits in two: a register or any 64-bit constant */
    SLOT_TIED,           /* the register of dst[0] */
    SLOT_TIED_SECOND,    /* the register of dst[1] */
    SLOT_LITERAL,        /* a constant that always takes a literal, as in MADAK */
    SLOT_SIMM16,         /* a constant in the instruction's own 16-bit field */
    SLOT_CONSTANT,       /* of a pseudo: any constant */
} Slot;

enum { MAX_RESULTS = 2, MAX_SOURCES = 3 };

/* Operands are the same in every encoding, whether MIR writes them out or as implicit operands.
 * A carry-out or SCC is dst[1], or dst[0] of a compare. A carry-in, a select's condition, a MAC's
 * accumulator and MADAK's constant are src[2]; MADMK's constant is src[1]. */
typedef struct Signature {
    uint8_t dst_count, src_count;
    uint8_t dst[MAX_RESULTS], src[MAX_SOURCES]; /* Type */
    uint8_t dst_slot, src_slot[MAX_SOURCES];    /* Slot, of dst[0] and of each source */
} Signature;

typedef enum Trait {
    TRAIT_VALU = 1 << 0,
    TRAIT_SALU = 1 << 1,
    TRAIT_GENERIC = 1 << 2, /* no signature: its operands are as written, as in PHI and COPY */
    TRAIT_EFFECTS = 1 << 3, /* must stay, in place, even if its results are unused */
    TRAIT_TERMINATOR = 1 << 4,
    TRAIT_BARRIER = 1 << 5, /* control never goes on to the next instruction */
    TRAIT_CALL = 1 << 6,
    TRAIT_LOAD = 1 << 7, /* reads memory; removable unless volatile or atomic */
    TRAIT_DEBUG = 1 << 8,
    TRAIT_CROSS_LANE = 1 << 9, /* a lane's result depends on other lanes */
    TRAIT_TIED = 1 << 10,      /* a source shares the result's register, as in MAC */
    TRAIT_COMPARE = 1 << 11,   /* it has a Predicate */
} Trait;

enum { TRAIT_COUNT = 12 };
_Static_assert(TRAIT_COMPARE == 1 << (TRAIT_COUNT - 1), "the last trait");

/* A set of Trait bits. */
typedef uint16_t Traits;

typedef struct Operation {
    Signature signature;
    Traits traits;
    uint16_t needs; /* for these two, see isa/formats.h */
    uint32_t encodings;
    States reads, writes; /* beyond its named operands */
    uint16_t swapped;     /* the Op that gives the same with src[0] and src[1] exchanged, or 0 */
    uint8_t rate;         /* issue cycles, or a Rate; read it through op_cycles */
    uint8_t relations;    /* Relation bits, of a compare */
    bool is_signed;       /* of a compare */
} Operation;

extern const Operation operations[OP_COUNT];

/* With no suffix for the encoding. */
Text op_name(Op op);

/* Its issue cost on this GPU, where a full-rate vector instruction is 1. */
unsigned op_cycles(const Target *target, Op op);

/* ---- Forms (form.c) ---- */

static inline bool form_equal(Form a, Form b)
{
    return a.op == b.op && a.encoding == b.encoding && a.variant == b.variant;
}

static inline bool form_is_dpp(Form form)
{
    return form.encoding >= ENCODING_DPP;
}

/* Whether the encoding itself chooses which bytes or lanes are read and written. */
static inline bool form_selects(Form form)
{
    return form.encoding == ENCODING_SDWA || form_is_dpp(form);
}

/* The operation's, and what the encoding adds. */
static inline Traits form_traits(Form form)
{
    return operations[form.op].traits | (form_is_dpp(form) ? TRAIT_CROSS_LANE : 0);
}

/* Whether this GPU can encode it. */
bool form_exists(const Target *target, Form form);

/* Whether it could, if it had the operation. */
bool form_has_encoding(const Target *target, Form form);

/* The operation in this encoding, in the variant that this GPU uses. It may not exist. */
Form form_for(const Target *target, Op op, Encoding encoding);

/* The operation of this name, which has no suffix. UNMODELLED if there is none. */
Op op_find(Text name);

/* Reads an opcode's name. False if it is not in the table. */
bool form_parse(Text name, Form *form);
void form_print(Buffer *out, Form form);

/* The settings that an encoding may have beside its operands. */
typedef enum Field {
    FIELD_CLAMP = 1 << 0,
    FIELD_OMOD = 1 << 1,
    FIELD_OP_SEL = 1 << 2,
    FIELD_OP_SEL_HI = 1 << 3,
    FIELD_NEG = 1 << 4,       /* neg_lo and neg_hi */
    FIELD_DST_SEL = 1 << 5,   /* dst_sel and dst_unused */
    FIELD_SRC_SEL = 1 << 6,   /* one for src[0], and one for src[1] if there is such a source */
    FIELD_OLD = 1 << 7,       /* a register, tied to dst[0], for the bits or lanes not written */
    FIELD_IMMEDIATE = 1 << 8, /* V_BITOP3's truth table, or the byte that a conversion reads */
} Field;

/* How a form holds the operands of its signature. Bit n of a set stands for dst[n] or src[n]. */
typedef struct Layout {
    uint16_t fields;                            /* Field bits */
    uint8_t modified_sources;                   /* those that have modifiers */
    uint8_t implicit_results, implicit_sources; /* those whose register the encoding fixes */
    States reads, writes;                       /* the opcode's other implicit operands */
    bool early_clobber;                         /* of dst[0] */
} Layout;

Layout form_layout(Form form);

/* Whether it is a 64-bit VALU encoding other than SDWA, which had no literal before gfx10. */
bool form_is_vop3(Form form);

/* What op_sel_hi makes of a source of a mixed-precision operation; else TYPE_NONE. */
Type form_mixed_type(Form form);

/* Whether it is a DPP form with a 64-bit operand. */
bool form_is_wide_dpp(Form form);

/* The register of an implicit result or source of this type: SCC, or the wave's VCC or EXEC. */
PhysReg form_implicit_register(const Target *target, Form form, Type type);

/* The state that it writes beyond its named operands. That is the operation's, but for one quirk:
 * to llc the SDWA form of a class test clobbers VCC, wherever its result goes. */
States form_writes(Form form);

/* What a 16-bit result does to the other half of its 32-bit register. */
typedef enum HighHalf { HIGH_HALF_ZEROED, HIGH_HALF_UNDEFINED } HighHalf;

HighHalf form_high_half(const Target *target, Form form);

/* ---- Compares (op.c) ---- */

/* The outcomes for which a compare is true. */
typedef enum Relation {
    RELATION_LESS = 1,
    RELATION_EQUAL = 2,
    RELATION_GREATER = 4,
    RELATION_UNORDERED = 8,
} Relation;

typedef struct Predicate {
    uint8_t relations; /* Relation bits */
    uint8_t type;      /* Type */
    bool is_signed;    /* of integers */
} Predicate;

/* False unless it is a V_CMP, S_CMP or S_CMPK that orders its two sources. */
bool op_predicate(Op op, Predicate *predicate);

/* The predicate that holds exactly when this one does not. For floats, one of the two takes NaN. */
Predicate predicate_inverse(Predicate predicate);

/* The V_CMP or the S_CMPK that tests this predicate. UNMODELLED if there is none. */
Op vector_compare_for(Predicate predicate);
Op scalar_compare_k_for(Predicate predicate);

/* ---- Types (type.c) ---- */

static inline bool type_is_float(Type type)
{
    return (type >= TYPE_F16 && type <= TYPE_F64) || type == TYPE_PK_F16 || type == TYPE_PK_BF16 ||
           type == TYPE_PK_F32;
}

static inline bool type_is_packed(Type type)
{
    return type >= TYPE_PK_B16 && type <= TYPE_PK_F32;
}

/* The bits that an operand of this type supplies to one lane. */
static inline unsigned lane_bits(Type type)
{
    static const uint8_t bits[TYPE_COUNT] = {
        [TYPE_B16] = 16,    [TYPE_B32] = 32,     [TYPE_B64] = 64,    [TYPE_F16] = 16,
        [TYPE_BF16] = 16,   [TYPE_F32] = 32,     [TYPE_F64] = 64,    [TYPE_PK_B16] = 32,
        [TYPE_PK_F16] = 32, [TYPE_PK_BF16] = 32, [TYPE_PK_B32] = 64, [TYPE_PK_F32] = 64,
        [TYPE_MASK] = 1,    [TYPE_SCC] = 1,
    };
    return bits[type];
}

/* The bits of the whole operand, which for a mask has one for each lane. */
static inline unsigned type_bits(const Target *target, Type type)
{
    return type == TYPE_MASK ? target_wave_size(target) : lane_bits(type);
}

/* Whether the hardware can give this value to an operand of this type without a literal. */
bool is_inline_constant(const Target *target, Type type, int64_t value);

/* Whether the GPU has 64-bit literals, and this is one. The assembler would take a value that fits
 * 32 bits for a 32-bit literal, and so for the high word of a double. */
bool is_long_literal(const Target *target, int64_t value);

/* is_inline_constant, for a 32-bit integer operand. */
static inline bool is_inline_word(const Target *target, uint32_t value)
{
    return is_inline_constant(target, TYPE_B32, (int32_t)value);
}

#endif
