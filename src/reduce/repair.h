/* A reduction may cut anything out of a function. Repair then makes the rest valid again: a value
 * that has lost its def becomes an input, and a result that has lost its last use is observed. */
#ifndef GCNOPT_REDUCE_REPAIR_H
#define GCNOPT_REDUCE_REPAIR_H

#include "ir/edit.h"

typedef struct Edit {
    Function *function;
    uint32_t inst_ids;  /* of the function as it was */
    bool *was_read;     /* by Inst.id: one of its results was */
    bool *has_lost_def; /* by Reg.index */
} Edit;

Edit edit_begin(Function *function);
void edit_erase(Edit *edit, Inst *inst);
void edit_repair(Edit *edit);

/* Gives `inst` these implicit operands in place of its own. */
void replace_extras(Function *function, Inst *inst, const Operand *extras, unsigned count);

/* An input is a copy, in the first block, of a register that the function is entered with. */
bool is_input(const Inst *inst);

/* An observer is `S_NOP 0, implicit %x`. It has effects, so no pass removes %x, and -check compares
 * it. */
void add_observer(Function *function, Block *block, Inst *place, Operand value);
bool is_observer(const Inst *inst);

/* Asks `goes` about each implicit read that only keeps a value alive, and that no opcode demands.
 * An observer goes with its last. */
typedef bool OperandTest(const Operand *extra, void *context);
void drop_optional_operands(Function *function, Block *block, OperandTest *goes, void *context);

/* Whether a successor lists it as live. */
bool is_live_out(const Block *block, PhysReg reg);

/* Whether it is live as llc's verifier sees it, for which a write under any EXEC is a whole one. */
bool is_read_after(const Inst *inst, PhysReg reg);
bool is_read_from_start(const Block *block, PhysReg reg);

/* Whether it writes a physical register that would be read with no value if it went. */
bool feeds_physical_read(const Inst *inst);

void add_live_in(Block *block, PhysReg reg);

#endif
