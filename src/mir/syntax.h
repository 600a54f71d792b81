/* The parser's notes for the printer: what the text says that the IR has no use for. */
#ifndef GCNOPT_MIR_SYNTAX_H
#define GCNOPT_MIR_SYNTAX_H

#include "ir/ir.h"
#include "mir/opcodes.h"

/* What the frame may claim about a function, and llc checks. */
typedef enum Property {
    PROPERTY_NO_PHIS,
    PROPERTY_SSA,
    PROPERTY_NO_VREGS,
    PROPERTY_COUNT
} Property;

typedef enum Gap {
    GAP_NONE,
    GAP_REFERENCE, /* to a register or a block, which may be renumbered */
    GAP_PROPERTY,  /* a "true" that a pass may have made false */
    GAP_REGISTERS, /* the whole of `registers:` */
    GAP_TEXT,      /* a value that has been replaced */
} Gap;

/* The frame is printed as pieces: text as it was written, then a gap that the printer fills. */
typedef struct Piece {
    Text text;
    Gap gap;
    union {
        Operand reference;
        Property property;
        Text new_text;
    };
} Piece;

/* After LLVM 22: the allocator should not give `reg` the place of `avoided`. */
typedef struct AntiHint {
    const Reg *reg;
    Reg *avoided;
} AntiHint;

typedef struct Spelling Spelling;

typedef struct FunctionSyntax {
    struct MirCodec *codec; /* that parsed it, and will print it */
    Text name;              /* with its quotes, if it has any */
    VECTOR(Piece) frame;
    VECTOR(Reg *) wwm_regs;       /* those listed with the flag WWM_REG, in order */
    VECTOR(AntiHint) anti_hints;  /* in the order of their `reg` */
    VECTOR(Spelling *) spellings; /* an instruction's `spelling`, less one, is an index */
    Table stack_names;            /* the Text of each named stack object, by id */
    bool lists_registers, has_body;
    bool late_defs_show_class; /* those right of "=", of registers with numbers */
    bool chooses_true16;       /* its features turn that on or off */
} FunctionSyntax;

typedef struct BlockSyntax {
    Text name;       /* the "exit" of "bb.1.exit" */
    Text attributes; /* what lies between the parentheses of its label */
    bool is_defined, lists_successors;
    bool has_evident_successors; /* they are those that would be inferred */
    const Block *last_source;    /* the last block found to branch here */
} BlockSyntax;

/* By bit number. */
extern const Text inst_flag_names[25];

static inline bool is_inline_assembly(Text opcode)
{
    return text_starts_with(opcode, TEXT("INLINEASM"));
}

bool property_holds(const Function *function, Property property);

#endif
