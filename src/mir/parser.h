/* What the parts of the parser share. A function that returns bool gives false after diagnosing an
 * error; the body is then taken up again at its next line, and the frame at its next field. */
#ifndef GCNOPT_MIR_PARSER_H
#define GCNOPT_MIR_PARSER_H

#include "ir/edit.h"
#include "mir/codec.h"
#include "mir/limits.h"
#include "mir/scanner.h"
#include "mir/syntax.h"

/* Registers or blocks, by number. The array grows no longer than the text; the table takes the
 * numbers beyond it. */
typedef struct Numbering {
    void **dense;
    uint32_t dense_count;
    Table sparse;
} Numbering;

typedef enum Claim { CLAIM_NONE, CLAIM_FALSE, CLAIM_TRUE } Claim;

/* A '%1' or '%bb.1' in the frame. These wait until `registers:` has set the order. */
typedef struct Reference {
    Text text;
    uint32_t line;
    Reg *hinted;       /* the register that prefers it; or NULL, */
    uint32_t piece;    /* and then this piece of the frame names it */
    bool is_anti_hint; /* `hinted` avoids it */
} Reference;

/* An instruction's operands in the order of the text. */
typedef struct Written {
    Operand *operands;
    Operand *spare; /* room for them in another order, and for a signature's beside them */
    unsigned count, capacity, implicit_count;
    unsigned def_count; /* of those left of "=" */
} Written;

typedef struct Parser {
    Scanner in;
    Text document;
    MirCodec *codec;
    Arena *arena;
    Function *function;
    FunctionSyntax *syntax;

    Numbering blocks;
    Numbering stray_regs; /* those whose number is not their index, as it is when llc writes */
    Table named_regs;
    VECTOR(Block *) mentioned_blocks;

    const char *kept_from; /* the start of the frame's next piece; NULL in a rebuilt field */
    VECTOR(Reference) references;
    Claim claims[PROPERTY_COUNT];
    Location claim_locations[PROPERTY_COUNT];

    bool assumes_llvm_22; /* unless the body shows that it cannot be */
    uint32_t *forms_met;  /* by operation: a bit for each variant and encoding */
    Block *block;
    Location open_bundle; /* the "{" of the bundle being read, if there is one */
    Written written;
    VECTOR(Block *) branch_targets; /* of this block, in order */
} Parser;

/* parse_names.c */

/* A register or a block is made where it is first mentioned. */
bool parse_virtual_register(Parser *parser, Reg **reg);
bool parse_block_number(Parser *parser, Block **block);
bool parse_physical_register(Parser *parser, PhysReg *reg);
bool parse_subregister(Parser *parser, Subreg *sub);

/* Gives `reg` the class that `name` names, unless it has another. */
bool declare_class(Parser *parser, Reg *reg, Text name);

bool parse_class(Parser *parser, Reg *reg);

/* parse_operand.c */

bool parse_operand(Parser *parser, Operand *operand);

/* These fill in `parser->written`: first the defs, then one of the others. */
bool parse_defs(Parser *parser);
bool parse_operands(Parser *parser);
bool parse_frame_directive(Parser *parser);

const Text *keep_text(Parser *parser, Text text);

/* name_operands.c */

/* Fills in `draft` from the opcode and the operands that have been read. */
bool name_operands(Parser *parser, const Opcode *opcode, Inst *draft);

/* parse_dialect.c */

/* Between these, the function's `dialects` are those that have not been ruled out. */
void dialects_begin(Parser *parser, Dialects of_module);
void dialects_end(Parser *parser);

/* Of the opcodes with this one's name, that which suits the operands that have been read. NULL
 * after an error. */
const Opcode *choose_homonym(Parser *parser, const Opcode *usual, Location location);

/* After name_operands. It also corrects a modifier that an older dialect numbers otherwise. */
void dialects_learn(Parser *parser, Inst *draft);

/* parse_memory.c */

bool parse_memory_operands(Scanner *in, Annotations *annotations);

/* parse_inst.c */

bool parse_instruction(Parser *parser);

/* parse_body.c */

void parse_body(Parser *parser);

/* parse_frame.c */

typedef struct FunctionName {
    Text text, written; /* without its quotes, and with them */
    uint32_t line;      /* 0 if there is no `name:` */
    bool is_valid;
} FunctionName;

/* Finds `name:`, wherever it is among the fields. */
FunctionName find_name(const Document *document, Diagnostics *diagnostics);

void parse_fields(Parser *parser);

#endif
