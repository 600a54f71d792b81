/* Operands: plain values, which carry their own modifiers and selection. */
#ifndef GCNOPT_IR_OPERAND_H
#define GCNOPT_IR_OPERAND_H

#include "isa/op.h"
#include "isa/selection.h"

typedef struct Block Block;
typedef struct Inst Inst;
typedef struct Use Use;

/* What few registers have. It is kept apart so that the rest fits in a cache line. */
typedef struct Rarities {
    const Text *name; /* of %sum; else NULL */
    const Text *type; /* "(s32)", left by GlobalISel or argument lowering; else NULL */
    struct Reg *hint; /* preferred-register, if virtual */
    Use *debug_uses;
    uintptr_t def_sum; /* of its defs' addresses while `def` is NULL, to give it back from */
} Rarities;

/* A virtual register. Only ir/edit.c changes one that is in a function. */
typedef struct Reg {
    const RegClass *class;
    Inst *def;          /* NULL unless it has exactly one def, neither partial nor implicit */
    Use *uses;          /* oldest first */
    Rarities *rarities; /* or NULL; read them through reg_rarities */
    uint32_t def_count, use_count;
    uint32_t index;        /* in Function.regs, which is in order of first mention */
    uint32_t number;       /* as the user wrote it */
    PhysReg physical_hint; /* preferred-register, if physical */
    bool has_kills;        /* some use may be flagged killed */
    bool has_dead_def;     /* some def may be flagged dead */
    bool has_partial_def;
    bool has_implicit_def; /* added to a known operation, whose meaning does not cover it */
    int32_t staged_uses;   /* scratch for the rewriter, which leaves it at 0 */
} Reg;

static inline Rarities reg_rarities(const Reg *reg)
{
    return reg->rarities ? *reg->rarities : (Rarities){0};
}

/* The "sum" of %sum; NULL if it has only a number. */
static inline const Text *reg_name(const Reg *reg)
{
    return reg_rarities(reg).name;
}

typedef enum OperandKind {
    OPERAND_NONE,
    OPERAND_VIRTUAL,
    OPERAND_PHYSICAL,
    OPERAND_IMMEDIATE,
    OPERAND_FRAME_INDEX, /* text: %stack.0 */
    OPERAND_GLOBAL,      /* text: target-flags(amdgpu-abs32-lo) @g + 4 */
    OPERAND_BLOCK,
    OPERAND_SUBREG_INDEX,  /* sub */
    OPERAND_REGISTER_MASK, /* text: the registers that a call preserves */
    OPERAND_OTHER,         /* text: anything else, as written */
} OperandKind;

typedef enum OperandFlag {
    OPERAND_DEF = 1 << 0,
    OPERAND_DEAD = 1 << 1,
    OPERAND_KILLED = 1 << 2,
    OPERAND_UNDEF = 1 << 3,
    OPERAND_RENAMABLE = 1 << 4,
    OPERAND_EARLY_CLOBBER = 1 << 5,
    OPERAND_INTERNAL = 1 << 6,
    OPERAND_IMPLICIT = 1 << 7, /* though it stands among the explicit operands, as in inline asm */
} OperandFlag;

typedef struct Operand {
    uint8_t kind;      /* OperandKind */
    uint8_t flags;     /* OperandFlag bits */
    uint8_t modifiers; /* Modifier bits */
    uint8_t sel;       /* Selection: src_sel of a source, dst_sel of a result */
    Subreg sub;
    uint8_t tied_def; /* n + 1 for "(tied-def n)", where the opcode does not imply the tie */
    union {
        Reg *reg;
        PhysReg phys;
        int64_t value;
        Block *block;
        const Text *text;
    };
} Operand;

/* What a function gives when it has no operand to give. Its kind is OPERAND_NONE. */
#define NO_OPERAND ((Operand){0})

static inline Operand immediate(int64_t value)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .value = value};
}

/* A 32-bit constant as llc writes it, sign-extended. */
static inline Operand immediate32(uint32_t value)
{
    return immediate((int32_t)value);
}

static inline Operand virtual_register(Reg *reg)
{
    return (Operand){.kind = OPERAND_VIRTUAL, .reg = reg};
}

static inline Operand physical_register(PhysReg phys)
{
    return (Operand){.kind = OPERAND_PHYSICAL, .phys = phys};
}

/* VCC, EXEC or the null register, as wide as the wave. */
static inline Operand mask_register(const Target *target, unsigned word)
{
    return physical_register(phys_mask(target, word));
}

static inline Operand subreg_index(Subreg sub)
{
    return (Operand){.kind = OPERAND_SUBREG_INDEX, .sub = sub};
}

static inline bool is_virtual(Operand operand)
{
    return operand.kind == OPERAND_VIRTUAL;
}

static inline bool is_physical(Operand operand)
{
    return operand.kind == OPERAND_PHYSICAL;
}

static inline bool is_register(Operand operand)
{
    return is_virtual(operand) || is_physical(operand);
}

static inline bool is_immediate(Operand operand)
{
    return operand.kind == OPERAND_IMMEDIATE;
}

/* An address that becomes a number only later, and so may need a literal. */
static inline bool is_symbolic(Operand operand)
{
    return operand.kind == OPERAND_FRAME_INDEX || operand.kind == OPERAND_GLOBAL;
}

static inline bool is_def(Operand operand)
{
    return operand.flags & OPERAND_DEF;
}

/* Whether it needs its register to hold a value: it is neither a def nor flagged undef. */
static inline bool needs_value(Operand operand)
{
    return !(operand.flags & (OPERAND_DEF | OPERAND_UNDEF));
}

/* Whether it has a modifier or a selection, and so is not read as it is. */
static inline bool has_modifiers(Operand operand)
{
    return operand.modifiers || operand.sel != SEL_DWORD;
}

/* The Bank bits of a register operand; none for any other. */
static inline unsigned operand_banks(Operand operand)
{
    if (is_virtual(operand))
        return operand.reg->class->banks;
    return is_physical(operand) ? phys_bank(operand.phys) : BANK_NONE;
}

static inline bool is_vgpr(Operand operand)
{
    return operand_banks(operand) == BANK_VGPR;
}

static inline bool is_agpr(Operand operand)
{
    return operand_banks(operand) == BANK_AGPR;
}

static inline bool is_sgpr(Operand operand)
{
    return operand_banks(operand) == BANK_SGPR;
}

/* A VGPR, an AGPR, or a register that may be either. */
static inline bool is_vector_register(Operand operand)
{
    return operand_banks(operand) & (BANK_VGPR | BANK_AGPR);
}

/* The size of a register operand, or of the part that it names. */
static inline unsigned operand_halves(Operand operand)
{
    if (is_virtual(operand))
        return operand.sub.halves ? operand.sub.halves : operand.reg->class->halves;
    return is_physical(operand) ? operand.phys.halves : 0;
}

/* The part of its register that a virtual operand names, with a size even if that is the whole. */
static inline Subreg operand_extent(Operand operand)
{
    return (Subreg){operand.sub.offset, (uint8_t)operand_halves(operand)};
}

/* Whether it has one value wherever it is read: a constant, or a register that is defined once. */
static inline bool is_stable(Operand operand)
{
    if (is_virtual(operand))
        return operand.reg->def || !operand.reg->def_count;
    return is_physical(operand) ? phys_is_constant(operand.phys) : operand.kind != OPERAND_NONE;
}

/* The bare value: what a source reads or a result defines, ready to be read somewhere else. */
static inline Operand value_of(Operand operand)
{
    operand.flags &= is_def(operand) ? OPERAND_RENAMABLE : OPERAND_RENAMABLE | OPERAND_UNDEF;
    operand.modifiers = operand.sel = operand.tied_def = 0;
    return operand;
}

/* `source` reading `value` instead, under the same modifiers, selection and tie. A read that is
 * flagged undef stays so, since no def need come before it. */
static inline Operand with_value(Operand source, Operand value)
{
    value = value_of(value);
    if (is_register(value))
        value.flags |= value_of(source).flags & OPERAND_UNDEF;
    value.modifiers = source.modifiers;
    /* op_sel is idle on a 16-bit register, and would not be on anything else. */
    if (operand_halves(source) == 1 && operand_halves(value) != 1)
        value.modifiers &= (uint8_t)~MODIFIER_OP_SEL;
    value.sel = source.sel;
    value.tied_def = source.tied_def;
    return value;
}

/* The same register part, constant or symbol, whatever the flags and modifiers. */
bool same_name(Operand a, Operand b);

/* The same, unless one reads the register and the other, being flagged undef, reads anything. */
static inline bool same_value(Operand a, Operand b)
{
    return (!((a.flags ^ b.flags) & OPERAND_UNDEF) || is_def(a) || is_def(b)) && same_name(a, b);
}

/* The same value, read in the same way. */
static inline bool same_source(Operand a, Operand b)
{
    return a.modifiers == b.modifiers && a.sel == b.sel && same_value(a, b);
}

/* One part of a register or a constant. NO_OPERAND if it cannot be named, as for a symbol. */
Operand operand_part(Operand whole, Subreg sub);

/* The class of a virtual operand, or of the part that it names. NULL if there is none. */
const RegClass *operand_class(Operand operand);

#endif
