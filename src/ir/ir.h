/* Functions, blocks, instructions and def-use lists. Only ir/edit.h changes them. */
#ifndef GCNOPT_IR_IR_H
#define GCNOPT_IR_IR_H

#include "base/bits.h"
#include "base/diagnostics.h"
#include "base/vector.h"
#include "ir/operand.h"
#include "isa/families.h"

/* In the order that llc prints them. */
typedef enum InstFlag {
    INST_FRAME_SETUP = 1 << 0,
    INST_FRAME_DESTROY = 1 << 1,
    INST_NNAN = 1 << 2,
    INST_NINF = 1 << 3,
    INST_NSZ = 1 << 4,
    INST_ARCP = 1 << 5,
    INST_CONTRACT = 1 << 6,
    INST_AFN = 1 << 7,
    INST_REASSOC = 1 << 8,
    INST_NUW = 1 << 9,
    INST_NSW = 1 << 10,
    INST_EXACT = 1 << 11,
    INST_NOFPEXCEPT = 1 << 12,
    INST_NOMERGE = 1 << 13,
    INST_UNPREDICTABLE = 1 << 14,
    INST_NOCONVERGENT = 1 << 15,
    INST_NNEG = 1 << 16,
    INST_DISJOINT = 1 << 17,
    INST_NUSW = 1 << 18,
    INST_SAMESIGN = 1 << 19,
    INST_INBOUNDS = 1 << 20, /* those of later LLVMs follow, and mean nothing to us */
} InstFlag;

/* A bundle runs as one unit, so rewrites leave its members alone. */
typedef enum Bundling { BUNDLE_NONE, BUNDLE_HEAD, BUNDLE_MEMBER } Bundling;

/* What the memory operands of an instruction say, taken together. */
typedef enum MemoryFlag {
    MEMORY_DESCRIBED = 1 << 0, /* it has one; a load with none might be anything */
    MEMORY_ORDERED = 1 << 1,   /* volatile, or atomic with an ordering */
    MEMORY_INVARIANT = 1 << 2,
    MEMORY_DEREFERENCEABLE = 1 << 3,
    MEMORY_GOT = 1 << 4, /* it reads the global offset table */
} MemoryFlag;

/* What follows an instruction's operands. The texts are as written. */
typedef struct Annotations {
    Text attachments;     /* "debug-location !5" and the like */
    Text memory;          /* what follows "::", for the printer */
    Text pointer;         /* the "%ir.p" that the first memory operand names, if it names one */
    uint8_t memory_flags; /* MemoryFlag bits */
} Annotations;

/* An opcode that is not in the table. ir/memory.h has the questions about memory instructions. */
typedef struct Unmodelled {
    Text name;
    Family family;
    uint8_t memory_sources[MEMORY_FIELD_COUNT]; /* the index in src of each field that it has */
    const struct Unmodelled *scalar_form;       /* of a scratch access with only a vector address */
} Unmodelled;

/* An instruction in a block, or a draft of one in none.
 *
 * Operands lie in one array: dst, then src, then extra. An operation with a signature has exactly
 * its named operands in dst and src, and the implicit operands that its opcode lists ($exec, $mode)
 * are not stored. A generic or unmodelled one has in dst what is left of "=", and in src the
 * explicit operands as written. Every other implicit operand is an extra. The value that
 * UNUSED_PRESERVE keeps is the extra that is tied. So is the operand of FIELD_OLD, and it is first.
 */
struct Inst {
    Location location; /* of the opcode; a new instruction has that of the one it came from */
    const Annotations *annotations; /* or NULL */
    const Unmodelled *unmodelled;   /* if the operation is UNMODELLED */
    uint32_t spelling; /* the parser's note of an unusual order of implicit operands; 0 is usual */
    uint32_t flags;    /* InstFlag bits */
    Dpp dpp;           /* of a DPP form */
    bool clamp;
    uint8_t omod;      /* Omod */
    uint8_t unused;    /* Unused */
    uint8_t immediate; /* of FIELD_IMMEDIATE */
    Operand *dst, *src, *extra;
    uint16_t dst_count, src_count, extra_count;
    Traits traits; /* the operation's, or an unmodelled opcode's */
    Form form;
    uint8_t bundling; /* Bundling */

    /* Kept by ir/edit.c. What every walk reads lies together, from `traits` to `id`. */
    States reads, writes;
    Block *block; /* NULL in a draft, and once erased */
    Inst *next, *prev;
    uint32_t id;     /* below Function.inst_ids, and never reused: a key for side tables */
    uint32_t region; /* counts those before it in its block for which inst_ends_region holds */
    Use *uses;       /* its links in the use lists of the registers that it reads */
    uint16_t use_count, use_capacity;

    uint32_t change; /* scratch for the rewriter: where to look for a change staged for it */
};

/* Only the PHI of a large switch has more. Work that would be quadratic stops here. */
enum { MANY_OPERANDS = 256 };

struct Use {
    Use *next, *prev; /* next ends in NULL; the first's prev is the last */
    Inst *user;
    Operand *operand;
};

typedef struct Successor {
    Block *block;
    uint32_t weight; /* out of 2^31 */
} Successor;

typedef struct LiveIn {
    PhysReg reg;
    uint64_t lanes; /* all ones if no mask is given */
} LiveIn;

struct Block {
    Inst *first, *last;
    const struct Function *function;
    uint32_t index;  /* in Function.blocks, which is in layout order */
    uint32_t number; /* as the user wrote it */
    uint32_t length; /* counts its instructions, debug ones aside */
    bool has_side_exit;
    VECTOR(Successor) successors;
    VECTOR(Block *) predecessors;
    VECTOR(LiveIn) live_ins;
    Location location;
    struct BlockSyntax *syntax; /* the parser's notes for the printer */
};

/* Where the hardware puts a value that a kernel starts with. */
typedef struct PreloadedValue {
    PhysReg reg;   /* of no size, if it is nowhere */
    uint32_t mask; /* the bits of that register that it takes */
} PreloadedValue;

typedef struct Function {
    Arena *arena;
    Pool reg_pool, block_pool, edge_pool;
    Text name;
    Location location;
    Target target;
    FpMode mode;
    uint8_t dialects; /* the LLVMs that it may be for; see mir/dialect.h */
    bool tracks_liveness;
    bool is_ssa;
    bool is_allocated; /* noVRegs */
    bool no_signed_zeros;
    bool optnone;
    bool dynamic_mode; /* strictfp or dynamic denormals: the caller sets the mode, whatever `mode`
                          says */
    bool writes_mode;
    bool has_wqm_outputs;   /* "amdgpu-ps-wqm-outputs": its results are computed for whole quads */
    bool has_foreign_forms; /* the input has an opcode that its GPU lacks */
    PhysReg scratch_descriptor;   /* scratchRSrcReg */
    bool is_entry;                /* the hardware starts it, and no call does */
    uint32_t max_work_group_size; /* from "amdgpu-flat-work-group-size"; 0 if that is absent */
    uint32_t max_occupancy;       /* what its LDS and attributes allow; 0 if that is not given */
    PreloadedValue work_item_ids[3], argument_pointer;
    VECTOR(Block *) blocks;
    VECTOR(Reg *) regs;
    bool has_had_rival_defs; /* if not, it is certainly in SSA form */
    uint32_t inst_ids;
    uint64_t uses_made;            /* with inst_ids, a measure of its size */
    uint32_t next_number;          /* above every register number in use */
    struct Flow *flow;             /* the rewriter's cache */
    struct TermCache *terms;       /* shared with the other functions of its file */
    struct FunctionSyntax *syntax; /* the parser's notes for the printer */
    bool has_had[OP_COUNT];        /* if not, no walk need look for that operation */
} Function;

/* Whether Function.mode may not be the mode in force, because the caller sets MODE or something
 * here writes it. */
static inline bool function_mode_varies(const Function *function)
{
    return function->writes_mode || function->dynamic_mode;
}

/* What is certain of a 32-bit physical register when the function starts. */
typedef struct EntryValue {
    uint32_t zeros, max;
} EntryValue;

EntryValue function_entry_value(const Function *function, unsigned word);

typedef enum Direction { BACKWARD = -1, FORWARD = 1 } Direction;

/* Each of these declares its variable. None survives the erasing of the current element. */
#define FOR_EACH_BLOCK(block, function)                                                       \
    for (Block *block = (function)->blocks.count ? (function)->blocks.items[0] : NULL; block; \
         block = block_after(function, block))
#define FOR_EACH_INST(inst, block) \
    for (Inst *inst = (block)->first; inst; inst = inst_step(inst, FORWARD))
#define FOR_EACH_PHI(phi, block) \
    for (const Inst *phi = (block)->first; phi && op_of(phi) == PHI; phi = phi->next)
#define FOR_EACH_USE(use, reg) for (const Use *use = (reg)->uses; use; use = use->next)
#define FOR_EACH_BETWEEN(operand, first, end) \
    for (Operand *operand = (first), *operand##_end = (end); operand != operand##_end; operand++)
#define FOR_EACH_OPERAND(operand, inst) \
    FOR_EACH_BETWEEN (operand, (inst)->dst, (inst)->extra + (inst)->extra_count)
#define FOR_EACH_SOURCE(source, inst) FOR_EACH_BETWEEN (source, (inst)->src, (inst)->extra)

/* Its neighbour, for a long walk. Most instructions lie in memory in their order, but too unevenly
 * for the processor to fetch them ahead. */
static inline Inst *inst_step(const Inst *inst, Direction direction)
{
    enum { AHEAD = 2048, USUAL_INST_BYTES = 256, CACHE_LINE = 64 };
    for (int offset = AHEAD; offset < AHEAD + USUAL_INST_BYTES; offset += CACHE_LINE)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be in no object */
        __builtin_prefetch((const void *)((intptr_t)inst + (intptr_t)direction * offset));
    return direction == FORWARD ? inst->next : inst->prev;
}

/* The next block in layout order, or NULL. */
static inline Block *block_after(const Function *function, const Block *block)
{
    return block->index + 1 < function->blocks.count ? function->blocks.items[block->index + 1]
                                                     : NULL;
}

static inline Op op_of(const Inst *inst)
{
    return (Op)inst->form.op;
}

static inline const Signature *signature_of(const Inst *inst)
{
    return &operations[inst->form.op].signature;
}

/* Of dst[0]. Both are TYPE_NONE if the operation has no signature. */
static inline Type type_of_result(const Inst *inst)
{
    return (Type)signature_of(inst)->dst[0];
}

static inline Type type_of_source(const Inst *inst, size_t index)
{
    return (Type)signature_of(inst)->src[index];
}

/* The name of its operation, with no suffix for the encoding; or else its unmodelled opcode. */
static inline Text inst_name(const Inst *inst)
{
    return op_of(inst) == UNMODELLED ? inst->unmodelled->name : op_name(op_of(inst));
}

/* The whole opcode, as MIR spells it. */
void inst_print_opcode(Buffer *out, const Inst *inst);

/* Whether it has any of these traits. */
static inline bool has_trait(const Inst *inst, Traits traits)
{
    return inst->traits & traits;
}

/* Whether it is an unmodelled opcode with any of these FamilyFlag bits. */
static inline bool is_of_family(const Inst *inst, unsigned flags)
{
    return op_of(inst) == UNMODELLED && (inst->unmodelled->family.flags & flags);
}

/* Whether control may leave its block here, though it is no terminator. */
static inline bool inst_is_side_exit(const Inst *inst)
{
    return op_of(inst) == INLINEASM_BR;
}

/* Whether what follows it may run for other lanes than it did, or for none. */
static inline bool inst_ends_region(const Inst *inst)
{
    return (inst->writes & STATE_EXEC) || inst_is_side_exit(inst);
}

/* The Inst.region of what follows it; with NULL, that of the start of a block. */
static inline uint32_t region_after(const Inst *inst)
{
    return inst ? inst->region + inst_ends_region(inst) : 0;
}

static inline unsigned operand_count(const Inst *inst)
{
    return (unsigned)inst->dst_count + inst->src_count + inst->extra_count;
}

/* The one instruction that defines a virtual operand's register, or NULL. A read that is flagged
 * undef has none: nothing that is known of the register holds for it. */
static inline const Inst *def_of(Operand operand)
{
    return is_virtual(operand) && (is_def(operand) || needs_value(operand)) ? operand.reg->def
                                                                            : NULL;
}

/* Whether it is flagged undef, or comes straight from an IMPLICIT_DEF. */
static inline bool is_undefined_value(Operand operand)
{
    const Inst *def = def_of(operand);
    return (operand.flags & OPERAND_UNDEF) || (def && op_of(def) == IMPLICIT_DEF);
}

/* A virtual register's inactive lanes are the allocator's to reuse, unless its def set them. */
static inline bool keeps_inactive_lanes(Operand source)
{
    const Inst *def = def_of(source);
    return !def || (has_trait(def, TRAIT_CROSS_LANE) && !(def->reads & STATE_EXEC));
}

/* NULL if it names no block. */
static inline const Block *branch_target(const Inst *branch)
{
    FOR_EACH_SOURCE (source, branch)
        if (source->kind == OPERAND_BLOCK)
            return source->block;
    return NULL;
}

/* Which source of its user a use is; src_count or more if it is an extra. */
static inline unsigned source_index(const Use *use)
{
    return (unsigned)(use->operand - use->user->src);
}

/* The sources of a PHI and of a REG_SEQUENCE come in pairs: a value, and its block or place. */
static inline unsigned pair_count(const Inst *inst)
{
    return inst->src_count / 2U;
}

static inline Operand pair_value(const Inst *inst, size_t index)
{
    return inst->src[2 * index];
}

static inline Block *phi_block(const Inst *phi, size_t index)
{
    return phi->src[2 * index + 1].block;
}

static inline Subreg sequence_place(const Inst *sequence, size_t index)
{
    return sequence->src[2 * index + 1].sub;
}

/* The operand whose other bits UNUSED_PRESERVE keeps, or NULL. */
Operand *inst_preserved(const Inst *inst);

/* Whether this def is an extra of a copy or an ALU operation, which writes only its named results.
 * llc adds one to mark a whole register as live, beside a write of one part. */
static inline bool is_side_def(const Inst *inst, const Operand *def)
{
    return def >= inst->extra && (!has_trait(inst, TRAIT_GENERIC) || op_of(inst) == COPY);
}

/* Whether it may read the register. A read of one half of VCC or EXEC counts for both. */
bool inst_reads_physical(const Inst *inst, PhysReg reg);

/* Whether an operand of it writes any part of the register. A call writes them all. */
bool inst_writes_physical(const Inst *inst, PhysReg reg);

/* The hidden state that an instruction or a draft reads and writes, worked out afresh. */
void inst_find_states(const Inst *inst, States *reads, States *writes);

/* NULL if it has none. */
const Inst *block_first_terminator(const Block *block);

/* The instruction that makes every use of the register, or NULL. */
const Inst *reg_sole_user(const Reg *reg);

#endif
