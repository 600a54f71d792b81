/* What the parts of the parser share. A function that returns bool gives false after diagnosing an
 * error; the body is then taken up again at its next line, and the frame at its next field. */
#ifndef GCNOPT_MIR_PARSER_H
#define GCNOPT_MIR_PARSER_H

#include "ir/edit.h"
#include "mir/reader.h"
#include "mir/syntax.h"

/* Registers or blocks, by number. The array grows no longer than the text; the table takes the
 * numbers beyond it. */
typedef struct Numbering {
    void **dense;
    uint32_t dense_count;
    Table sparse;
} Numbering;

typedef enum Claim { CLAIM_NONE, CLAIM_FALSE, CLAIM_TRUE } Claim;

/* A '%1' or '%bb.1' in the frame. These are read last, so that `registers:` sets the order. */
typedef struct Reference {
    Location location;
    Reg *hinted;    /* the register that prefers it; or NULL, */
    uint32_t piece; /* and then this piece of the frame names it */
} Reference;

/* An instruction's operands in the order of the text. */
typedef struct Written {
    VECTOR(Operand) operands;
    unsigned def_count; /* of those left of "=" */
} Written;

typedef struct Parser {
    Scanner in;
    Text document;
    MirReader *reader;
    Arena *arena;
    Function *function;
    FunctionSyntax *syntax;

    Numbering regs, blocks;
    Table named_regs;
    VECTOR(Block *) mentioned_blocks;

    const char *kept_from; /* the start of the frame's next piece; NULL in a rebuilt field */
    VECTOR(Reference) references;
    Claim claims[PROPERTY_COUNT];
    Location claim_locations[PROPERTY_COUNT];

    Block *block;
    Location open_bundle; /* the "{" of the bundle being read, if there is one */
    Written written;
    VECTOR(Operand) spare;          /* room to put them in the IR's order */
    VECTOR(Block *) branch_targets; /* of this block, in order */
} Parser;

/* parse_names.c */

/* These take a number or name that follows "%" or "bb.", and create it at its first mention. */
bool parse_virtual_register(Parser *parser, Reg **reg);
bool parse_block_number(Parser *parser, Block **block);
bool parse_physical_register(Parser *parser, PhysReg *reg);
bool parse_subregister(Parser *parser, Subreg *sub);

/* Gives `reg` the class that `name` names, unless it has another. */
bool declare_class(Parser *parser, Reg *reg, Text name);

/* parse_operand.c */

bool parse_operand(Parser *parser, Operand *operand);

/* Gives an operand of kind OPERAND_NONE, having read nothing, if no register comes next. */
bool parse_register_operand(Parser *parser, Operand *operand);
const Text *keep_text(Parser *parser, Text text);

/* name_operands.c */

/* Fills in `draft` from the opcode and the operands that have been read. */
bool name_operands(Parser *parser, const Opcode *opcode, Inst *draft);

/* parse_inst.c */

bool parse_instruction(Parser *parser);

/* parse_body.c */

void parse_body(Parser *parser);

/* parse_frame.c */

/* Finds `name:`, wherever it is among the fields. */
bool parse_name(Parser *parser);
void parse_fields(Parser *parser);

#endif
