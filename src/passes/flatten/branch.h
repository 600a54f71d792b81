/* What the files of flatten share, which is mostly how to read the end of a block. */
#ifndef GCNOPT_PASSES_FLATTEN_BRANCH_H
#define GCNOPT_PASSES_FLATTEN_BRANCH_H

#include "rewrite/rewrite.h"

extern const RuleSet flatten_flag_rules, flatten_select_rules, flatten_merge_rules;

/* The one conditional terminator of a block that has two successors, or NULL. */
const Inst *conditional_branch(const Block *block);

/* The successor that is not this one. */
const Block *other_successor(const Block *block, const Block *successor);

/* Its first instruction that is neither a PHI nor for the debugger, or NULL. */
const Inst *after_phis(const Block *block);

/* Whether it can run on a path that did not ask for it. */
bool is_harmless(const Inst *inst);

/* The last instruction of its block to write any of these before `branch`, or NULL. */
const Inst *last_writer(const Inst *branch, States states);

bool is_read_between(const Inst *writer, const Inst *branch, State state);

/* The S_CMP of virtual registers and constants whose result a branch or a select reads. NULL if it
 * reads SCC from anything else, or does not read it. */
const Inst *deciding_compare(const Inst *branch);

/* S_CBRANCH_SCC0, S_CBRANCH_SCC1 or S_CBRANCH_EXECZ. */
Inst *draft_jump(Rewrite *rw, Op op, const Block *target);

/* Which input of the PHI comes by taking the branch, if it has just one other, which comes by not
 * taking it; else -1. */
int taken_input(const Flow *flow, const Inst *branch, const Inst *phi);

/* Tries a rule on each conditional branch, inner before outer, and an else before its if. */
void try_on_branches(Rewrite *rw, const Function *function, bool (*rule)(Rewrite *, const Inst *));

#endif
