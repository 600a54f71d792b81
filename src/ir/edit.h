/* The one place that changes a function. Each edit leaves the def-use lists right. The parser and
 * the rewriter's commit step call these; rules do not. */
#ifndef GCNOPT_IR_EDIT_H
#define GCNOPT_IR_EDIT_H

#include "ir/ir.h"

/* Gives `draft` this array of operands. Its extras follow its results and sources. */
void ir_divide_operands(Inst *draft, Operand *operands, unsigned dst_count, unsigned src_count);

/* Makes `draft` own a zeroed operand array of this shape. */
void ir_allocate_operands(Arena *arena, Inst *draft, unsigned dst_count, unsigned src_count,
                          unsigned extra_count);

/* Copies all that `from` says, but not its place, into `inst` and the array `operands`. */
void ir_copy_draft(Inst *inst, const Inst *from, Operand *operands);

/* A blank one, which is not yet in the function. */
Block *ir_allocate_block(Function *function);
Reg *ir_allocate_register(Function *function);

/* Adds a block after the last. The caller has filled in all but its index and instructions. */
void ir_append_block(Function *function, Block *block);
void ir_add_edge(Function *function, Block *from, Block *to, uint32_t weight);

/* Removes every edge that leaves it. Its terminators, and the PHIs that name it, are the caller's
 * to mend. */
void ir_remove_edges_from(Block *block);

/* Makes the edge from `from` to `old` end at `to`. The same is left to the caller. */
void ir_redirect_edge(Function *function, Block *from, Block *old, Block *to);

/* Takes out the blocks whose index is marked. They must be empty, and have no edges. */
void ir_remove_blocks(Function *function, const bool *is_removed);

/* Numbers blocks in layout order, and registers in the order of their first defs. Names go. */
void ir_renumber(Function *function);

/* Adds a register from the function's arena, under the number or name that it has. */
void ir_add_register(Function *function, Reg *reg);

/* The same, under the next free number. */
void ir_add_new_register(Function *function, Reg *reg);

/* Its rarities, made if need be, for the parser to give it a name or a type. */
Rarities *ir_edit_rarities(Function *function, Reg *reg);

void ir_set_class(Reg *reg, const RegClass *class);

/* Asks the allocator to prefer the register that `preferred` names. */
void ir_set_hint(Function *function, Reg *reg, Operand preferred);

void ir_set_annotations(Inst *inst, const Annotations *annotations);

/* Adds a copy of `draft` at the end of `block`, with its flags exactly as they are. */
Inst *ir_append(Function *function, Block *block, const Inst *draft);

/* The edits below may lengthen a register's life, so they clear its kill and dead flags. */

/* Adds a copy of `draft` before `place`, or at the end of `block` if `place` is NULL. */
Inst *ir_insert_before(Function *function, Block *block, Inst *place, const Inst *draft);

/* Makes `inst` a copy of `draft`. It keeps its place and its id. */
void ir_replace(Function *function, Inst *inst, const Inst *draft);

/* Moves `inst` before `place`, or to the end of `block` if `place` is NULL. */
void ir_move_before(Inst *inst, Block *block, Inst *place);

/* Makes every use of `reg`, debug uses too, read the virtual operand `value`. If `value` is flagged
 * killed, its life ended where that of `reg` began, so the kill flags of both stay true. */
void ir_replace_uses(Function *function, Reg *reg, Operand value);

/* Flags a source of an instruction as the last read of its virtual register. */
void ir_flag_kill(Operand *source);

/* Makes debug uses of `reg` undefined. */
void ir_drop_debug_uses(Reg *reg);

/* Unlinks `inst`. It stays readable, with no block. */
void ir_erase(Inst *inst);

#endif
