/* Edits that keep a function valid while changing what it computes. */
#ifndef GCNOPT_TESTS_BUILDER_H
#define GCNOPT_TESTS_BUILDER_H

#include "analysis/flow.h"
#include "ir/edit.h"
#include "models.h"

/* Where an instruction may go: before `next`, or at the end of `block` if that is NULL. */
typedef struct Place {
    Block *block;
    Inst *next;
} Place;

typedef struct Builder {
    Random *random;
    const Models *models;
    Function *function;
    const Target *target;
    const Flow *flow;
    uint32_t fixed_insts; /* those with lower ids are the skeleton's, which keep loops finite */
} Builder;

/* Whether it decides which lanes run. */
static inline bool is_control(const Inst *inst)
{
    return op_of(inst) == SI_IF_BREAK || inst->writes & STATE_EXEC;
}

/* TYPE_NONE unless it is one of a signature's operands. */
static inline Type type_of(const Inst *inst, const Operand *operand)
{
    if (has_trait(inst, TRAIT_GENERIC) || operand >= inst->extra)
        return TYPE_NONE;
    const Signature *signature = signature_of(inst);
    return (Type)(operand < inst->src ? signature->dst[operand - inst->dst]
                                      : signature->src[operand - inst->src]);
}

/* ---- places.c ---- */

/* The places of a block lie after its PHIs and inputs, and before its terminators. */
Place last_place(Block *block);

Place random_place(Builder *b);

/* A place that `place` dominates. */
Place later_place(Builder *b, Place place);

/* ---- values.c ---- */

Inst new_draft(Builder *b, Form form, unsigned dst_count, unsigned src_count);
Inst copy_draft(Builder *b, const Inst *inst, unsigned more_extras);

/* False too if an operand is missing, as when no value was found for it. */
bool is_legal(const Builder *b, const Inst *draft);

/* Inserts the draft if it is legal, after a def of any VCC or SCC that it needs. */
bool try_insert(Builder *b, Place place, const Inst *draft);

/* A def: of a new register, or after allocation of any register of the class. */
Operand new_result(Builder *b, const RegClass *class);

/* A register or part of one that holds a value at `place`, a recent one more likely than not.
 * NO_OPERAND if there is none. */
Operand find_value(Builder *b, Place place, unsigned banks, unsigned halves);

/* The same, but now and then, or if there is none, it is made from a constant or other values. */
Operand any_value(Builder *b, Place place, Bank bank, unsigned halves, Type type);

/* A lane mask, often from a new compare. */
Operand any_mask(Builder *b, Place place);

/* ---- invent.c ---- */

/* Whether it makes sense anywhere, with any operands that are legal. */
bool is_inventable(Op op);

/* An inventable one, and more often than not one that a model has. */
Op random_op(Builder *b);

/* Adds what its form needs beside its named operands: an old value, and DPP's settings. */
void complete_form(Builder *b, Place place, Inst *draft);

/* Changes one modifier or selection, if that is legal. */
void vary_modifiers(Builder *b, Inst *draft);

/* Inserts an instruction with operands drawn at random. False if no legal one turned up. */
bool invent(Builder *b, Place place, Op op);

/* Adds a PHI to a block that has several predecessors, if there is one. */
void add_phi(Builder *b);

/* ---- quote.c ---- */

/* Copies a model's instructions into the function, reading its values in place of their inputs. */
void quote(Builder *b, const Function *model);

/* ---- mutate.c ---- */

/* Makes one small change to an instruction, or to a second copy of it. */
void mutate(Builder *b);

/* Writes a register or part of one for a second time, which takes the function out of SSA form. */
void redefine(Builder *b);

/* ---- finish.c ---- */

/* Makes results observable, and adds debug uses and true kill and dead flags. */
void finish(Builder *b);

#endif
