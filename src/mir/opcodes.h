/* Opcodes as MIR spells them: a name, and the order of the operands. Each is worked out from the
 * operation table when it is first met. */
#ifndef GCNOPT_MIR_OPCODES_H
#define GCNOPT_MIR_OPCODES_H

#include "base/table.h"
#include "ir/ir.h"
#include "mir/dialect.h"

/* What an explicit operand stands for. */
typedef enum Role {
    ROLE_RESULT,
    ROLE_SOURCE,
    ROLE_MODIFIERS,
    ROLE_CLAMP,
    ROLE_OMOD,
    ROLE_DST_SEL,
    ROLE_DST_UNUSED,
    ROLE_SRC_SEL,
    ROLE_OLD,
    ROLE_IMMEDIATE,
    ROLE_DPP,   /* dpp_ctrl, row_mask, bank_mask or bound_ctrl */
    ROLE_INERT, /* op_sel, op_sel_hi, neg_lo or neg_hi: llc encodes these from the modifiers */
} Role;

typedef struct Column {
    uint8_t role;  /* Role */
    uint8_t index; /* of the result, source, DPP field or inert field */
} Column;

enum { MOST_COLUMNS = 20, MOST_LISTED = 10, DPP_FIELDS = 4, INERT_FIELDS = 4, NOT_NAMED = -1 };

/* An implicit operand that the opcode lists. */
typedef struct Listed {
    PhysReg reg; /* as in wave64 */
    char name[8];
    uint8_t name_length;
    bool is_def;
    int8_t named; /* its index among the results or the sources, or NOT_NAMED */
} Listed;

typedef struct Opcode {
    Text name; /* padded, if it is in the table */
    Form form;
    Dialects dialects; /* those that write the form so */
    Traits traits;
    const struct Opcode *other_form;
    uint8_t listed_count;
    Listed listed[MOST_LISTED];
    bool has_signature;
    const Unmodelled *unmodelled; /* if it is not in the table */

    /* The rest is for those that have one. */
    bool early_clobber, has_old;
    bool is_missing, hides_scc;  /* see Respelling */
    bool has_halves, has_neg_hi; /* what its modifiers speak of */
    uint8_t result_count, column_count;
    Column columns[MOST_COLUMNS]; /* the results come first */
} Opcode;

/* Start one as (Opcodes){.arena = arena}. */
typedef struct Opcodes {
    Arena *arena;
    Table by_name, homonyms;
    const Opcode *by_op[OP_COUNT]; /* the head of a list through other_form */
} Opcodes;

/* As LLVM 22 reads the name, if it has it. NULL if it is neither in the table nor in a known
 * family. */
const Opcode *opcodes_by_name(Opcodes *opcodes, Text name);

/* The opcodes that have this name in any dialect, if the dialects differ over its operation. The
 * list ends in NULL. */
const Opcode *const *opcodes_homonyms(Opcodes *opcodes, Text name);

SELDOM const Unmodelled *unmodelled_for(Arena *arena, Text name, Family family);

/* Works out a form's opcode, which opcodes_by_form then finds. */
OUT_OF_LINE const Opcode *opcodes_add_form(Opcodes *opcodes, Form form, Dialects dialect);

/* As one dialect writes it. */
static inline const Opcode *opcodes_by_form(Opcodes *opcodes, Form form, Dialects dialect)
{
    const Opcode *opcode = opcodes->by_op[form.op];
    while (opcode && !(form_equal(opcode->form, form) && opcode->dialects & dialect))
        opcode = opcode->other_form;
    return opcode ? opcode : opcodes_add_form(opcodes, form, dialect);
}

/* Offers each form of the operation whose name is nearest. */
void opcodes_suggest(Arena *arena, Suggestion *suggestion);

/* Its explicit operands: "dst = src0_modifiers, src0, clamp". */
void opcode_describe(Buffer *out, const Opcode *opcode);
void column_describe(Buffer *out, Column column);

#endif
